package model

import (
	"go/token"
	"go/types"
	"slices"

	"github.com/toolgen/toolgen/runtime/codec"
)

// Kind is the way that a Go type is represented in JSON.
type Kind int

// The kinds of type.
const (
	Invalid Kind = iota // The type has a mistake, which has been reported.

	Bool
	Int
	Uint
	Float
	Number // json.Number.

	String
	Bytes // Base64, or text.
	Time
	Duration
	URL
	Text // An encoding.TextUnmarshaler, or in a result a TextMarshaler.
	Name // An integer that is written as the name of its constant.

	Any
	Raw    // json.RawMessage, or in a result whatever a marshaler writes.
	Opaque // In a result, another module's struct.

	List
	Array
	Map
	Struct
	Union

	Ref      // A reference to the named type in Decl.
	Pointer  // A pointer to Elem.
	Nullable // A runtime.Nullable of Elem, or a database's nullable type.
	As       // A value that is checked as Elem, and then given to encoding/json.
	Message  // A protobuf message, whose JSON is Elem.
)

// Type is one use of a Go type, with the annotations that hold there.
type Type struct {
	Kind Kind
	Go   types.Type
	Base types.Type // What a Time, a Duration or a Text is converted from and to.

	Elem *Type // Of a List, Array, Map, Pointer, Nullable, As or Message.
	Key  *Type // Of a Map.
	Len  int64 // Of an Array.
	Decl *Decl // Of a Ref.
	*Object
	*Choice

	Quoted    bool // The scalar is written inside a JSON string.
	OrNull    bool // Null is accepted, as the zero value.
	IsText    bool // A Bytes is UTF-8 text, and not base64.
	Validates bool // The Go type has a Validate method.

	// HasValid marks a Nullable whose struct has a field Valid. ValueField names the field that holds the value; if it
	// is empty, the value is what the whole struct marshals to. On a Time, ValueField names the embedded time.Time.
	HasValid   bool
	ValueField string

	Reader        string       // The decoder's method for a scalar, if it is not the kind's usual one.
	IsStringer    bool         // A result of kind Text is written by its String method.
	IsSQLText     bool         // A Text is read by its Scan method, and written by its Value method.
	OtherJSONType string       // A JSON type that a scalar may have in place of its own.
	MaskPaths     []string     // What a field mask may name, if that is limited.
	NamedValues   []codec.Name // Of a Name. Enum says which of them an argument may have.

	Rules
	Checks []*HostCheck // The check= functions that get this value.

	// Outline describes what encoding/json or protojson writes for a result of kind Opaque or Raw. Constants has the
	// constants of a result's type. Both are for the contract and for lint, and no schema or code is made from them.
	Outline   *Type
	Constants []EnumValue

	// These are set on the type that [Type.Unwrapped] returns, not on a pointer around it.
	Metadata
	Enum        []EnumValue
	Constraints []Constraint
	// EnumIsImplied means that Enum is the constants of the type, and no keyword asks for it.
	EnumIsImplied bool
}

// Metadata is what a schema says of a value without limiting it.
type Metadata struct {
	Title, Description string
	FromDeclaration    bool // The description is from the type's declaration.
	Default            *Literal
	Examples           []Literal
}

// Describe gives one use of a type a description of its own.
func (m *Metadata) Describe(description string) {
	m.Description, m.FromDeclaration = description, false
}

// Literal is a JSON value from the user's annotations.
type Literal struct {
	JSON string
	Pos  token.Position
}

// EnumValue is one value of an enum, with the comment on its constant.
type EnumValue struct {
	JSON, Description string
	Constant          string // The name of the constant in Go, if the value is from one.
}

// Constraint is a keyword that the decoder enforces, with its value.
type Constraint struct {
	*Keyword
	Literal
}

// Decl is a named type that gets its own decode and encode functions: a struct,
// a union, or a list or map that contains itself.
type Decl struct {
	Name        string // In Go, with any type arguments, as one identifier.
	Description string
	Body        *Type
	Recursive   bool // It contains itself.
	HasFilled   bool // See [Type.HasFilled].
	HasChecks   bool // See [Type.HasChecks].
}

// Object holds the members of a Struct.
type Object struct {
	Fields []*Field      // The fields that the model sees.
	Hidden []HiddenField // The fields that the model does not see, for the contract.
	Filled []Filled      // The fields that the host sets.
	// Validators select the embedded values that have a Validate method,
	// innermost first.
	Validators []Selector
	// Leftovers has the rules of its fields that only a validator can enforce.
	Leftovers []Leftover
	// IsKept means that keep= chose the Fields. The fields that keep= left out are not in Hidden.
	IsKept bool
	// Inlined has the parameters with the keyword inline, whose members are among this object's own.
	Inlined []Inlined

	hasDefaults *bool // The cached answer of HasDefaults.
}

// Inlined is a struct parameter whose fields stand beside a tool's other arguments.
type Inlined struct {
	Selector  Selector
	Type      *Type // The struct, or a Ref to it.
	ByPointer bool  // The parameter points to it, and is never nil.
}

// HasDefaults reports whether a field has a default, or is a struct with one inside.
// The answer is kept, since a struct may be used many times.
func (o *Object) HasDefaults() bool {
	if o.hasDefaults == nil {
		o.hasDefaults = new(slices.ContainsFunc(o.Fields, func(field *Field) bool {
			member := field.Member()
			return member.Default != "" || member.HasDefaults
		}))
	}
	return *o.hasDefaults
}

