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

// output is how a tool's results become structured content.
type output struct {
	isWrapped bool // The result goes under the key "result".
	// fitsIfGenerated says that whatever generated code writes is JSON that fits the schema, and so needs no validation.
	fitsIfGenerated bool
	// schema compiles the output schema on first use, because a server is often built anew for each request.
	schema func() (*jsonschema.Resolved, error)
}

// allowsText reports whether a string is among a schema's alternatives. The tool may then return a text that only looks
// like JSON, such as the body of an HTTP reply.
func allowsText(schema json.RawMessage) bool {
	return gjson.GetBytes(schema, `anyOf.#(type=="string")`).Exists()
}

// resolve returns an output schema that is ready to validate with.
func resolve(outputSchema any) (*jsonschema.Resolved, error) {
	encoded, err := json.Marshal(outputSchema)
	if err != nil {
		return nil, err
	}
	var schema jsonschema.Schema
	if err := json.Unmarshal(encoded, &schema); err != nil {
		return nil, err
	}
	schema.Schema = "" // The validator refuses drafts that it does not know, though the common keywords mean the same.
	return schema.Resolve(nil)
}

// structure returns the structured content for a result's text, and the text to send with it. It reads the text as
// JSON, or else as a string, and returns an error if neither fits the schema.
func (o output) structure(text string, isGenerated bool) (structured json.RawMessage, shown string, err error) {
	wrapped := o.wrap(text)
	if isGenerated && o.fitsIfGenerated {
		return json.RawMessage(wrapped), wrapped, nil
	}
	err = errors.New("it is not JSON")
	if gjson.Valid(text) {
		if err = o.validate(wrapped); err == nil {
			return json.RawMessage(wrapped), wrapped, nil
		}
	}
	if quoted := o.wrap(string(gjson.AppendJSONString(nil, text))); o.validate(quoted) == nil {
		return json.RawMessage(quoted), text, nil
	}
	return nil, text, err
}

func (o output) wrap(value string) string {
	if o.isWrapped {
		return `{"result":` + value + `}`
	}
	return value
}

func (o output) validate(structured string) error {
	schema, err := o.schema()
	if err != nil {
		return err
	}
	return schema.Validate(gjson.Parse(structured).Value())
}

// markAsUnfit turns a success that does not fit the output schema into an isError result with the same content. A
// client would otherwise throw the result away. Sending the tool's original JSON is not safe, since middleware may have
// removed something from it.
func markAsUnfit(reply *mcp.CallToolResult, cause error) {
	const note = "The tool ran and succeeded. Its result is marked as an error only because it does not fit the " +
		"output schema."
	reply.StructuredContent, reply.Content = nil, append(reply.Content, &mcp.TextContent{Text: note})
	setCause(reply, fmt.Errorf("the result does not fit the tool's output schema: %w", cause))
}
