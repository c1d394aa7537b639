package assistant

import (
	"fmt"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/examples/supportdesk/database"
	"github.com/toolgen/toolgen/examples/supportdesk/desk"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/tooltest"
)

func refund(cents int) string {
	return fmt.Sprintf(`{"order_id":9007199254740993,"cents":%d,"reason":"broken"}`, cents)
}

func ignore(runtime.Event) {}

// converse has a customer say something, which the model answers with turn.
func converse(t *testing.T, customerID int64, turn tooltest.Turn) (*Assistant, *Conversation) {
	db, err := database.Open(t.Context(), filepath.Join(t.TempDir(), "desk.db"))
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, db.Close()) })
	a := New(db, tooltest.Script(turn, tooltest.Say("Done.")))
	c, err := a.Open(t.Context(), customerID)
	require.NoError(t, err)
	require.NoError(t, a.Reply(t.Context(), c, ignore, runtime.User("It arrived broken.")))
	return a, c
}

func waiting(t *testing.T, a *Assistant) []Approval {
	approvals, err := a.Approvals(t.Context())
	require.NoError(t, err)
	return approvals
}

func numbers(t *testing.T, a *Assistant, query string) []int {
	all, err := database.All(t.Context(), a.db, database.Value[int], query)
	require.NoError(t, err)
	return all
}

func refunds(t *testing.T, a *Assistant) []int { return numbers(t, a, `SELECT cents FROM refunds`) }

func exec(t *testing.T, a *Assistant, statement string) {
	_, err := a.db.Exec(t.Context(), statement)
	require.NoError(t, err)
}

func TestConcurrentApprovalsRefundOnce(t *testing.T) {
	a, c := converse(t, 1, tooltest.Call(desk.ToolRefund, refund(100)))
	var group sync.WaitGroup
	start, errs := make(chan struct{}), make([]error, 8)
	for i := range errs {
		approval := waiting(t, a)[0] // Every supervisor has seen it before any answers.
		group.Go(func() {
			<-start
			_, errs[i] = a.Approve(t.Context(), approval)
		})
	}
	close(start)
	group.Wait()

	winners := 0
	for _, err := range errs {
		if err == nil {
			winners++
		} else {
			assert.ErrorIs(t, err, runtime.ErrClaimed)
		}
	}
	assert.Equal(t, 1, winners)
	assert.Equal(t, []int{100}, refunds(t, a))

	require.NoError(t, a.Wait(t.Context(), c))
	require.NoError(t, a.Reply(t.Context(), c, ignore))
	assert.Equal(t, "Done.", c.Run.Text())
}

func TestAYesAfterANoChangesNothing(t *testing.T) {
	a, _ := converse(t, 1, tooltest.Call(desk.ToolRefund, refund(100)))
	no, yes := waiting(t, a)[0], waiting(t, a)[0]
	result, err := a.Decline(t.Context(), no, "send a photo first")
	require.NoError(t, err)
	assert.Contains(t, result.Content, "send a photo first")
	_, err = a.Approve(t.Context(), yes)
	assert.ErrorIs(t, err, runtime.ErrClaimed)
	assert.Empty(t, refunds(t, a))
}

func TestATurnRunsWhenAllItsCallsAreAnswered(t *testing.T) {
	a, _ := converse(t, 1, tooltest.Call(desk.ToolRefund, refund(100)).AndCall(desk.ToolRefund, refund(200)))
	first, stale := waiting(t, a)[0], waiting(t, a)[1]
	result, err := a.Approve(t.Context(), first)
	require.NoError(t, err)
	assert.Nil(t, result)
	assert.Empty(t, refunds(t, a))

	_, err = a.Approve(t.Context(), stale)
	require.ErrorIs(t, err, ErrConflict, "it would erase the first answer")

	left := waiting(t, a)
	require.Len(t, left, 1)
	assert.Equal(t, &desk.RefundRequest{OrderID: 9007199254740993, Cents: 200, Reason: "broken"}, left[0].Args)
	result, err = a.Decline(t.Context(), left[0], "one is enough")
	require.NoError(t, err)
	assert.ErrorIs(t, result.Err, runtime.ErrDeclined)
	assert.Equal(t, []int{100}, refunds(t, a))
}

