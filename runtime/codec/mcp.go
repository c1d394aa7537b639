package codec

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"reflect"
	"strings"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/codec/internal/mcpcontent"
)

// MCPResult is [Hidden.MCPResult] for a package in which no directive hides a field.
func (e *Encoder) MCPResult(result any) error { return hiddenByTags.MCPResult(e, result) }

// MCPResult makes the content of an MCP library's CallToolResult the result. If that
// reports a failure, it returns the content's text as an error.
func (h *Hidden) MCPResult(e *Encoder, result any) error {
	value := reflect.Indirect(reflect.ValueOf(result))
	if !value.IsValid() {
		return nil
	}
	whole := h.encoded(e, newMCPCopier(h, e, value).copy(value).Addr().Interface())
	var parsed mcpcontent.Result
	if err := json.Unmarshal(whole, &parsed); err != nil {
		e.fail(err)
	}
	if len(parsed.InputRequests) > 0 {
		return errors.New("the tool asks for input that only an MCP client can give")
	}
	output, err := parsed.ForModel()
	if err != nil {
		e.fail(err)
	}
	e.mcpResult = whole
	if parsed.IsError {
		// Dispatch adds the prefix again.
		return errors.New(cmp.Or(strings.TrimPrefix(output.Text, "Error: "), "the tool failed and gave no reason"))
	}
	if output.Text != "" || len(output.Media) > 0 {
		h.Result(e, output)
	}
	return nil
}

// encoded returns the JSON of v without its hidden fields, and leaves e empty, as it was.
func (h *Hidden) encoded(e *Encoder, v any) json.RawMessage {
	h.Any(e, v)
	written := bytes.Clone(e.buffer[:len(e.buffer)-1])
	e.buffer = e.buffer[:0]
	return written
}

// mcpServer is what package mcptools puts in the context of a call that it serves, under
// a nil pointer to this type. Both packages declare the type as an alias, which makes
// the key the same in both, with no name in either's API.
type mcpServer = interface {
	// KeepMCPResult gets the JSON of a CallToolResult, and what a model gets of it.
	KeepMCPResult(ctx context.Context, whole json.RawMessage, forModel runtime.Output, failure error)
}

// offerMCPResult gives the whole result to the MCP server that made the call, if one did.
func (e *Encoder) offerMCPResult(ctx context.Context, forModel runtime.Output, failure error) {
	if server, ok := ctx.Value((*mcpServer)(nil)).(mcpServer); ok {
		server.KeepMCPResult(ctx, e.mcpResult, forModel, failure)
	}
}

// mcpCopier copies a CallToolResult for the library's marshalers, which know nothing of
// hidden fields. In the copy, each value of the tool's own, such as the structured content
// and the members of _meta, is JSON that is already written.
type mcpCopier struct {
	hidden  *Hidden
	encoder *Encoder
	library string // The import path of the result's type.

	// Libraries repeat the structured content as a text, which they make with encoding/json.
	// If that text has hidden fields, exposed is its value and visible is what replaces it.
	exposed any
	visible string
}

func newMCPCopier(h *Hidden, e *Encoder, result reflect.Value) *mcpCopier {
	c := &mcpCopier{hidden: h, encoder: e, library: result.Type().PkgPath()}
	structured := result.FieldByName("StructuredContent").Interface()
	c.visible = string(h.encoded(e, structured))
	if text, err := json.Marshal(structured); err == nil && string(text) != c.visible {
		if value := mcpcontent.Decode(string(text)); !reflect.DeepEqual(value, mcpcontent.Decode(c.visible)) {
			c.exposed = value
		}
	}
	return c
}

// copy returns a copy of v that has an address. It goes no deeper than the library's own types.
func (c *mcpCopier) copy(v reflect.Value) reflect.Value {
	t := v.Type()
	copied := reflect.New(t).Elem()
	switch kind := t.Kind(); {
	case v.IsZero():
	case t.PkgPath() != "" && t.PkgPath() != c.library:
		copied.Set(v)
	case kind == reflect.Interface && t.NumMethod() == 0:
		copied.Set(reflect.ValueOf(c.hidden.encoded(c.encoder, v.Interface())))
	case kind == reflect.Interface:
		copied.Set(c.copy(v.Elem()))
	case kind == reflect.Pointer:
		copied.Set(c.copy(v.Elem()).Addr())
	case kind == reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() {
				copied.FieldByIndex(field.Index).Set(c.copy(value))
			}
		}
	case kind == reflect.Map:
		copied.Set(reflect.MakeMap(t))
		for key, value := range v.Seq2() {
			copied.SetMapIndex(key, c.copy(value))
		}
	case kind == reflect.Slice && t.Elem().Kind() != reflect.Uint8:
		copied.Set(reflect.MakeSlice(t, v.Len(), v.Len()))
		for i := range v.Len() {
			copied.Index(i).Set(c.copy(v.Index(i)))
		}
	case kind == reflect.String && c.exposed != nil && reflect.DeepEqual(mcpcontent.Decode(v.String()), c.exposed):
		copied.SetString(c.visible)
	default:
		copied.Set(v)
	}
	return copied
}
