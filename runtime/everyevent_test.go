package runtime_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/sjson"

	"github.com/toolgen/toolgen/runtime"
)

// settleAll streams a run to its end, giving each call that waits a yes or a result. It passes on every event.
func settleAll(t *testing.T, loop runtime.Loop, run *runtime.Run, handle func(runtime.Event)) (err error) {
	for !run.Done() && (err == nil || errors.Is(err, runtime.ErrPaused)) {
		for _, call := range loop.Pending(run) {
			if call.Suspended {
				supply(t, run, call.Call.Key, "supplied")
			} else {
				require.NoError(t, run.Approve(call.Call.Key))
			}
		}
		var event runtime.Event
		for event, err = range loop.Stream(t.Context(), run) {
			handle(event)
		}
	}
	return err
}

// The copies resume in a random order, half of them as if in another process, and all without the policy.
func TestNoCallRunsTwiceWhicheverEventItsRunWasSavedAt(t *testing.T) {
	names := []string{"echo", "side", "side", "refund", "ask", "erase", "missing"}
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 0))
		var turn []string
		for i := range 1 + random.IntN(6) {
			turn = append(turn, fmt.Sprint(names[random.IntN(len(names))], " ", i))
		}
		b := newBench(t, named("echo"), named("side").parallel(), named("refund").approve(), asking().parallel(),
			named("erase"))
		loop := looping(b.WithPolicy(func(_ context.Context, call runtime.BoundCall) runtime.Decision {
			if call.Tool.Name == "erase" {
				return runtime.Decline("")
			}
			return runtime.Allow()
		}), calls(turn...))
		loop.Claims = onceEach{}

		var saves [][]byte
		run := &runtime.Run{Messages: []runtime.Message{hello}}
		require.NoError(t, settleAll(t, loop, run, func(runtime.Event) {
			// Until the loop has looked at a turn's calls, nothing is decided and a copy is a retry.
			if _, isOpen := run.OpenTurn(); run.Paused() || !isOpen && len(run.Messages) > 1 {
				saves = append(saves, save(t, run))
			}
		}), turn)
		ran := b.ran()
		assert.Len(t, slices.Compact(slices.Sorted(slices.Values(ran))), len(ran), turn)

		loop.Tools = b.Toolset
		for _, i := range random.Perm(len(saves)) {
			saved := load(t, saves[i])
			wasPaused := saved.Paused()
			if wasPaused && i%2 == 0 {
				data, err := sjson.SetBytes(saves[i], "turn.paused_by", "another process")
				require.NoError(t, err)
				saved = load(t, data)
			}
			err := settleAll(t, loop, saved, func(runtime.Event) {})
			assert.Equal(t, wasPaused, errors.Is(err, runtime.ErrClaimed), "%q, save %d: %v", turn, i, err)
			saved.Abandon()
			requireSendable(t, saved.Messages)
			assert.Len(t, results(saved), len(turn), turn)
		}
		assert.Equal(t, ran, b.ran(), turn)
	}
}

// onceEach is a claim store in a map.
type onceEach map[string]bool

func (claimed onceEach) Claim(_ context.Context, id string) error {
	if claimed[id] {
		return runtime.ErrClaimed
	}
	claimed[id] = true
	return nil
}
