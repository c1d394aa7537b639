package runtime_test

import (
	"context"
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/testtools/tracker"
	"github.com/toolgen/toolgen/runtime/tooltest"
)

var closing = tooltest.Call("close", `{'project': 'web', 'number': "7"}`)

func TestApproverSeesWhatWillRun(t *testing.T) {
	loop := looping(tracker.NewTools(), closing)
	run, keys := pause(t, loop)
	const effective = `{"project":"web","number":7,"comment":"Done."}`
	assert.Equal(t, effective, string(loop.Pending(run)[0].JSON()))

	require.NoError(t, run.Approve(keys[0]))
	require.NoError(t, loop.Continue(t.Context(), run))
	assert.Equal(t, effective, results(load(t, save(t, run)))[0].Arguments)
}

func TestNothingHidesInTheJSONOfACall(t *testing.T) {
	for sent, want := range map[string]string{
		`{"text": "Žluťoučký 日本 👍"}`:                       `{"text": "Žluťoučký 日本 👍"}`,
		"{\"text\":\"a\u202eb\u200bc\u00a0\u007f\u0085\"}": `{"text":"a\u202eb\u200bc\u00a0\u007f\u0085"}`,
		"{\"\u3164\":\"\U000e0041\ufe0f\u2028\u2800\"}":    `{"\u3164":"\udb40\udc41\ufe0f\u2028\u2800"}`,
		"not\x1b JSON\u202e":                               `"not\u001b JSON\u202e"`,
	} {
		got := runtime.BoundCall{Call: runtime.Call{Arguments: sent}}.JSON()
		assert.Equal(t, want, string(got))
		assert.True(t, json.Valid(got))
	}
}

func TestAmendedCallRunsOnceOnTheNewArguments(t *testing.T) {
	var seen []int
	tools := tracker.NewTools().WithPolicy(func(_ context.Context, call runtime.BoundCall) runtime.Decision {
		seen = append(seen, call.Args.(*tracker.CloseArgs).Number)
		return runtime.Allow()
	})
	loop := looping(tools, closing)
	run, keys := pause(t, loop)

	require.ErrorAs(t, loop.Amend(run, keys[0], `{"project":"web"}`), new(*runtime.ArgumentsError))
	assert.Equal(t, keys, pendingKeys(t, loop, run))
	require.NoError(t, loop.Amend(run, keys[0], `{"project":"web","number":9}`))
	require.NoError(t, loop.Amend(run, keys[0], `{"project":"web","number":8}`))
	assert.Empty(t, loop.Pending(run))

	data := save(t, run)
	run = load(t, data)
	require.NoError(t, loop.Continue(t.Context(), run))
	assert.Equal(t, []int{7, 8}, seen)
	require.ErrorIs(t, loop.Continue(t.Context(), load(t, data)), runtime.ErrClaimed)
	const amended = `{"project":"web","number":8,"comment":"Done."}`
	assert.Equal(t, amended, results(run)[0].Arguments)
	assert.Equal(t, "[An approver changed this call's arguments to "+amended+"]\nclosed web-8: Done.", contents(run)[0])
}

func TestPolicyCanDeclineAnAmendedCall(t *testing.T) {
	b := withRefund(t)
	loop := looping(b.Toolset, calls("refund 1"))
	run, keys := pause(t, loop)
	require.NoError(t, loop.Amend(run, keys[0], text("1000")))
	loop.Tools = b.WithPolicy(always(runtime.Decline("too much")))
	require.NoError(t, loop.Continue(t.Context(), run))
	assert.Empty(t, b.ran())
	assert.Contains(t, contents(run)[0], "1000")
}

func TestWhatCanBeAmended(t *testing.T) {
	loop := looping(withRefund(t).Toolset, calls("echo", "refund", "refund"))
	run, _ := pause(t, loop)
	keys := keysOfTurn(t, run)
	require.ErrorContains(t, loop.Amend(run, keys[0], "{}"), "does not wait for approval")
	require.ErrorContains(t, loop.Amend(run, "other", "{}"), "no pending call")
	require.ErrorContains(t, loop.Amend(run, keys[1], "{\"text\":\"\xff\"}"), "not UTF-8")
	require.ErrorIs(t, runtime.Loop{}.Amend(run, keys[1], "{}"), runtime.ErrUnknownTool)

	require.NoError(t, loop.Amend(run, keys[1], text("amended")))
	require.NoError(t, run.Decline(keys[1], "no"))
	require.ErrorContains(t, loop.Amend(run, keys[1], "{}"), "already declined")
	require.NoError(t, loop.Amend(run, keys[2], text("amended")))
	supply(t, run, keys[2], "by hand")
	require.NoError(t, loop.Continue(t.Context(), run))
	assert.NotContains(t, string(save(t, run)), "amended", "neither call ran on those arguments")
}

