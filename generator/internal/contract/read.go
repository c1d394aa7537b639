package contract

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/generator/internal/parse"
	"github.com/toolgen/toolgen/internal/jsontree"
)

// Loss is something that a JSON Schema says and a [Schema] cannot.
type Loss struct {
	Path, Message string
}

// References and allOf let a short schema stand for an endless one. These limits
// are well above those of the generator.
const (
	maxDepth = 2000
	maxSteps = 500_000
)

// ErrTooLarge is the error of [Read] for a schema that has no end in sight.
var ErrTooLarge = errors.New("the schema is nested too deeply, or its allOf and anyOf expand without end")

// reader reads one document.
type reader struct {
	root         jsontree.Value
	schemas      map[*jsontree.Object]*Schema
	losses       []Loss
	depth, steps int
}

// Read reads a schema, whose own path is given; that of a tool's arguments is "". Where
// a [Schema] cannot say what the JSON does, it allows more values if it can, and a loss
// says so.
func Read(document jsontree.Value, path string) (*Schema, []Loss, error) {
	r := &reader{root: document, schemas: map[*jsontree.Object]*Schema{}}
	s := r.read(document, path)
	if r.steps > maxSteps {
		return nil, nil, ErrTooLarge
	}
	return s, r.losses, nil
}

// enter counts one step of recursion, which [reader.leave] ends. It reports
// whether the step is within the limits.
func (r *reader) enter() bool {
	r.depth++
	r.steps++
	if r.depth > maxDepth {
		r.steps += maxSteps
	}
	return r.steps <= maxSteps
}

func (r *reader) leave() { r.depth-- }

// lose records that s does not have what a keyword says.
func (r *reader) lose(s *Schema, keyword string, value jsontree.Value, format string, args ...any) {
	s.Unread += jsontree.Text(jsontree.With(keyword, value))
	r.losses = append(r.losses, Loss{s.Path, fmt.Sprintf(format, args...)})
}

func (r *reader) read(value jsontree.Value, path string) *Schema {
	source, isObject := value.(*jsontree.Object)
	if known := r.schemas[source]; known != nil {
		return known
	}
	s := &Schema{Path: path}
	defer r.leave()
	switch {
	case !r.enter() || value == nil || value == true:
	case !isObject:
		r.lose(s, "schema", value, "%.40s is not a schema that a type can have, so any value is allowed", literal(value))
	default:
		r.schemas[source] = s
		r.fill(s, respell(source))
	}
	return s
}

// fill reads the keywords of o into s. It removes each from o as it does, so that
// those left at the end are limits.
func (r *reader) fill(s *Schema, o *jsontree.Object) {
	defer r.leave()
	if !r.enter() {
		return
	}
	if o.Delete("nullable") == true {
		s.Nullable = true
	}
	readNotes(s, o)
	alternatives, isChoice := takeAlternatives(s, o)
	parts := jsontree.Get[[]jsontree.Value](o, "allOf")
	switch {
	case isChoice && len(alternatives) == 1:
		o.Delete("discriminator")
		r.fill(s, r.combine(s, o, alternatives[0]))
	case isChoice:
		r.readChoice(s, o, alternatives)
	case len(parts) == 1:
		o.Delete("allOf")
		r.fill(s, r.combine(s, o, parts[0]))
	case o.Has("$ref") && o.Len() == 1:
		r.readReference(s, jsontree.Get[string](o, "$ref"))
	case o.Has("$ref") || o.Has("allOf"):
		r.fill(s, r.flatten(s, o))
	default:
		r.readShape(s, o)
		r.readLimits(s, o)
	}
}

// readNotes keeps the notes that s already has, which are from further out.
func readNotes(s *Schema, o *jsontree.Object) {
	if title, ok := o.Delete("title").(string); ok && s.Title == "" {
		s.Title = title
	}
	if description, ok := o.Delete("description").(string); ok && s.Description == "" {
		s.Description = description
	}
	if value, ok := o.Lookup("default"); ok && s.Default == "" {
		s.Default = literal(value)
	}
	o.Delete("default")
	if examples, ok := o.Delete("examples").([]jsontree.Value); ok && s.Examples == nil {
		for _, example := range examples {
			s.Examples = append(s.Examples, literal(example))
		}
	}
}

