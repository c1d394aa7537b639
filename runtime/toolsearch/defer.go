package toolsearch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/toolgen/toolgen/internal/toolname"
	"github.com/toolgen/toolgen/runtime"
)

// ToolName is the name of the tool that [Defer] adds. Its one argument is query.
const ToolName = "search_tools"

// Defer returns the same tools, all marked as deferred but for the named ones, and a tool to search them. A
// [runtime.Loop] offers a deferred tool to the model once a search in the history has found it.
//
// The result is an ordinary toolset. Each tool keeps its policies and middleware, and a search sees the effect of any
// later Merge, Prefix or Filter. Deferring is not access control: a deferred tool can be dispatched like any other.
//
// It fails if a name is not that of a tool, or if a tool is already named search_tools.
func Defer(tools *runtime.Toolset, alwaysOffered ...string) (*runtime.Toolset, error) {
	return Options{}.Defer(tools, alwaysOffered...)
}

// Options changes how the model's searches are answered. The zero value gives the behaviour of [Defer].
type Options struct {
	// Limit is the most tools that one search finds, unless its query asks for more by name. Zero means 5.
	Limit int

	// MaxBytes is the most that one search adds to the definitions, which every later step pays for. Zero means 5,000.
	// The best match and tools that the query names are always found. Others that do not fit are only named in the
	// result, so that the model can ask for them.
	MaxBytes int

	// Ranker chooses the tools, after those that the query asks for by name. Nil means an [Index], less the tools that
	// match far worse than the best.
	Ranker Ranker
}

// A Ranker returns those of the deferred tools that fit the model's query, best first. It may be called concurrently,
// and must not modify the slice. A tool whose name is not among the deferred is ignored.
// An error is treated like any tool's.
type Ranker func(ctx context.Context, query string, deferred []runtime.Definition) ([]runtime.Definition, error)

// Defer is the function [Defer] with these options.
func (o Options) Defer(tools *runtime.Toolset, alwaysOffered ...string) (*runtime.Toolset, error) {
	if o.Limit < 0 || o.MaxBytes < 0 {
		return nil, errors.New("toolsearch: Limit and MaxBytes cannot be negative")
	}
	names := namesOf(tools.Definitions())
	if slices.Contains(names, ToolName) {
		return nil, fmt.Errorf("toolsearch: a tool is already named %s; merge sets before deferring them, "+
			"or give that tool's set a prefix", ToolName)
	}
	exists, offered := setOf(names...), setOf(alwaysOffered...)
	for _, name := range alwaysOffered {
		if !exists[name] {
			return nil, fmt.Errorf("toolsearch: there is no tool %q to offer; %s", name, toolname.Hint(name, names))
		}
	}
	o.Limit, o.MaxBytes = cmp.Or(o.Limit, 5), cmp.Or(o.MaxBytes, 5000)
	if o.Ranker == nil {
		o.Ranker = indexRanker(o.Limit)
	}
	deferred := tools.Defer(func(tool runtime.Definition) bool { return !offered[tool.Name] })
	return runtime.Merge(deferred, newSearchTool(o))
}

func namesOf(tools []runtime.Definition) []string {
	names := make([]string, len(tools))
	for i, tool := range tools {
		names[i] = tool.Name
	}
	return names
}
