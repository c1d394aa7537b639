package toolsearch

import (
	"context"
	goruntime "runtime"
	"slices"
	"sync"
	"weak"

	"github.com/toolgen/toolgen/runtime"
)

// minShare is the share of the best score below which a tool is not worth its tokens, which every later step pays.
const minShare = 0.5

// indexRanker returns the default [Ranker].
func indexRanker(limit int) Ranker {
	return func(_ context.Context, query string, deferred []runtime.Definition) ([]runtime.Definition, error) {
		index := indexOf(deferred)
		scores := index.score(query)
		least := minShare * slices.Max(scores)
		for tool, score := range scores {
			if score < least {
				scores[tool] = 0
			}
		}
		return index.best(scores, limit), nil
	}
}

// indexes maps a weak pointer to a toolset's first deferred tool to a func() *Index.
var indexes sync.Map

// indexOf returns the index of a toolset's deferred tools, of which there is at least one. A toolset always passes the
// same slice, so the index is built at the first search and is freed with the toolset. An application may therefore
// derive a set for each user or request: no search waits for another set's index, and no index is kept for ever.
func indexOf(deferred []runtime.Definition) *Index {
	key := weak.Make(&deferred[0])
	index, ok := indexes.Load(key)
	if !ok {
		tools := slices.Clone(deferred) // The entry must not keep its own key alive.
		index, ok = indexes.LoadOrStore(key, sync.OnceValue(func() *Index { return NewIndex(tools) }))
		if !ok {
			goruntime.AddCleanup(&deferred[0], indexes.Delete, any(key))
		}
	}
	return index.(func() *Index)()
}
