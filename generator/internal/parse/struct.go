package parse

import (
	"cmp"
	"go/types"
	"regexp"
	"slices"

	"github.com/toolgen/toolgen/generator/internal/model"
)

// resolveStruct resolves a struct as the object of its fields.
func (p *parser) resolveStruct(t types.Type, fields *types.Struct, u useSite) *model.Type {
	if _, isNamed := t.(*types.Named); !isNamed {
		// An unnamed struct can still get methods from what it embeds.
		special := p.resolveUnmarshaled(t, u)
		if u.result {
			special = p.resolveMarshaled(t, u)
		}
		if special != nil {
			return special
		}
	}
	if !u.result && hasOnlyUnexportedFields(t) && !p.holdsFilled(t) {
		return p.unsupported(t, u, "has no exported fields, so a model could not fill it",
			"export them, give it an UnmarshalText method, or mark the field skip")
	}
	visible, embedded, hidden := p.members(fields, u)
	object := &model.Object{Hidden: hidden}
	for _, m := range visible {
		field := p.structField(t, m, u)
		if !u.result {
			p.applyRules(object, field, m, u)
		}
		addField(object, field)
	}
	if !u.result {
		p.addFilled(object, t, visible, u)
		p.checkOtherRules(object, t, visible, embedded, u)
	}
	for _, m := range embedded {
		p.checkEmbedded(m, u)
		if pointee, _ := deref(m.field().Type()); !u.result && declaresMethod(pointee, "Validate") {
			object.Validators = append(object.Validators, p.embeddedValidator(t, m, u))
		}
	}
	return &model.Type{Kind: model.Struct, Go: t, Object: object}
}

// checkEmbedded reports the keywords that an embedded struct cannot honour, since
// its fields stand in its place.
func (p *parser) checkEmbedded(m member, u useSite) {
	for _, s := range m.annotations {
		if !slices.Contains([]string{"description", "writeOnly", "readOnly"}, s.key) {
			p.errorf(s.pos, "%s has no effect on an embedded struct, whose fields stand in its place; "+
				"put it on those, or give the field a JSON name", s.key)
		}
	}
	pointee, _ := deref(m.field().Type())
	if isMessage(pointee) && isOpaque(pointee) {
		p.errorf(m.site.Pos, "only protojson can read and write the fields of the embedded message %s; "+
			"give the field a JSON name", p.typeString(pointee))
	}
	if embedded, ok := pointee.(model.Declared); ok && !u.result {
		for _, s := range p.declaration(embedded, u).annotations {
			if model.FindKeyword(s.key).IsConstraint() {
				p.warnf(m.site.Pos, "the %s of %s is not enforced where it is embedded; "+
					"give the field a JSON name, or use a Validate method", s.key, p.typeString(embedded))
			}
		}
	}
}

// hasOnlyUnexportedFields reports whether a struct has state, and none of it is exported,
// not even through an unexported struct that it embeds.
func hasOnlyUnexportedFields(t types.Type) bool {
	hasState := false
	visited := map[types.Type]bool{t: true}
	for queue := goFields(t); len(queue) > 0; queue = queue[1:] {
		field := queue[0]
		switch pointee, _ := deref(field.Type()); {
		case field.Exported():
			return false
		case !field.embedsStruct():
			hasState = hasState || field.Name() != "_"
		case !visited[pointee]:
			visited[pointee], queue = true, append(queue, goFields(pointee)...)
		}
	}
	return hasState
}

// structField resolves a visible member of the struct t.
func (p *parser) structField(t types.Type, m member, u useSite) *model.Field {
	at := p.enter(u, "."+m.field().Name(), m.field())
	at.name, at.skipped = m.name(), m.skipped
	goType := m.field().Type()
	field := p.field(goType, m.annotations, Description(m.field().Name(), at.name, m.site.Comments...), at, m.json)
	field.Selector = p.selector(t, m, m.field(), at)
	if p.options.requiredByTag {
		field.Required = field.Required && m.annotations.has("required")
	}
	if !u.result && m.tag.Get("jsonschema_extras") != "" {
		p.warnf(cmp.Or(m.site.Tag, m.site.Pos),
			"the jsonschema_extras tag is not enforced; state its rules with //toolgen:schema, or in a Validate method")
	}
	return field
}

var portableName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]{0,63}$`)

// field resolves a struct's field or a plain parameter.
func (p *parser) field(t types.Type, a annotations, comment string, u useSite, tag jsonTag) *model.Field {
	field := &model.Field{Name: u.name, Pos: p.position(u.pos), OmitEmpty: tag.omitEmpty, OmitZero: tag.omitZero}
	u.quoted = tag.quoted
	field.Type = p.resolveAnnotated(t, a, u)
	inner := field.Type.Unwrapped()
	if comment != "" && !a.has("description") {
		inner.Describe(comment)
	}
	if u.result {
		return field
	}
	mayBeAbsent := field.Type.Kind == model.Pointer || field.Type.Kind == model.Nullable ||
		tag.omitEmpty || tag.omitZero || inner.Default != nil
	field.Required = a.has("required") || !mayBeAbsent && !a.has("optional")
	p.noteArgument(field, a)
	if !portableName.MatchString(u.name) {
		p.warnf(u.pos, "some providers refuse the property name %q; use up to 64 ASCII letters, digits and underscores",
			u.name)
	}
	return field
}

// quote applies the string option, which encoding/json honours on a scalar or a
// pointer to one.
func quote(t *model.Type) {
	if _, isPlainPointer := deref(t.Go); isPlainPointer && t.Kind == model.Pointer {
		t = t.Elem
	}
	if !slices.Contains([]model.Kind{model.Bool, model.Int, model.Uint, model.Float, model.Number, model.String}, t.Kind) {
		return
	}
	t.Quoted = true
	if t.Default != nil {
		t.Default.JSON = model.Quote(t.Default.JSON)
	}
	for i, example := range t.Examples {
		t.Examples[i].JSON = model.Quote(example.JSON)
	}
}

// selector returns the fields that lead from a value of t to target, which is m's field or
// one of its methods. It leaves out the embedded values that Go promotes target through.
func (p *parser) selector(t types.Type, m member, target types.Object, u useSite) model.Selector {
	found, index, _ := types.LookupFieldOrMethod(t, true, target.Pkg(), target.Name())
	isPromoted := found == target && len(index) >= len(m.index) && slices.Equal(index[:len(m.index)], m.index)
	var selector model.Selector
	for _, field := range m.path {
		step := model.Step{Name: field.Name()}
		if pointee, isPointer := deref(field.Type()); isPointer && field != target {
			step.Pointee = pointee
		}
		switch {
		case field != target && step.Pointee == nil && isPromoted:
		case !p.canSelect(field) || step.Pointee != nil && !u.result && !p.canName(step.Pointee):
			p.errorIn(u, "generated code cannot reach it through the unexported "+field.Name()+" of another package",
				"export that, or mark it skip")
		default:
			selector = append(selector, step)
		}
	}
	return selector
}

// embeddedValidator returns the selector of the embedded m, which has a Validate method.
func (p *parser) embeddedValidator(t types.Type, m member, u useSite) model.Selector {
	validate, _, _ := types.LookupFieldOrMethod(m.field().Type(), true, nil, "Validate")
	return p.selector(t, m, validate, u.into(".Validate"))
}
