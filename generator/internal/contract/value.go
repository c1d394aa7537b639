package contract

import (
	"encoding/json"
	"slices"
	"strconv"

	"github.com/toolgen/toolgen/generator/internal/gotype"
	"github.com/toolgen/toolgen/generator/internal/model"
)

// value records one use of a type. Pointers and the like have no value of their own, but add to the one inside.
func (r *recorder) value(t *model.Type) *Value {
	v, inner := new(Value), t.Unwrapped()
	if inner.Outline != nil {
		return r.outline(t)
	}
	for layer := t; layer != inner; layer = layer.Elem {
		r.addDemands(v, layer)
	}
	r.addDemands(v, inner)
	r.addStructure(v, inner)
	r.addEnum(v, inner)
	v.Quoted, v.OrType = inner.Quoted, inner.OtherJSONType
	v.Nullable = r.takesNull(t) && inner.JSONType() != ""
	if isShared := inner.Kind == model.Ref && inner.Description == inner.Decl.Description; !isShared && !r.inOutline {
		v.Description = inner.Description
	}
	v.Title = inner.Title
	if inner.Default != nil {
		v.Default, v.DefaultIsZero = json.RawMessage(inner.Default.JSON), defaultIsZero(t)
	}
	for _, example := range inner.Examples {
		v.Examples = append(v.Examples, json.RawMessage(example.JSON))
	}
	return v
}

// outline records a result that generated code leaves to a library, by what that library writes.
func (r *recorder) outline(t *model.Type) *Value {
	inner, wasInOutline := t.Unwrapped(), r.inOutline
	r.inOutline = true
	v := r.value(inner.Outline)
	if r.inOutline = wasInOutline; !r.inOutline {
		v.Description = inner.Description
	}
	if v.Ref != "" && gotype.MarshalerOf(inner.Go) != "" {
		v.Go, r.hasUnknownType = r.goName(inner.Go), true
	}
	v.Nullable = v.Nullable || t != inner && v.Type != Any && v.Type != JSON && r.takesNull(t)
	return v
}

func (r *recorder) takesNull(t *model.Type) bool {
	if !r.isResult {
		return t.TakesNull()
	}
	isUnion := t.Kind == model.Union || t.Kind == model.Ref && t.Decl.Body.Kind == model.Union
	return t.OrNull || t.Kind == model.Pointer || t.Kind == model.Nullable || isUnion
}

// defaultIsZero reports whether a tool gets the same Go value from the default as it would without one.
func defaultIsZero(t *model.Type) bool {
	value := *t.Unwrapped().Default
	if t.Quoted {
		value.JSON = value.Text()
	}
	switch t.Kind {
	case model.Bool:
		return value.JSON == "false"
	case model.String:
		return value.JSON == `""`
	case model.Int, model.Uint, model.Float, model.Duration:
		return value.Rat() != nil && value.Rat().Sign() == 0
	case model.Name:
		for _, name := range t.NamedValues {
			if name.Text == value.Text() {
				return name.Number == 0
			}
		}
	default:
	}
	return false
}

// addDemands records what may refuse a value, besides its type and its enum.
func (r *recorder) addDemands(v *Value, t *model.Type) {
	for _, c := range t.Constraints {
		if t.Kind != model.Time || c.Takes != model.FormatValue { // The type says which format a time has.
			v.limit(c.Name, c.JSON)
		}
	}
	for _, check := range t.ValueChecks {
		argument := "true"
		if n := len(check.Arguments); n > 0 {
			argument = check.Arguments[n-1]
		}
		if text, err := strconv.Unquote(argument); err == nil {
			argument = model.Quote(text)
		}
		v.limit(model.Unexported(check.Method), argument)
	}
	for _, check := range t.Checks {
		v.Checks = append(v.Checks, check.Name)
	}
	v.Rules = append(v.Rules, t.UnreadTags...)
	if t.OrZero {
		v.limit(OrZero, "true")
	}
	if t.RunsValidator {
		v.limit(RunsValidator, "true")
	}
	switch {
	case t.Kind == model.As:
		v.Go, v.Methods = r.goName(t.Go), append(v.Methods, "UnmarshalJSON")
	case t.Kind == model.Text && r.isResult:
		v.Go = r.goName(t.Go)
	case t.Kind == model.Text && t.IsSQLText:
		v.Go, v.Methods = r.goName(t.Go), append(v.Methods, "Scan")
	case t.Kind == model.Text:
		v.Go, v.Methods = r.goName(t.Go), append(v.Methods, "UnmarshalText")
	}
	if t.Validates {
		v.Methods = append(v.Methods, "Validate")
	}
}

