package resolve

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/annotation"
	"github.com/toolgen/toolgen/generator/internal/gotype"
	"github.com/toolgen/toolgen/generator/internal/load"
	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/generator/internal/rules"
)

// This file reads from=, by which the host fills a field or a parameter.

// HostFunc resolves the function of a from= that fills a value of type t. It returns
// nil after a mistake.
func (r *Resolver) HostFunc(from annotation.Setting, t types.Type) *model.HostFunc {
	r.reached[from.Pos] = true
	want := r.TypeString(t)
	shapes := fmt.Sprintf("name a func(context.Context) that returns %s, (%[1]s, error) or (%[1]s, bool)", want)
	obj, members, err := r.Pkg.Lookup(from.Value, from.Pos)
	if err != nil {
		r.Errorf(from.Pos, "from=%s matches nothing: %v", from.Value, err)
		return nil
	}
	if !r.CheckTyped(obj, "from="+from.Value, from.Pos) {
		return nil
	}
	signature, isFunc := obj.Type().Underlying().(*types.Signature)
	if _, isType := obj.(*types.TypeName); !isFunc || isType || len(members) > 0 {
		r.Errorf(from.Pos, "from=%s is not a top-level function; %s", from.Value, shapes)
		return nil
	}
	failure, ok := failureOf(signature)
	switch {
	case !ok:
		r.Errorf(from.Pos, "from=%s is a %s; %s", from.Value, r.TypeString(signature), shapes)
	case !isAssignable(signature.Results().At(0).Type(), t):
		r.Errorf(from.Pos, "from=%s returns %s, which cannot be assigned to %s; %s",
			from.Value, r.TypeString(signature.Results().At(0).Type()), want, shapes)
	case r.CheckReferable(obj, from.Pos):
		r.NeedDeclaration(obj.Name(), r.Program.SourcePos(obj))
		return &model.HostFunc{Object: obj, Name: r.hostFuncName(obj), Failure: failure}
	}
	return nil
}

// failureOf reports whether a function has one of the shapes that from= takes.
func failureOf(signature *types.Signature) (model.Failure, bool) {
	params, results := signature.Params(), signature.Results()
	switch {
	case signature.TypeParams().Len() > 0 || params.Len() != 1 || !gotype.IsContext(params.At(0).Type()):
		return 0, false
	case results.Len() == 1:
		return model.NeverFails, true
	case results.Len() != 2:
		return 0, false
	case gotype.IsError(results.At(1).Type()):
		return model.FailsWithError, true
	}
	return model.FailsWithFalse, types.Identical(results.At(1).Type(), types.Typ[types.Bool])
}

func isAssignable(value, target types.Type) bool {
	return types.AssignableTo(value, target) || load.SameType(value, target)
}

// hostFuncName returns the shortest unique name for a from= or check= function, or for the receiver of a check= method.
func (r *Resolver) hostFuncName(obj types.Object) string {
	short, full := obj.Pkg().Name()+"."+obj.Name(), obj.Pkg().Path()+"."+obj.Name()
	if obj.Pkg().Path() == r.Pkg.Path() {
		short = obj.Name()
	}
	if owner, ok := r.hostFuncs[short]; ok && owner != full {
		return full
	}
	r.hostFuncs[short] = full
	return short
}

func (r *Resolver) isFromHost(field gotype.Field) bool {
	return annotation.List(r.fieldSettings(field)).Has("from")
}

// addFilled adds the from= fields of the struct t to its object. Such a field may also be in a struct that t embeds, or
// in a hidden struct that t holds by value. The from= fields inside the visible members are found when those members
// are resolved.
func (w arguments) addFilled(object *model.Object, t types.Type, visible []rules.Member, u Site) {
	var search func(outer rules.Member, holder types.Type, enclosing []types.Type)
	search = func(outer rules.Member, holder types.Type, enclosing []types.Type) {
		if !w.holdsKeyword(holder, "from") || slices.Contains(enclosing, holder) {
			return
		}
		for i, field := range gotype.Fields(holder) {
			m := outer.Into(i, field)
			pointee, isPointer := gotype.Deref(field.Type())
			switch {
			case w.isFromHost(field):
				w.addFilledField(object, t, m, u)
			case isPointer && !field.Embedded() && (!object.IsKept || w.mayStayNil(field)):
			case !slices.ContainsFunc(visible, m.IsSame):
				search(m, pointee, append(slices.Clip(enclosing), holder))
			}
		}
	}
	search(rules.Member{Skipped: u.skipped}, t, nil)
}

