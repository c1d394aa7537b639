package main

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/examples/existing/assistant"
	"github.com/toolgen/toolgen/examples/existing/auth"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/tooltest"
)

func transcript(ctx context.Context, t *testing.T, model runtime.Model) string {
	var out strings.Builder
	require.NoError(t, run(ctx, model, &out))
	return out.String()
}

func once(tool, arguments string) runtime.Model {
	return tooltest.Script(tooltest.Call(tool, arguments), tooltest.Say("Done."))
}

func TestScript(t *testing.T) {
	out := transcript(auth.WithUser(t.Context(), 1), t, script())
	assert.Contains(t, out, `{"email":"first@example.com"}`)
	assert.Contains(t, out, "quantity: must be")
	assert.Contains(t, out, `{"id":3,"product":"mug","quantity":2,"note":"Blue, please."}`)
	assert.Contains(t, out, `[{"id":3,"product":"mug"},{"id":1,"product":"kettle"}]`)
	assert.Regexp(t, `\{"arrival":"\d{4}-\d\d-\d\dT\d\d:00:00Z","price_cents":1900\}`, out)
}

func TestEachUserReachesOnlyTheirOwnRows(t *testing.T) {
	second := auth.WithUser(t.Context(), 2)
	out := transcript(second, t, once("list_orders", `{}`))
	assert.Contains(t, out, "teapot")
	assert.NotContains(t, out, "kettle")

	out = transcript(second, t, once("create_order", `{"user_id":1,"product":"mug","quantity":1}`))
	assert.Contains(t, out, "user_id: is not a known field")

	out = transcript(t.Context(), t, once("get_account", `{}`))
	assert.Contains(t, out, "did not run")
}

func TestAnotherUsersOrderIsRefused(t *testing.T) {
	first := auth.WithUser(t.Context(), 1)
	out := transcript(first, t, once("get_order", `{"id":1}`))
	assert.Contains(t, out, `{"id":1,"product":"kettle","quantity":1,"note":null}`)

	for name, out := range map[string]string{
		"another user's":   transcript(first, t, once("get_order", `{"id":2}`)),
		"no such order":    transcript(first, t, once("get_order", `{"id":99}`)),
		"nobody is asking": transcript(t.Context(), t, once("get_order", `{"id":2}`)),
	} {
		assert.Contains(t, out, "id: is not one of the customer's orders", name)
		assert.NotContains(t, out, "teapot", name)
	}
}

func TestDefinitionsShowNeitherTheUserNorThePassword(t *testing.T) {
	definitions := assistant.NewTools(assistant.Access{}, nil, nil).Definitions()
	require.Len(t, definitions, 5)
	for _, tool := range definitions {
		assert.NotRegexp(t, "user_id|password", string(tool.Parameters)+string(tool.Output), tool.Name)
	}
}

func TestShippingMistakes(t *testing.T) {
	for arguments, want := range map[string]string{
		`{}`:                              "country: is required",
		`{"country":"Czechia"}`:           "country: must match",
		`{"country":"CZ","speed":"WARP"}`: "speed: must be one of",
		`{"country":"AQ"}`:                `there is no delivery to "AQ"`,
	} {
		assert.Contains(t, transcript(t.Context(), t, once("estimate_delivery", arguments)), want)
	}
}
