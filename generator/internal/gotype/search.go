package gotype

import (
	"go/types"

	"golang.org/x/tools/go/types/typeutil"
)

// Search looks inside Go types that toolgen does not resolve itself, because a
// marshaler or encoding/json deals with them.
type Search struct {
	// PartsOf returns what to look at next, inside a type.
	PartsOf func(types.Type) []Part
	// barren has the types in which an earlier search found no match.
	barren typeutil.Map
}

// Part is a field, an element or a key of a type.
type Part struct {
	Path    string // Such as ".Items[]", for messages.
	Type    types.Type
	IsMatch bool
}

// maxInstances ends the search of a generic type that expands for ever, which the
// compiler refuses. No real program has so many instances of one type.
const maxInstances = 2000

// Find returns the nearest match inside t, with the whole path to it.
func (s *Search) Find(t types.Type) (match Part, found bool) {
	var visited typeutil.Map
	instances := map[*types.Named]int{}
	for queue := []Part{{Type: t}}; len(queue) > 0; queue = queue[1:] {
		outer := queue[0]
		t := types.Unalias(outer.Type)
		if s.barren.At(t) != nil || visited.Set(t, true) != nil {
			continue
		}
		if named, ok := t.(*types.Named); ok && named.TypeArgs().Len() > 0 {
			if instances[named.Origin()]++; instances[named.Origin()] > maxInstances {
				continue
			}
		}
		for _, part := range s.PartsOf(t) {
			if part.Path = outer.Path + part.Path; part.IsMatch {
				return part, true
			}
			queue = append(queue, part)
		}
	}
	visited.Iterate(func(t types.Type, _ any) { s.barren.Set(t, true) })
	return Part{}, false
}

// Elements returns the parts of a pointer, a slice, an array or a map.
func Elements(t types.Type) []Part {
	switch t := t.Underlying().(type) {
	case *types.Pointer:
		return []Part{{Type: t.Elem()}}
	case *types.Map:
		return []Part{{Path: "[key]", Type: t.Key()}, {Path: "[]", Type: t.Elem()}}
	case *types.Slice:
		return []Part{{Path: "[]", Type: t.Elem()}}
	case *types.Array:
		return []Part{{Path: "[]", Type: t.Elem()}}
	}
	return nil
}
