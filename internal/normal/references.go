package normal

import (
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// DefsPrefix starts each reference of a normal form.
const DefsPrefix = "#/$defs/"

// AnyValueSchema spells out the empty schema, under the name AnyValueName in $defs.
// Moonshot refuses a property without a type, and llama.cpp takes it for an object.
const (
	AnyValueName   = "AnyJSON"
	AnyValueSchema = `{"anyOf":[{"type":"string"},{"type":"number"},{"type":"boolean"},{"type":"null"},` +
		`{"type":"object","properties":{},"additionalProperties":true},` +
		`{"type":"array","items":{"$ref":"` + DefsPrefix + AnyValueName + `"}}]}`
)

// references finds the targets of $ref, and gives each a place in $defs.
type references struct {
	source  *object
	anchors map[string]*object // By "#" and $anchor, and by $id.
	hints   map[*object]string // The last part of the reference that led to a target.
	names   map[*object]string // The name that each target has in defs.
	defs    *object
	size    int // The number of values in the source.

	isDefinition map[*object]bool // Whether a target's hint is a name of its own, and not a property's.
	isNamed      map[string]bool  // The same, by the names in defs.
}

func newReferences(source *object) references {
	r := references{
		source:  source,
		anchors: map[string]*object{},
		hints:   map[*object]string{},
		names:   map[*object]string{},
		defs:    new(object),

		isDefinition: map[*object]bool{},
		isNamed:      map[string]bool{},
	}
	r.findAnchors(source)
	return r
}

func (r *references) findAnchors(v value) {
	r.size++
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

// resolve returns the schema that ref names in this document. Nothing is fetched.
func (r *references) resolve(ref string) (*object, bool) {
	if target, ok := r.anchors[ref]; ok {
		return target, true
	}
	base, fragment, _ := strings.Cut(ref, "#")
	pointer, err := url.PathUnescape(fragment)
	if err != nil {
		return nil, false
	}
	document := r.source
	if base != "" {
		document = r.anchors[base]
	}
	at, steps, _ := jsontree.Follow(document, pointer)
	hint := ""
	if len(steps) > 0 {
		hint = steps[len(steps)-1]
	}
	// A schema may be rewritten twice, as a remote tool's is, and the second profile
	// may have a shorter way to say "any value".
	if at == true || hint == AnyValueName && jsontree.Text(at) == AnyValueSchema {
		return new(object), true
	}
	target, _ := at.(*object)
	r.hints[target] = hint
	r.isDefinition[target] = len(steps) > 1 && steps[len(steps)-2] != "properties" && hint != "items"
	return target, target != nil
}

var needsEscape = regexp.MustCompile(`[^\pL\pN_.-]`)

// nameOf returns the name of target in defs, and adds it there on first use.
func (r *references) nameOf(target *object) string {
	name, ok := r.names[target]
	if !ok {
		name = needsEscape.ReplaceAllString(cmp.Or(r.hints[target], "Schema"), "_")
		for r.defs.Has(name) || name == AnyValueName {
			name += fmt.Sprint("_", r.defs.Len())
		}
		r.names[target], r.isNamed[name] = name, r.isDefinition[target]
		r.defs.Set(name, target)
	}
	return name
}

// Referent returns the name in Defs that a normalized schema refers to, or "".
func Referent(s *object) string {
	return strings.TrimPrefix(stringAt(s, "$ref"), DefsPrefix)
}
