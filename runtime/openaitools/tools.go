package openaitools

import (
	"bytes"
	"encoding/json"
	"slices"
	"sync/atomic"

	"github.com/toolgen/toolgen/runtime/profile"
)

// toolList writes the list of tools for a model's requests. It keeps the latest, because a loop sends the same tools at
// every step, and encoding their schemas again would take over a third of a step's time.
type toolList struct {
	own     []json.RawMessage          // The tools in the user's parameters, which come first.
	convert func([]profile.Tool) []any // It returns tools in the API's form.
	latest  atomic.Pointer[encodedTools]
}

type encodedTools struct {
	tools []profile.Tool
	list  json.RawMessage
}

// encode returns the JSON of the list for a step's tools, or nil if the list is empty.
func (l *toolList) encode(tools []profile.Tool) (json.RawMessage, error) {
	if len(l.own)+len(tools) == 0 {
		return nil, nil
	}
	if latest := l.latest.Load(); latest != nil && slices.EqualFunc(latest.tools, tools, isSentAlike) {
		return latest.list, nil
	}
	var all []any
	for _, tool := range l.own {
		all = append(all, tool)
	}
	list, err := json.Marshal(append(all, l.convert(tools)...))
	if err == nil {
		l.latest.Store(&encodedTools{tools, list})
	}
	return list, err
}

func isSentAlike(a, b profile.Tool) bool {
	return a.Name == b.Name && a.Description == b.Description && a.Strict == b.Strict &&
		bytes.Equal(a.Parameters, b.Parameters)
}

// encodeBody returns the JSON of a request that has at least one member beside its tools. The list is spliced in, since
// encoding/json would check all of it again.
func (l *toolList) encodeBody(members map[string]any, tools []profile.Tool) ([]byte, error) {
	list, err := l.encode(tools)
	if err != nil {
		return nil, err
	}
	body, err := json.Marshal(members)
	if err != nil || list == nil {
		return body, err
	}
	return slices.Concat([]byte(`{"tools":`), list, []byte(","), body[1:]), nil
}
