package resolve

import (
	"go/types"
	"slices"

	"github.com/toolgen/toolgen/generator/internal/annotation"
	"github.com/toolgen/toolgen/generator/internal/gotype"
	"github.com/toolgen/toolgen/generator/internal/library"
	"github.com/toolgen/toolgen/generator/internal/model"
)

// results is the direction from a tool to the model. Limits and defaults do not hold in it.
type results struct{ *Walker }

// named goes by the first rule that fits: a library that toolgen knows, a marshaler or reflection, or the structure.
func (w results) named(t *types.Named, u Site) *model.Type {
	if IsHTTP(t) {
		return w.Unsupported(t, u, "holds credentials, which the model must not read",
			"annotate a function that returns what the model needs of it")
	}
	if family := w.familyOf(t); family != nil {
		return w.withTypeOverrides(t, family.Result(t, insideLibrary{w.Walker, u}), u)
	}
	if u.choices == (choices{}) && library.IsStream(t) {
		return w.Unsupported(t, u, "is a stream, which a model cannot read", "annotate a function that collects it")
	}
	if marshaled := w.resolveMarshaled(t, u); marshaled != nil {
		return marshaled
	}
	declaration := w.declaration(t, u)
	resolved, _ := w.resolveDeclared(t, u)
	declaration.describe(resolved)
	w.applyByName(resolved, declaration.annotations)
	resolved.Unwrapped().FromDeclaration = true
	return resolved
}

func (w results) object(t types.Type, fields *types.Struct, u Site) *model.Type {
	if _, isNamed := t.(*types.Named); !isNamed {
		// An unnamed struct can still get methods from what it embeds.
		if marshaled := w.resolveMarshaled(t, u); marshaled != nil {
			return marshaled
		}
	}
	visible, embedded, object := w.keptMembers(t, fields, u)
	isReply := func(m member) bool { return library.IsReply(m.Field().Type()) }
	if library.IsReply(t) || slices.ContainsFunc(embedded, isReply) {
		return w.Unsupported(t, u, "has an HTTP reply's raw body, and its status would not fail the call",
			"return the response alone, or the value inside it")
	}
	for _, m := range visible {
		at := u
		at.isInKept = u.isInKept || m.isKept || u.keep != nil
		field := w.structField(t, m, at)
		if m.isKept {
			alwaysWrite(field, m.Field().Type())
		}
		object.Fields = append(object.Fields, field)
	}
	for _, m := range embedded {
		w.checkEmbedded(m)
	}
	return &model.Type{Kind: model.Struct, Go: t, Object: object}
}

func (w results) key(t types.Type, u Site) *model.Type {
	pointee, _ := gotype.Deref(t)
	switch method := gotype.TextMarshalerOf(pointee); {
	case method == "" && w.isDuration(t):
		return &model.Type{Kind: model.Duration, Go: t}
	case method != "" && !w.checkMethodHides(pointee, method, u):
		return &model.Type{Go: t}
	case w.hasByName(t) || library.IsProtoEnum(t):
		return w.Type(t, u)
	case gotype.IsResultKey(t):
		return &model.Type{Kind: model.String, Go: t}
	}
	return nil
}

func (w results) delegated(t types.Type, u Site) *model.Type {
	switch underlying := t.Underlying().(type) {
	case *types.Slice:
		elem := underlying.Elem()
		if isBase64Item(elem) && !w.hasByName(elem) {
			return &model.Type{Kind: model.Raw, Go: t, Elem: w.Type(elem, u)} // Base64 too, in encoding/json.
		}
	case *types.Interface:
		if u.isForeign {
			return &model.Type{Kind: model.Raw, Go: t} // As it is in a struct that is written by reflection.
		}
	}
	return nil
}

// isBase64Item reports whether encoding/json writes a slice of t as base64.
func isBase64Item(t types.Type) bool {
	return types.Identical(t.Underlying(), types.Typ[types.Byte]) && gotype.MarshalerOf(t) == ""
}

// substitute returns nil, since as= only says how to read a value.
func (results) substitute(types.Type, annotation.List, Site) *model.Type { return nil }

func (results) jsonMethod(t types.Type) string { return gotype.MarshalerOf(t) }

// canMake is true, since generated code only reads a result.
func (results) canMake(types.Type) bool { return true }

// ignoresInTag passes over limits, so a result's tags may say what toolgen does not know.
func (results) ignoresInTag(s annotation.Setting) bool {
	return s.Key != "description" && s.Key != "byName" && !slices.Contains(choiceKeywords, s.Key) &&
		!slices.Contains(annotation.HidesFromResults, s.Key)
}

func (results) libraryKeywords(field annotation.TaggedField, own annotation.List) []annotation.Setting {
	return annotation.LibraryDescription(field, own)
}

func (results) annotate(t *model.Type, a annotation.List) {
	if description, ok := a.Find("description"); ok {
		t.Unwrapped().Describe(description.Value)
	}
}

func (results) finishMember(*member) {}

func (results) finishField(*model.Field, annotation.List, Site) {}

func (results) finishNames(t *model.Type, _ []enumName) {
	t.OtherJSONType = "integer" // For a value that has no name.
}
