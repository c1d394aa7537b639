// Package schema makes the JSON Schemas of a tool from the model.
package schema

import (
	"encoding/json"
	"math/big"
	"slices"
	"strings"

	"github.com/invopop/jsonschema"

	"github.com/toolgen/toolgen/generator/internal/model"
)

// Parameters returns the schema of a tool's arguments, with a line for each property.
func Parameters(tool *model.Tool) string {
	b := newBuilder(tool.Args, false)
	return b.finish(b.root(tool.Args))
}

// Output returns the schema of a tool's result, or "" if that is not JSON. It
// promises only what the encoder guarantees, so it has no enums or bounds.
func Output(tool *model.Tool) string {
	if tool.Returns == model.HTTPReply && tool.Reply.Successes > 0 {
		b := newBuilder(tool.Result, true)
		return b.finish(b.reply(tool.Result.Fields[:tool.Reply.Successes]))
	}
	if tool.Returns != model.JSON {
		return ""
	}
	b := newBuilder(tool.Result, true)
	if tool.Result.Underlying().Kind == model.Struct && tool.Result.Unwrapped() == tool.Result {
		return b.finish(b.root(tool.Result))
	}
	return b.finish(b.schema(tool.Result))
}

// builder makes one schema.
type builder struct {
	result  bool // The schema is that of a result, not of arguments.
	isLarge bool
	names   map[*model.Decl]string // The keys in defs of the types that are there.
	defs    jsonschema.Definitions
	types   map[*jsonschema.Schema]*model.Type // What the schema of each value and each variant describes.
}

func newBuilder(root *model.Type, result bool) *builder {
	return &builder{
		result: result, isLarge: isLarge(root),
		names: map[*model.Decl]string{}, types: map[*jsonschema.Schema]*model.Type{},
	}
}

// isShared reports whether a type is described once, in $defs. Models follow a schema best when each type is spelt out
// in place, so only recursive types and very large schemas use $defs.
func (b *builder) isShared(decl *model.Decl) bool { return decl.Recursive || b.isLarge }

// maxInlineValues is about as many values as fill the largest request that providers take.
const maxInlineValues = 5000

// isLarge reports whether t has too many values to describe each in its place. The number doubles with each level of
// nesting at which a type uses the next type twice.
func isLarge(t *model.Type) bool {
	values, defined := 0, map[*model.Decl]bool{}
	var count func(*model.Type)
	count = func(t *model.Type) {
		if values++; values > maxInlineValues || defined[t.Decl] {
			return
		}
		if t.Decl != nil && t.Decl.Recursive {
			defined[t.Decl] = true
		}
		for _, child := range t.Children() {
			count(child)
		}
	}
	count(t)
	return values > maxInlineValues
}

// root returns a struct's schema in place, even if it is recursive, since
// providers want an object at the root. It has no description, since the tool has one.
func (b *builder) root(t *model.Type) *jsonschema.Schema {
	s := b.structure(t.Underlying())
	constrain(s, t) // An alias may add its own.
	for _, example := range t.Unwrapped().Examples {
		s.Examples = append(s.Examples, json.RawMessage(example.JSON))
	}
	return s
}

// reply returns the schema of an HTTP reply: one of its values, or else text.
func (b *builder) reply(successes []*model.Field) *jsonschema.Schema {
	s := new(jsonschema.Schema)
	for _, field := range successes {
		value := b.schema(field.Type.NotNil())
		if !slices.ContainsFunc(s.AnyOf, func(other *jsonschema.Schema) bool { return render(other) == render(value) }) {
			s.AnyOf = append(s.AnyOf, value)
		}
	}
	s.AnyOf = append(s.AnyOf, &jsonschema.Schema{Type: "string"})
	return s
}

// finish adds $defs to a root schema, and returns its text.
func (b *builder) finish(root *jsonschema.Schema) string {
	root.Definitions = b.defs
	shortenRepeats(root, b.types)
	return render(root)
}

