package mcptools

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
)

func describesObject(schema json.RawMessage) bool {
	return json.Valid(schema) && gjson.GetBytes(schema, "type").Str == "object"
}

// wrapSchema returns the schema of {"result": value}. Definitions move to the
// new root, where references look for them.
func wrapSchema(schema json.RawMessage) (wrapped json.RawMessage, err error) {
	hoisted := ""
	if defs := gjson.GetBytes(schema, "$defs"); defs.Exists() {
		hoisted = `,"$defs":` + defs.Raw
		schema, err = sjson.DeleteBytes(schema, "$defs")
	}
	const layout = `{"type":"object","properties":{"result":%s},"required":["result"],"additionalProperties":false%s}`
	return fmt.Appendf(nil, layout, schema, hoisted), err
}

// resolve returns a tool's output schema, ready to validate with, or nil if the tool has none.
func resolve(outputSchema any) (*jsonschema.Resolved, error) {
	encoded, err := json.Marshal(outputSchema)
	if err != nil {
		return nil, err
	}
	var schema *jsonschema.Schema
	if err := json.Unmarshal(encoded, &schema); err != nil || schema == nil {
		return nil, err
	}
	schema.Schema = "" // The validator refuses drafts that it does not know, though the common keywords mean the same.
	return schema.Resolve(nil)
}

// keepToSchema turns a success into an isError result, with the same content, unless its structured content fits the
// schema. A client would otherwise throw the result away. The tool's own JSON cannot take the place of what middleware
// made of it, since the middleware may have removed something.
func keepToSchema(reply *mcp.CallToolResult, schema *jsonschema.Resolved) {
	err := errors.New("it is not JSON")
	if structured, ok := reply.StructuredContent.(json.RawMessage); ok {
		err = schema.Validate(gjson.ParseBytes(structured).Value())
	}
	if err == nil {
		return
	}
	const note = "The tool ran and succeeded. Its result is marked as an error only because it does not fit the " +
		"output schema."
	reply.StructuredContent, reply.Content = nil, append(reply.Content, &mcp.TextContent{Text: note})
	setCause(reply, fmt.Errorf("the result does not fit the tool's output schema: %w", err))
}
