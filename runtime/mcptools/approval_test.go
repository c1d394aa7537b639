package mcptools_test

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/mcptools"
	"github.com/toolgen/toolgen/runtime/mcptools/internal/desk"
)

// user answers every question with action, and records what it was asked.
type user struct {
	action string
	asked  chan string
}

func newUser(action string) *user { return &user{action, make(chan string, 10)} }

func (u *user) options() *mcp.ClientOptions {
	return &mcp.ClientOptions{
		ElicitationHandler: func(_ context.Context, r *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			u.asked <- r.Params.Message
			return answer(u.action), nil
		},
	}
}

// answer ticks the form's box, whatever the action is.
func answer(action string) *mcp.ElicitResult {
	return &mcp.ElicitResult{Action: action, Content: map[string]any{"approve": true}}
}

// byHand connects a client that leaves questions for the test to answer.
func byHand(t *testing.T, server *mcp.Server) *mcp.ClientSession {
	options := newUser("").options()
	options.MultiRoundTrip = &mcp.MultiRoundTripOptions{Disabled: true}
	return inMemory.connect(t, server, options)
}

func ticketFor(t *testing.T, session *mcp.ClientSession, arguments string) string {
	result := call(t, session, params("refund", arguments))
	require.True(t, result.NeedsInput())
	return result.RequestState
}

func answered(name, arguments, ticket, action string) *mcp.CallToolParams {
	request := params(name, arguments)
	request.RequestState, request.InputResponses = ticket, mcp.InputResponseMap{"approval": answer(action)}
	return request
}

func TestEachCallIsAskedAbout(t *testing.T) {
	onEveryLink(t, func(t *testing.T, l link) {
		for action, refunds := range map[string]int{"accept": 2, "decline": 0, "cancel": 0} {
			d, u := new(desk.Desk), newUser(action)
			session := l.connect(t, serve(t, desk.NewTools(d), nil), u.options())
			for range 2 {
				result := call(t, session, params("refund", `{ "id": 9007199254740993 }`))
				assert.Equal(t, refunds == 0, result.IsError, textOf(result))
				assert.Equal(t, "Allow Refund an order to run?\n\nArguments: {\"id\":9007199254740993}", <-u.asked)
			}
			assert.True(t, call(t, session, params("refund", `{}`)).IsError)
			assert.Empty(t, u.asked, "an invalid call is not asked about")
			require.Len(t, d.Refunds(), refunds)
			if refunds > 0 {
				assert.NotEqual(t, d.Refunds()[0], d.Refunds()[1])
			}
		}
	})
}

func TestOnlyATickedBoxIsAYes(t *testing.T) {
	d := new(desk.Desk)
	session := byHand(t, serve(t, desk.NewTools(d), nil))
	form := call(t, session, params("refund", `{"id":1}`)).InputRequests["approval"].(*mcp.ElicitParams)
	schema, err := json.Marshal(form.RequestedSchema)
	require.NoError(t, err)
	assert.JSONEq(t, `{"type":"object","properties":{"approve":{"type":"boolean","title":"Allow this call"}},
		"required":["approve"]}`, string(schema))

	for _, content := range []map[string]any{nil, {}, {"approve": false}, {"approve": "true"}, {"approve": []bool{true}}} {
		request := answered("refund", `{"id":1}`, ticketFor(t, session, `{"id":1}`), "accept")
		request.InputResponses["approval"] = &mcp.ElicitResult{Action: "accept", Content: content}
		text := textOf(call(t, session, request))
		assert.Contains(t, text, "the user did not approve it")
		assert.Equal(t, len(content) == 0, strings.Contains(text, "lacks the field approve"), text)
	}
	assert.Empty(t, d.Refunds())
}

