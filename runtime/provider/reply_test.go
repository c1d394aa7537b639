package provider

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/toolgen/toolgen/runtime"
)

func TestCallsNeedAReasonThatIsKnownToBeAProperEnd(t *testing.T) {
	for _, test := range []struct {
		reason     string
		properEnds []string
		want       error
	}{
		{"stop", nil, nil},
		{"TOOL_CALL", nil, nil},
		{"out_of_budget", nil, runtime.ErrBrokenTurn},
		{"", nil, runtime.ErrBrokenTurn},
		{"length", nil, runtime.ErrCutOff},
		{"finis", []string{"finis"}, nil},
		{"stop", []string{"finis"}, runtime.ErrBrokenTurn},
		{"length", []string{"length"}, runtime.ErrCutOff},
	} {
		model := New(API{Send: func(_ context.Context, _ Step, reply *Reply) (runtime.Message, error) {
			reply.Ended = true
			reply.Stop(test.reason, "", test.properEnds...)
			return runtime.Message{Calls: []runtime.Call{{ID: "a", Name: "pay"}}}, nil
		}})
		_, _, err := model.Respond(t.Context(), runtime.Request{Messages: []runtime.Message{runtime.User("Go.")}})
		assert.ErrorIs(t, err, test.want, "%+v", test)
	}
}
