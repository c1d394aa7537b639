package resolve

import (
	"cmp"
	"go/types"
	"regexp"
	"slices"

	"github.com/toolgen/toolgen/generator/internal/annotation"
	"github.com/toolgen/toolgen/generator/internal/gotype"
	"github.com/toolgen/toolgen/generator/internal/library"
	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/generator/internal/rules"
)

// arguments is the direction from the model to a tool. Every keyword holds in it.
type arguments struct{ *Walker }

// named goes by the first rule that fits: as=, a library that toolgen knows, an unmarshaler, or the structure.
func (w arguments) named(t *types.Named, u Site) *model.Type {
	declaration := w.declaration(t, u)
	a := declaration.annotations
	resolved := w.substitute(t, a, u)
	if family := w.familyOf(t); resolved == nil && family != nil {
		resolved = family.Argument(t, insideLibrary{w.Walker, u})
		declaration.description = "" // Its comment is about the Go type, which the model does not see.
	}
	if resolved == nil {
		resolved = w.resolveUnmarshaled(t, u)
	}
	if resolved == nil {
		resolved, a = w.declared(t, a, u)
	}
	declaration.describe(resolved)
	w.applyByName(resolved, a)
	if resolved.Kind == model.Text {
		w.checkHostReaches(resolved, u)
	}
	w.apply(resolved, a)
	resolved.Unwrapped().FromDeclaration = true
	return resolved
}

// declared resolves a named type by its structure. It returns the annotations that are still to be applied to this use.
func (w arguments) declared(t *types.Named, a annotation.List, u Site) (*model.Type, annotation.List) {
	resolved, isNew := w.resolveDeclared(t, u)
	validates := gotype.DeclaresMethod(t, "Validate") && !types.IsInterface(t)
	if resolved.Kind != model.Ref {
		resolved.Validates = validates
		w.findEnum(resolved, t)
		return resolved, a
	}
	// Constraints go in the type's own function. Descriptions and defaults differ from use to use.
	isConstraint := func(s annotation.Setting) bool { return model.FindKeyword(s.Key).Fits != nil }
	if isNew {
		resolved.Decl.Body.Validates = validates
		isOfUse := func(s annotation.Setting) bool { return !isConstraint(s) }
		w.apply(resolved.Decl.Body, slices.DeleteFunc(slices.Clone(a), isOfUse))
	}
	return resolved, slices.DeleteFunc(slices.Clone(a), isConstraint)
}

func (w arguments) object(t types.Type, fields *types.Struct, u Site) *model.Type {
	if _, isNamed := t.(*types.Named); !isNamed {
		// An unnamed struct can still get methods from what it embeds.
		if unmarshaled := w.resolveUnmarshaled(t, u); unmarshaled != nil {
			return unmarshaled
		}
	}
	if gotype.HasOnlyUnexportedFields(t) && !w.holdsKeyword(t, "from") {
		return w.Unsupported(t, u, "has no exported fields, so a model could not fill it",
			"export them, give it an UnmarshalText method, or mark the field skip")
	}
	visible, embedded, object := w.keptMembers(t, fields, u)
	ruled := rules.Struct{Type: t, Pos: u.Pos, Skipped: u.skipped, IsFromHost: w.isFromHost}
	for _, m := range visible {
		if !w.checkNoClash(m, visible, u) {
			continue
		}
		AddField(object, w.argumentField(object, t, m, u))
		ruled.Visible = append(ruled.Visible, m.Member)
	}
	w.addFilled(object, t, ruled.Visible, u)
	for _, m := range embedded {
		w.addEmbedded(object, t, m, u)
		ruled.Embedded = append(ruled.Embedded, m.Member)
	}
	w.rules.ApplyOthers(object, ruled)
	return &model.Type{Kind: model.Struct, Go: t, Object: object}
}

// argumentField resolves a visible member of the struct t, with the rules of its tags.
func (w arguments) argumentField(object *model.Object, t types.Type, m member, u Site) *model.Field {
	field := w.structField(t, m, u)
	if library.IsAWSShape(t) {
		mayBeAbsent := field.SaysOptional || field.Type.Unwrapped().Default != nil
		field.Required = m.annotations.Has("required") || library.AWSRequires(m.site.Comments) && !mayBeAbsent
	} else if w.options.RequiredByTag {
		field.Required = field.Required && m.annotations.Has("required")
	}
	if m.Tag.Get("jsonschema_extras") != "" {
		w.Warnf(cmp.Or(m.site.Tag, m.site.Pos),
			"the jsonschema_extras tag is not enforced; state its rules with //toolgen:schema, or in a Validate method")
	}
	if w.rules.ApplyVisible(object, field, m.Member, m.annotations.Has("required"), u.Pos) {
		w.checkAfterRules(field.Type)
	}
	return field
}

