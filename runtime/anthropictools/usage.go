package anthropictools

import (
	"cmp"

	"github.com/tidwall/gjson"

	"github.com/toolgen/toolgen/runtime"
)

// counts are tokens as the API counts them, with the parts of the input apart.
type counts struct{ uncached, cacheRead, cacheWrite, output, thinking int64 }

// update takes the counts that value has. They are totals so far, and a delta may leave some out.
func (c *counts) update(value gjson.Result) {
	c.uncached = cmp.Or(value.Get("input_tokens").Int(), c.uncached)
	c.cacheRead = cmp.Or(value.Get("cache_read_input_tokens").Int(), c.cacheRead)
	c.cacheWrite = cmp.Or(value.Get("cache_creation_input_tokens").Int(), c.cacheWrite)
	c.output = cmp.Or(value.Get("output_tokens").Int(), c.output)
	c.thinking = cmp.Or(value.Get("output_tokens_details.thinking_tokens").Int(), c.thinking)
}

// usage is what a request has used. Its top level leaves out some of the service's steps, such as a compaction, which
// are billed all the same and appear only among the iterations.
type usage struct{ topLevel, iterations counts }

func (u *usage) update(value gjson.Result) {
	u.topLevel.update(value)
	if list := value.Get("iterations"); list.IsArray() {
		u.iterations = counts{}
		for iteration := range list.Values() {
			var step counts
			step.update(iteration)
			u.iterations.uncached += step.uncached
			u.iterations.cacheRead += step.cacheRead
			u.iterations.cacheWrite += step.cacheWrite
			u.iterations.output += step.output
			u.iterations.thinking += step.thinking
		}
	}
}

func (u *usage) total() runtime.Usage {
	top, all := u.topLevel, u.iterations
	read, written := max(top.cacheRead, all.cacheRead), max(top.cacheWrite, all.cacheWrite)
	return runtime.Usage{
		Input:      max(top.uncached, all.uncached) + read + written,
		Cached:     read,
		CacheWrite: written,
		Output:     max(top.output, all.output),
		Reasoning:  max(top.thinking, all.thinking),
	}
}
