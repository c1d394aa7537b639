// Package contract records all that a model can see or set through a package's tools. The generator writes the record
// from the model as tools_gen.json, people review it, and toolgen diff compares two of them.
//
// The JSON names of the types in this file are the format. Committed files must stay readable, so a change that gives
// an existing file another meaning needs a new [Format].
package contract

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"github.com/toolgen/toolgen/generator/internal/model"
)

const (
	// FileName is the name of the file, which stands beside the generated Go.
	FileName = model.ContractFile
	// Format is the version of the format that this package reads and writes.
	Format = 1
)

// Contract is the record of one package.
type Contract struct {
	Generator string `json:"generator"`
	Format    int    `json:"format"`
	// Validator is the function that enforces each [Value.Rules].
	Validator string  `json:"validator,omitempty"`
	Tools     []*Tool `json:"tools"`
	// These have the types that a [Value.Ref] names. One Go type may differ between arguments and results.
	ArgumentTypes Types `json:"argumentTypes,omitempty"`
	ResultTypes   Types `json:"resultTypes,omitempty"`
	// HiddenInAny has the Go fields that directives hide from a result whose type is only known at run time.
	// A name that ends in ".*" is that of a type with keep=.
	HiddenInAny []string `json:"hiddenInAny,omitempty"`
	// IgnoresTagsInAny means that the package says tags=none, so other libraries' tags hide nothing from such a result.
	IgnoresTagsInAny bool `json:"ignoresTagsInAny,omitempty"`
}

// Tool is a tool, or a typed answer.
type Tool struct {
	Name        string   `json:"name"` // For an answer, the name of its variable.
	Set         string   `json:"set,omitempty"`
	IsAnswer    bool     `json:"answer,omitempty"`
	Func        string   `json:"func,omitempty"`
	Flags       []string `json:"flags,omitempty"` // As a directive has them.
	Timeout     string   `json:"timeout,omitempty"`
	Title       string   `json:"title,omitempty"`
	Description string   `json:"description"`
	Tokens      int      `json:"tokens"` // The estimated cost of the definition.
	Arguments   *Value   `json:"arguments"`
	Results     []string `json:"results,omitempty"` // As results= has them, if the function has several.
	Returns     Returns  `json:"returns,omitempty"`
	Result      *Value   `json:"result,omitempty"` // Nil if the model gets nothing.
	// HidesBody has "success" and "failure" if the body of such an HTTP reply is withheld, since it could show a
	// hidden field.
	HidesBody []string `json:"hidesBody,omitempty"`
}

// Returns is the form of a result that is not JSON with a schema.
type Returns string

// The forms of a result.
const (
	PlainText  Returns = "text"
	Dynamic    Returns = "any" // The value decides, and may be media.
	Media      Returns = "media"
	MCPContent Returns = "mcp"
	HTTPReply  Returns = "http" // The model gets the field of the result that the reply's status has filled.
)

// Value is a value in arguments or in a result, a shared type, or a field that is out of the model's reach.
type Value struct {
	Name string `json:"name,omitempty"` // Of a field, a variant or a shared type.
	// GoField is a field's name in Go, unless that differs from Name only in case and separators.
	GoField string `json:"goField,omitempty"`

	// A field that has Hidden or From is out of the model's reach, and has none of the facts of a type. Its Rules are
	// those that the host's value must pass.
	Hidden string `json:"hidden,omitempty"` // The keyword or the tag that hides the field.
	From   string `json:"from,omitempty"`   // The function from which the host fills the field.
	Varies bool   `json:"varies,omitempty"` // The host's value is not compared across a pause.

	Type Type   `json:"type,omitempty"`
	Ref  string `json:"ref,omitempty"` // The name of a shared type, in place of Type.
	// Go names the Go type, if that type's own methods read or write the value.
	Go       string `json:"go,omitempty"`
	Quoted   bool   `json:"quoted,omitempty"` // The scalar is written inside a JSON string.
	OrType   string `json:"orType,omitempty"` // A JSON type that the value may have in place of its own.
	Nullable bool   `json:"nullable,omitempty"`
	Required bool   `json:"required,omitempty"` // In a result, the field is always present.
	Oneof    string `json:"oneof,omitempty"`    // The group of fields of which at most one may be given.

	Default       json.RawMessage `json:"default,omitempty"`
	DefaultIsZero bool            `json:"defaultIsZero,omitempty"` // The tool would get the same value without it.

	// Limits has keywords such as maximum, and the checks of validator tags that no keyword states, such as notZero.
	Limits map[string]json.RawMessage `json:"limits,omitempty"`
	// Enum has the allowed values, if they have neither constants nor descriptions. Otherwise Constants has them.
	Enum    []json.RawMessage `json:"enum,omitempty"`
	Methods []string          `json:"methods,omitempty"` // The type's own that may refuse the value, such as Validate.
	Rules   []string          `json:"rules,omitempty"`   // The rules of its fields that are left to the validator.
	Checks  []string          `json:"check,omitempty"`   // The functions of check=.
	// UncheckedIfAbsent means that the field may be left out, and that the checks inside it are then left out too.
	UncheckedIfAbsent bool `json:"uncheckedIfAbsent,omitempty"`

	Keep   bool   `json:"keep,omitempty"`   // A keep= has chosen the fields.
	KeptIn string `json:"keptIn,omitempty"` // The inline parameter whose keep= has chosen this field.

	Title       string            `json:"title,omitempty"`
	Description string            `json:"description,omitempty"`
	Examples    []json.RawMessage `json:"examples,omitempty"`

	Constants []Constant `json:"constants,omitempty"`
	Key       *Value     `json:"key,omitempty"`   // Of a map; nil for any string.
	Items     *Value     `json:"items,omitempty"` // Of a list, or the values of a map.
	Fields    []*Value   `json:"fields,omitempty"`
	Tag       string     `json:"tag,omitempty"` // The key that names a union's variant.
	Variants  []*Value   `json:"variants,omitempty"`
}