// schema returns the whole schema of one value.
func (b *builder) schema(t *model.Type) *jsonschema.Schema {
	inner := t.Unwrapped()
	s := b.structure(inner)
	if inner.OtherJSONType != "" {
		other := &jsonschema.Schema{Type: inner.OtherJSONType}
		if !b.result {
			other.Pattern = inner.Quoting().Pattern
		}
		s = &jsonschema.Schema{AnyOf: []*jsonschema.Schema{s, other}}
	}
	if b.isNullable(t) && inner.JSONType() != "" {
		if s.AnyOf == nil {
			s = &jsonschema.Schema{AnyOf: []*jsonschema.Schema{s}}
		}
		s.AnyOf = append(s.AnyOf, &jsonschema.Schema{Type: "null"})
	}
	s.Title, s.Description = inner.Title, b.description(inner)
	b.types[s] = inner
	if inner.Kind == model.Ref && b.isShared(inner.Decl) && inner.Description == inner.Decl.Description {
		s.Description = "" // It is given once, in $defs.
	}
	if inner.Default != nil {
		s.Default = json.RawMessage(inner.Default.JSON)
	}
	for _, example := range inner.Examples {
		s.Examples = append(s.Examples, json.RawMessage(example.JSON))
	}
	return s
}

func (b *builder) isNullable(t *model.Type) bool {
	if b.result {
		return t.Kind == model.Pointer || t.Kind == model.Nullable || t.Underlying().Kind == model.Union
	}
	return t.TakesNull()
}

// structure returns the part of a schema that limits a value, without its description,
// default or examples.
func (b *builder) structure(t *model.Type) *jsonschema.Schema {
	s := &jsonschema.Schema{Type: t.JSONType()}
	for _, value := range t.Enum {
		if t.Quoted {
			value.JSON = model.Quote(value.JSON)
		}
		s.Enum = append(s.Enum, json.RawMessage(value.JSON))
	}
	if t.Quoted {
		if s.Enum == nil && !b.result {
			s.Pattern = t.Quoting().Pattern
		}
		return s // Its limits are in its description.
	}
	switch t.Kind {
	case model.Ref:
		s = b.reference(t.Decl)
	case model.Bytes:
		if !t.IsText {
			s.ContentEncoding = "base64"
		}
	case model.Time:
		s.Format = "date-time"
	case model.Duration:
		if !b.result {
			s.Pattern = durationPattern(t)
		}
	case model.Array:
		s.Items, s.MinItems, s.MaxItems = b.schema(t.Elem), new(uint64(t.Len)), new(uint64(t.Len))
	case model.List:
		s.Items = b.schema(t.Elem)
	case model.Map:
		s.Properties, s.AdditionalProperties = jsonschema.NewProperties(), b.schema(t.Elem)
		key := b.schema(t.Key)
		if b.result {
			key = &jsonschema.Schema{Type: "string"} // Nothing more is promised of it.
		}
		if key.Default = nil; render(key) != render(&jsonschema.Schema{Type: "string"}) {
			s.PropertyNames = key
		}
	case model.Opaque:
		s.Properties = jsonschema.NewProperties()
	case model.Struct:
		b.addFields(s, t)
	case model.Union:
		s.Type = ""
		for _, variant := range t.Variants {
			s.AnyOf = append(s.AnyOf, b.variant(t.Tag, variant))
		}
	default:
	}
	if !b.result {
		constrain(s, t)
	}
	return s
}

// reference returns the schema of a named type: in place, or as a $ref if it is shared.
func (b *builder) reference(decl *model.Decl) *jsonschema.Schema {
	if !b.isShared(decl) {
		return b.structure(decl.Body)
	}
	name, known := b.names[decl]
	if !known {
		name = strings.Map(func(r rune) rune {
			if r > '~' {
				return '_' // A reference is a URI.
			}
			return r
		}, decl.Name)
		for b.defs[name] != nil {
			name += "_"
		}
		if b.defs == nil {
			b.defs = jsonschema.Definitions{}
		}
		b.names[decl], b.defs[name] = name, new(jsonschema.Schema)
		b.defs[name] = b.structure(decl.Body)
		b.defs[name].Description = decl.Description
	}
	return &jsonschema.Schema{Ref: "#/$defs/" + name}
}

func (b *builder) addFields(s *jsonschema.Schema, t *model.Type) {
	s.Properties = jsonschema.NewProperties()
	if !b.result {
		s.AdditionalProperties = jsonschema.FalseSchema
	}
	for _, field := range t.Fields {
		s.Properties.Set(field.Name, b.schema(field.Type))
		mayBeOmitted := field.OmitEmpty || field.OmitZero || field.Selector.HasPointer()
		if field.Required || b.result && !mayBeOmitted {
			s.Required = append(s.Required, field.Name)
		}
	}
}

