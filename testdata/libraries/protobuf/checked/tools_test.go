package checked

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/toolgen/toolgen/runtime"
)

func TestChecksReachIntoMessages(t *testing.T) {
	for _, c := range []struct{ tool, arguments, want string }{
		{"place", `{"floor":1}`, "OK"},
		{"place", `{"floor":1,"card":"mine"}`, "OK"},
		{"place", `{"floor":1,"card":""}`, "card: is not yours"},
		{"place", `{}`, "floor: is required"},
		{"place", `{"floor":9}`, "floor: is too high"},
		{"place", `{"floor":1,"parts":[{"floor":1,"card":"theirs"}]}`, "parts[0].card: is not yours"},
		{"place", `{"floor":1,"parts":[{"floor":1,"parts":[{"floor":1}]}]}`, "has parts of parts"},
		{"send", `{"account":"mine"}`, "OK"},
		{"send", `{"account":null}`, "account: "},
		{"send", `{"account":"mine","fees":[{"account":""}]}`, "fees[0].account: is not yours"},
	} {
		result := NewTools().Dispatch(t.Context(), runtime.Call{Name: c.tool, Arguments: c.arguments})
		assert.Contains(t, result.Content, c.want, c.arguments)
	}
}
