package resolve

import (
	"cmp"
	"go/types"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/annotation"
	"github.com/toolgen/toolgen/generator/internal/gotype"
	"github.com/toolgen/toolgen/generator/internal/library"
	"github.com/toolgen/toolgen/generator/internal/load"
	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/generator/internal/report"
)

// This file reads check=, by which the host vouches for a value that the model chose.

// ApplyChecks applies the check= keywords in a to one use of a type.
func (r *Resolver) ApplyChecks(t *model.Type, a annotation.List) { r.apply(t, a.All("check")) }

// applyCheck gives a check= function to the innermost value that it takes: t's own, the one behind a pointer, or the
// items of a list.
func (r *Resolver) applyCheck(t *model.Type, s annotation.Setting) {
	check, signature := r.checkFunc(s)
	if check == nil {
		return
	}
	values := checkableValues(t)
	innermost := values[len(values)-1]
	shape := "name a func(context.Context, " + r.TypeString(innermost.Go) + ") error"
	if params := signature.Params(); signature.TypeParams().Len() > 0 || signature.Variadic() || params.Len() != 2 ||
		!gotype.IsContext(params.At(0).Type()) ||
		signature.Results().Len() != 1 || !gotype.IsError(signature.Results().At(0).Type()) {
		r.Errorf(s.Pos, "check=%s is a %s; %s", s.Value, r.TypeString(signature), shape)
		return
	}
	check.Takes = signature.Params().At(1).Type()
	for _, value := range slices.Backward(values) {
		if value.Kind == model.Invalid {
			return
		}
		check.ByAddress = value.Underlying().Kind == model.Struct && load.SameType(types.NewPointer(value.Go), check.Takes)
		if !check.ByAddress && !r.canPass(value.Go, check.Takes) {
			continue
		}
		if !slices.ContainsFunc(value.Checks, func(other *model.HostCheck) bool { return other.Name == check.Name }) {
			value.Checks = append(value.Checks, check)
		}
		return
	}
	if innermost.Kind == model.Map {
		shape += ", or put check= on a named type for the map's keys or values"
	}
	r.Errorf(s.Pos, "check=%s takes %s, and does not fit %s; %s",
		s.Value, r.TypeString(check.Takes), r.TypeString(t.Go), shape)
}

// checkableValues returns the values that a check= on t could be for, the outermost first.
func checkableValues(t *model.Type) (values []*model.Type) {
	for ; ; t = t.Elem {
		if t.Kind != model.Pointer {
			values = append(values, t)
		}
		if !slices.Contains([]model.Kind{model.Pointer, model.Nullable, model.List, model.Array}, t.Kind) {
			return values
		}
	}
}

// canPass reports whether generated code can pass a value to a parameter, if need be with a conversion that leaves the
// value as it is.
func (r *Resolver) canPass(value, parameter types.Type) bool {
	if load.SameType(value, parameter) {
		return true
	}
	return (isAssignable(value, parameter) || load.SameType(value.Underlying(), parameter.Underlying())) &&
		r.CanName(parameter)
}

// checkFunc resolves the function or the method that a check= names. It returns nil after a mistake.
func (r *Resolver) checkFunc(s annotation.Setting) (*model.HostCheck, *types.Signature) {
	r.reached[s.Pos] = true
	obj, members, err := r.Pkg.Lookup(s.Value, s.Pos)
	if err != nil {
		r.Errorf(s.Pos, "check=%s matches nothing: %v", s.Value, err)
		return nil, nil
	}
	if !r.CheckTyped(obj, "check="+s.Value, s.Pos) || !r.CheckReferable(obj, s.Pos) {
		return nil, nil
	}
	r.NeedDeclaration(obj.Name(), r.Program.SourcePos(obj))
	signature, isFunc := obj.Type().Underlying().(*types.Signature)
	switch receiver, isType := obj.(*types.TypeName); {
	case isType && len(members) == 1:
		return r.checkMethod(s, receiver, members[0])
	case isFunc && !isType && len(members) == 0:
		return &model.HostCheck{Object: obj, Name: r.hostFuncName(obj)}, signature
	}
	r.Errorf(s.Pos, "check=%s is not a function; name a top-level function, or a method as Type.Method", s.Value)
	return nil, nil
}

func (r *Resolver) checkMethod(
	s annotation.Setting, receiver *types.TypeName, name string,
) (*model.HostCheck, *types.Signature) {
	found, _, _ := types.LookupFieldOrMethod(receiver.Type(), true, receiver.Pkg(), name)
	method, isMethod := found.(*types.Func)
	generic, _ := receiver.Type().(interface{ TypeParams() *types.TypeParamList })
	switch {
	case !isMethod:
		r.Errorf(s.Pos, "check=%s matches nothing: %s has no method %s; %s", s.Value, receiver.Name(), name,
			report.Suggest(name, gotype.MethodNames(receiver.Type()), "name one that it has"))
	case generic != nil && generic.TypeParams().Len() > 0:
		r.Errorf(s.Pos, "%s is generic; name the method through an alias of an instance", receiver.Name())
	case !r.CanSelect(method):
		r.Errorf(s.Pos, "%s is not exported, so generated code cannot call it; name an exported method", s.Value)
	default:
		_, hasPointerReceiver := gotype.Deref(method.Signature().Recv().Type())
		_, namesPointer := gotype.Deref(receiver.Type())
		return &model.HostCheck{
			Object: method, Name: r.hostFuncName(receiver) + "." + name,
			Receiver: receiver, ByPointer: hasPointerReceiver && !namesPointer,
		}, method.Signature()
	}
	return nil, nil
}

// reportUnreachedChecks reports a check= inside a value that an unmarshaler or encoding/json reads as a whole, unless
// the value has a check= of its own.
func (w arguments) reportUnreachedChecks(t *model.Type, u Site) {
	const remedy = "put check= on the value as a whole"
	if t.Kind == model.As && t.Elem.HasChecks() {
		w.Unsupported(t.Go, u, "is only described by its as= type, so the check= of that type would not be called",
			"name a type without one, and "+remedy)
	} else if path, found := w.findKeyword(t.Go, "check"); found && len(t.Checks) == 0 {
		w.Unsupported(t.Go, u, "is unmarshaled as a whole, so the check= of "+
			cmp.Or(strings.TrimPrefix(path, "."), "its type")+" would not be called", remedy)
	}
}

// readForChecks has the checks of a message's field get the field's value from its getter, which hides the pointer
// that some fields have.
func (w arguments) readForChecks(field *model.Field, f library.MessageField) {
	if field.Type.Kind == model.Pointer || !field.Type.HasChecks() {
		return
	}
	field.Selector = model.Selector{{Name: "Get" + f.GoName() + "()"}}
	value, goType := field.Type, f.Type()
	for value.Elem != nil {
		value = value.Elem
	}
	for parts := gotype.Elements(goType); len(parts) > 0; parts = gotype.Elements(goType) {
		goType = parts[len(parts)-1].Type
	}
	if value.Kind != model.Ref && library.IsMessage(goType) {
		w.ErrorAt(field.Pos, "%s has a JSON form of its own, so check= cannot get its value; "+
			"put check= on the message that has the field", w.TypeString(goType))
	}
}
