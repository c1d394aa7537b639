package runtime_test

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime"
)

func names(tools *runtime.Toolset) []string {
	var all []string
	for _, definition := range tools.Definitions() {
		all = append(all, definition.Name)
	}
	return all
}

func always(decision runtime.Decision) runtime.Policy {
	return func(context.Context, runtime.BoundCall) runtime.Decision { return decision }
}

func TestNewToolsetRefusesBadTools(t *testing.T) {
	for _, name := range []string{"", "1st", "a b", "météo", "a\n", strings.Repeat("a", 65)} {
		_, err := runtime.NewToolset([]runtime.Definition{{Name: name}}, bindConstant)
		require.ErrorContains(t, err, "does not match", "%q", name)
	}
	_, err := runtime.NewToolset([]runtime.Definition{{Name: "a"}, {Name: "a"}}, bindConstant)
	require.EqualError(t, err, `two tools are named "a"`)
}

func TestNilToolsetIsEmpty(t *testing.T) {
	var tools *runtime.Toolset
	assert.Empty(t, tools.Definitions())
	assert.Empty(t, tools.Exact().Filter(func(runtime.Definition) bool { return true }).Definitions())
	assert.ErrorIs(t, tools.Dispatch(t.Context(), call("a", "")).Err, runtime.ErrUnknownTool)
}

func TestMerge(t *testing.T) {
	open, closed := newBench(t, named("b")).Toolset, newBench(t, named("a")).WithPolicy(always(runtime.Decline("")))
	merged, err := runtime.Merge(open, nil, closed)
	require.NoError(t, err)
	assert.Equal(t, []string{"b", "a"}, names(merged))
	require.NoError(t, merged.Dispatch(t.Context(), call("b", "")).Err)
	require.ErrorIs(t, merged.Dispatch(t.Context(), call("a", "")).Err, runtime.ErrDeclined)

	_, err = runtime.Merge(open, open)
	require.EqualError(t, err, `two tools are named "b"`)
}

func TestFilteredToolCannotBeCalledOrFound(t *testing.T) {
	b := newBench(t, named("read"), named("delete"))
	kept := b.Filter(func(d runtime.Definition) bool { return d.Name == "read" })
	for _, name := range []string{"delete", "functions.delete", "delet"} {
		result := kept.DispatchApproved(t.Context(), call(name, ""))
		require.ErrorIs(t, result.Err, runtime.ErrUnknownTool)
		assert.Contains(t, result.Content, "the tools are read\n")
	}
	assert.Empty(t, b.ran())
	assert.Equal(t, []string{"read", "delete"}, names(b.Toolset))
}

func TestPrefixCannotDefeatAPolicy(t *testing.T) {
	var seen []string
	see := func(_ context.Context, c runtime.BoundCall) runtime.Decision {
		seen = append(seen, c.Tool.Name, c.Call.Name)
		return runtime.Allow()
	}
	prefixed, err := newBench(t, named("echo")).WithPolicy(see).Prefix("shop_")
	require.NoError(t, err)
	assert.Equal(t, "hi", prefixed.WithPolicy(see).Dispatch(t.Context(), call("functions.shop_echo", "hi")).Content)
	assert.Equal(t, []string{"echo", "echo", "shop_echo", "shop_echo"}, seen)
	require.ErrorIs(t, prefixed.Dispatch(t.Context(), call("echo", "")).Err, runtime.ErrUnknownTool)

	_, err = prefixed.Prefix("a.")
	require.ErrorContains(t, err, `"a.shop_echo"`)
}

func TestExactRefusesRepairs(t *testing.T) {
	b := newBench(t, named("echo"))
	for _, slip := range []runtime.Call{{Name: "echo"}, call("functions.echo", "")} {
		assert.Len(t, b.Dispatch(t.Context(), slip).Repairs, 1)
		assert.Equal(t, notRun, b.Exact().Dispatch(t.Context(), slip).Outcome)
	}
	assert.Equal(t, succeeded, b.Exact().Dispatch(t.Context(), call("echo", "")).Outcome)
}

func TestStrongestDecisionHolds(t *testing.T) {
	allow, approve, ask, decline := runtime.Allow(), runtime.Approve(), runtime.Hold("large"), runtime.Decline("closed")
	for i, c := range []struct {
		tool           string
		a, b           runtime.Decision
		plain, withYes runtime.Outcome
	}{
		{"echo", allow, allow, succeeded, succeeded},
		{"refund", allow, allow, notRun, succeeded},
		{"refund", allow, approve, succeeded, succeeded},
		{"echo", approve, ask, notRun, succeeded},
		{"echo", ask, decline, notRun, notRun},
		{"refund", approve, decline, notRun, notRun},
	} {
		b := newBench(t, named("echo"), named("refund").approve())
		for _, tools := range []*runtime.Toolset{
			b.WithPolicy(always(c.a)).WithPolicy(always(c.b)),
			b.WithPolicy(always(c.b)).WithPolicy(always(c.a)),
		} {
			assert.Equal(t, c.plain, tools.Dispatch(t.Context(), call(c.tool, "")).Outcome, i)
			assert.Equal(t, c.withYes, tools.DispatchApproved(t.Context(), call(c.tool, "")).Outcome, i)
		}
	}
}

func TestReasonsReachTheirReaders(t *testing.T) {
	b := newBench(t, named("echo"))
	declined := b.WithPolicy(always(runtime.Decline("closed"))).Dispatch(t.Context(), call("echo", ""))
	assert.Equal(t, "Error: the call was declined: closed"+didNotRun, declined.Content)

	held := b.WithPolicy(always(runtime.Hold("suspicious"))).Dispatch(t.Context(), call("echo", "hi"))
	var approval *runtime.ApprovalError
	require.ErrorAs(t, held.Err, &approval)
	assert.Equal(t, "suspicious", approval.Reason)
	assert.Equal(t, &args{"hi"}, approval.Call.Args)
	assert.NotContains(t, held.Content, "suspicious")
}

func TestToolRunsOnTheValueThatThePolicySaw(t *testing.T) {
	tools := newBench(t, named("echo")).WithPolicy(func(_ context.Context, c runtime.BoundCall) runtime.Decision {
		c.Args.(*args).Text += " seen"
		return runtime.Allow()
	})
	assert.Equal(t, "hi seen", tools.Dispatch(t.Context(), call("echo", "hi")).Content)
}

func TestSetsMadeFromOneSetStayApart(t *testing.T) {
	base := newBench(t, named("echo")).Toolset
	for range 3 { // Leaves spare room in a slice that grows by doubling.
		base = base.WithPolicy(always(runtime.Allow()))
	}
	closed, open := base.WithPolicy(always(runtime.Decline(""))), base.WithPolicy(always(runtime.Allow()))
	assert.Equal(t, notRun, closed.Dispatch(t.Context(), call("echo", "")).Outcome)
	assert.Equal(t, succeeded, open.Dispatch(t.Context(), call("echo", "")).Outcome)
}
