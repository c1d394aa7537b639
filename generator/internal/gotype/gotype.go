// Package gotype answers the questions about Go types that need nothing but go/types.
package gotype

import (
	"go/types"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/model"
)

// QualifiedName returns the import path and name of a named type, or "".
func QualifiedName(t types.Type) string {
	named, ok := types.Unalias(t).(*types.Named)
	if !ok || named.Obj().Pkg() == nil {
		return ""
	}
	return named.Obj().Pkg().Path() + "." + named.Obj().Name()
}

// Spell is [types.TypeString] with one spelling of the empty interface, which Go 1.26 and 1.27 print differently.
func Spell(t types.Type, qualifier types.Qualifier) string {
	return strings.ReplaceAll(types.TypeString(t, qualifier), "interface{}", "any")
}

// NullableName is the qualified name of runtime.Nullable.
const NullableName = model.RuntimePath + ".Nullable"

// WellKnown has the types of the standard library and of toolgen that have a JSON form of their own.
var WellKnown = map[string]model.Kind{
	"time.Time":                    model.Time,
	"time.Duration":                model.Duration,
	"net/url.URL":                  model.URL,
	"encoding/json.Number":         model.Number,
	"encoding/json.RawMessage":     model.Raw,
	"encoding/json/jsontext.Value": model.Raw,
	NullableName:                   model.Nullable,
}

// BasicKind returns the kind of a basic type, or Invalid if JSON has nothing for it.
func BasicKind(basic *types.Basic) model.Kind {
	switch info := basic.Info(); {
	case info&types.IsBoolean != 0:
		return model.Bool
	case info&types.IsUnsigned != 0:
		return model.Uint
	case info&types.IsInteger != 0:
		return model.Int
	case info&types.IsFloat != 0:
		return model.Float
	case info&types.IsString != 0:
		return model.String
	}
	return model.Invalid
}

// IsContext reports whether t is context.Context.
func IsContext(t types.Type) bool { return QualifiedName(t) == "context.Context" }

// Deref returns what t points to, if it is a pointer.
func Deref(t types.Type) (types.Type, bool) {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		return pointer.Elem(), true
	}
	return t, false
}

// ContainsItself reports whether a named type reaches itself other than through
// a named struct or interface, whose own functions would end the recursion.
func ContainsItself(t types.Type) bool {
	visited := map[string]bool{}
	var reaches func(types.Type) bool
	reaches = func(part types.Type) bool {
		switch part := types.Unalias(part).(type) {
		case *types.Named:
			if QualifiedName(part) == NullableName {
				return reaches(part.TypeArgs().At(0))
			}
			_, isStruct := part.Underlying().(*types.Struct)
			if same := QualifiedName(part) == QualifiedName(t); same || isStruct || visited[QualifiedName(part)] {
				return same
			}
			visited[QualifiedName(part)] = true
			return reaches(part.Underlying())
		case *types.Struct:
			return slices.ContainsFunc(slices.Collect(part.Fields()), func(f *types.Var) bool { return reaches(f.Type()) })
		case interface{ Elem() types.Type }:
			return reaches(part.Elem())
		}
		return false
	}
	return reaches(t.Underlying())
}

const protoreflectPath = "google.golang.org/protobuf/reflect/protoreflect"

// DeclarationKey returns the import path and name of a top-level declaration.
func DeclarationKey(obj types.Object) string { return obj.Pkg().Path() + "." + obj.Name() }

var errorType = types.Universe.Lookup("error").Type()

// IsError reports whether t is the predeclared error.
func IsError(t types.Type) bool { return types.Identical(t, errorType) }

// ImplementsError reports whether a value of t can be used as an error.
func ImplementsError(t types.Type) bool {
	return t.Underlying() != types.Typ[types.Invalid] && types.AssignableTo(t, errorType)
}

// IsUnion reports whether t is an interface that only its own package can implement.
func IsUnion(t types.Type) bool { return len(Markers(t)) > 0 }

// Markers returns an interface's unexported methods.
func Markers(t types.Type) []*types.Func {
	methods, ok := t.(*types.Interface)
	if !ok {
		return nil
	}
	return slices.DeleteFunc(slices.Collect(methods.Methods()), (*types.Func).Exported)
}

// IteratorItem returns the T of a type like iter.Seq[T] or iter.Seq2[T, error], or nil.
func IteratorItem(t types.Type) (item types.Type, yieldsErrors bool) {
	signature, ok := t.Underlying().(*types.Signature)
	if !ok || signature.Params().Len() != 1 || signature.Results().Len() != 0 {
		return nil, false
	}
	yield, ok := types.Unalias(signature.Params().At(0).Type()).(*types.Signature)
	if !ok || yield.Variadic() || yield.Results().Len() != 1 || yield.Results().At(0).Type() != types.Typ[types.Bool] {
		return nil, false
	}
	params := yield.Params()
	if params.Len() == 1 || params.Len() == 2 && IsError(params.At(1).Type()) {
		return params.At(0).Type(), params.Len() == 2
	}
	return nil, false
}

// Innermost returns the type inside any unnamed pointers, lists and maps.
func Innermost(t types.Type) types.Type {
	if container, ok := types.Unalias(t).(interface{ Elem() types.Type }); ok {
		return Innermost(container.Elem())
	}
	return t
}