// addEmbedded checks a struct that t embeds, and has its Validate method called.
func (w arguments) addEmbedded(object *model.Object, t types.Type, m member, u Site) {
	w.checkEmbedded(m)
	pointee, _ := gotype.Deref(m.Field().Type())
	if embedded, ok := pointee.(model.Declared); ok {
		for _, s := range w.declaration(embedded, u).annotations {
			if model.FindKeyword(s.Key).IsConstraint() || slices.Contains([]string{"default", "example", "check"}, s.Key) {
				w.errorIn(w.enter(u, "."+m.goPath(), m.Field().Var),
					"the "+s.Key+" of "+w.TypeString(embedded)+" has no effect where it is embedded",
					"remove the keyword, or give the field a JSON name")
			}
		}
	}
	if gotype.DeclaresMethod(pointee, "Validate") {
		validate, _, _ := types.LookupFieldOrMethod(m.Field().Type(), true, nil, "Validate")
		object.Validators = append(object.Validators, w.selector(t, m.Member, validate, u.Into(".Validate")))
	}
}

func (w arguments) key(t types.Type, u Site) *model.Type {
	key := w.Type(t, u)
	key.Quoted, key.OrNull = key.IsInteger(), false
	isString := key.JSONType() == "string" && key.Kind != model.Pointer && key.Kind != model.Nullable
	if isString || key.Unwrapped().Kind == model.Invalid {
		return w.RequireNameable(key, u)
	}
	return nil
}

// delegated returns nil, since encoding/json would check nothing.
func (arguments) delegated(types.Type, Site) *model.Type { return nil }

func (w arguments) substitute(t types.Type, a annotation.List, u Site) *model.Type {
	if as, ok := a.Find("as"); ok {
		return w.resolveAs(t, as, u)
	}
	return nil
}

func (arguments) jsonMethod(t types.Type) string { return gotype.UnmarshalerOf(t) }

// canMake needs the whole name, to allocate or convert a value.
func (w arguments) canMake(t types.Type) bool { return w.CanName(t) }

func (arguments) ignoresInTag(annotation.Setting) bool { return false }

func (w arguments) libraryKeywords(field annotation.TaggedField, own annotation.List) []annotation.Setting {
	if annotation.HasAnyOf(own, annotation.HidesFromArguments) {
		return nil
	}
	return annotation.LibrarySettings(w.Log, field, own)
}

func (w arguments) annotate(t *model.Type, a annotation.List) {
	w.apply(t, a)
	if inner := t.Unwrapped(); len(a) > 0 && (inner.Default != nil || len(inner.Examples) > 0) {
		w.deferValueChecks(t) // The type's own may break the new limits.
	}
}

func (w arguments) finishMember(m *member) {
	if !m.annotations.Has("default") && !annotation.HasAnyOf(m.annotations, annotation.HidesFromArguments) {
		m.annotations = append(m.annotations, m.json.Defaults...)
	}
	m.Skipped = w.rules.SkippedInside(m.Member)
}

var portableName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]{0,63}$`)

func (w arguments) finishField(field *model.Field, a annotation.List, u Site) {
	mayBeAbsent := field.Type.Kind == model.Pointer || field.Type.Kind == model.Nullable ||
		field.OmitEmpty || field.OmitZero || field.Type.Unwrapped().Default != nil
	field.Required = a.Has("required") || !mayBeAbsent && !a.Has("optional")
	field.SaysOptional = a.Has("optional")
	w.rules.NoteArgument(field, a)
	if !portableName.MatchString(field.Name) {
		w.Warnf(u.Pos, "some providers refuse the property name %q; use up to 64 ASCII letters, digits and underscores",
			field.Name)
	}
}

func (arguments) finishNames(t *model.Type, names []enumName) {
	for _, name := range names {
		t.Enum = append(t.Enum, model.EnumValue{JSON: model.Quote(name.text), Description: name.description})
	}
}

// CheckNoDefault reports a default on the type of a value that is never left out, which role names.
func (r *Resolver) CheckNoDefault(t *model.Type, role string) {
	if value := t.Unwrapped().Default; value != nil {
		r.ErrorAt(value.Pos, "default has no effect on %s, since it is %s; put it on the fields, or on a field of this type",
			r.TypeString(t.Go), role)
	}
}
