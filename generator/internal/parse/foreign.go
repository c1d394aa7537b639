package parse

import (
	"go/types"
	"slices"

	"github.com/toolgen/toolgen/generator/internal/model"
)

// The types of other libraries are known by their names, so that the generator imports
// none of them. Each family has a file: database.go, identifier.go and protobuf.go.
// wrapper.go has the types that stand around a tool's arguments and results.

// resolveLibraryType resolves a type of one of those families. It returns nil for any
// other type.
func (p *parser) resolveLibraryType(t *types.Named, u useSite) *model.Type {
	if text, ok := libraryTexts[qualifiedName(t)]; ok {
		return text.resolve(t, u)
	}
	switch {
	case isMessage(t):
		return p.resolveMessage(t, u)
	case isProtoEnum(t):
		return p.requireNameable(p.resolveProtoEnum(t, u), u)
	}
	return p.resolveDatabaseNull(t, u)
}

// partsWithOwnForm matches the types that reflection would write differently from
// generated code. Another module's type that holds one gets generated code too.
func (p *parser) partsWithOwnForm(t types.Type) []typePart {
	_, isNull := p.databaseNullOf(t)
	if isNull || libraryTexts[qualifiedName(t)].isNumber() || isMessage(t) || isProtoEnum(t) || p.hasByName(t) {
		return []typePart{{isMatch: true}}
	}
	if marshalerOf(t) != "" {
		return nil
	}
	parts := elements(t)
	for _, field := range goFields(t) {
		if settings := p.fieldSettings(field); field.isInJSON() && !hasAnyOf(settings, hidesFromResults) {
			part, key := field.part(), p.namingKey(field.tag)
			part.isMatch = hasAnyOf(settings, []string{"byName"}) || key != "" && key != "json"
			parts = append(parts, part)
		}
	}
	return parts
}

// textConstraint returns a keyword with a text as its value.
func textConstraint(keyword, text string) model.Constraint {
	return model.Constraint{Keyword: model.FindKeyword(keyword), Literal: model.Literal{JSON: model.Quote(text)}}
}

// fieldNamed returns the field of t that has this name, and whether there is one.
func fieldNamed(t types.Type, name string) (goField, bool) {
	fields := goFields(t)
	if i := slices.IndexFunc(fields, func(f goField) bool { return f.Name() == name }); i >= 0 {
		return fields[i], true
	}
	return goField{}, false
}
