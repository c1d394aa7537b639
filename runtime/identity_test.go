package runtime_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/testtools/bank"
	"github.com/toolgen/toolgen/runtime/tooltest"
)

func newBank() *bank.Bank {
	return &bank.Bank{Owners: map[string]string{"main": "ada", "savings": "ada", "payroll": "bob"}}
}

// as returns the context of a user's first request at the north branch.
func as(t *testing.T, user string) context.Context {
	return bank.In(t.Context(), &bank.Request{User: user, Number: 1, Branch: "north"})
}

// approvedIn pauses a run in ctx, says yes to each call that waits, and saves and loads the run.
func approvedIn(ctx context.Context, t testing.TB, loop runtime.Loop) *runtime.Run {
	run, err := loop.Run(ctx, hello)
	require.ErrorIs(t, err, runtime.ErrPaused)
	for _, key := range pendingKeys(t, loop, run) {
		require.NoError(t, run.Approve(key))
	}
	return load(t, save(t, run))
}

var leaving = tooltest.Call("leave", `{"reason":"moving"}`)

func TestCallResumesOnlyForItsUser(t *testing.T) {
	b := newBank()
	tools := bank.NewTools(b)
	loop := looping(tools, leaving.AndCall("queue", `{}`))
	run := approvedIn(as(t, "ada"), t, loop)
	before := string(save(t, run))
	assert.NotContains(t, before, "north")

	other := loop
	other.Tools = narrow(t, tools, "leave", "reason", "fraud").WithPolicy(always(runtime.Decline("")))
	for says, c := range map[string]struct {
		ctx       context.Context
		loop      runtime.Loop
		isChanged bool
	}{
		"Customer from=signedIn":  {as(t, "bob"), loop, true},
		"varies":                  {as(t, "bob"), other, true},
		"Office from=branch":      {bank.In(t.Context(), &bank.Request{User: "ada", Number: 1, Branch: "south"}), loop, true},
		"the session has expired": {as(t, ""), loop, false},
		"requestNumber":           {bank.In(t.Context(), &bank.Request{User: "ada", Branch: "north"}), loop, false},
		"panic":                   {t.Context(), loop, false},
	} {
		for _, messages := range [][]runtime.Message{nil, {hello}} {
			err := c.loop.Continue(c.ctx, run, messages...)
			require.ErrorContains(t, err, says)
			assert.Equal(t, c.isChanged, errors.Is(err, runtime.ErrHostChanged), says)
			assert.JSONEq(t, before, string(save(t, run)), says)
		}
	}
	assert.Empty(t, b.Done)

	require.NoError(t, loop.Continue(bank.In(t.Context(), &bank.Request{User: "ada", Number: 2, Branch: "north"}), run))
	assert.Equal(t, []string{"ada left north: moving", "queued at north in 2"}, b.Done)
}

func TestIdentityCoversAFieldThatAnAmendmentAdds(t *testing.T) {
	b := newBank()
	loop := looping(bank.NewTools(b), tooltest.Call("pay", `{"account":"main"}`))
	run := approvedIn(as(t, "ada"), t, loop)
	open, _ := run.OpenTurn()
	require.NoError(t, loop.Amend(run, open.Calls[0].Key, `{"account":"main","receipt":{"copies":1}}`))
	south := bank.In(t.Context(), &bank.Request{User: "ada", Branch: "south"})
	require.ErrorIs(t, loop.Continue(south, run), runtime.ErrHostChanged)
	require.NoError(t, loop.Continue(as(t, "ada"), run))
	assert.Equal(t, []string{"paid from main", "receipt at north"}, b.Done)
}

func TestFunctionThatACallDoesNotNeedMayFail(t *testing.T) {
	b, online := newBank(), bank.In(t.Context(), &bank.Request{User: "ada"})
	loop := looping(bank.NewTools(b), tooltest.Call("pay", `{"account":"main"}`))
	require.NoError(t, loop.Continue(online, approvedIn(online, t, loop)))
	assert.Equal(t, []string{"paid from main"}, b.Done)
}

