package parse

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/model"
)

// qualifiedName returns the import path and name of a named type, or "".
func qualifiedName(t types.Type) string {
	named, ok := types.Unalias(t).(*types.Named)
	if !ok || named.Obj().Pkg() == nil {
		return ""
	}
	return named.Obj().Pkg().Path() + "." + named.Obj().Name()
}

const nullableName = model.RuntimePath + ".Nullable"

// wellKnown has the types of the standard library and of toolgen that have a JSON form of their own.
var wellKnown = map[string]model.Kind{
	"time.Time":                    model.Time,
	"time.Duration":                model.Duration,
	"net/url.URL":                  model.URL,
	"encoding/json.Number":         model.Number,
	"encoding/json.RawMessage":     model.Raw,
	"encoding/json/jsontext.Value": model.Raw,
	nullableName:                   model.Nullable,
}

func basicKind(basic *types.Basic) model.Kind {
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

// methodSignatures has the methods that change how a type is treated.
var methodSignatures = map[string][]string{
	"UnmarshalText":     {"[]byte", "->", "error"},
	"UnmarshalJSON":     {"[]byte", "->", "error"},
	"MarshalText":       {"->", "[]byte", "error"},
	"MarshalJSON":       {"->", "[]byte", "error"},
	"UnmarshalJSONFrom": {"*encoding/json/jsontext.Decoder", "->", "error"},
	"MarshalJSONTo":     {"*encoding/json/jsontext.Encoder", "->", "error"},
	"Validate":          {"->", "error"},
	"Scan":              {"any", "->", "error"},
	"ProtoReflect":      {"->", protoreflectPath + ".Message"},
	"Descriptor":        {"->", protoreflectPath + ".EnumDescriptor"},
	"JSONSchema":        {"->", "*github.com/invopop/jsonschema.Schema"},
}

// method reports whether t or a pointer to it has one of methodSignatures. The
// path leads through the embedded fields that it is promoted from.
func method(t types.Type, name string) (path []int, ok bool) {
	obj, index, _ := types.LookupFieldOrMethod(t, true, nil, name)
	function, ok := obj.(*types.Func)
	if _, isPointer := t.Underlying().(*types.Pointer); !ok || isPointer {
		return nil, false
	}
	spell := func(tuple *types.Tuple) (words []string) {
		for v := range tuple.Variables() {
			t := types.Unalias(v.Type())
			if pointee, isPointer := deref(t); isPointer {
				t = types.NewPointer(types.Unalias(pointee))
			}
			if methods, ok := t.(*types.Interface); ok && methods.Empty() {
				t = types.Universe.Lookup("any").Type()
			}
			words = append(words, strings.Replace(t.String(), "uint8", "byte", 1))
		}
		return words
	}
	signature := slices.Concat(spell(function.Signature().Params()), []string{"->"}, spell(function.Signature().Results()))
	return index[:len(index)-1], slices.Equal(signature, methodSignatures[name])
}

func hasMethod(t types.Type, name string) bool {
	_, ok := method(t, name)
	return ok
}

// declaresMethod is hasMethod for a method that is not promoted.
func declaresMethod(t types.Type, name string) bool {
	path, ok := method(t, name)
	return ok && len(path) == 0
}

func isContext(t types.Type) bool { return qualifiedName(t) == "context.Context" }

// deref returns what t points to, if it is a pointer.
func deref(t types.Type) (types.Type, bool) {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		return pointer.Elem(), true
	}
	return t, false
}

// isUserCode reports whether obj is declared in the module of the package that is being read.
func (p *parser) isUserCode(obj types.Object) bool {
	pkg := p.program.Package(obj)
	return pkg != nil && pkg.InModuleOf(p.pkg)
}

// containsItself reports whether a named type reaches itself other than through
// a named struct or interface, whose own functions would end the recursion.
func containsItself(t types.Type) bool {
	visited := map[string]bool{}
	var reaches func(types.Type) bool
	reaches = func(part types.Type) bool {
		switch part := types.Unalias(part).(type) {
		case *types.Named:
			if qualifiedName(part) == nullableName {
				return reaches(part.TypeArgs().At(0))
			}
			_, isStruct := part.Underlying().(*types.Struct)
			if same := qualifiedName(part) == qualifiedName(t); same || isStruct || visited[qualifiedName(part)] {
				return same
			}
			visited[qualifiedName(part)] = true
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

// checkTyped refuses a variable for which the compiler found no type, as when its
// package is not yet in go.mod. The setting at pos names obj.
func (p *parser) checkTyped(obj types.Object, setting string, pos token.Pos) bool {
	t := obj.Type()
	if pointer, ok := t.(*types.Pointer); ok {
		t = pointer.Elem()
	}
	if _, isVariable := obj.(*types.Var); isVariable && t.Underlying() == types.Typ[types.Invalid] {
		p.errorf(pos, "%s has no valid type (%s); fix that first", setting, p.typeError(p.program.SourcePos(obj)))
		return false
	}
	return true
}

// typeError returns the compiler's complaint about the line of pos, or else its
// first about an import of the package.
func (p *parser) typeError(pos token.Pos) string {
	at, message := p.position(pos), "it does not compile, or is a C type"
	for _, err := range slices.Backward(p.program.TypeErrors()) {
		if where := p.position(err.Pos); where.Filename == at.Filename && where.Line == at.Line {
			return strings.Join(strings.Fields(err.Msg), " ")
		} else if where.Filename == at.Filename && strings.HasPrefix(err.Msg, "could not import") {
			message = err.Msg
		}
	}
	return strings.Join(strings.Fields(message), " ")
}