func TestAnAnswerThatIsNotSavedLeavesTheCallWaiting(t *testing.T) {
	a, _ := converse(t, 1, tooltest.Call(desk.ToolRefund, refund(100)))
	exec(t, a, `CREATE TRIGGER fail BEFORE UPDATE ON conversations BEGIN SELECT raise(ABORT, 'disk full'); END`)
	_, err := a.Approve(t.Context(), waiting(t, a)[0])
	require.ErrorContains(t, err, "disk full")
	assert.Empty(t, refunds(t, a))
	assert.Empty(t, numbers(t, a, `SELECT 1 FROM claims WHERE id NOT GLOB 'store-*'`))

	exec(t, a, `DROP TRIGGER fail`)
	_, err = a.Approve(t.Context(), waiting(t, a)[0])
	require.NoError(t, err)
	assert.Equal(t, []int{100}, refunds(t, a))
}

func TestAFailedToolInAnApprovedTurnUndoesOnlyItself(t *testing.T) {
	a, _ := converse(t, 1, tooltest.Call(desk.ToolRefund, refund(100)).
		AndCall(desk.ToolOpenTicket, `{"order_id":9007199254740993,"subject":"Leak"}`).
		AndCall(desk.ToolUpdateTicket, `{"ticket_id":1,"actions":[{"type":"close"},{"type":"close"}]}`))
	_, err := a.Approve(t.Context(), waiting(t, a)[0])
	require.NoError(t, err)
	assert.Equal(t, []int{100}, refunds(t, a))
	assert.Equal(t, []int{0}, numbers(t, a, `SELECT closed FROM tickets`))
}

func TestDeletedClaimsCannotCauseASecondRefund(t *testing.T) {
	a, _ := converse(t, 1, tooltest.Call(desk.ToolRefund, refund(100)))
	exec(t, a, `DELETE FROM claims`)
	_, err := a.Approve(t.Context(), waiting(t, a)[0])
	require.ErrorContains(t, err, "emptied")
	assert.Empty(t, refunds(t, a))
}

func TestQuestionsBesideARefundComeAfterItsApproval(t *testing.T) {
	a, c := converse(t, 1, tooltest.Call(desk.ToolAskCustomer, `{"question":"Which colour?"}`).
		AndCall(desk.ToolRefund, refund(100)).AndCall(desk.ToolAskCustomer, `{"question":"Which size?"}`))
	_, err := a.Approve(t.Context(), waiting(t, a)[0])
	require.NoError(t, err)
	require.NoError(t, a.Wait(t.Context(), c))
	for _, question := range []string{"Which colour?", "Which size?"} {
		require.Equal(t, OpenQuestion, c.State)
		assert.Equal(t, question, a.Pending(c)[0].Reason)
		require.NoError(t, a.Hear(t.Context(), c, ignore, "Any."))
	}
	assert.Equal(t, "Done.", c.Run.Text())
	assert.Equal(t, []int{100}, refunds(t, a))
}

func TestAnImpossibleRefundReachesNoSupervisor(t *testing.T) {
	for customerID, cents := range map[int64]int{1: 6401, 2: 100} {
		a, c := converse(t, customerID, tooltest.Call(desk.ToolRefund, refund(cents)))
		assert.Equal(t, CustomersTurn, c.State)
		assert.Empty(t, waiting(t, a))
		assert.Empty(t, refunds(t, a))
	}
}

func TestOpenResumesOnlyTheCustomersOwnConversation(t *testing.T) {
	a, _ := converse(t, 1, tooltest.Call(desk.ToolRefund, refund(100)))
	for customerID, want := range map[int64]State{1: SupervisorsTurn, 2: CustomersTurn} {
		c, err := a.Open(t.Context(), customerID)
		require.NoError(t, err)
		assert.Equal(t, want, c.State)
	}
	_, err := a.Open(t.Context(), 3)
	assert.ErrorIs(t, err, desk.ErrNotFound)
}

func TestACallWhoseToolIsGoneCanOnlyBeDeclined(t *testing.T) {
	a, _ := converse(t, 1, tooltest.Call(desk.ToolRefund, refund(100)))
	a.loop.Tools = a.loop.Tools.Filter(func(tool runtime.Definition) bool { return tool.ReadOnly })
	_, err := a.Approve(t.Context(), waiting(t, a)[0])
	require.ErrorContains(t, err, "decline it")
	_, err = a.Decline(t.Context(), waiting(t, a)[0], "refunds are off")
	require.NoError(t, err)
	assert.Empty(t, waiting(t, a))
}

func TestADamagedConversationHidesNoOther(t *testing.T) {
	a, _ := converse(t, 1, tooltest.Call(desk.ToolRefund, refund(100)))
	exec(t, a, `INSERT INTO conversations VALUES (-1, 2, 1, 'supervisor', '{}')`)
	approvals, err := a.Approvals(t.Context())
	assert.ErrorIs(t, err, runtime.ErrDamagedRun)
	assert.Len(t, approvals, 1)
}
