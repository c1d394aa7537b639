package resolve

import (
	"go/types"

	"github.com/toolgen/toolgen/generator/internal/annotation"
	"github.com/toolgen/toolgen/generator/internal/gotype"
	"github.com/toolgen/toolgen/generator/internal/library"
)

// This file looks for keywords inside Go types that are not resolved, such as those that a marshaler writes.

// searches has one search of each kind, so that none goes through a type twice.
type searches struct {
	mayHide, anyType, unencodable, ownForm, reflected *gotype.Search
	byKeyword                                         map[string]*gotype.Search
}

func (r *Resolver) newSearches() searches {
	return searches{
		mayHide:     &gotype.Search{PartsOf: r.partsThatMayHide},
		anyType:     &gotype.Search{PartsOf: r.partsOfAnyType},
		unencodable: &gotype.Search{PartsOf: r.unencodableParts},
		ownForm:     &gotype.Search{PartsOf: r.partsWithOwnForm},
		reflected:   &gotype.Search{PartsOf: r.partsLeftToReflection},
		byKeyword:   map[string]*gotype.Search{},
	}
}

// findKeyword returns the path to the nearest type or field inside t that has the keyword, which is "" for t itself.
// It follows the fields that are out of the JSON too, since a type's own methods can.
func (r *Resolver) findKeyword(t types.Type, keyword string) (path string, found bool) {
	if r.hasKeyword(t, keyword) {
		return "", true
	}
	search := r.searches.byKeyword[keyword]
	if search == nil {
		search = &gotype.Search{PartsOf: func(t types.Type) []gotype.Part {
			parts := r.partsWith(t, []string{keyword}, func(gotype.Field) bool { return true })
			for i, part := range parts {
				parts[i].IsMatch = part.IsMatch || r.hasKeyword(part.Type, keyword)
			}
			return parts
		}}
		r.searches.byKeyword[keyword] = search
	}
	match, found := search.Find(t)
	return match.Path, found
}

// holdsKeyword reports whether t has the keyword, or a type or a field inside t has.
func (r *Resolver) holdsKeyword(t types.Type, keyword string) bool {
	_, found := r.findKeyword(t, keyword)
	return found
}

// partsWith returns the elements and the fields of t. A field with one of the keywords is a match if counts accepts the
// field, and is otherwise left out.
func (r *Resolver) partsWith(t types.Type, keywords []string, counts func(gotype.Field) bool) []gotype.Part {
	if named, ok := t.(*types.Named); ok && library.IsMessage(t) {
		return r.messageParts(named, keywords)
	}
	parts := append(gotype.Elements(t), library.OneOfVariants(t)...)
	for _, field := range gotype.Fields(t) {
		part := field.Part()
		if part.IsMatch = r.fieldHas(field, keywords); !part.IsMatch || counts(field) {
			parts = append(parts, part)
		}
	}
	return parts
}

// messageParts returns the fields of a message. Those that have one of the keywords match.
func (r *Resolver) messageParts(t *types.Named, keywords []string) (parts []gotype.Part) {
	fields, _ := r.messages.MessageFields(t) // Resolving the message reports any error.
	for _, f := range fields {
		settings := withImplied(r.fieldSettings(f.Declared), behaviorHiding(f))
		if f.IsInOneof() {
			settings = append(settings, r.fieldSettings(f.Group)...)
		}
		isMatch := annotation.HasAnyOf(settings, keywords)
		parts = append(parts, gotype.Part{Path: "." + f.GoName(), Type: f.Type(), IsMatch: isMatch})
	}
	return parts
}
