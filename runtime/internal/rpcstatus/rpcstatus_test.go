package rpcstatus_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"

	"github.com/toolgen/toolgen/runtime/internal/rpcstatus"
)

// These types have the methods of a Connect error. The real libraries are tested in testdata/libraries/rpc.
type (
	refusalError []detail
	detail       string
)

func (e refusalError) Error() string     { return "bad request" }
func (e refusalError) Details() []detail { return e }
func (d detail) Type() string            { return "google.rpc.BadRequest" }
func (d detail) Bytes() []byte           { return []byte(d) }

// Connect v2 has fields where v1 has methods.
type (
	laterError  []*laterDetail
	laterDetail struct {
		Type         string
		Value, Debug []byte
	}
)

func (e laterError) Error() string           { return "later" }
func (e laterError) Details() []*laterDetail { return e }

type maskingError struct{ error }

func (e maskingError) Error() string { return "it failed" }
func (e maskingError) Unwrap() error { return e.error }

// unrelatedError has methods of the same names, which mean something else.
type unrelatedError struct{ error }

func (unrelatedError) GRPCStatus() fmt.Stringer { return nil }
func (unrelatedError) Details(int) string       { return "" }

const tooLow = "\x0a\x0e\x0a\x03age\x12\x07too\nlow"

func TestFaultsFollowTheErrorsText(t *testing.T) {
	refusal := refusalError{tooLow}
	for want, err := range map[string]error{
		"bad request\n- age: too low":         refusal,
		"saving: bad request\n- age: too low": fmt.Errorf("saving: %w", refusal),
		"first\nbad request\n- age: too low":  errors.Join(errors.New("first"), refusal),
		"later\n- age: too low":               laterError{nil, {Type: "google.rpc.BadRequest", Value: []byte(tooLow)}},
		"it failed":                           maskingError{refusal},
		"unrelated":                           unrelatedError{errors.New("unrelated")},
		"bad request":                         refusalError{detail(tooLow[:9])},
	} {
		assert.EqualError(t, rpcstatus.WithFieldFaults(err), want)
	}
}

func FuzzDetails(f *testing.F) {
	f.Add(tooLow + tooLow)
	f.Fuzz(func(t *testing.T, encoded string) {
		text := rpcstatus.WithFieldFaults(refusalError{detail(encoded)}).Error()
		assert.True(t, utf8.ValidString(text))
		assert.Equal(t, strings.Count(text, "\n"), strings.Count(text, "\n- "))
	})
}
