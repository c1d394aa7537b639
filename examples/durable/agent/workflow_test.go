package agent

import (
	"log/slog"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	temporallog "go.temporal.io/sdk/log"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/testsuite"

	"github.com/toolgen/toolgen/examples/durable/payments"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/tooltest"
)

var refund = tooltest.Call(payments.ToolRefund, `{"order_id":9007199254740993,"cents":"2500"}`)

// scene is a conversation in the SDK's test environment, whose clock skips ahead.
type scene struct {
	*testsuite.TestWorkflowEnvironment
	t     *testing.T
	model *tooltest.Model
	books payments.Client

	mu   sync.Mutex
	lose int      // How many answers to refunds are yet to be lost on their way back.
	keys []string // Of the refund requests.
}

func newScene(t *testing.T, turns ...tooltest.Turn) *scene {
	var suite testsuite.WorkflowTestSuite
	suite.SetLogger(temporallog.NewStructuredLogger(slog.New(slog.DiscardHandler)))
	s := &scene{TestWorkflowEnvironment: suite.NewTestWorkflowEnvironment(), t: t, model: tooltest.Script(turns...)}
	s.SetTestTimeout(time.Minute)

	service := payments.NewService(payments.Payment{OrderID: 9007199254740993, PaidCents: 6400})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		if r.Method == http.MethodPost {
			s.keys = append(s.keys, r.Header.Get("Idempotency-Key"))
			if s.lose--; s.lose >= 0 {
				w.WriteHeader(http.StatusBadGateway)
				w = httptest.NewRecorder()
			}
		}
		service.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	s.books = payments.Client{URL: server.URL}
	s.RegisterActivity(NewActivities(s.model, payments.NewTools(s.books)))
	return s
}

// after lets a supervisor look at the pending calls, some time into the conversation.
func (s *scene) after(delay time.Duration, look func([]Pending)) {
	s.RegisterDelayedCallback(func() {
		value, err := s.QueryWorkflow(PendingQuery)
		require.NoError(s.t, err)
		var pending []Pending
		require.NoError(s.t, value.Get(&pending))
		look(pending)
	}, delay)
}

func (s *scene) approve(pending []Pending) {
	s.SignalWorkflow(DecisionSignal, Decision{Key: pending[0].Key, Approved: true})
}

func (s *scene) run() error {
	s.ExecuteWorkflow(Conversation, "It arrived broken.")
	require.True(s.t, s.IsWorkflowCompleted())
	return s.GetWorkflowError()
}

func (s *scene) refunded() int64 {
	payment, err := s.books.GetPayment(s.t.Context(), 9007199254740993)
	require.NoError(s.t, err)
	return payment.RefundedCents
}

// results returns those that the model read last.
func (s *scene) results() []runtime.Result {
	requests := s.model.Requests()
	messages := requests[len(requests)-1].Messages
	return messages[len(messages)-1].Results
}

func TestARefundWaitsForItsSignal(t *testing.T) {
	s := newScene(
		t,
		tooltest.Call(payments.ToolGetPayment, `{"order_id":9007199254740993}`),
		refund,
		tooltest.Say("Refunded."),
	)
	var key string
	s.after(time.Hour, func(pending []Pending) {
		require.Len(t, pending, 1)
		assert.Equal(t, `{"order_id":9007199254740993,"cents":2500}`, string(pending[0].Arguments))
		assert.Zero(t, s.refunded())
		key = pending[0].Key
		s.approve(pending)
	})
	require.NoError(t, s.run())

	var answer string
	require.NoError(t, s.GetWorkflowResult(&answer))
	assert.Equal(t, "Refunded.", answer)
	assert.Equal(t, []string{key}, s.keys)
	assert.EqualValues(t, 2500, s.refunded())
	assert.Len(t, s.model.Requests(), 3)
}

