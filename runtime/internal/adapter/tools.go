package adapter

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/toolgen/toolgen/internal/toolname"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/profile"
)

// Option changes how tools are sent.
type Option = func(*Tools)

// WithProfile chooses the form of the schemas.
func WithProfile(p profile.Profile) Option { return func(t *Tools) { t.profile = p } }

// WithLimits changes the limits. Zero keeps a default, and a negative one is off.
func WithLimits(maxTools, maxBytes int) Option {
	return func(t *Tools) { t.maxTools, t.maxBytes = maxTools, maxBytes }
}

// Tools writes definitions in one API's form, and refuses those that a request
// cannot hold. It is safe for concurrent use.
type Tools struct {
	profile            profile.Profile
	maxTools, maxBytes int
	encode             func(profile.Tool) (JSON, error)
	given              []JSON // The tools in the user's own parameters, which share the limits.

	mutex  sync.Mutex
	recent []encodedTools // The latest first; loops with different toolsets may share a model.
}

type encodedTools struct {
	definitions []runtime.Definition
	tools       []JSON
}

// NewTools returns a writer whose profile is standard unless an option changes it.
func NewTools(standard profile.Profile, encode func(profile.Tool) (JSON, error), given []JSON, options []Option) *Tools {
	t := &Tools{encode: encode, given: given}
	for _, option := range options {
		option(t)
	}
	t.profile, t.maxTools, t.maxBytes = cmp.Or(t.profile, standard), cmp.Or(t.maxTools, 128), cmp.Or(t.maxBytes, 256<<10)
	return t
}

// Encode returns one value for each definition. The result is shared.
func (t *Tools) Encode(definitions []runtime.Definition) ([]JSON, error) {
	t.mutex.Lock()
	recent := t.recent
	t.mutex.Unlock()
	for _, earlier := range recent {
		if slices.EqualFunc(earlier.definitions, definitions, sameOnTheWire) {
			return earlier.tools, nil
		}
	}
	tools, err := t.encodeAll(definitions)
	if err != nil {
		return nil, err
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.recent = append([]encodedTools{{slices.Clone(definitions), tools}}, t.recent[:min(len(t.recent), 15)]...)
	return tools, nil
}

func sameOnTheWire(a, b runtime.Definition) bool {
	return a.Name == b.Name && a.Description == b.Description && bytes.Equal(a.Parameters, b.Parameters)
}

func (t *Tools) encodeAll(definitions []runtime.Definition) ([]JSON, error) {
	if count := len(t.given) + len(definitions); t.maxTools > 0 && count > t.maxTools {
		return nil, fmt.Errorf("%d tools are more than the limit of %d; filter the toolset, or raise the limit with WithLimits", count, t.maxTools)
	}
	if err := t.checkNames(definitions); err != nil {
		return nil, err
	}
	rewritten, err := t.profile.Apply(definitions)
	if err != nil {
		return nil, err
	}
	tools := make([]JSON, len(rewritten))
	for i, tool := range rewritten {
		if tools[i], err = t.encode(tool); err != nil {
			return nil, err
		}
	}
	if size := len(Array(slices.Concat(t.given, tools)...)); t.maxBytes > 0 && size > t.maxBytes {
		return nil, fmt.Errorf("%d bytes of tool definitions are more than the limit of %d; filter the toolset, or raise the limit with WithLimits", size, t.maxBytes)
	}
	return tools, nil
}

func (t *Tools) checkNames(definitions []runtime.Definition) error {
	names := make([]string, len(definitions))
	for i, definition := range definitions {
		names[i] = definition.Name
	}
	for _, tool := range t.given {
		for _, name := range gjson.GetMany(string(tool), "name", "function.name", "custom.name") {
			if name.Exists() && slices.Contains(names, name.Str) {
				return fmt.Errorf("two tools are named %q: one in the toolset and one in the request's parameters", name.Str)
			}
		}
	}
	return toolname.Check(names)
}

// Function returns the members that every API gives a tool, with its schema
// under the API's own name.
func Function(start Object, tool profile.Tool, schemaName string) Object {
	start = start.WithText("name", tool.Name).WithOptional("description", tool.Description).With(schemaName, JSON(tool.Parameters))
	if tool.Strict {
		return start.With("strict", "true")
	}
	return start
}

// Convert applies an SDK conversion to each value.
func Convert[T any](values []JSON, convert func(JSON) (T, error)) ([]T, error) {
	var converted []T
	for _, value := range values {
		one, err := convert(value)
		if err != nil {
			return nil, err
		}
		converted = append(converted, one)
	}
	return converted, nil
}