func TestAmendRenewsACallWhoseToolHasChanged(t *testing.T) {
	for name, run := range map[string]*runtime.Run{"format 1": load(t, version1(t)), "today's format": nil} {
		t.Run(name, func(t *testing.T) {
			loop, _ := resuming(t)
			loop.Claims = runtime.DirClaimer(t.TempDir())
			if run == nil {
				first := looping(loop.Tools, calls("echo", "refund"))
				first.Claims = loop.Claims
				run, _ = pause(t, first)
			}
			b := newBench(t, named("echo").changed(), keyTool().approve(), named("refund").approve().changed())
			loop.Tools = b.Toolset
			require.ErrorIs(t, loop.Continue(t.Context(), run), runtime.ErrToolChanged)
			for _, pending := range loop.Pending(run) {
				require.NoError(t, loop.Amend(run, pending.Call.Key, text("new")))
			}
			require.NoError(t, loop.Continue(t.Context(), load(t, save(t, run))))
			assert.Subset(t, b.ran(), []string{"echo new", "refund new"})
		})
	}
}

func TestEditOfPendingArgsIsNeverIgnored(t *testing.T) {
	type settle func(loop runtime.Loop, run *runtime.Run, edit func()) (*runtime.Run, error)
	approve := func(loop runtime.Loop, run *runtime.Run) error { return run.Approve(loop.Pending(run)[0].Call.Key) }
	for name, settle := range map[string]settle{
		"before the yes": func(loop runtime.Loop, run *runtime.Run, edit func()) (*runtime.Run, error) {
			loop.Pending(run)
			edit()
			return run, approve(loop, run)
		},
		"after the yes": func(loop runtime.Loop, run *runtime.Run, edit func()) (*runtime.Run, error) {
			require.NoError(t, approve(loop, run))
			edit()
			return run, loop.Continue(t.Context(), run)
		},
		"before saving": func(loop runtime.Loop, run *runtime.Run, edit func()) (*runtime.Run, error) {
			edit()
			run = load(t, save(t, run))
			return run, approve(loop, run)
		},
	} {
		t.Run(name, func(t *testing.T) {
			b := withRefund(t)
			loop := looping(b.Toolset, calls("refund 5000"))
			run, keys := pause(t, loop)
			shown := loop.Pending(run)[0].Args.(*args)
			run, err := settle(loop, run, func() { shown.Text = "100" })
			require.ErrorContains(t, err, "Loop.Amend")
			assert.Empty(t, b.ran())
			assert.Equal(t, keys, pendingKeys(t, loop, run))

			require.NoError(t, loop.Amend(run, keys[0], text("100")))
			require.NoError(t, loop.Continue(t.Context(), run))
			assert.Equal(t, []string{"refund 100"}, b.ran())
		})
	}
}

func TestRewordedToolResumes(t *testing.T) {
	b := withRefund(t)
	loop := looping(b.Toolset, calls("refund 1"))
	run, keys := pause(t, loop)
	require.NoError(t, run.Approve(keys[0]))
	reworded := named("refund").approve()
	reworded.Description = "Pays money back."
	reworded.Parameters = json.RawMessage(
		`{"type":"object","properties":{"text":{"type":"string","description":"Why."}},"additionalProperties":false}`)
	later := newBench(t, reworded)
	loop.Tools = later.Toolset
	require.NoError(t, loop.Continue(t.Context(), load(t, save(t, run))))
	assert.Equal(t, []string{"refund 1"}, later.ran())
}

func TestCarriageReturnCannotCoverPartOfACall(t *testing.T) {
	call := runtime.BoundCall{Call: runtime.Call{Arguments: "{\"to\":\"a\",\r\"text\":\"b\\r\"}"}}
	assert.Equal(t, `{"to":"a","text":"b\r"}`, string(call.JSON())) //nolint:testifylint // The exact bytes matter.
}