func TestMiddlewareSeesEachCallOnce(t *testing.T) {
	onEveryLink(t, func(t *testing.T, l link) {
		for _, c := range []struct {
			client          *mcp.ClientOptions
			arguments, want string
			consulted       int // How often a policy sees the call.
		}{
			{newUser("accept").options(), `{"id":1}`, "refunded", 2},
			{newUser("decline").options(), `{"id":1}`, "the user did not approve it", 2},
			{nil, `{"id":1}`, "needs approval", 1},
			{newUser("accept").options(), `{"id":13}`, "unlucky", 1},
			{newUser("accept").options(), `{}`, "id: is required", 0},
		} {
			seen, consulted := make(chan string, 3), make(chan bool, 3)
			tools := desk.NewTools(new(desk.Desk)).WithPolicy(func(_ context.Context, call runtime.BoundCall) runtime.Decision {
				if consulted <- true; string(call.JSON()) == `{"id":13}` {
					return runtime.Decline("unlucky")
				}
				return runtime.Allow()
			}).WithMiddleware(func(ctx context.Context, _ runtime.BoundCall, next runtime.Next) runtime.Result {
				result := next(ctx)
				seen <- result.Content
				return result
			})
			result := call(t, l.connect(t, serve(t, tools, nil), c.client), params("refund", c.arguments))
			assert.Contains(t, textOf(result), c.want)
			require.Len(t, seen, 1, c.want)
			assert.Contains(t, <-seen, c.want)
			assert.Len(t, consulted, c.consulted, c.want)
		}
	})
}

func TestRefusedWhereTheClientCannotAsk(t *testing.T) {
	d := new(desk.Desk)
	server := serve(t, desk.NewTools(d), nil)
	urlOnly := newUser("accept").options()
	urlOnly.Capabilities = &mcp.ClientCapabilities{
		Elicitation: &mcp.ElicitationCapabilities{URL: new(mcp.URLElicitationCapabilities)},
	}
	sessions := []*mcp.ClientSession{
		inMemory.connect(t, server, urlOnly),
		link{"stateless", older}.connect(t, server, newUser("accept").options()), // There is no way back to the client.
	}
	for _, l := range links {
		sessions = append(sessions, l.connect(t, server, nil))
	}
	for _, session := range sessions {
		result := call(t, session, params("refund", `{"id":1}`))
		assert.True(t, result.IsError)
		assert.Contains(t, textOf(result), "this client cannot ask its user")
	}
	assert.Empty(t, d.Refunds())
}

func TestPolicyAsksLegibly(t *testing.T) {
	tools := desk.NewTools(nil).WithPolicy(func(context.Context, runtime.BoundCall) runtime.Decision {
		return runtime.Hold("A large order.\u202e")
	})
	u := newUser("accept")
	arguments := `{"id":1,"items":[{"sku":"\u0416<\\u0041\n\u0022","name":"é` + "\u202e\U000e0041" +
		`","quantity":1,"price":2}]}`
	result := call(t, inMemory.connect(t, serve(t, tools, nil), u.options()), params("price", arguments))
	assert.JSONEq(t, `{"id":1,"total":2}`, textOf(result))
	assert.Equal(t, "Allow Price an order to run?\n\nA large order.\ufffd\n\nArguments: "+
		`{"id":1,"items":[{"sku":"Ж<\\u0041\n\"","name":"é\u202e\udb40\udc41","quantity":1,"price":2}]}`, <-u.asked)
}

func TestToolThatRanIsNotRunAgainForApproval(t *testing.T) {
	inner := desk.NewTools(new(desk.Desk))
	tools := inner.WithMiddleware(func(ctx context.Context, _ runtime.BoundCall, next runtime.Next) runtime.Result {
		next(ctx)
		nested := inner.Dispatch(ctx, runtime.Call{Name: "refund", Arguments: `{"id":1}`})
		return runtime.Result{Content: nested.Content, Err: nested.Err, Outcome: runtime.Failed}
	})
	u := newUser("accept")
	assert.True(t, call(t, inMemory.connect(t, serve(t, tools, nil), u.options()), params("categories", `{}`)).IsError)
	assert.Empty(t, u.asked)
}