func TestALostAnswerIsRetriedWithTheSameKey(t *testing.T) {
	s := newScene(t, refund, tooltest.Say("Refunded."))
	s.lose = 2
	s.after(time.Hour, s.approve)
	require.NoError(t, s.run())

	assert.Equal(t, []string{s.keys[0], s.keys[0], s.keys[0]}, s.keys)
	assert.EqualValues(t, 2500, s.refunded())
	assert.Equal(t, runtime.Succeeded, s.results()[0].Outcome)
}

func TestEqualCallsAreSeparateRefunds(t *testing.T) {
	s := newScene(t, refund, refund, refund, tooltest.Say("Two of three."))
	for hour := range time.Duration(3) {
		s.after((hour+1)*time.Hour, s.approve)
	}
	require.NoError(t, s.run())
	assert.EqualValues(t, 5000, s.refunded())
	assert.Contains(t, s.results()[0].Content, "only 1400 cents are left", "a definite no goes to the model")
}

func TestTheFirstDecisionAboutEachCallHolds(t *testing.T) {
	s := newScene(
		t,
		refund.AndCall(payments.ToolRefund, `{"order_id":9007199254740993,"cents":100}`),
		tooltest.Say("One of two."),
	)
	s.after(time.Hour, func(pending []Pending) {
		s.SignalWorkflow(DecisionSignal, "not a decision")
		s.SignalWorkflow(DecisionSignal, Decision{Key: "no such key", Approved: true})
		s.SignalWorkflow(DecisionSignal, Decision{Key: pending[0].Key, Reason: "too much"})
		s.approve(pending)
	})
	s.after(2*time.Hour, func(pending []Pending) {
		require.Len(t, pending, 1)
		s.approve(pending)
	})
	require.NoError(t, s.run())
	assert.EqualValues(t, 100, s.refunded())
	assert.Contains(t, s.results()[0].Content, "too much")
}

func TestASuspendedCallWaitsForItsReport(t *testing.T) {
	s := newScene(t, refund.AndCall(payments.ToolInspectReturn, `{"order_id":12}`), tooltest.Say("Refunded."))
	s.after(time.Hour, s.approve)
	s.after(48*time.Hour, func(pending []Pending) {
		require.Len(t, pending, 1)
		assert.True(t, pending[0].Suspended)
		s.approve(pending) // A yes is no report.
		s.SignalWorkflow(DecisionSignal, Decision{Key: pending[0].Key, Report: "The lid is cracked."})
	})
	require.NoError(t, s.run())
	assert.Equal(t, "The lid is cracked.", s.results()[1].Content)
	assert.Len(t, s.keys, 1, "the refund ran before the wait, and not again after it")
}

func TestSilenceDeclines(t *testing.T) {
	s := newScene(t, refund, tooltest.Say("Sorry."))
	require.NoError(t, s.run())
	assert.Empty(t, s.keys)
	assert.Contains(t, s.results()[0].Content, "nobody answered in time")
}

func TestCancellingEndsTheWait(t *testing.T) {
	s := newScene(t, refund)
	s.RegisterDelayedCallback(s.CancelWorkflow, time.Hour)
	assert.True(t, temporal.IsCanceledError(s.run()))
	assert.Empty(t, s.keys)
}

func TestOnlyPassingModelErrorsAreRetried(t *testing.T) {
	for err, retried := range map[error]bool{
		&runtime.ServiceError{Status: http.StatusTooManyRequests, Temporary: true}: true,
		&runtime.ServiceError{Status: http.StatusUnauthorized}:                     false,
		&runtime.TurnError{Err: runtime.ErrBrokenTurn}:                             true,
		&runtime.TurnError{Err: runtime.ErrRefused}:                                false,
	} {
		if s := newScene(t, tooltest.Turn{Err: err}, tooltest.Say("Hello.")); retried {
			assert.NoError(t, s.run())
		} else {
			assert.ErrorContains(t, s.run(), err.Error())
		}
	}
}
