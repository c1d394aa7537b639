// Package bank has the generated tools with which the runtime's handling of from= and check= is tested.
package bank

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/toolgen/toolgen/runtime"
)

//go:generate go tool toolgen

// User is who is signed in. Saved runs hold hashes of such values, so its fields must not change.
type User struct {
	Name   string
	Roles  []string
	joined time.Time
}

// Request is what the application knows of one request. A zero field is not known.
type Request struct {
	User   string
	Number int
	Branch string
}

type requestKey struct{}

// In returns a context for the request.
func In(ctx context.Context, request *Request) context.Context {
	return context.WithValue(ctx, requestKey{}, request)
}

func requestOf(ctx context.Context) *Request { return ctx.Value(requestKey{}).(*Request) }

func signedIn(ctx context.Context) (*User, error) {
	if name := requestOf(ctx).User; name != "" {
		return &User{Name: name, Roles: []string{"customer"}, joined: time.Unix(1_700_000_000, 5)}, nil
	}
	return nil, errors.New("the session has expired")
}

func requestNumber(ctx context.Context) (int, bool) {
	return requestOf(ctx).Number, requestOf(ctx).Number != 0
}

func branch(ctx context.Context) (string, bool) {
	return requestOf(ctx).Branch, requestOf(ctx).Branch != ""
}

// Bank knows who owns each account, and notes what its tools have done.
type Bank struct {
	Owners map[string]string
	Done   []string
}

func (b *Bank) note(what ...any) { b.Done = append(b.Done, fmt.Sprint(what...)) }

// Owns returns an error unless the account is that of the user who is signed in.
func (b *Bank) Owns(ctx context.Context, account string) error {
	if b.Owners[account] != requestOf(ctx).User {
		return errors.New("is not yours")
	}
	return nil
}

// Leave ends the user's business with the bank.
//
//toolgen:tool approve
//toolgen:param customer from=signedIn
//toolgen:param office from=branch
func (b *Bank) Leave(customer *User, office, reason string) {
	b.note(customer.Name, " left ", office, ": ", reason)
}

// Visit moves the conversation to another branch.
//
//toolgen:tool
func (b *Bank) Visit(ctx context.Context, name string) { requestOf(ctx).Branch = name }

// Queue takes a place in the branch's queue.
//
//toolgen:tool
//toolgen:param office from=branch
//toolgen:param request from=requestNumber varies
func (b *Bank) Queue(office string, request int) { b.note("queued at ", office, " in ", request) }

// Ping tests the line.
//
//toolgen:tool
//toolgen:param request from=requestNumber varies
func (b *Bank) Ping(request int) { b.note("pinged in ", request) }

// Charge takes a fee.
//
//toolgen:tool
//toolgen:param key from=runtime.IdempotencyKey
func (b *Bank) Charge(ctx context.Context, key string) string {
	return key + " " + runtime.IdempotencyKey(ctx)
}

// Receipt asks for a receipt on paper.
type Receipt struct {
	Office string `json:"-"` //toolgen:schema from=branch
	Copies int    `json:"copies"`
}

// Pay pays from an account.
//
//toolgen:tool approve
//toolgen:param account check=Bank.Owns
//toolgen:param receipt optional
func (b *Bank) Pay(account string, receipt *Receipt) {
	if b.note("paid from ", account); receipt != nil {
		b.note("receipt at ", receipt.Office)
	}
}

// Open opens an account.
//
//toolgen:tool
func (b *Bank) Open(ctx context.Context, account string) { b.Owners[account] = requestOf(ctx).User }

// Audit looks at an account.
//
//toolgen:tool
//toolgen:param account check=Bank.Owns
func (b *Bank) Audit(account string) { b.note("audited ", account) }

// Entry is one line of a batch.
type Entry struct {
	Office  string `json:"-"`       //toolgen:schema from=branch
	Account string `json:"account"` //toolgen:schema check=Bank.Owns
	Backup  string `json:"backup"`  //toolgen:schema optional check=Bank.Owns
}

// Post books a batch of entries.
//
//toolgen:tool
func (b *Bank) Post(entries []Entry) { b.note("posted ", len(entries)) }