func TestHostIsAskedWhenACallStarts(t *testing.T) {
	b, visit := newBank(), tooltest.Call("visit", `{"name":"south"}`)
	turn := visit.AndCall("queue", `{}`).AndCall("open", `{"account":"new"}`).AndCall("audit", `{"account":"new"}`)
	_, err := looping(bank.NewTools(b), turn).Run(as(t, "ada"), hello)
	require.NoError(t, err)
	assert.Equal(t, []string{"queued at south in 1", "audited new"}, b.Done)

	b = newBank()
	onlyNorth := bank.NewTools(b).WithPolicy(func(_ context.Context, call runtime.BoundCall) runtime.Decision {
		if queue, ok := call.Args.(*bank.QueueArgs); ok && queue.Office != "north" {
			return runtime.Decline("closed")
		}
		return runtime.Allow()
	})
	run, err := looping(onlyNorth, visit.AndCall("queue", `{}`)).Run(as(t, "ada"), hello)
	require.NoError(t, err)
	require.ErrorIs(t, results(run)[1].Err, runtime.ErrDeclined, "the policy sees the value that the tool would get")

	loop := looping(bank.NewTools(b), visit.AndCall("leave", `{"reason":"moving"}`))
	run = approvedIn(as(t, "ada"), t, loop)
	require.NoError(t, loop.Continue(as(t, "ada"), run))
	require.ErrorIs(t, results(run)[1].Err, runtime.ErrHostChanged, "the yes was for the north branch")
	assert.NotContains(t, contents(run)[1], "from=")
	assert.Empty(t, b.Done)
}

func TestFromFunctionAndToolShareTheIdempotencyKey(t *testing.T) {
	tools, seen := bank.NewTools(newBank()), map[string]bool{}
	run, err := looping(tools, tooltest.Call("charge", `{}`).AndCall("charge", `{}`)).Run(t.Context(), hello)
	require.NoError(t, err)
	direct := tools.Dispatch(t.Context(), runtime.Call{Name: "charge", Arguments: `{}`})
	for _, keys := range append(contents(run), direct.Content) {
		filled, inTool, _ := strings.Cut(keys, " ")
		assert.Len(t, filled, 32)
		assert.Equal(t, filled, inTool)
		seen[filled] = true
	}
	assert.Len(t, seen, 3)
}

func TestCheckHoldsForAnAmendedOrResumedCall(t *testing.T) {
	for name, change := range map[string]func(*bank.Bank, runtime.Loop, *runtime.Run){
		"sold": func(b *bank.Bank, _ runtime.Loop, _ *runtime.Run) { b.Owners["main"] = "bob" },
		"amended": func(_ *bank.Bank, loop runtime.Loop, run *runtime.Run) {
			open, _ := run.OpenTurn()
			require.NoError(t, loop.Amend(run, open.Calls[0].Key, `{"account":"payroll"}`))
		},
	} {
		b := newBank()
		loop := looping(bank.NewTools(b), tooltest.Call("pay", `{"account":"main"}`))
		run := approvedIn(as(t, "ada"), t, loop)
		change(b, loop, run)
		require.NoError(t, loop.Continue(as(t, "ada"), run))
		assert.Contains(t, contents(run)[0], "- account: is not yours", name)
		assert.Empty(t, b.Done, name)
	}
}

func TestCallThatFailedItsCheckDoesNotRunForTheOwner(t *testing.T) {
	b := newBank()
	turn := tooltest.Call("pay", `{"account":"main"}`).AndCall("audit", `{"account":"payroll"}`)
	loop := looping(bank.NewTools(b), turn)
	run := approvedIn(as(t, "ada"), t, loop)
	require.NoError(t, loop.Continue(as(t, "bob"), run))
	assert.Equal(t, []runtime.Outcome{notRun, notRun}, outcomes(run))
}