func (r *reader) readReference(s *Schema, ref string) {
	value, name := r.follow(s, ref)
	target := r.read(value, s.Path)
	if target.Target() == s {
		r.lose(s, "$ref", ref, "$ref %q leads only to itself, so any value is allowed", ref)
		return
	}
	s.Ref, target.Name = target, cmp.Or(target.Name, name)
}

// follow returns the schema that a reference points to, and its name if it is a definition.
func (r *reader) follow(s *Schema, ref string) (value jsontree.Value, name string) {
	pointer, err := url.PathUnescape(ref)
	if err != nil {
		pointer = ref
	}
	steps := strings.Split(pointer, "/")
	value, found := r.root, steps[0] == "#"
	parent := ""
	for _, step := range steps[1:] {
		parent, name = name, strings.NewReplacer("~1", "/", "~0", "~").Replace(step)
		if value, found = child(value, name); !found {
			break
		}
	}
	switch {
	case !found || steps[0] != "#":
		r.lose(s, "$ref", ref, "$ref %q points to nothing in this schema, so any value is allowed", ref)
		return true, ""
	case parent == "properties" || len(steps) < 3 || name == "items":
		return value, ""
	}
	return value, name
}

func child(value jsontree.Value, key string) (jsontree.Value, bool) {
	list, _ := value.([]jsontree.Value)
	if i, err := strconv.Atoi(key); err == nil && i >= 0 && i < len(list) {
		return list[i], true
	}
	object, _ := value.(*jsontree.Object)
	return object.Lookup(key)
}

// readShape reads the type, and the schemas of what is inside it.
func (r *reader) readShape(s *Schema, o *jsontree.Object) {
	r.readKind(s, o)
	switch s.Kind {
	case Array:
		r.readArray(s, o)
	case Object:
		r.readObject(s, o)
	case String:
		if s.Base64 = jsontree.Get[string](o, "contentEncoding") == "base64"; s.Base64 {
			o.Delete("contentEncoding")
		}
	default:
	}
}

var kinds = []Kind{Boolean, Integer, Number, String, Array, Object}

func (r *reader) readKind(s *Schema, o *jsontree.Object) {
	stated := o.Delete("type")
	var types []string
	for _, name := range asList(stated) {
		switch name, _ := name.(string); {
		case name == "null":
			s.Nullable = true
		case slices.Contains(kinds, Kind(name)):
			types = append(types, name)
		default:
			r.lose(s, "type", stated, "%q is not a type of JSON Schema, so it is left out", name)
		}
	}
	if stated != nil && types == nil && s.Unread == "" {
		r.lose(s, "type", stated, "no Go type holds only null, so any value is allowed")
	}
	if types == nil {
		types = impliedTypes(s, o)
	}
	if slices.Contains(types, "number") {
		types = slices.DeleteFunc(types, func(name string) bool { return name == "integer" })
	}
	slices.Sort(types)
	switch types = slices.Compact(types); {
	case len(types) == 1:
		s.Kind = Kind(types[0])
	case len(types) > 1:
		r.lose(s, "type", []jsontree.Value{types, o}, "no Go type is %s, so any value is allowed", strings.Join(types, " or "))
		*o = jsontree.Object{} // One loss is enough.
	}
}

// impliedTypes returns the types of a schema that states none.
func impliedTypes(s *Schema, o *jsontree.Object) (types []string) {
	switch {
	case o.Has("properties") || o.Has("additionalProperties"):
		return []string{"object"}
	case o.Has("items"):
		return []string{"array"}
	}
	for _, value := range jsontree.Get[[]jsontree.Value](o, "enum") {
		if value == nil {
			s.Nullable = true
		} else {
			types = append(types, typeOf(value))
		}
	}
	return types
}

func asList(value jsontree.Value) []jsontree.Value {
	if list, ok := value.([]jsontree.Value); ok || value == nil {
		return list
	}
	return []jsontree.Value{value}
}