func TestAnswerBelongsToOneCall(t *testing.T) {
	d := new(desk.Desk)
	twins, err := desk.NewTools(d).Prefix("other_")
	require.NoError(t, err)
	server := serve(t, desk.NewTools(d), nil)
	require.NoError(t, mcptools.AddTools(server, twins, nil))
	session := byHand(t, server)

	ticket := ticketFor(t, session, `{"id":9007199254740992}`)
	for _, request := range []*mcp.CallToolParams{
		answered("refund", `{"id":9007199254740993}`, ticket, "accept"),
		answered("other_refund", `{"id":9007199254740992}`, ticket, "accept"),
		answered("refund", `{"id":9007199254740992}`, "", "accept"),
		answered("refund", `{"id":9007199254740992}`, "A"+ticket, "accept"),
	} {
		assert.Contains(t, textOf(call(t, session, request)), "the approval was not asked for this call")
	}
	assert.Contains(
		t,
		textOf(call(t, session, answered("refund", `{"id":9007199254740992}`, ticket, "decline"))),
		"did not approve",
	)
	assert.Contains(
		t,
		textOf(call(t, session, answered("refund", `{"id":9007199254740992}`, ticket, "accept"))),
		"already answered",
	)
	assert.Empty(t, d.Refunds())
}

func TestAnswerBelongsToOneUser(t *testing.T) {
	server := serveDesk(t)
	users := make(chan string, 3)
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			if call, ok := request.(*mcp.CallToolRequest); ok {
				call.Extra = &mcp.RequestExtra{TokenInfo: &auth.TokenInfo{UserID: <-users}}
			}
			return next(ctx, method, request)
		}
	})
	users <- "first"
	users <- "second"
	users <- "first"
	session := byHand(t, server)
	ticket := ticketFor(t, session, `{"id":1}`)
	assert.True(t, call(t, session, answered("refund", `{"id":1}`, ticket, "accept")).IsError)
	assert.False(t, call(t, session, answered("refund", `{"id":1}`, ticket, "accept")).IsError)
}

func TestYesCountsOnceAcrossServers(t *testing.T) {
	shared := &mcptools.ServerOptions{Secret: bytes.Repeat([]byte{7}, 32), Claims: runtime.DirClaimer(t.TempDir())}
	for _, options := range []*mcptools.ServerOptions{nil, shared} {
		d := new(desk.Desk)
		ticket := ticketFor(t, byHand(t, serve(t, desk.NewTools(d), options)), `{"id":1}`)
		var answers sync.WaitGroup
		for range 20 {
			session := byHand(t, serve(t, desk.NewTools(d), options))
			answers.Go(func() {
				_, err := session.CallTool(t.Context(), answered("refund", `{"id":1}`, ticket, "accept"))
				assert.NoError(t, err)
			})
		}
		answers.Wait()
		assert.Len(t, d.Refunds(), 1)
	}

	ticket := ticketFor(t, byHand(t, serveDesk(t)), `{"id":1}`)
	stranger := byHand(t, serve(t, desk.NewTools(new(desk.Desk)), shared))
	assert.Contains(t, textOf(call(t, stranger, answered("refund", `{"id":1}`, ticket, "accept"))), "not by this server")
}

func TestYesIsNotUsedAgainAfterTheClaimsAreLost(t *testing.T) {
	d, dir := new(desk.Desk), t.TempDir()
	options := &mcptools.ServerOptions{Secret: bytes.Repeat([]byte{7}, 32), Claims: runtime.DirClaimer(dir)}
	session := byHand(t, serve(t, desk.NewTools(d), options))
	yes := answered("refund", `{"id":1}`, ticketFor(t, session, `{"id":1}`), "accept")
	assert.Equal(t, "refunded", textOf(call(t, session, yes)))
	require.NoError(t, os.RemoveAll(dir))
	assert.Contains(t, textOf(call(t, session, yes)), "not by this server")
	assert.Len(t, d.Refunds(), 1)
}

