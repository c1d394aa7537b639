package durable

import (
	"context"
	"crypto/rand"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/examples/durable/payments"
)

// refundRequest is a refund that the payment service has dealt with.
type refundRequest struct {
	worker int
	key    string
}

func TestARunOutlivesAWorkerKilledAfterItsRefund(t *testing.T) {
	if os.Getenv("TEMPORAL_ADDRESS") == "" {
		t.Skip("set TEMPORAL_ADDRESS to the host:port of a Temporal server")
	}
	t.Setenv("OPENAI_API_KEY", "") // The workers use their script.
	t.Setenv("OPENAI_BASE_URL", "")
	binaries, id := t.TempDir(), "test-"+rand.Text()
	output, err := exec.Command("go", "build", "-o", binaries, "./cmd/worker", "./cmd/starter").CombinedOutput()
	require.NoError(t, err, string(output))

	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	command := func(name string, args ...string) *exec.Cmd {
		return exec.CommandContext(ctx, filepath.Join(binaries, name), append([]string{"-queue", id}, args...)...)
	}

	// Each worker has its own door to one service, so that the test knows who called.
	// The first refund takes effect, and its answer never comes.
	service := payments.NewService(payments.Payment{OrderID: 12, PaidCents: 6400})
	requests := make(chan refundRequest, 100)
	var held atomic.Bool
	var books payments.Client
	workers := make([]*exec.Cmd, 2)
	for i := range workers {
		door := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Method != http.MethodPost {
				service.ServeHTTP(w, r)
				return
			}
			hold := !held.Swap(true)
			if hold {
				w = httptest.NewRecorder()
			}
			service.ServeHTTP(w, r)
			if requests <- (refundRequest{i, r.Header.Get("Idempotency-Key")}); hold {
				<-ctx.Done()
			}
		}))
		t.Cleanup(door.Close)
		books.URL = door.URL
		workers[i] = command("worker", "-payments", door.URL)
		workers[i].Stderr = t.Output()
		require.NoError(t, workers[i].Start())
		t.Cleanup(func() { _ = workers[i].Wait() }) // The end of ctx kills it.
	}
	refunded := func() int64 {
		payment, err := books.GetPayment(ctx, 12)
		require.NoError(t, err)
		return payment.RefundedCents
	}
	next := func() (request refundRequest) {
		select {
		case request = <-requests:
		case <-ctx.Done():
			require.Fail(t, "no refund request came")
		}
		return request
	}

	output, err = command("starter", "ask", id, "Order 12 arrived broken.").CombinedOutput()
	require.NoError(t, err, string(output))
	_, call, _ := strings.Cut(string(output), "Waiting for approval: ")
	key, call, _ := strings.Cut(call, " ")
	require.Equal(t, `refund {"order_id":12,"cents":2500}`+"\n", call, string(output))
	require.Zero(t, refunded())

	var answer strings.Builder
	approve := command("starter", "approve", id, key)
	approve.Stdout, approve.Stderr = &answer, t.Output()
	require.NoError(t, approve.Start())

	first := next()
	require.EqualValues(t, 2500, refunded(), "the refund has taken effect")
	require.NoError(t, workers[first.worker].Process.Kill())

	require.NoError(t, approve.Wait())
	assert.Equal(
		t,
		`The result of the refund: {"order_id":12,"paid_cents":6400,"refunded_cents":2500}`+"\n",
		answer.String(),
	)
	assert.Equal(t, key, first.key)
	assert.Equal(t, refundRequest{1 - first.worker, key}, next(), "the other worker repeats the request")
	assert.EqualValues(t, 2500, refunded(), "the order had room for a second refund")
}
