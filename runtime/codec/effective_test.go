package codec_test

import (
	"context"
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/codec/internal/fixture"
)

// bound returns a valid call as a policy sees it.
func bound(t *testing.T, set *runtime.Toolset, tool, arguments string) (call runtime.BoundCall) {
	t.Helper()
	spy := set.WithMiddleware(func(_ context.Context, seen runtime.BoundCall, _ runtime.Next) runtime.Result {
		call = seen
		return runtime.Result{Outcome: runtime.Succeeded}
	})
	spy.Dispatch(t.Context(), runtime.Call{Name: tool, Arguments: arguments})
	require.NotNil(t, call.Args, "%s %s", tool, arguments)
	return call
}

func TestEffectiveArguments(t *testing.T) {
	for _, c := range []struct{ tool, sent, want string }{
		{"ping", `[]`, `{}`},
		{"schedule", `{"name":"schedule","arguments":{'Day':"2024-02-29",}}`, `{"day":"2024-02-29","ticket_id":1}`},
		{"scalars", `{"int":"2.5e1", "text":null, "quoted_int":"7"}`, `{"int":25,"quoted_int":"7"}`},
		{"unions", `{"shape":"{'radius':1,'Type':'CIRCLE'}"}`, `{"shape":{"radius":1,"type":"circle"}}`},
		{"maps", `{"by_colour":{"#ff0000":1,"#00ff00":2}}`, `{"by_colour":{"#ff0000":1,"#00ff00":2}}`},
		{"maps", `{"by_currency":{"eur":1}}`, `{"by_currency":{"EUR":1}}`},
		{"special", `{"raw":{"a": 1.0, "a": [2]}}`, `{"raw":{"a":1.0,"a":[2]}}`},
		{"converted", `{"sketch":{"shapes":[]}}`, `{"sketch":{"shapes":[],"scale":1}}`},
		{"amend", `{"value":None}`, `{"value":null}`},
	} {
		assert.Equal(t, c.want, string(bound(t, tools, c.tool, c.sent).JSON()), c.sent)
	}
}

func TestEffectiveArgumentsLeaveOutDefaultsThatWouldBeInvalid(t *testing.T) {
	// The absent options have defaults, but also a required owner.
	var members map[string]any
	require.NoError(t, json.Unmarshal(bound(t, tools, "configure", `{}`).JSON(), &members))
	assert.Equal(t, "EUR", members["currency"])
	assert.NotContains(t, members, "options")

	const equalWithDefaults = `{"pages":[{},{"size":20}]}`
	assert.Equal(t, equalWithDefaults, string(bound(t, tools, "configure", equalWithDefaults).JSON()))
}

func TestEffectiveArgumentsCallNoValidate(t *testing.T) {
	call := bound(t, tools, "review", `{"span":{"from":1}}`)
	fixture.Validated = func(what string) { t.Errorf("%s was validated again", what) }
	defer func() { fixture.Validated = func(string) {} }()
	assert.Equal(t, `{"span":{"from":1,"to":100}}`, string(call.JSON()))
}

func TestEffectiveArgumentsMeanTheSameWithoutRepairs(t *testing.T) {
	exact := tools.Exact()
	forEachCall(t, 30, func(t *testing.T, s subject, a author, call any) {
		sent := pick(a.Rand, wrappings(a.write(call, style{true, true})))
		first := dispatch(s.name, sent)
		if first.Err != nil {
			return
		}
		effective := string(bound(t, tools, s.name, sent).JSON())
		second := exact.Dispatch(t.Context(), runtime.Call{Name: s.name, Arguments: effective})
		require.NoError(t, second.Err, "%s gave %s", sent, effective)
		require.Equal(t, parse(first.Content), parse(second.Content), sent)
	})
}
