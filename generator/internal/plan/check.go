package plan

import (
	"encoding/json"
	"reflect"
	"time"

	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/codec"
)

// Check returns the faults that the decoder finds in a JSON value of type t. The
// user's own methods, such as Validate, cannot be run while generating.
func Check(t *model.Type, value string) []runtime.Remark {
	return codec.Check(value, func(d *codec.Decoder) { decode(d, t) })
}

// decode makes the planned calls for t, and for each value inside it.
func decode(d *codec.Decoder, t *model.Type) {
	if (t.OrNull || t.Kind == model.Nullable && !t.NotNull) && d.Null() {
		return
	}
	if t.Quoted {
		inner := *t
		inner.Quoted, inner.OrNull = false, false
		d.Quoted(t.Quoting().Value, func() { decode(d, &inner) })
		return
	}
	if t.OrZero && reflect.ValueOf(d).MethodByName(Zero(t).Method).Call(nil)[0].Bool() {
		return
	}
	run(d, Before(t)...)
	if t.IsScalar() || t.Kind == model.Text {
		run(d, Read(t))
	} else {
		decodeChildren(d, t)
	}
	run(d, After(t)...)
}

func decodeChildren(d *codec.Decoder, t *model.Type) {
	switch t.Kind {
	case model.Pointer, model.Nullable, model.As, model.Message:
		decode(d, t.Elem)
	case model.Ref:
		decode(d, t.Decl.Body)
	case model.List:
		for range codec.List(d, new([]struct{})) {
			decode(d, t.Elem)
		}
	case model.Array:
		for range codec.Array(d, make([]struct{}, t.Len)) {
			decode(d, t.Elem)
		}
	case model.Map:
		// The keys are not kept, so each entry's number stands in for its key.
		entries := 0
		readKey := func(d *codec.Decoder, key *int) {
			entries++
			*key = entries
			decode(d, t.Key)
		}
		for range codec.Map(d, new(map[int]struct{}), readKey) {
			decode(d, t.Elem)
		}
	case model.Struct:
		var members []codec.Field
		byName := map[string]*model.Type{}
		for _, field := range t.Fields {
			members, byName[field.Name] = append(members, field.Member()), field.Type
		}
		for obj := d.Object(codec.NewFields(members)); obj.Next(); {
			decode(d, byName[obj.Name])
		}
	case model.Union:
		name := d.Variant(t.Tag, t.Names()...)
		for _, variant := range t.Variants {
			if variant.Name == name {
				decode(d, variant.Type)
			}
		}
	default:
		d.Raw() // The type's own mistake has been reported.
	}
}

// run makes the calls by reflection, so that no second list of the decoder's methods exists.
func run(d *codec.Decoder, calls ...Call) {
	for _, call := range calls {
		method := reflect.ValueOf(d).MethodByName(call.Method)
		var arguments []reflect.Value
		for i, argument := range call.Arguments {
			arguments = append(arguments, evaluate(argument, method.Type().In(i)))
		}
		if method.Type().IsVariadic() {
			method.CallSlice(arguments)
		} else {
			method.Call(arguments)
		}
	}
}

// evaluate returns the value that an argument has as a parameter of the given type.
func evaluate(argument Argument, parameter reflect.Type) reflect.Value {
	switch argument := argument.(type) {
	case Number:
		number := reflect.New(parameter)
		_ = json.Unmarshal([]byte(argument), number.Interface()) // A number out of range has been reported.
		return number.Elem()
	case TypeLimit:
		return evaluate(argument.Value, parameter)
	case Duration:
		return reflect.ValueOf(time.Duration(argument))
	case Names:
		return reflect.ValueOf(codec.NewNames(argument.Values))
	case Pattern:
		return reflect.ValueOf(codec.NewPattern(string(argument)))
	default:
		return reflect.ValueOf(argument).Convert(parameter)
	}
}