// variant returns the variant's own object, with the tag as its first property.
func (b *builder) variant(tag string, variant model.Variant) *jsonschema.Schema {
	if variant.Type.Underlying().Kind != model.Struct { // A marshaler writes it.
		return &jsonschema.Schema{Type: "object", Properties: jsonschema.NewProperties(), Required: []string{tag}}
	}
	s := b.structure(variant.Type.Underlying())
	s.Title, s.Description = variant.Type.Title, variant.Type.Description
	b.types[s] = variant.Type
	s.Properties.Set(tag, &jsonschema.Schema{Type: "string", Enum: []any{variant.Name}})
	_ = s.Properties.MoveToFront(tag) // It has just been set.
	s.Required = slices.Insert(s.Required, 0, tag)
	for _, example := range variant.Type.Examples {
		members := strings.TrimPrefix(example.JSON, "{")
		if members != "}" {
			members = "," + members
		}
		s.Examples = append(s.Examples, json.RawMessage("{"+model.Quote(tag)+":"+model.Quote(variant.Name)+members))
	}
	return s
}

// constrain sets each of t's constraints by its keyword.
func constrain(s *jsonschema.Schema, t *model.Type) {
	for _, c := range t.Constraints {
		if c.IsBound() && t.Kind == model.Duration {
			continue // A string has no bounds, so they are in its description.
		}
		if err := json.Unmarshal([]byte(`{"`+c.Name+`":`+c.JSON+`}`), s); err != nil {
			// The parser has checked the value, so the keyword's row is at fault.
			panic("JSON Schema has another meaning for the keyword " + c.Name + ", so rename it: " + err.Error())
		}
	}
	switch {
	case !slices.ContainsFunc(t.ValueChecks, func(c model.ValueCheck) bool { return c.Method == model.NotZero }):
	case s.Type == "integer" || s.Type == "number":
		s.Not = &jsonschema.Schema{Const: json.Number("0")}
	case t.Kind == model.Any:
		s.Not = &jsonschema.Schema{Type: "null"}
	}
	if !t.IsInteger() {
		return
	}
	// The Go type's limits are stated where no keyword is tighter. The limits of 64-bit types are left out, since
	// models do not come near them by accident.
	lowest, highest := t.Limits()
	least, greatest := t.Range()
	if least.Cmp(lowest) == 0 && (t.Bits() < 64 || t.Kind == model.Uint) {
		s.Minimum, s.ExclusiveMinimum = number(lowest), ""
	}
	if greatest.Cmp(highest) == 0 && t.Bits() < 64 {
		s.Maximum, s.ExclusiveMaximum = number(highest), ""
	}
	if s.Enum != nil && len(t.Constraints) == 0 {
		s.Minimum, s.Maximum = "", ""
	}
}

func number(n *big.Int) json.Number { return json.Number(n.String()) }

// description returns t's description, followed by whatever else the model needs
// that no keyword can say.
func (b *builder) description(t *model.Type) string {
	var lines []string
	if t.Description != "" {
		lines = append(lines, t.Description)
	}
	if values := explainValues(t); values != "" {
		lines = append(lines, values)
	}
	if t.Kind == model.Duration && !b.result && t.Constraint("format") == nil {
		lines = append(lines, `A duration with units, such as "90s" or "1h30m".`)
	}
	for _, check := range t.ValueChecks {
		if check.Note != "" {
			lines = append(lines, check.Note)
		}
	}
	if limits := unstatedLimits(t); len(limits) > 0 && !b.result {
		lines = append(lines, "The value in the string has "+strings.Join(limits, ", ")+".")
	}
	return strings.Join(lines, "\n")
}

// explainValues returns a line for each value of an enum that has a description.
func explainValues(t *model.Type) string {
	var lines []string
	for _, value := range t.Enum {
		if value.Description != "" {
			lines = append(lines, "- "+model.Literal{JSON: value.JSON}.Text()+": "+value.Description)
		}
	}
	return strings.Join(lines, "\n")
}

// unstatedLimits returns the limits of a number or a duration that is written as a string. JSON Schema's keywords for
// numbers do not apply to strings.
func unstatedLimits(t *model.Type) (limits []string) {
	isNarrow := t.Quoted && t.IsInteger() && t.Bits() < 64 && t.Enum == nil
	if isNarrow {
		least, greatest := t.Range()
		limits = []string{"minimum " + least.String(), "maximum " + greatest.String()}
	}
	for _, c := range t.Constraints {
		if c.IsBound() && t.Kind == model.Duration || t.Quoted && (!isNarrow || !c.IsBound()) {
			limits = append(limits, c.Name+" "+c.Text())
		}
	}
	return limits
}
