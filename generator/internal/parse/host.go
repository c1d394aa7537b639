package parse

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/load"
	"github.com/toolgen/toolgen/generator/internal/model"
)

// This file reads from=, by which the host fills a field or a parameter.

// hostFunc resolves the function of a from= that fills a value of type t. It returns
// nil after a mistake.
func (p *parser) hostFunc(from setting, t types.Type) *model.HostFunc {
	want := p.typeString(t)
	shapes := fmt.Sprintf("name a func(context.Context) that returns %s, (%[1]s, error) or (%[1]s, bool)", want)
	obj, members, err := p.pkg.Lookup(from.value, from.pos)
	if err != nil {
		p.errorf(from.pos, "from=%s matches nothing: %v", from.value, err)
		return nil
	}
	if !p.checkTyped(obj, "from="+from.value, from.pos) {
		return nil
	}
	signature, isFunc := obj.Type().Underlying().(*types.Signature)
	if _, isType := obj.(*types.TypeName); !isFunc || isType || len(members) > 0 {
		p.errorf(from.pos, "from=%s is not a top-level function; %s", from.value, shapes)
		return nil
	}
	failure, ok := failureOf(signature)
	switch {
	case !ok:
		p.errorf(from.pos, "from=%s is a %s; %s", from.value, p.typeString(signature), shapes)
	case !isAssignable(signature.Results().At(0).Type(), t):
		p.errorf(from.pos, "from=%s returns %s, which cannot be assigned to %s; %s",
			from.value, p.typeString(signature.Results().At(0).Type()), want, shapes)
	case p.checkReferable(obj, from.pos):
		p.needDeclaration(obj.Name(), p.program.SourcePos(obj))
		return &model.HostFunc{Object: obj, Name: p.hostFuncName(obj), Failure: failure}
	}
	return nil
}

// failureOf reports whether a function has one of the shapes that from= takes.
func failureOf(signature *types.Signature) (model.Failure, bool) {
	params, results := signature.Params(), signature.Results()
	switch {
	case signature.TypeParams().Len() > 0 || params.Len() != 1 || !isContext(params.At(0).Type()):
		return 0, false
	case results.Len() == 1:
		return model.NeverFails, true
	case results.Len() != 2:
		return 0, false
	case isError(results.At(1).Type()):
		return model.FailsWithError, true
	}
	return model.FailsWithFalse, types.Identical(results.At(1).Type(), types.Typ[types.Bool])
}

func isAssignable(value, target types.Type) bool {
	return types.AssignableTo(value, target) || load.SameType(value, target)
}

// hostFuncName returns the shortest name of a from= function that no other has.
func (p *parser) hostFuncName(obj types.Object) string {
	short, full := obj.Pkg().Name()+"."+obj.Name(), obj.Pkg().Path()+"."+obj.Name()
	if obj.Pkg().Path() == p.pkg.Path() {
		short = obj.Name()
	}
	if owner, ok := p.hostFuncs[short]; ok && owner != full {
		return full
	}
	p.hostFuncs[short] = full
	return short
}

// checkHostKeywords reports the keywords that are written beside from=, and that only
// make sense for a value from the model.
func (p *parser) checkHostKeywords(a annotations) {
	if !a.has("from") {
		return
	}
	for _, s := range a {
		k := model.FindKeyword(s.key)
		if !s.fromTag && (k.Fits != nil || k.Takes == model.OwnValue || k.Takes == model.TypeValue) {
			p.errorf(s.pos, "%s has no effect beside from=, since the model does not give the value; "+
				"remove it, or check the value in the function", s.key)
		}
	}
}

func (p *parser) isFromHost(field goField) bool {
	return annotations(p.fieldSettings(field)).has("from")
}

// holdsFilled reports whether a field with from= is anywhere inside a Go type.
func (p *parser) holdsFilled(t types.Type) bool {
	_, found := p.searches.fromHost.find(t)
	return found
}

