package runtime_test

import (
	"context"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/testtools/bank"
	"github.com/toolgen/toolgen/runtime/tooltest"
)

// The two files of format version 2 hold one conversation, at a pause for approval and at the suspension that follows
// it. Together they use every field that the version added. Users hold such runs, so they must never be written again.
const (
	version2Held      = "../testdata/runs/v2.json"
	version2Suspended = "../testdata/runs/v2-suspended.json"
)

// namedStore is the claim store with which those runs were paused.
type namedStore struct{ claims []string }

func (s *namedStore) StoreID(context.Context) (string, error) { return "the store", nil }

func (s *namedStore) Claim(_ context.Context, id string) error {
	s.claims = append(s.claims, id)
	return nil
}

// openWhole loads a saved run, and checks that saving it again loses nothing.
func openWhole(t testing.TB, path string) *runtime.Run {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	run := load(t, data)
	again := save(t, run)
	if version := gjson.GetBytes(data, "version").Int(); version < 3 {
		again, err = sjson.SetBytes(again, "version", version)
		require.NoError(t, err)
		again, err = sjson.DeleteBytes(again, "turn.after") // The migration adds it.
		require.NoError(t, err)
	}
	require.JSONEq(t, string(data), string(again))
	return run
}

func TestVersion2OpensWholeAndResumesAfterApproval(t *testing.T) {
	run := openWhole(t, version2Held)
	assert.Equal(t, runtime.Usage{Input: 90, Output: 7, CacheWrite: 60}, run.Usage())

	b, store := newBench(t, named("echo"), asking(), named("refund").approve(), named("erase").approve()), new(namedStore)
	loop := runtime.Loop{Tools: b.Toolset, Claims: store}
	keys := pendingKeys(t, loop, run)
	require.Len(t, keys, 1)
	require.ErrorContains(t, run.Approve(keys[0]), "were modified")
	require.NoError(t, run.Decline(keys[0], "too late"))

	require.ErrorIs(t, loop.Answer(t.Context(), run), runtime.ErrPaused)
	assert.Equal(t, []string{"echo open", "refund amended", "erase", "ask size?", "ask colour?"}, b.ran())
	assert.Equal(t, []string{"b7acac5b4a6e5dcb37d73389313e1146"}, store.claims, "a later release must make the same claim")
}

func TestVersion2OpensWholeAndResumesAfterSuspension(t *testing.T) {
	run := openWhole(t, version2Suspended)
	b, store := withAsk(t), new(namedStore)
	loop := forever(b.Toolset, tooltest.Say("done"))
	pending := loop.Pending(run)
	require.Len(t, pending, 1)
	assert.Equal(t, "colour?", pending[0].Reason)
	supply(t, run, pending[0].Call.Key, "red")

	loop.Claims = runtime.DirClaimer(t.TempDir())
	require.ErrorContains(t, loop.Continue(t.Context(), run), "another claim store")
	loop.Claims = store
	require.NoError(t, loop.Continue(t.Context(), run))
	assert.Empty(t, b.ran())
	assert.Equal(t, []string{"1a5a39e5a9a912165719391ea7e16e3e"}, store.claims, "a later release must make the same claim")

	end := run.Messages[len(run.Messages)-3:]
	assert.Equal(t, []string{
		"open", "[An approver changed this call's arguments to " + text("amended") + "]\namended",
		"Error: the call was declined: too late\nThe tool did not run.", "ok", "large", "red",
	}, contents(&runtime.Run{Messages: end}))
	assert.Equal(t, "Hurry.", end[1].Text)
	assert.Equal(t, "done", run.Text())
}

// These two files were saved with the tools of package bank, for the user ada at the north branch. The second uses
// every field that version 3 added. They too must never be written again.
const (
	version2Host = "../testdata/runs/v2-host.json"
	version3     = "../testdata/runs/v3.json"
)

func TestVersion2ResumesOnlyForItsUser(t *testing.T) {
	b, run := newBank(), load(t, save(t, openWhole(t, version2Host)))
	loop := runtime.Loop{Tools: bank.NewTools(b), Claims: new(namedStore)}
	require.ErrorIs(t, loop.Answer(as(t, "bob"), run), runtime.ErrHostChanged)
	require.NoError(t, loop.Answer(as(t, "ada"), run))
	assert.Equal(t, []string{"ada left north: moving"}, b.Done)
}

func TestVersion2ResumesACallAllOfWhoseValuesVary(t *testing.T) {
	b := newBank()
	loop := looping(bank.NewTools(b), leaving.AndCall("ping", `{}`))
	data := save(t, approvedIn(as(t, "ada"), t, loop))
	data, _ = sjson.DeleteBytes(data, "turn.calls.1.identity")
	data, _ = sjson.SetBytes(data, "turn.calls.1.host_values", "the hash of another request's number")
	require.NoError(t, loop.Continue(as(t, "ada"), load(t, data)))
	assert.Equal(t, []string{"ada left north: moving", "pinged in 1"}, b.Done)
}

func TestVersion3OpensWholeAndResumes(t *testing.T) {
	b, run := newBank(), openWhole(t, version3)
	b.Owners["payroll"] = "ada"
	loop := runtime.Loop{Tools: bank.NewTools(b), Claims: new(namedStore)}
	require.ErrorIs(t, loop.Answer(as(t, "bob"), run), runtime.ErrHostChanged)
	require.ErrorIs(t, loop.Answer(as(t, "ada"), run), runtime.ErrAborted)
	assert.Equal(t, []string{"ada left north: moving"}, b.Done)
	assert.Equal(t, []runtime.Outcome{succeeded, notRun, succeeded, failed}, outcomes(run))
	assert.Contains(t, contents(run)[1], "- account: is not yours")
}
