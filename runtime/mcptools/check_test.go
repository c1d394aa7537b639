package mcptools_test

import (
	"context"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime/internal/testtools/bank"
)

func TestCheckHoldsBeforeTheQuestionAndAfterTheAnswer(t *testing.T) {
	b := &bank.Bank{Owners: map[string]string{"main": "ada", "savings": "ada", "payroll": "bob"}}
	server := serve(t, bank.NewTools(b), nil)
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			return next(bank.In(ctx, &bank.Request{User: "ada"}), method, request)
		}
	})
	session := byHand(t, server)
	assert.Contains(t, textOf(call(t, session, params("pay", `{"account":"payroll"}`))), "account: is not yours")

	for account, c := range map[string]struct{ owner, want string }{
		"main": {"ada", "OK"}, "savings": {"bob", "account: is not yours"},
	} {
		arguments := `{"account":"` + account + `"}`
		asked := call(t, session, params("pay", arguments))
		require.True(t, asked.NeedsInput())
		b.Owners[account] = c.owner
		assert.Contains(t, textOf(call(t, session, answered("pay", arguments, asked.RequestState, "accept"))), c.want)
	}
	assert.Equal(t, []string{"paid from main"}, b.Done)
}