// limit adds a limit. Two tags may each give one of the same name, and then the second gets a plus sign.
func (v *Value) limit(name, value string) {
	if v.Limits == nil {
		v.Limits = map[string]json.RawMessage{}
	}
	for v.Limits[name] != nil && string(v.Limits[name]) != value {
		name += "+"
	}
	v.Limits[name] = json.RawMessage(value)
}

// plainTypes has the kinds of which the contract needs only the type.
var plainTypes = map[model.Kind]Type{
	model.Bool: Bool, model.Number: Number, model.String: String, model.Text: String, model.Name: String,
	model.Duration: Duration, model.URL: URL,
}

// addStructure records the type, and the values inside it.
func (r *recorder) addStructure(v *Value, t *model.Type) {
	switch t.Kind {
	case model.Int, model.Uint, model.Float:
		prefix := map[model.Kind]string{model.Int: "int", model.Uint: "uint", model.Float: "float"}[t.Kind]
		v.Type = Type(prefix + strconv.Itoa(t.Bits()))
	case model.Time:
		if v.Type = Time; t.IsDate() {
			v.Type = Date
		}
	case model.Bytes:
		if v.Type = Base64; t.IsText {
			v.Type = String
		}
	case model.Any, model.Raw, model.Opaque, model.Invalid: // An outline may have a part that is never written.
		if v.Type, r.hasUnknownType = Any, true; r.isResult && t.Kind == model.Raw {
			v.Type, v.Go = JSON, r.goName(t.Go)
		}
	case model.Ref:
		r.refer(v, r.declare(t.Decl))
	case model.List, model.Array:
		if v.Type, v.Items = List, r.value(t.Elem); t.Kind == model.Array {
			v.limit("minItems", strconv.FormatInt(t.Len, 10))
			v.limit("maxItems", strconv.FormatInt(t.Len, 10))
		}
	case model.Map:
		v.Type, v.Items = Map, r.value(t.Elem)
		if key := r.value(t.Key); !isPlainString(key) {
			v.Key = key
		}
	case model.Struct:
		v.Type = Object
		r.addFields(v, t)
	case model.Union:
		v.Type, v.Tag = Union, t.Tag
		for _, variant := range t.Variants {
			value := r.value(variant.Type)
			value.Name, v.Variants = variant.Name, append(v.Variants, value)
		}
	default:
		if v.Type = plainTypes[t.Kind]; v.Type == "" {
			panic("the contract cannot record the kind of " + t.Go.String() + "; add that kind to addStructure")
		}
	}
}

func isPlainString(v *Value) bool {
	text, _ := json.Marshal(v) // A value that has no JSON is not plain, and Marshal will report it.
	return string(text) == `{"type":"string"}`
}

// addEnum records the values of an enum. If they have names or descriptions, it makes a shared type of them.
func (r *recorder) addEnum(v *Value, t *model.Type) {
	var constants []Constant
	isBare := true
	for _, value := range slices.Concat(t.Enum, t.Constants) {
		constants = append(constants, Constant{json.RawMessage(value.JSON), value.Constant, value.Description})
		isBare = isBare && value.Constant == "" && value.Description == ""
	}
	if r.isResult {
		for _, name := range t.NamedValues {
			constants, isBare = append(constants, Constant{Value: json.RawMessage(model.Quote(name.Text))}), false
		}
	}
	if !isBare {
		r.refer(v, r.share(r.goName(t.Go), &Value{Type: v.Type, Constants: constants}, true))
		v.Type = ""
		return
	}
	for _, constant := range constants {
		v.Enum = append(v.Enum, constant.Value)
	}
}
