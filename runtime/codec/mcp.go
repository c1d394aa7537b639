package codec

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/runtime"
)

// mcpResult is a CallToolResult as the Model Context Protocol has it. Every library's
// type marshals to this, so none of them needs to be imported.
type mcpResult struct {
	Content           []mcpContent
	StructuredContent json.RawMessage
	IsError           bool
	InputRequests     map[string]json.RawMessage
}

// mcpContent is a part of a result, of any kind.
type mcpContent struct {
	Type, Text             string
	MIMEType               string
	Data                   []byte
	Name, URI, Description string
	Resource               struct {
		URI, MIMEType, Text string
		Blob                []byte
	}
	Annotations struct{ Audience []string }
}

// MCPResult is [Hidden.MCPResult] for a package in which no directive hides a field.
func (e *Encoder) MCPResult(result any) error { return unreadable.MCPResult(e, result) }

// MCPResult makes the content of an MCP library's CallToolResult the result. If that
// reports a failure, it returns the content's text as an error.
func (h *Hidden) MCPResult(e *Encoder, result any) error {
	h.Any(e, result)
	var parsed mcpResult
	if err := json.Unmarshal(e.buffer[:len(e.buffer)-1], &parsed); err != nil {
		e.fail(err)
	}
	e.buffer = e.buffer[:0]
	parsed.replaceCopies(result)
	output := parsed.output()
	switch {
	case parsed.IsError:
		return errors.New(cmp.Or(output.Text, "the tool failed"))
	case len(parsed.InputRequests) > 0:
		return errors.New("the tool asks for input that only an MCP client can give")
	case output.Text != "" || len(output.Media) > 0:
		h.Result(e, output)
	}
	return nil
}

// replaceCopies replaces each text that is the JSON of the original's structured
// content. Libraries make such a copy with encoding/json, hidden fields included.
func (r mcpResult) replaceCopies(original any) {
	if len(r.StructuredContent) == 0 {
		return
	}
	structured := reflect.Indirect(reflect.ValueOf(original)).FieldByName("StructuredContent")
	whole, err := json.Marshal(structured.Interface())
	for i, c := range r.Content {
		var compact bytes.Buffer
		if err == nil && json.Compact(&compact, []byte(c.Text)) == nil && bytes.Equal(compact.Bytes(), whole) {
			r.Content[i].Text = string(r.StructuredContent)
		}
	}
}

// output returns what is meant for the model. The structured content stands in for
// text where there is none; otherwise the text says the same.
func (r mcpResult) output() runtime.Output {
	var texts []string
	var media []runtime.Media
	hasText := false
	for _, c := range r.Content {
		hasText = hasText || c.Type == "text"
		switch audience := c.Annotations.Audience; {
		case len(audience) > 0 && !slices.Contains(audience, "assistant"):
		case c.Type == "text":
			texts = append(texts, c.Text)
		case c.Type == "image" || c.Type == "audio":
			media = append(media, runtime.Media{MIMEType: c.MIMEType, Data: c.Data})
		case c.Type == "resource_link":
			texts = append(texts, strings.TrimSpace(fmt.Sprintf("Resource %s <%s> %s", c.Name, c.URI, c.Description)))
		case c.Type == "resource" && c.Resource.Blob == nil:
			texts = append(texts, fmt.Sprintf("Resource <%s>:\n%s", c.Resource.URI, c.Resource.Text))
		case c.Type == "resource":
			mimeType := cmp.Or(c.Resource.MIMEType, "application/octet-stream")
			address, _, _ := strings.Cut(c.Resource.URI, "?")
			media = append(media, runtime.Media{MIMEType: mimeType, Name: path.Base(address), Data: c.Resource.Blob})
		default:
			texts = append(texts, "[The result has a part of a kind that cannot be shown.]")
		}
	}
	if !hasText && len(r.StructuredContent) > 0 {
		texts = append(texts, string(r.StructuredContent))
	}
	return runtime.Output{Text: strings.Join(texts, "\n"), Media: media}
}