func TestYesIsForTheIdentityThatWasAsked(t *testing.T) {
	server, users, causes := serveDesk(t), make(chan string, 1), make(chan error, 2)
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			if method == "tools/call" {
				ctx = context.WithValue(ctx, desk.UserKey{}, <-users)
			}
			result, err := next(ctx, method, request)
			if reply, ok := result.(*mcp.CallToolResult); ok && reply.IsError {
				causes <- reply.GetError()
			}
			return result, err
		}
	})
	session := byHand(t, server)
	for answerer, want := range map[string]string{"first": "sent by first", "second": "changed since it was approved"} {
		users <- "first"
		asked := call(t, session, params("send", `{"letters":[]}`))
		assert.NotContains(t, asked.InputRequests["approval"].(*mcp.ElicitParams).Message+asked.RequestState, "first")
		users <- answerer
		assert.Contains(t, textOf(call(t, session, answered("send", `{"letters":[]}`, asked.RequestState, "accept"))), want)
	}
	require.Len(t, causes, 1)
	cause := <-causes
	require.ErrorIs(t, cause, runtime.ErrHostChanged)
	assert.ErrorContains(t, cause, "Sender from=signedIn;")
}

func TestYesHoldsForTheIdempotencyKeyAndForAValueThatVaries(t *testing.T) {
	onEveryLink(t, func(t *testing.T, l link) {
		session := l.connect(t, serveDesk(t), newUser("accept").options())
		assert.Equal(t, "true", textOf(call(t, session, params("charge", `{}`))))
	})
}

func questionFor(t *testing.T, arguments string) string {
	u := newUser("accept")
	require.False(t, call(t, inMemory.connect(t, serveDesk(t), u.options()), params("send", arguments)).IsError)
	return <-u.asked
}

func TestQuestionShowsDefaultsAndRepairs(t *testing.T) {
	assert.Equal(t, "Allow send to run?\n\n"+`Arguments: {"codes":[7],"letters":[{"body":"b","to":"t","urgent":true}]}`,
		questionFor(t, `{"codes":["7"],"letters":[{"body":"b","To":"t"}],"wait_for_previous":true}`))
}

func TestNoValuePushesAnotherOutOfSight(t *testing.T) {
	letter := func(to string) string {
		return `{"body":"` + strings.Repeat("Všechno je v pořádku.\\n", 5000) + `P.S.","to":"` + to + `","urgent":false}`
	}
	arguments := `{"codes":[` + strings.Repeat("1,", 50_000) + `2],"letters":[` + letter("a") + "," + letter("b") + `]}`
	asked := questionFor(t, arguments)
	assert.Contains(t, asked[:1000], "\"codes\": (50001 inside)\n")
	assert.Contains(t, asked[:1000], "\"letters\"[0].\"to\": \"a\"\n")
	assert.Contains(t, asked[:1000], "\"letters\"[1].\"to\": \"b\"\n")
	assert.True(t, strings.HasSuffix(asked, "Arguments in full: "+arguments), "nothing is left out")
	assert.Less(t, len(asked)-len(arguments), 40_000)
}

func TestAQuestionTooLargeForTheConnectionIsNotAsked(t *testing.T) {
	u := newUser("accept")
	arguments := `{"codes":[],"letters":[{"to":"a","body":"` + strings.Repeat("\U000E0041", 1_300_000) + `"}]}`
	result := call(t, inMemory.connect(t, serveDesk(t), u.options()), params("send", arguments))
	assert.Contains(t, textOf(result), "too long to show")
	assert.Empty(t, u.asked)
}

func TestAnswersExpire(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		session := byHand(t, serveDesk(t))
		first, second := ticketFor(t, session, `{"id":1}`), ticketFor(t, session, `{"id":1}`)
		time.Sleep(59 * time.Minute)
		assert.Equal(t, "refunded", textOf(call(t, session, answered("refund", `{"id":1}`, first, "accept"))))
		time.Sleep(time.Minute)
		assert.Contains(t, textOf(call(t, session, answered("refund", `{"id":1}`, second, "accept"))), "too late")
	})
}

func TestUnsafeOptionsAreRefused(t *testing.T) {
	require.ErrorContains(
		t,
		mcptools.AddTools(newServer(), nil, &mcptools.ServerOptions{Secret: make([]byte, 32)}),
		"needs Claims",
	)
	require.ErrorContains(
		t,
		mcptools.AddTools(newServer(), nil, &mcptools.ServerOptions{Claims: runtime.DirClaimer(t.TempDir())}),
		"at least 32",
	)
}