// Constant is one value of an enum.
type Constant struct {
	Value       json.RawMessage `json:"value"`
	Name        string          `json:"name,omitempty"` // In Go.
	Description string          `json:"description,omitempty"`
}

// Type is the kind of a value. A number has the name of its Go type, such as int8 or float64.
type Type string

// The other types.
const (
	Bool     Type = "bool"
	Number   Type = "number" // Of any size and precision.
	String   Type = "string"
	Base64   Type = "base64"
	Time     Type = "time"
	Date     Type = "date"
	Duration Type = "duration"
	URL      Type = "url"
	List     Type = "list"
	Map      Type = "map"
	Object   Type = "object"
	Union    Type = "union"
	Any      Type = "any"
	JSON     Type = "json" // Whatever the marshaler of [Value.Go] writes.
)

var jsonTypes = map[Type]string{
	Bool: "boolean", Number: "number", "float32": "number", "float64": "number",
	"int8": "integer", "int16": "integer", "int32": "integer", "int64": "integer",
	"uint8": "integer", "uint16": "integer", "uint32": "integer", "uint64": "integer",
	String: "string", Base64: "string", Time: "string", Date: "string", Duration: "string", URL: "string",
	List: "array", Map: "object", Object: "object", Union: "object", Any: "", JSON: "",
}

// JSONType returns the type in JSON Schema, or "" if it can be any.
func (t Type) JSONType() string { return jsonTypes[t] }

// The names in [Value.Limits] that are neither keywords nor checks of the decoder.
const (
	OrZero        = "orZero"    // The zero value is accepted, although the other limits refuse it.
	RunsValidator = "validator" // The struct is given to [Contract.Validator].
)

// IsHidden reports whether a field is out of the model's reach.
func (v *Value) IsHidden() bool { return v.Hidden != "" || v.From != "" }

// Types is shared types, in the order of their names.
type Types []*Value

// Target returns the shared type that v refers to, or v if it refers to none. It returns nil for an unknown name.
func (types Types) Target(v *Value) *Value {
	if v.Ref == "" {
		return v
	}
	i, found := slices.BinarySearchFunc(types, v.Ref, func(t *Value, name string) int { return cmp.Compare(t.Name, name) })
	if !found {
		return nil
	}
	return types[i]
}

// Resolve returns one use of a type together with the facts of the shared type that it refers to.
func (types Types) Resolve(use *Value) Value {
	if use.Ref == "" {
		return *use
	}
	return merge(use, types.Target(use))
}

func merge(use, shared *Value) Value {
	v := *use
	v.Type, v.Go, v.Keep = shared.Type, cmp.Or(use.Go, shared.Go), shared.Keep
	v.Constants, v.Key, v.Items = shared.Constants, shared.Key, shared.Items
	v.Fields, v.Tag, v.Variants = shared.Fields, shared.Tag, shared.Variants
	v.Methods, v.Checks = slices.Concat(shared.Methods, use.Methods), slices.Concat(shared.Checks, use.Checks)
	v.Rules, v.Description = slices.Concat(shared.Rules, use.Rules), cmp.Or(use.Description, shared.Description)
	if shared.Limits != nil {
		v.Limits = maps.Clone(shared.Limits)
		maps.Copy(v.Limits, use.Limits)
	}
	return v
}