func TestCheckStopsBeforeThePolicies(t *testing.T) {
	b := newBank()
	tools := bank.NewTools(b).WithPolicy(always(runtime.Decline("")))
	bound, err := tools.Check(as(t, "ada"), runtime.Call{Name: "leave", Arguments: `{'reason':'moving'}`})
	require.NoError(t, err)
	assert.Equal(t, "ada", bound.Args.(*bank.LeaveArgs).Customer.Name)
	assert.JSONEq(t, `{"reason":"moving"}`, string(bound.JSON()))

	_, err = tools.Check(as(t, "bob"), runtime.Call{Name: "audit", Arguments: `{"account":"main"}`})
	require.ErrorAs(t, err, new(*runtime.ArgumentsError))
	_, err = tools.Check(as(t, ""), leaving.Calls[0])
	require.ErrorContains(t, err, "the session has expired")
	_, err = tools.Check(t.Context(), runtime.Call{Name: "rob"})
	require.ErrorIs(t, err, runtime.ErrUnknownTool)
	assert.Empty(t, b.Done)
}

func TestHostHashLeavesOutWhatVaries(t *testing.T) {
	hash := func(request bank.Request) string {
		bound, err := bank.NewTools(nil).Check(bank.In(t.Context(), &request), runtime.Call{Name: "queue"})
		require.NoError(t, err)
		return bound.HostHash("salt")
	}
	first := hash(bank.Request{Branch: "north", Number: 1})
	assert.Equal(t, first, hash(bank.Request{Branch: "north", Number: 2}))
	assert.NotEqual(t, first, hash(bank.Request{Branch: "south", Number: 1}))
}

// BenchmarkSaveAndLoad saves and loads a paused run after histories of two lengths.
func BenchmarkSaveAndLoad(b *testing.B) {
	ctx := bank.In(b.Context(), &bank.Request{User: "ada", Branch: "north"})
	for _, size := range []int{20, 200} {
		var history []runtime.Message
		for i := range size {
			history = append(history, runtime.User(strings.Repeat(fmt.Sprint("Question ", i, ". "), 80)))
		}
		run, err := looping(bank.NewTools(newBank()), leaving).Run(ctx, history...)
		require.ErrorIs(b, err, runtime.ErrPaused)
		b.Run(fmt.Sprint(size, "-messages"), func(b *testing.B) {
			for b.Loop() {
				load(b, save(b, run))
			}
		})
	}
}

// BenchmarkPauseAndResume takes turns of calls with from= values through a pause, a save and a yes.
func BenchmarkPauseAndResume(b *testing.B) {
	ctx := bank.In(b.Context(), &bank.Request{User: "ada", Branch: "north"})
	for _, size := range []int{3, 30} {
		var turn tooltest.Turn
		for i := range size {
			turn = turn.AndCall("leave", fmt.Sprintf(`{"reason":"reason %d"}`, i))
		}
		b.Run(fmt.Sprint(size, "-calls"), func(b *testing.B) {
			for b.Loop() {
				loop := looping(bank.NewTools(newBank()), turn)
				require.NoError(b, loop.Continue(ctx, approvedIn(ctx, b, loop)))
			}
		})
	}
}

func BenchmarkDispatchWithTheHost(b *testing.B) {
	ctx, ledger := bank.In(b.Context(), &bank.Request{User: "ada", Number: 1, Branch: "north"}), newBank()
	tools := bank.NewTools(ledger)
	batch := func(size int, entry string) runtime.Call {
		return runtime.Call{Name: "post", Arguments: `{"entries":[` + strings.Repeat(entry+",", size-1) + entry + `]}`}
	}
	const whole, partial = `{"account":"main","backup":"savings"}`, `{"account":"main"}`
	for name, call := range map[string]runtime.Call{
		"from": {Name: "queue", Arguments: `{}`}, "check": {Name: "audit", Arguments: `{"account":"main"}`},
		"20-entries": batch(20, whole), "20-partial-entries": batch(20, partial),
		"200-entries": batch(200, whole), "200-partial-entries": batch(200, partial),
	} {
		b.Run(name, func(b *testing.B) {
			require.NoError(b, tools.Dispatch(ctx, call).Err)
			b.ReportAllocs()
			for b.Loop() {
				ledger.Done = ledger.Done[:0]
				tools.Dispatch(ctx, call)
			}
		})
	}
}
