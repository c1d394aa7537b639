// Payments stands in for a payment provider. It keeps its books in memory, and
// knows one order: 12, for 6400 cents.
//
//	go run ./cmd/payments [-listen ADDRESS] [-delay DURATION]
package main

import (
	"flag"
	"log"
	"net/http"
	"net/http/httptest"
	"time"

	"github.com/toolgen/toolgen/examples/durable/payments"
)

func main() {
	address := flag.String("listen", "127.0.0.1:8722", "the `address` to serve on")
	delay := flag.Duration(
		"delay",
		0,
		"how long to hold the answer after making a refund, so that you can kill the worker",
	)
	flag.Parse()

	service := payments.NewService(payments.Payment{OrderID: 12, PaidCents: 6400})
	handler := func(w http.ResponseWriter, r *http.Request) {
		answer := httptest.NewRecorder()
		service.ServeHTTP(answer, r)
		log.Printf("%s %q, key %q: %s", r.Method, r.URL.Path, r.Header.Get("Idempotency-Key"), answer.Body)
		if r.Method == http.MethodPost {
			time.Sleep(*delay)
		}
		w.WriteHeader(answer.Code)
		_, _ = answer.Body.WriteTo(w) // The worker may be dead by now.
	}
	log.Printf("serving on http://%s", *address)
	log.Fatal(http.ListenAndServe(*address, http.HandlerFunc(handler)))
}