// HiddenField is a field or a parameter that the model does not see.
type HiddenField struct {
	Name   string // The name that it would have on the wire.
	Reason string // The keyword or the tag, such as skip or from=auth.UserID.
	// IsOutputOnly means that its field_behavior is OUTPUT_ONLY, so that the service ignores it in a request.
	IsOutputOnly bool
}

// Field is a member of a Struct.
type Field struct {
	Name      string         // Its key in JSON.
	Pos       token.Position // If IsForeign, the position of the field that leads there.
	IsForeign bool           // Another module declares the field.
	Type      *Type
	Selector  Selector
	Required  bool
	Oneof     string // In a message, the group of fields of which at most one may be given.

	OmitEmpty, OmitZero bool
	SaysOptional        bool // It has the keyword optional.
}

// Selector is the field names that lead from a struct to a field, as in v.Embedded.Field.
type Selector []Step

// HasPointer reports whether the selector passes through an embedded pointer.
func (s Selector) HasPointer() bool {
	return slices.ContainsFunc(s, func(step Step) bool { return step.Pointee != nil })
}

// Step is one field of a [Selector].
type Step struct {
	Name    string
	Pointee types.Type // Set for a pointer on the way, which may be nil.
	Setter  string     // The method that sets that pointer, if Name is a call of its getter.
}

// Choice holds the variants of a Union, and the key that tells them apart.
type Choice struct {
	Tag      string
	Variants []Variant
}

// Variant is one of a Union's types.
type Variant struct {
	Name      string // The tag's value.
	Type      *Type
	ByPointer bool // Only a pointer to it implements the union.
}

// Unwrapped returns the type inside any Pointer, Nullable, As and Message.
func (t *Type) Unwrapped() *Type {
	for t.Kind == Pointer || t.Kind == Nullable || t.Kind == As || t.Kind == Message {
		t = t.Elem
	}
	return t
}

// NotNil returns what a Pointer points to, and any other type as it is.
func (t *Type) NotNil() *Type {
	if t.Kind == Pointer {
		return t.Elem
	}
	return t
}

// Underlying is like [Type.Unwrapped], but also follows a Ref to its declaration's body.
func (t *Type) Underlying() *Type {
	if t = t.Unwrapped(); t.Kind == Ref {
		return t.Decl.Body
	}
	return t
}

// JSONType returns the type in JSON Schema, or "" if it can be any.
func (t *Type) JSONType() string {
	if t = t.Underlying(); t.Quoted {
		return "string"
	}
	switch t.Kind {
	case Bool:
		return "boolean"
	case Int, Uint:
		return "integer"
	case Float, Number:
		return "number"
	case String, Bytes, Time, Duration, URL, Text, Name:
		return "string"
	case List, Array:
		return "array"
	case Map, Struct, Union, Opaque:
		return "object"
	default:
		return ""
	}
}

// IsReflected reports whether a result of type t is written by reflection or by a
// marshaler, and not by generated code.
func (t *Type) IsReflected() bool {
	return t.Kind == Any || t.Kind == Raw || t.Kind == Opaque || t.Kind == Text || t.Kind == Message
}

// TakesNull reports whether null is one of an argument's values.
func (t *Type) TakesNull() bool {
	if t.Kind == Pointer || t.Kind == As || t.Kind == Message {
		return t.OrNull || t.Elem.TakesNull()
	}
	return t.OrNull || t.Kind == Nullable && !t.NotNull || t.Kind == Any || t.Kind == Raw
}

// Constraint returns the constraint with this keyword, or nil.
func (t *Type) Constraint(keyword string) *Constraint {
	if i := slices.IndexFunc(t.Constraints, func(c Constraint) bool { return c.Name == keyword }); i >= 0 {
		return &t.Constraints[i]
	}
	return nil
}

// Member returns the field's entry in the decoder's table of an object's members.
func (f *Field) Member() codec.Field {
	member := codec.Field{Name: f.Name, Required: f.Required}
	if !f.Required {
		member.Nullable = f.Type.TakesNull()
		if value := f.Type.Unwrapped().Default; value != nil {
			member.Default = value.JSON
		}
	}
	// A required struct needs its defaults too, since it is absent when the struct around it is absent.
	if member.Default == "" && f.Type.Unwrapped() == f.Type && f.Type.Underlying().Kind == Struct {
		member.HasDefaults = f.Type.Underlying().HasDefaults()
	}
	return member
}

// Names returns the names of the variants, which are the values of the tag.
func (c *Choice) Names() []string {
	names := make([]string, len(c.Variants))
	for i, variant := range c.Variants {
		names[i] = variant.Name
	}
	return names
}

// Children returns the types directly inside t.
func (t *Type) Children() []*Type {
	children := []*Type{t.Elem, t.Key}
	if t.Decl != nil {
		children = append(children, t.Decl.Body)
	}
	if t.Object != nil {
		for _, field := range t.Fields {
			children = append(children, field.Type)
		}
	}
	if t.Choice != nil {
		for _, variant := range t.Variants {
			children = append(children, variant.Type)
		}
	}
	return slices.DeleteFunc(children, func(child *Type) bool { return child == nil })
}
