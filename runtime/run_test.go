package runtime_test

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/tooltest"
)

// version1 returns a run that uses every field of format version 1. Users hold
// such runs, so the file must never be written again.
func version1(t testing.TB) []byte {
	data, err := os.ReadFile("../testdata/runs/v1.json")
	require.NoError(t, err)
	return data
}

func resuming(t testing.TB) (runtime.Loop, *bench) {
	b := newBench(t, named("echo"), keyTool().approve(), named("refund").approve())
	return forever(b.Toolset, tooltest.Say("done")), b
}

func TestVersion1OpensWholeAndResumes(t *testing.T) {
	run := openWhole(t, "../testdata/runs/v1.json")
	assert.Equal(t, "{\"text\":\"\xff", run.Messages[3].Calls[3].Arguments)
	assert.Equal(t, runtime.Usage{Input: 420, Output: 95, Cached: 100, Reasoning: 10}, run.Usage())

	loop, b := resuming(t)
	pending := loop.Pending(run)
	require.Len(t, pending, 1)
	assert.Equal(t, &args{"held"}, pending[0].Args)
	assert.Equal(t, "money moves", pending[0].Reason)
	require.NoError(t, run.Approve(pending[0].Call.Key))

	require.ErrorContains(t, loop.Continue(t.Context(), run), "another process paused this run")
	assert.Empty(t, b.ran())

	dir := t.TempDir()
	loop.Claims = runtime.DirClaimer(dir)
	require.NoError(t, loop.Continue(t.Context(), run))
	assert.Equal(t, "done", run.Text())
	assert.Equal(t, []string{"echo open", "key approved", "refund held"}, b.ran())
	got := run.Messages[6].Results
	assert.Equal(t, gjson.GetBytes(version1(t), "turn.calls.1.key").Str, got[1].Content, "the idempotency key")
	assert.Contains(t, got[2].Content, "too late")
	assert.Equal(t, "paid in cash", got[3].Content)
	assert.FileExists(t, dir+"/5c6dca9b2c9844c4770a7e1b4d760db5", "a later release must make the same claim")
}

func TestDamagedRunIsRefused(t *testing.T) {
	data := string(version1(t))
	for _, c := range []struct{ path, value, says string }{
		{"version", "", "no format version"},
		{"version", `"1"`, "cannot unmarshal"},
		{"mesages", "[]", `unknown field "mesages"`},
		{"messages.0.role", `"robot"`, "unknown role"},
		{"messages.4", "", "calls without results"},
		{"messages.4.results.0", "", "3 results for 4 calls"},
		{"turn.id", `"OTHER"`, "call 0 of the open turn does not match"},
		{"turn.paused_by", "", "does not say by which process"},
		{"turn.message.role", `"user"`, "calls without results"},
		{"turn.message.calls", "[]", "0 calls and the state of 5"},
		{"turn.message.calls.1.name", `"refund"`, "call 1 of the open turn does not match"},
		{"turn.message.calls.1.arguments", `"{}"`, "call 1 of the open turn does not match"},
		{"turn.message.calls.4", gjson.Get(data, "turn.message.calls.1").Raw, "call 4 of the open turn does not match"},
		{"turn.calls.4", gjson.Get(data, "turn.calls.1").Raw, "call 4 of the open turn does not match"},
		{"turn.calls.4", "", "5 calls and the state of 4"},
		{"turn.calls.2.status", "", "unknown status"},
		{"turn.calls.3.result", "", "does not match its result"},
	} {
		damaged, err := sjson.SetRaw(data, c.path, c.value)
		if c.value == "" {
			damaged, err = sjson.Delete(data, c.path)
		}
		require.NoError(t, err)
		run := runtime.Run{Messages: []runtime.Message{hello}}
		err = json.Unmarshal([]byte(damaged), &run)
		require.ErrorIs(t, err, runtime.ErrDamagedRun, c.path)
		require.ErrorContains(t, err, c.says, c.path)
		assert.Equal(t, runtime.Run{Messages: []runtime.Message{hello}}, run)
	}
	for _, whole := range []string{"", "null", "[]", data[:len(data)/2], data + "{}"} {
		require.ErrorIs(t, new(runtime.Run).UnmarshalJSON([]byte(whole)), runtime.ErrDamagedRun)
	}
}

func TestRunOfALaterReleaseIsNotCalledDamaged(t *testing.T) {
	err := json.Unmarshal([]byte(`{"messages":[{"calls":[7]}],"version":4}`), new(runtime.Run))
	require.ErrorContains(t, err, "format version 4, and this release reads up to 3")
	require.NotErrorIs(t, err, runtime.ErrDamagedRun)
}

func TestOpenTurnSurvivesInvalidUTF8(t *testing.T) {
	loop := looping(withRefund(t).Toolset, calls("refund").AndCall("ech\xffo", "\xff\x00"))
	run, keys := pause(t, loop)
	run = load(t, save(t, run))
	require.NoError(t, run.Approve(keys[0]))
	require.NoError(t, loop.Continue(t.Context(), run))
	assert.Equal(t, "\xff\x00", run.Messages[1].Calls[1].Arguments)
}

// FuzzLoadRun checks that whatever opens can be saved again unchanged, and can
// go on without a panic and with a history fit to send.
func FuzzLoadRun(f *testing.F) {
	f.Add(version1(f))
	f.Add(save(f, openWhole(f, version2Held)))
	f.Add(save(f, openWhole(f, version2Suspended)))
	paused, _ := pause(f, looping(withRefund(f).Toolset, calls("refund")))
	f.Add(save(f, paused))
	f.Add([]byte(`{"version":1,"messages":[{"role":"assistant","calls":[{"name":"a"}]},{"role":"tool","results":[{}]}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		run := new(runtime.Run)
		if json.Unmarshal(data, run) != nil {
			return
		}
		again := save(t, run)
		require.Equal(t, string(again), string(save(t, load(t, again))))

		loop, _ := resuming(t)
		loop.Claims = new(namedStore)
		for _, p := range loop.Pending(run) {
			require.NoError(t, run.Decline(p.Call.Key, ""))
		}
		if err := loop.Continue(t.Context(), run, hello); err != nil {
			require.ErrorContains(t, err, "another claim store")
		}
		requireSendable(t, load(t, save(t, run)).Messages)
	})
}
