package payments

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"sync"
)

// Service stands in for a payment provider, in memory. Like a real one, it answers
// a repeated Idempotency-Key with its first answer, and pays nothing more.
type Service struct {
	mux http.ServeMux

	mu       sync.Mutex
	payments map[int64]Payment
	answers  map[string]answer // By idempotency key.
}

type answer struct {
	payment Payment
	refusal error
}

// NewService returns a service that knows of these payments.
func NewService(payments ...Payment) *Service {
	s := &Service{payments: map[int64]Payment{}, answers: map[string]answer{}}
	for _, payment := range payments {
		s.payments[payment.OrderID] = payment
	}
	s.mux.HandleFunc("GET /payments/{order}", s.serveGet)
	s.mux.HandleFunc("POST /refunds", s.serveRefund)
	return s
}

// ServeHTTP serves GET /payments/ORDER and POST /refunds.
func (s *Service) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.mux.ServeHTTP(w, r) }

func (s *Service) serveGet(w http.ResponseWriter, r *http.Request) {
	orderID, err := strconv.ParseInt(r.PathValue("order"), 10, 64)
	if err != nil {
		http.Error(w, "an order's id is an integer", http.StatusBadRequest)
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.find(orderID).write(w)
}

func (s *Service) serveRefund(w http.ResponseWriter, r *http.Request) {
	var request RefundRequest
	key := r.Header.Get("Idempotency-Key")
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil || request.Cents < 1 || key == "" {
		http.Error(w, "a refund needs an order, an amount and an Idempotency-Key", http.StatusBadRequest)
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, seen := s.answers[key]; !seen {
		s.answers[key] = s.refund(request)
	}
	s.answers[key].write(w)
}

func (s *Service) find(orderID int64) answer {
	payment, ok := s.payments[orderID]
	if !ok {
		return answer{refusal: fmt.Errorf("there is no order %d", orderID)}
	}
	return answer{payment: payment}
}

func (s *Service) refund(request RefundRequest) answer {
	found := s.find(request.OrderID)
	if found.refusal != nil {
		return found
	}
	if left := found.payment.PaidCents - found.payment.RefundedCents; request.Cents > left {
		return answer{refusal: fmt.Errorf("only %d cents are left to refund", left)}
	}
	found.payment.RefundedCents += request.Cents
	s.payments[request.OrderID] = found.payment
	return found
}

func (a answer) write(w http.ResponseWriter) {
	if a.refusal != nil {
		http.Error(w, a.refusal.Error(), http.StatusUnprocessableEntity)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(a.payment) // A caller that has gone will ask again.
}