func (r *reader) readArray(s *Schema, o *jsontree.Object) {
	items := o.Delete("items")
	if tuple, ok := o.Delete("prefixItems").([]jsontree.Value); ok && len(tuple) > 0 {
		isUniform := !slices.ContainsFunc(tuple, func(item jsontree.Value) bool { return literal(item) != literal(tuple[0]) })
		if _, hasRest := items.(*jsontree.Object); isUniform && !hasRest {
			items = tuple[0]
		} else {
			r.lose(s, "prefixItems", []jsontree.Value{tuple, items},
				"a slice has no type for each position, so its items may be any values")
			items = nil
		}
	}
	s.Elem = r.read(items, s.Path+"[]")
}

func (r *reader) readObject(s *Schema, o *jsontree.Object) {
	properties, _ := o.Delete("properties").(*jsontree.Object)
	others := o.Delete("additionalProperties")
	if patterns := jsontree.Get[*jsontree.Object](o, "patternProperties"); properties.Len() == 0 && patterns.Len() == 1 {
		// With one pattern and no other keys, this is how some libraries write a map.
		if pattern := patterns.Keys()[0]; (others == nil || others == false) && !o.Has("propertyNames") {
			others, _ = patterns.Lookup(pattern)
			o.Set("propertyNames", jsontree.With("pattern", pattern)).Delete("patternProperties")
		}
	}
	if properties.Len() == 0 && (others != false || o.Has("patternProperties")) {
		s.Kind, s.Elem = Map, r.read(others, s.Path+"[]")
		keys, _ := o.Delete("propertyNames").(*jsontree.Object)
		s.Key = r.read(jsontree.With("type", "string").SetAll(keys), s.Path+"[key]")
		if key := s.Key.Resolved(); key.Kind != String || key.Nullable || key.Base64 {
			r.lose(s, "propertyNames", keys, "propertyNames is left out, since it is not about plain strings")
			s.Key = &Schema{Kind: String}
		}
		if len(jsontree.Get[[]jsontree.Value](o, "required")) == 0 {
			o.Delete("required")
		}
		return
	}
	if others != nil && others != false {
		r.lose(s, "additionalProperties", others, "a struct has no place for additionalProperties, so they are refused")
	}
	required := map[string]bool{}
	properties = properties.Clone()
	for _, name := range asList(o.Delete("required")) {
		if name, ok := name.(string); ok {
			required[name] = true
			if !properties.Has(name) {
				properties.Set(name, true)
			}
		}
	}
	for name, property := range properties.All() {
		s.Properties = append(s.Properties, Property{name, r.read(property, model.MemberPath(s.Path, name)), required[name]})
	}
}

// readLimits reads the keywords that are left. The generator is the judge of which
// it can enforce, so a keyword that it gains needs no change here.
func (r *reader) readLimits(s *Schema, o *jsontree.Object) {
	enum := o.Delete("enum")
	for keyword, value := range o.All() {
		if value == false && keyword != "not" {
			continue // Such as uniqueItems or deprecated, for which false is the default.
		}
		t := s.outline()
		if err := parse.Constrain(t, keyword, model.Literal{JSON: literal(value)}.Text()); err != nil {
			r.lose(s, keyword, value, "%q is left out: %v", keyword, err)
		}
		s.Limits = t.Constraints
	}
	if enum != nil {
		r.readEnum(s, enum)
	}
}

// readEnum leaves out the values that break the other keywords, since they are not allowed anyway.
func (r *reader) readEnum(s *Schema, enum jsontree.Value) {
	var values []model.EnumValue
	var refused []string
	listed := map[string]bool{"null": true}
	for _, value := range asList(enum) {
		if text, ok := value.(string); ok && (s.Kind == Integer || s.Kind == Number) {
			value = asNumber(text) // Gemini's enums are strings, whatever the type.
		}
		switch text := literal(value); {
		case listed[text]:
		case s.Kind.IsScalar() && s.accepts(value, ""):
			values, listed[text] = append(values, model.EnumValue{JSON: text}), true
		default:
			refused = append(refused, text)
		}
	}
	if s.Enum = values; values == nil {
		r.lose(s, "enum", enum, "the enum is left out: it has no string, number or boolean that the schema allows")
	} else if refused != nil {
		message := fmt.Sprintf("the enum's %.60s is left out, since its own schema refuses it", strings.Join(refused, ", "))
		r.losses = append(r.losses, Loss{s.Path, message})
	}
}
