package resolve

import (
	"go/types"
	"slices"

	"github.com/toolgen/toolgen/generator/internal/annotation"
	"github.com/toolgen/toolgen/generator/internal/gotype"
	"github.com/toolgen/toolgen/generator/internal/library"
	"github.com/toolgen/toolgen/generator/internal/model"
)

// familyOf returns the family of another library's type, or nil.
func (r *Resolver) familyOf(t types.Type) *library.Family {
	named, ok := types.Unalias(t).(*types.Named)
	if !ok {
		return nil
	}
	return library.Find(named, func(field gotype.Field) bool {
		return r.fieldHas(field, hidingKeywords)
	})
}

// LeavesOutField reports whether a field inside t is hidden by a keyword, or may be left out by a keep= on a
// declaration.
func (w *Walker) LeavesOutField(t types.Type) bool {
	_, hides := w.hiding.search.Find(t)
	return hides || w.holdsKeyword(t, "keep")
}

// insideLibrary resolves the parts of a library's type at one use.
type insideLibrary struct {
	walker *Walker
	site   Site
}

func (l insideLibrary) Value(t types.Type) *model.Type {
	l.site.depth++
	return l.walker.Type(t, l.site)
}

func (l insideLibrary) Message(t *types.Named) *model.Type { return l.walker.messageJSON(t, l.site) }

func (l insideLibrary) Enum(t *types.Named) *model.Type {
	return l.walker.RequireNameable(l.walker.resolveProtoEnum(t, l.site), l.site)
}

func (l insideLibrary) Unsupported(t types.Type, problem, remedy string) *model.Type {
	return l.walker.Unsupported(t, l.site, problem, remedy)
}

// partsWithOwnForm matches the types that reflection would write differently from
// generated code. Another module's type that holds one gets generated code too.
func (r *Resolver) partsWithOwnForm(t types.Type) []gotype.Part {
	if family := r.familyOf(t); family != nil && family.HasOwnForm || r.hasByName(t) ||
		r.hasKeyword(t, choiceKeywords...) || slices.ContainsFunc(r.nameableVariants(t), r.holdsChoice) {
		return []gotype.Part{{IsMatch: true}}
	}
	if method := gotype.MarshalerOf(t); method != "" {
		// Generated code is what honours byFields, and what finds a keyword that the method would ignore.
		_, reachesHidden := r.Results.hiddenWithinReach(t, method)
		if reachesHidden || r.holdsChoice(t) || r.goesByFields(t, method, Site{}) {
			return []gotype.Part{{IsMatch: true}}
		}
		return nil
	}
	parts := gotype.Elements(t)
	for _, field := range gotype.Fields(t) {
		settings := r.fieldSettings(field)
		if field.IsInJSON() && !annotation.HasAnyOf(settings, annotation.HidesFromResults) {
			part, key := field.Part(), r.options.NamingKey(field.Tag)
			part.IsMatch = annotation.HasAnyOf(settings, []string{"byName"}) || annotation.HasAnyOf(settings, choiceKeywords) ||
				key != "" && key != "json"
			parts = append(parts, part)
		}
	}
	for i, part := range parts { // The search itself sees no aliases.
		parts[i].IsMatch = part.IsMatch || r.hasKeyword(part.Type, choiceKeywords...)
	}
	return parts
}