// mayStayNil reports whether a pointer that keep= leaves out stays nil, although a from= field is behind it. Only a
// hidden or optional pointer does, since a filter on the signed-in user must not vanish with the fields beside it.
func (w arguments) mayStayNil(field gotype.Field) bool {
	settings := w.fieldSettings(field)
	return !field.IsInJSON() || annotation.HasAnyOf(settings, annotation.HidesFromArguments) ||
		annotation.HasAnyOf(settings, []string{"optional"})
}

func (w arguments) addFilledField(object *model.Object, t types.Type, m rules.Member, u Site) {
	field := m.Field()
	a := w.fieldAnnotations(field)
	from, ok := a.Find("from")
	if !ok {
		return // Its mistake has been reported.
	}
	if function := w.HostFunc(from, field.Type()); function != nil {
		selector := w.selector(t, m, field.Var, w.enter(u, "."+field.Name(), field.Var))
		filled := model.Filled{Selector: selector, From: function, Varies: a.Has("varies")}
		w.rules.ApplyFilled(object, &filled, m, u.Pos)
		object.Filled = append(object.Filled, filled)
	}
}

// AddField adds a field to an object, and reports whether the model sees the field. The model does not see a struct or
// a message, or a pointer to one, in which the host fills every field.
func AddField(object *model.Object, field *model.Field) bool {
	selector, inner := slices.Clone(field.Selector), field.Type
	if inner.Kind == model.Pointer && len(selector) > 0 {
		inner = inner.Elem
		selector[len(selector)-1].Pointee = inner.Go
	}
	if inner.Kind == model.Message && !inner.Validates {
		inner = inner.Elem
	}
	body := inner.Underlying()
	if inner != inner.Unwrapped() || body.Object == nil || len(body.Fields) > 0 || len(body.Filled) == 0 {
		object.Fields = append(object.Fields, field)
		return true
	}
	for _, filled := range body.Filled {
		filled.Selector = slices.Concat(selector, filled.Selector)
		object.Filled = append(object.Filled, filled)
	}
	for _, validator := range body.Validators {
		object.Validators = append(object.Validators, slices.Concat(selector, validator))
	}
	if body.Validates {
		object.Validators = append(object.Validators, selector)
	} else {
		object.Leftovers = append(object.Leftovers, body.Leftovers...)
	}
	object.Hidden = append(object.Hidden, model.HiddenField{Name: field.Name, Reason: "from=" + body.Filled[0].From.Name})
	return false
}

// DefaultToFilled gives the default {} to a parameter such as opts *ListOptions, if the host
// fills something in it. Otherwise the model could escape that value by leaving it out.
func (r *Resolver) DefaultToFilled(param *model.Field, pos token.Pos) {
	t := param.Type
	if param.Required || t.Kind != model.Pointer || !IsArgumentStruct(t) || !t.HasFilled() {
		return
	}
	inner := t.Unwrapped()
	body := inner.Underlying()
	needsMembers := inner.Constraint("minProperties") != nil || body.Constraint("minProperties") != nil ||
		slices.ContainsFunc(body.Fields, func(f *model.Field) bool { return f.Required })
	if inner.Default == nil && !needsMembers {
		r.apply(t, annotation.List{{Pos: pos, Key: "default", Value: "{}", HasValue: true}})
	}
}

// checkHostReaches reports a from= or a check= inside a value that generated code does not take
// apart, because an unmarshaler or encoding/json reads it.
func (w arguments) checkHostReaches(t *model.Type, u Site) {
	w.Later(func() { w.reportUnreachedChecks(t, u) })
	path, found := w.findKeyword(t.Go, "from")
	if !found && t.Kind == model.As && t.Elem.Go != nil {
		path, found = w.findKeyword(t.Elem.Go, "from")
	}
	if found {
		w.Unsupported(t.Go, u, "is unmarshaled as a whole, so the host cannot fill "+strings.TrimPrefix(path, "."),
			"move that field to the struct around it, or to a parameter")
	}
}

// markHostWork sets HasFilled and HasChecks on the declarations. Recursive declarations depend on each other, so it
// repeats until nothing changes.
func (r *Resolver) markHostWork() {
	for changed := len(r.hostFuncs) > 0; changed; {
		changed = false
		for _, decl := range r.Arguments.decls {
			if !decl.HasFilled && decl.Body.HasFilled() {
				decl.HasFilled, changed = true, true
			}
			if !decl.HasChecks && decl.Body.HasChecks() {
				decl.HasChecks, changed = true, true
			}
		}
	}
}

// IsArgumentStruct reports whether t is a plain struct or message, or a pointer to one.
func IsArgumentStruct(t *model.Type) bool {
	if t.Kind == model.Pointer {
		t = t.Elem
	}
	if t.Kind == model.Message {
		t = t.Elem
	}
	return t == t.Unwrapped() && t.Underlying().Kind == model.Struct
}
