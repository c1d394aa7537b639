package parse

import (
	"go/types"

	"golang.org/x/tools/go/types/typeutil"
)

// typeSearch looks inside Go types that toolgen does not resolve itself, because a
// marshaler or encoding/json deals with them.
type typeSearch struct {
	// partsOf returns what to look at next, inside a type.
	partsOf func(types.Type) []typePart
	// barren has the types that an earlier search went through in vain.
	barren typeutil.Map
}

// typePart is a field, an element or a key of a type.
type typePart struct {
	path    string // Such as ".Items[]", for messages.
	goType  types.Type
	isMatch bool
}

// maxInstances ends the search of a generic type that expands for ever, which the
// compiler refuses. No real program has so many instances of one type.
const maxInstances = 2000

// find returns the nearest match inside t, with the whole path to it.
func (s *typeSearch) find(t types.Type) (match typePart, found bool) {
	var visited typeutil.Map
	instances := map[*types.Named]int{}
	for queue := []typePart{{goType: t}}; len(queue) > 0; queue = queue[1:] {
		outer := queue[0]
		t := types.Unalias(outer.goType)
		if s.barren.At(t) != nil || visited.Set(t, true) != nil {
			continue
		}
		if named, ok := t.(*types.Named); ok && named.TypeArgs().Len() > 0 {
			if instances[named.Origin()]++; instances[named.Origin()] > maxInstances {
				continue
			}
		}
		for _, part := range s.partsOf(t) {
			if part.path = outer.path + part.path; part.isMatch {
				return part, true
			}
			queue = append(queue, part)
		}
	}
	visited.Iterate(func(t types.Type, _ any) { s.barren.Set(t, true) })
	return typePart{}, false
}

// elements returns the parts of a pointer, a slice, an array or a map.
func elements(t types.Type) []typePart {
	switch t := t.Underlying().(type) {
	case *types.Pointer:
		return []typePart{{goType: t.Elem()}}
	case *types.Map:
		return []typePart{{path: "[key]", goType: t.Key()}, {path: "[]", goType: t.Elem()}}
	case *types.Slice:
		return []typePart{{path: "[]", goType: t.Elem()}}
	case *types.Array:
		return []typePart{{path: "[]", goType: t.Elem()}}
	}
	return nil
}

// searches has one search of each kind, so that none goes through a type twice.
type searches struct {
	unreadable, unsettable, mayHide, unencodable, fromHost, ownForm *typeSearch

	rules []*typeSearch // One for each of rules.Tags.
}

func (p *parser) newSearches() searches {
	return searches{
		unreadable:  p.hiddenFieldSearch(hidesFromResults),
		unsettable:  p.hiddenFieldSearch(hidesFromArguments),
		fromHost:    &typeSearch{partsOf: p.partsFromHost},
		mayHide:     &typeSearch{partsOf: p.partsThatMayHide},
		unencodable: &typeSearch{partsOf: p.unencodableParts},
		ownForm:     &typeSearch{partsOf: p.partsWithOwnForm},
		rules:       ruleSearches(),
	}
}
