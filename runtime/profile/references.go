package profile

import (
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
)

const defsPrefix = "#/$defs/"

// references finds the targets of $ref, and gives each a place in $defs.
type references struct {
	source  *object
	anchors map[string]*object // By "#" and $anchor, and by $id.
	hints   map[*object]string // The last part of the reference that led to a target.
	names   map[*object]string // The name that each target has in defs.
	defs    *object
}

func newReferences(source *object) references {
	r := references{
		source:  source,
		anchors: map[string]*object{},
		hints:   map[*object]string{},
		names:   map[*object]string{},
		defs:    new(object),
	}
	r.findAnchors(source)
	return r
}

func (r *references) findAnchors(v value) {
	list, _ := v.([]value)
	for _, element := range list {
		r.findAnchors(element)
	}
	members, _ := v.(*object)
	for key, member := range members.All() {
		if name, ok := member.(string); ok && key == "$anchor" {
			r.anchors["#"+name] = members
		} else if ok && key == "$id" {
			r.anchors[name] = members
		}
		r.findAnchors(member)
	}
}

var unescapePointer = strings.NewReplacer("~1", "/", "~0", "~")

// resolve returns the schema that ref names in this document. Nothing is fetched.
func (r *references) resolve(ref string) (*object, bool) {
	if target, ok := r.anchors[ref]; ok {
		return target, true
	}
	base, fragment, _ := strings.Cut(ref, "#")
	pointer, err := url.PathUnescape(fragment)
	if err != nil || pointer != "" && pointer[0] != '/' {
		return nil, false
	}
	var at value = r.source
	if base != "" {
		at = r.anchors[base]
	}
	hint := ""
	for _, step := range strings.Split(pointer, "/")[1:] {
		hint = unescapePointer.Replace(step)
		list, _ := at.([]value)
		members, _ := at.(*object)
		at = valueAt(members, hint)
		if i, err := strconv.Atoi(hint); err == nil && i >= 0 && i < len(list) {
			at = list[i]
		}
	}
	// A schema may be rewritten twice, as a remote tool's is, and the second profile
	// may have a shorter way to say "any value".
	if at == true || hint == anyValueName && jsontree.Text(at) == anyValueSchema {
		return new(object), true
	}
	target, _ := at.(*object)
	r.hints[target] = hint
	return target, target != nil
}

var needsEscape = regexp.MustCompile(`[^\pL\pN_.-]`)

// nameOf returns the name of target in defs, and adds it there on first use.
func (r *references) nameOf(target *object) string {
	name, ok := r.names[target]
	if !ok {
		name = needsEscape.ReplaceAllString(cmp.Or(r.hints[target], "Schema"), "_")
		for r.defs.Has(name) || name == anyValueName {
			name += fmt.Sprint("_", r.defs.Len())
		}
		r.names[target] = name
		r.defs.Set(name, target)
	}
	return name
}

// referent returns the name in defs that a normalized schema refers to, or "".
func referent(s *object) string {
	return strings.TrimPrefix(stringAt(s, "$ref"), defsPrefix)
}

// recursive reports whether a normalized schema leads to recursion.
func (d *document) recursive(v value) bool {
	s, _ := v.(*object)
	if s == nil {
		return false
	}
	if name := referent(s); name != "" {
		if _, seen := d.loops[name]; !seen {
			d.loops[name] = true // The answer for a path that leads back here.
			d.loops[name] = d.recursive(valueAt(d.defs, name))
		}
		return d.loops[name]
	}
	for _, property := range objectAt(s, "properties").All() {
		if d.recursive(property) {
			return true
		}
	}
	for _, inner := range unnamedParts(s) {
		if d.recursive(inner) {
			return true
		}
	}
	return false
}

// unnamedParts returns the subschemas of a normalized schema, but for its properties.
func unnamedParts(s *object) (parts []*object) {
	elements := []value{valueAt(s, "items"), valueAt(s, "additionalProperties")}
	for _, v := range append(elements, listAt(s, "anyOf")...) {
		if part, ok := v.(*object); ok {
			parts = append(parts, part)
		}
	}
	return parts
}

// acceptsNull reports whether a normalized schema lists null among its types.
func (d *document) acceptsNull(s *object, seen map[string]bool) bool {
	if name := referent(s); name != "" && !seen[name] {
		seen[name] = true
		return d.acceptsNull(objectAt(d.defs, name), seen)
	}
	for _, alternative := range listAt(s, "anyOf") {
		if d.acceptsNull(alternative.(*object), seen) {
			return true
		}
	}
	return stringAt(s, "type") == "null"
}
