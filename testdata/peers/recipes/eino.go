// Package recipes shows a generated toolset inside other frameworks. Copy the
// file that you need.
package recipes

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/cloudwego/eino/components/tool"
	"github.com/cloudwego/eino/compose"
	"github.com/cloudwego/eino/schema"
	"github.com/eino-contrib/jsonschema"

	"github.com/toolgen/toolgen/runtime"
)

// EinoTools returns the tools for an eino ToolsNode or agent.
func EinoTools(tools *runtime.Toolset) []tool.BaseTool {
	var converted []tool.BaseTool
	for _, definition := range tools.Definitions() {
		converted = append(converted, einoTool{tools, definition})
	}
	return converted
}

type einoTool struct {
	tools      *runtime.Toolset
	definition runtime.Definition
}

func (t einoTool) Info(context.Context) (*schema.ToolInfo, error) {
	parameters := new(jsonschema.Schema)
	if err := json.Unmarshal(t.definition.Parameters, parameters); err != nil {
		return nil, err
	}
	return &schema.ToolInfo{
		Name:        t.definition.Name,
		Desc:        t.definition.Description,
		ParamsOneOf: schema.NewParamsOneOfByJSONSchema(parameters),
	}, nil
}

func (t einoTool) InvokableRun(ctx context.Context, arguments string, _ ...tool.Option) (string, error) {
	call := runtime.Call{ID: compose.GetToolCallID(ctx), Name: t.definition.Name, Arguments: arguments}
	result := t.tools.Dispatch(ctx, call)
	if errors.Is(result.Err, runtime.ErrAborted) {
		return "", result.Err // In eino an error ends the run, so only Abort is one.
	}
	return result.Content, nil
}
