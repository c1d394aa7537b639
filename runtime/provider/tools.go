package provider

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/toolgen/toolgen/internal/toolname"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/profile"
)

const (
	defaultMaxTools     = 128
	defaultMaxToolBytes = 256 << 10

	tooManyToolsAdvice = "let the model search for them with runtime/toolsearch, filter the toolset, " +
		"or raise the limit with WithLimits"
)

// Tools serves loops that users write themselves. It returns definitions in the form of the API's profile, and fails if
// they exceed the limits of a request.
func (api API) Tools(definitions []runtime.Definition, options ...Option) ([]profile.Tool, error) {
	tools, _, err := newToolRules(api, applyOptions(options)).apply(definitions, nil)
	return tools, err
}

// toolRules say which tools a request may hold, and in which form.
type toolRules struct {
	profile            profile.Profile
	maxTools, maxBytes int
	deferredLoading    bool
	forcedTool         string

	// These describe the tools in the user's own parameters.
	ownNames           map[string]bool
	ownCount, ownBytes int
	ownStrict          []runtime.Definition
}

func newToolRules(api API, s settings) toolRules {
	rules := toolRules{
		profile:         cmp.Or(s.profile, api.Profile),
		maxTools:        cmp.Or(s.maxTools, defaultMaxTools),
		maxBytes:        cmp.Or(s.maxBytes, defaultMaxToolBytes),
		deferredLoading: s.deferredLoading && api.CanDefer,
		forcedTool:      api.ForcedTool,
		ownNames:        map[string]bool{},
	}
	for _, encoded := range api.OwnTools {
		var tool struct {
			Name             string
			Function, Custom struct{ Name string }
			DeferLoading     bool `json:"defer_loading"`
		}
		_ = json.Unmarshal(encoded, &tool) // A tool of another shape has no name that could collide.
		rules.ownNames[cmp.Or(tool.Name, tool.Function.Name, tool.Custom.Name)] = true
		if !tool.DeferLoading {
			rules.ownCount++
			rules.ownBytes += len(encoded)
		}
	}
	for _, schema := range api.StrictSchemas {
		own := []runtime.Definition{{Parameters: schema}}
		if _, err := rules.profile.Apply(own); err == nil { // The service judges a schema that the profile cannot read.
			rules.ownStrict = append(rules.ownStrict, own...)
		}
	}
	return rules
}

// forRequest divides a request's tools into those that the model sees from the start and those that the service loads
// when a search finds them.
func (r toolRules) forRequest(request runtime.Request) (tools, deferred []profile.Tool, err error) {
	if len(request.Deferred) == 0 {
		return r.apply(request.Tools, nil)
	}
	lastFound := lastFinds(request.Messages)
	offered := slices.Clone(request.Tools)
	// Services refuse a request whose tools are all deferred.
	deferring := r.deferredLoading &&
		slices.ContainsFunc(offered, func(tool runtime.Definition) bool { return !tool.Deferred })
	if deferring {
		// A search's result loads the tools that it found. A found tool stays in the list if that result is gone.
		offered = slices.DeleteFunc(offered, func(tool runtime.Definition) bool {
			return tool.Deferred && lastFound[tool.Name] > 0
		})
	}
	isOffered := map[string]bool{}
	for _, tool := range offered {
		isOffered[tool.Name] = true
	}
	var rest []runtime.Definition
	for _, tool := range request.Deferred {
		switch {
		case isOffered[tool.Name]:
		case tool.Name == r.forcedTool:
			offered = append(offered, tool)
		case deferring:
			rest = append(rest, tool)
		}
	}
	return r.apply(r.withinLimits(offered, lastFound), rest)
}

// lastFinds returns, for each tool that a search has found, the position of the last message that found it, from 1.
func lastFinds(messages []runtime.Message) map[string]int {
	positions := map[string]int{}
	for i, message := range messages {
		for _, result := range message.Results {
			for _, name := range result.Found {
				positions[name] = i + 1
			}
		}
	}
	return positions
}

// withinLimits leaves out the tools that were found longest ago, while the list is past a limit. A long conversation
// would otherwise search its way into requests that always fail. Another search brings such a tool back.
func (r toolRules) withinLimits(tools []runtime.Definition, lastFound map[string]int) []runtime.Definition {
	count, size := r.ownCount+len(tools), r.ownBytes
	var found []runtime.Definition
	for _, tool := range tools {
		size += encodedSize(tool)
		if tool.Deferred && tool.Name != r.forcedTool {
			found = append(found, tool)
		}
	}
	slices.SortStableFunc(found, func(a, b runtime.Definition) int { return lastFound[a.Name] - lastFound[b.Name] })
	leftOut := map[string]bool{}
	for _, tool := range found {
		if r.checkLimits(count, size) == nil {
			break
		}
		leftOut[tool.Name] = true
		count, size = count-1, size-encodedSize(tool)
	}
	return slices.DeleteFunc(tools, func(tool runtime.Definition) bool { return leftOut[tool.Name] })
}

// encodedSize returns the bytes that a definition counts for. It is the same on every API and under every profile.
func encodedSize(tool runtime.Definition) int {
	return len(tool.Name) + len(tool.Description) + len(tool.Parameters)
}

func (r toolRules) checkLimits(count, size int) error {
	switch {
	case r.maxTools > 0 && count > r.maxTools:
		return fmt.Errorf("%d tools are more than the limit of %d; %s", count, r.maxTools, tooManyToolsAdvice)
	case r.maxBytes > 0 && size > r.maxBytes:
		return fmt.Errorf("%d bytes of tool definitions are more than the limit of %d; %s",
			size, r.maxBytes, tooManyToolsAdvice)
	}
	return nil
}

// apply checks the definitions and rewrites their schemas. Only the offered ones count toward the limits, but all are
// rewritten together, because a service's budget for strict tools covers the deferred ones too.
func (r toolRules) apply(offered, deferred []runtime.Definition) (_, _ []profile.Tool, err error) {
	size := r.ownBytes
	for _, tool := range offered {
		size += encodedSize(tool)
	}
	if err := r.checkLimits(r.ownCount+len(offered), size); err != nil {
		return nil, nil, err
	}
	all := append(slices.Clip(offered), deferred...)
	if err := r.checkNames(all); err != nil {
		return nil, nil, err
	}
	tools, err := r.profile.Apply(slices.Concat(r.ownStrict, all))
	if err != nil {
		return nil, nil, err
	}
	tools = tools[len(r.ownStrict):]
	return slices.Clip(tools[:len(offered)]), tools[len(offered):], nil
}

func (r toolRules) checkNames(definitions []runtime.Definition) error {
	names := make([]string, len(definitions))
	for i, tool := range definitions {
		if tool.Name != "" && r.ownNames[tool.Name] {
			return fmt.Errorf("two tools are named %q: one in the toolset and one in the request's parameters", tool.Name)
		}
		names[i] = tool.Name
	}
	return toolname.Check(names)
}
