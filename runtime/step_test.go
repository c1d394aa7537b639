package runtime_test

import (
	"context"
	"fmt"
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/tooltest"
)

func namesOf(definitions []runtime.Definition) []string {
	var all []string
	for _, definition := range definitions {
		all = append(all, definition.Name)
	}
	return all
}

func only(tools *runtime.Toolset, name string) *runtime.Toolset {
	return tools.Filter(func(tool runtime.Definition) bool { return tool.Name == name })
}

func TestPrepareChangesOneStepAndNotTheHistory(t *testing.T) {
	b := newBench(t, named("echo"), named("write"))
	model := tooltest.Script(calls("echo 1", "write 2"), calls("write 3"), tooltest.Say("done"))
	steps := 0
	loop := runtime.Loop{Tools: b.Toolset, Prepare: func(_ context.Context, step *runtime.NextStep) error {
		step.Model = model
		step.Messages[0].Text = "edited"
		if steps++; steps == 1 {
			step.Tools = only(step.Tools, "echo")
		} else {
			step.Messages[2].Results[0].Content = "edited"
		}
		return nil
	}}
	run, err := loop.Run(t.Context(), hello)
	require.NoError(t, err)

	assert.Equal(t, 3, steps)
	assert.Equal(t, []string{"echo 1", "write 3"}, b.ran())
	assert.NotContains(t, string(save(t, run)), "edited")
	sent := model.Requests()
	assert.Equal(t, []string{"echo"}, namesOf(sent[0].Tools))
	assert.Equal(t, []string{"echo", "write"}, namesOf(sent[1].Tools))
	assert.Equal(t, "edited", sent[1].Messages[2].Results[0].Content)
}

func TestToolThatTheStepDidNotOfferStaysRefusedAfterAPause(t *testing.T) {
	b := withRefund(t)
	loop := looping(only(b.Toolset, "refund"), calls("echo", "refund"))
	run, keys := pause(t, loop)
	loop.Tools = b.Toolset
	require.NoError(t, run.Approve(keys[0]))
	require.NoError(t, loop.Continue(t.Context(), load(t, save(t, run))))
	assert.Equal(t, []string{"refund"}, b.ran())
}

func TestStepsToolsAndPoliciesHoldOnResuming(t *testing.T) {
	b := withRefund(t)
	decision, failure := runtime.Allow(), error(nil)
	loop := looping(nil, calls("refund 1"))
	loop.Prepare = func(_ context.Context, step *runtime.NextStep) error {
		step.Tools = b.WithPolicy(always(decision))
		return failure
	}
	run, keys := pause(t, loop)
	run = load(t, save(t, run))
	assert.Equal(t, &args{"1"}, loop.Pending(run)[0].Args)
	require.NoError(t, loop.Amend(run, keys[0], text("2")))

	failure = io.EOF
	require.ErrorIs(t, loop.Continue(t.Context(), run), io.EOF)
	assert.True(t, run.Paused())

	decision, failure = runtime.Decline("closed"), nil
	require.NoError(t, loop.Continue(t.Context(), run))
	assert.Empty(t, b.ran())
}

func TestPreparedMessagesMustBeSendable(t *testing.T) {
	for want, keep := range map[string]int{"it has no messages": 0, "calls without results": 2} {
		loop := looping(withRefund(t).Toolset, calls("echo"))
		loop.Prepare = func(_ context.Context, step *runtime.NextStep) error {
			step.Messages = step.Messages[:min(keep, len(step.Messages))]
			return nil
		}
		_, err := loop.Run(t.Context(), hello)
		require.ErrorContains(t, err, want)
	}
}

func TestDeferredToolIsOfferedOnceFound(t *testing.T) {
	b := newBench(t, named("a"), named("b"), named("c"), named("search"))
	tools := b.Defer(func(tool runtime.Definition) bool { return tool.Name != "search" }).
		WithMiddleware(func(ctx context.Context, call runtime.BoundCall, next runtime.Next) runtime.Result {
			result := next(ctx)
			result.Found = []string{call.Args.(*args).Text, "gone"}
			return result
		})
	loop := looping(tools, calls("search c"), calls("search a", "search c", "b search"))
	_, err := loop.Run(t.Context(), hello)
	require.NoError(t, err)

	var offered []string
	for _, request := range requests(loop) {
		offered = append(offered, fmt.Sprint(namesOf(request.Tools)))
		assert.Equal(t, []string{"a", "b", "c"}, namesOf(request.Deferred))
	}
	assert.Equal(t, []string{"[search]", "[search c]", "[search c a]"}, offered)
	assert.Contains(t, b.ran(), "b search", "deferring is not access control")
}

func TestToolThatPrepareTakesAwayOnResumingIsRefused(t *testing.T) {
	b := withRefund(t)
	loop := looping(b.Toolset, calls("echo 1", "refund 2"))
	run, keys := pause(t, loop)
	require.NoError(t, run.Approve(keys[0]))
	loop.Prepare = func(_ context.Context, step *runtime.NextStep) (err error) {
		step.Tools, err = step.Tools.Narrow("refund", "text") // No value is left, so the tool is left out.
		return err
	}
	require.NoError(t, loop.Continue(t.Context(), run))
	assert.Equal(t, []runtime.Outcome{succeeded, notRun}, outcomes(run))
	assert.Equal(t, []string{"echo 1"}, b.ran())
}