// partsFromHost matches a field that has from=, whether or not it is in the JSON.
func (p *parser) partsFromHost(t types.Type) []typePart {
	parts := elements(t)
	for _, field := range goFields(t) {
		part := field.part()
		part.isMatch = p.isFromHost(field)
		parts = append(parts, part)
	}
	return parts
}

// addFilled adds the from= fields of the struct t to its object. They may also be in a
// struct that t embeds, or that it holds by value out of the model's sight. Those
// inside the visible members are found when their types are resolved.
func (p *parser) addFilled(object *model.Object, t types.Type, visible []member, u useSite) {
	var search func(outer member, holder types.Type, enclosing []types.Type)
	search = func(outer member, holder types.Type, enclosing []types.Type) {
		if !p.holdsFilled(holder) || slices.Contains(enclosing, holder) {
			return
		}
		for i, field := range goFields(holder) {
			m := member{path: append(slices.Clip(outer.path), field.Var), index: append(slices.Clip(outer.index), i)}
			pointee, isPointer := deref(field.Type())
			switch {
			case p.isFromHost(field):
				p.addFilledField(object, t, m, field, u)
			case isPointer && !field.Embedded():
			case !slices.ContainsFunc(visible, func(other member) bool { return slices.Equal(other.index, m.index) }):
				search(m, pointee, append(slices.Clip(enclosing), holder))
			}
		}
	}
	search(member{}, t, nil)
}

func (p *parser) addFilledField(object *model.Object, t types.Type, m member, field goField, u useSite) {
	from, ok := p.fieldAnnotations(field, u).find("from")
	if !ok {
		return // Its mistake has been reported.
	}
	if function := p.hostFunc(from, field.Type()); function != nil {
		selector := p.selector(t, m, field.Var, p.enter(u, "."+field.Name(), field.Var))
		filled := model.Filled{Selector: selector, From: function}
		p.applyFilledRules(object, &filled, m, field, u)
		object.Filled = append(object.Filled, filled)
	}
}

// addField adds a field to an object. If it is a struct or a message, or a pointer to one,
// that the host fills whole, the model has nothing to say of it and does not see it.
// addField reports whether the model does.
func addField(object *model.Object, field *model.Field) bool {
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
	object.Hidden = append(object.Hidden, model.Hidden{Name: field.Name, Reason: "from=" + body.Filled[0].From.Name})
	return false
}

// defaultToFilled gives the default {} to a parameter such as opts *ListOptions, if the host
// fills something in it. Otherwise the model could escape that value by leaving it out.
func (p *parser) defaultToFilled(param *model.Field, pos token.Pos) {
	t := param.Type
	if param.Required || t.Kind != model.Pointer || !isArgumentStruct(t) || !t.HasFilled() {
		return
	}
	inner := t.Unwrapped()
	body := inner.Underlying()
	needsMembers := inner.Constraint("minProperties") != nil || body.Constraint("minProperties") != nil ||
		slices.ContainsFunc(body.Fields, func(f *model.Field) bool { return f.Required })
	if inner.Default == nil && !needsMembers {
		p.apply(t, annotations{{pos: pos, key: "default", value: "{}", hasValue: true}})
	}
}

// checkFillable reports a from= field inside a value that generated code does not take
// apart, because an unmarshaler or encoding/json reads it.
func (p *parser) checkFillable(t *model.Type, u useSite) {
	field, found := p.searches.fromHost.find(t.Go)
	if !found && t.Kind == model.As && t.Elem.Go != nil {
		field, found = p.searches.fromHost.find(t.Elem.Go)
	}
	if found {
		p.unsupported(t.Go, u, "is unmarshaled as a whole, so the host cannot fill "+strings.TrimPrefix(field.path, "."),
			"move that field to the struct around it, or to a parameter")
	}
}

// markFilled sets HasFilled on the declarations. A recursive one may need the answer
// of another that needs its own, so this repeats until nothing changes.
func (p *parser) markFilled() {
	for changed := len(p.hostFuncs) > 0; changed; {
		changed = false
		for _, decl := range p.decls {
			if !decl.HasFilled && decl.Body.HasFilled() {
				decl.HasFilled, changed = true, true
			}
		}
	}
}
