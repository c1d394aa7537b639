package recipes_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/cloudwego/eino/compose"
	"github.com/cloudwego/eino/schema"
	"github.com/mark3labs/mcp-go/server"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/toolgen/toolgen/testdata/peers"
	"github.com/toolgen/toolgen/testdata/peers/recipes"
)

const (
	order = `{"customer_id":9007199254740993,"currency":"EUR","items":[{"sku":"A-1","name":"Lamp","quantity":%d,` +
		`"price":5}],` +
		`"ship_to":{"street":"Long Street 12","city":"Prague","zip":"11000","country":"CZ"}}`
	receipt = `{"customer_id":9007199254740993,"pieces":2}`
	refusal = "Error: invalid arguments for place; the tool did not run.\n- items[0].quantity: must be at least 1; got 0"
)

func parameters(t *testing.T, name string) string {
	for _, definition := range peers.NewTools().Definitions() {
		if definition.Name == name {
			return string(definition.Parameters)
		}
	}
	require.FailNow(t, "no such tool", name)
	return ""
}

func TestEino(t *testing.T) {
	tools := recipes.EinoTools(peers.NewTools())
	for _, tool := range tools {
		info, err := tool.Info(t.Context())
		require.NoError(t, err)
		converted, err := info.ToJSONSchema()
		require.NoError(t, err)
		text, err := json.Marshal(converted)
		require.NoError(t, err)
		assert.JSONEq(t, parameters(t, info.Name), string(text))
	}

	node, err := compose.NewToolNode(t.Context(), &compose.ToolsNodeConfig{Tools: tools})
	require.NoError(t, err)
	results, err := node.Invoke(t.Context(), schema.AssistantMessage("", []schema.ToolCall{
		{ID: "a", Function: schema.FunctionCall{Name: peers.ToolPlace, Arguments: fmt.Sprintf(order, 2)}},
		{ID: "b", Function: schema.FunctionCall{Name: peers.ToolPlace, Arguments: fmt.Sprintf(order, 0)}},
	}))
	require.NoError(t, err)
	require.Len(t, results, 2)
	assert.Equal(t, receipt, results[0].Content)
	assert.Equal(t, refusal, results[1].Content)
}

func TestMCPGo(t *testing.T) {
	s := server.NewMCPServer("shop", "1.0.0")
	recipes.AddToMCPGo(s, peers.NewTools())
	ask := func(method, params string) gjson.Result {
		request := fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":%q,"params":%s}`, method, params)
		response, err := json.Marshal(s.HandleMessage(t.Context(), json.RawMessage(request)))
		require.NoError(t, err)
		return gjson.GetBytes(response, "result")
	}
	assert.JSONEq(t, parameters(t, peers.ToolPlace), ask("tools/list", `{}`).Get(`tools.#(name=="place").inputSchema`).Raw)

	valid := ask("tools/call", `{"name":"place","arguments":`+fmt.Sprintf(order, 2)+`}`)
	assert.Equal(t, receipt, valid.Get("content.0.text").String())
	assert.False(t, valid.Get("isError").Bool())

	invalid := ask("tools/call", `{"name":"place","arguments":`+fmt.Sprintf(order, 0)+`}`)
	assert.Equal(t, refusal, invalid.Get("content.0.text").String())
	assert.True(t, invalid.Get("isError").Bool())
}
