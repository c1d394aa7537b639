package provider_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/provider"
	"github.com/toolgen/toolgen/runtime/provider/providertest"
)

const secretKey = "sk-0123456789abcdef"

type transport = func(*http.Request) (*http.Response, error)

// modelOn returns a model that reads Acme's replies from a transport. Its requests have no body.
func modelOn(next transport, options ...provider.Option) runtime.Model {
	send := func(ctx context.Context, _ provider.Step, reply *provider.Reply) (runtime.Message, error) {
		request := httptest.NewRequestWithContext(ctx, http.MethodPost, "/", nil)
		request.Header.Set("Authorization", "Bearer "+secretKey)
		response, err := reply.Do(request, next) //nolint:bodyclose // Read closes it.
		if err != nil {
			return runtime.Message{}, reply.Explain(err)
		}
		reader := &acmeReader{reply: reply}
		err = reply.Read(response, reader)
		return runtime.Message{Text: reader.text.String(), Calls: reply.Calls()}, err
	}
	return provider.New(provider.API{Name: "acme", Send: send}, options...)
}

// writing returns a transport whose body is what write writes. Writes fail once the client has closed the body.
func writing(status int, write func(send func(text string) bool)) transport {
	return func(*http.Request) (*http.Response, error) {
		body, writer := io.Pipe()
		go func() {
			write(func(text string) bool {
				_, err := io.WriteString(writer, text)
				return err == nil
			})
			_ = writer.Close()
		}()
		return &http.Response{StatusCode: status, Body: body}, nil
	}
}

func serviceError(t *testing.T, status int, body string) *runtime.ServiceError {
	replay := &providertest.Replay{Statuses: []int{status}, Replies: []string{body}}
	_, _, err := providertest.Ask(modelOn(replay.RoundTrip), true)
	var failure *runtime.ServiceError
	require.ErrorAs(t, err, &failure, body)
	return failure
}

func TestWhichServiceErrorsAreTemporary(t *testing.T) {
	for _, test := range []struct {
		status int
		inner  string
		want   bool
	}{
		{400, `{"code":503}`, false},
		{401, `{}`, false},
		{408, `{}`, true},
		{429, `{"code":"rate_limit_exceeded"}`, true},
		{429, `{"code":"insufficient_quota"}`, false},
		{429, `{"type":"rate_limit_error","details":{"error_code":"enforced_spend_limit_reached"}}`, false},
		{500, `{"message":"image input is not supported"}`, false},
		{529, `{"type":"overloaded_error"}`, true},
		{200, `{"type":"overloaded_error"}`, true},
		{200, `{"type":"invalid_request_error"}`, false},
		{200, `{"code":"context_length_exceeded"}`, false},
		{200, `{"code":"402"}`, false},
		{200, `{"type":"validationException"}`, false},
		{200, `{"type":"AccessDeniedException"}`, false},
		{200, `{"type":"throttlingException"}`, true},
		{200, `{"type":"modelStreamErrorException"}`, true},
		{200, `{"code":400,"status":"INVALID_ARGUMENT","details":[{}]}`, false},
		{200, `{"code":503,"status":"UNAVAILABLE"}`, true},
	} {
		failure := serviceError(t, test.status, `{"error":`+test.inner+`}`)
		assert.Equal(t, test.want, failure.Temporary, "%d %s", test.status, test.inner)
		assert.Equal(t, test.status, failure.Status)
	}
}

func TestAHostsRejectionOfACallIsTheModelsMistake(t *testing.T) {
	for _, inner := range []string{
		`{"code":"tool_use_failed","message":"Failed to call a function."}`,
		`{"code":500,"message":"Failed to parse tool call arguments as JSON"}`,
		`{"message":"error parsing tool call: raw='{'"}`,
	} {
		assert.ErrorIs(t, serviceError(t, 500, `{"error":`+inner+`}`), runtime.ErrMalformedCall)
	}
	assert.NotErrorIs(t, serviceError(t, 400, `{"error":{"message":"Failed to parse grammar"}}`), runtime.ErrMalformedCall)
}

func TestWhichRefusalsAreAboutTheContextLimit(t *testing.T) {
	for inner, want := range map[string]bool{
		`{"code":"context_length_exceeded"}`:   true,
		`{"type":"exceed_context_size_error"}`: true,
		`{"type":"request_too_large"}`:         true,

		`"prompt is too long: 201000 tokens > 200000 maximum"`:                                  true,
		"\"input length and `max_tokens` exceed context limit: 198000 + 8192 > 200000\"":        true,
		`{"type":"validationException","message":"Input is too long for requested model."}`:     true,
		`"The input token count (1196265) exceeds the maximum number of tokens allowed (9)."`:   true,
		`"Unable to submit request because the input token count is 9 but model only supports"`: true,
		`"This endpoint's maximum context length is 8192 tokens."`:                              true,
		`"This model's maximum prompt length is 131072 but the request contains 537812 tokens"`: true,
		`"The decoder prompt (length 9000) is longer than the maximum model length of 8192."`:   true,
		`"The input (9000 tokens) is longer than the model's context length (8192 tokens)."`:    true,
		`"Prompt contains 9000 tokens, too large for model with 8192 maximum context length"`:   true,
		`"Please reduce the length of the messages or completion."`:                             true,
		`"Your request exceeded model token limit: 262144"`:                                     true,
		`"the request exceeds the available context size, try increasing it"`:                   true,
		`"prompt token count of 9000 exceeds the limit of 8192"`:                                true,
		`"Input tokens exceed the configured limit of 272000 tokens."`:                          true,
		`"too many total text bytes: 9000001 > 9000000"`:                                        true,
		`"Request payload size exceeds the limit: 20971520 bytes."`:                             true,
		`"However, the model is loaded with context length of only 4096 tokens"`:                true,
		`"Range of input length should be [1, 30720]"`:                                          true,
		`"invalid params, context window exceeds limit"`:                                        true,

		`"Too many tokens, please wait before trying again."`:                               false,
		`"max_tokens: 99000 > 64000, which is the maximum allowed number of output tokens"`: false,
		`"context deadline exceeded"`:                                                       false,
		`{"code":"rate_limit_exceeded","message":"Reduce the length of the prompt."}`:       false,
		`{"code":"string_above_max_length","message":"Invalid name: string too long."}`:     false,
	} {
		for _, status := range []int{200, 400, 500} {
			failure := serviceError(t, status, `{"error":`+inner+`}`)
			assert.Equal(t, want, errors.Is(failure, runtime.ErrContextLimit), inner)
			assert.False(t, want && failure.Temporary, inner)
		}
	}
}

func TestErrorsHoldNoCredentials(t *testing.T) {
	for _, padding := range []int{0, 4080} { // With padding, a secret lies across the end of what is kept.
		for _, text := range []string{"bad key " + secretKey, "postgres://app:0123456789@db/x is down"} {
			failure := serviceError(t, 401, strings.Repeat(" .", padding/2)+text)
			assert.NotContains(t, failure.Error(), "012")
		}
	}
}

func TestAReplyWithoutEndIsRefused(t *testing.T) {
	filler := strings.Repeat("x", 1<<10)
	for name, test := range map[string]struct{ start, piece string }{
		"a body":      {`{"Text":"`, filler},
		"one event":   {`data: {"Text":"`, filler},
		"events":      {"", providertest.Stream(`{"Text":"` + filler + `"}`)},
		"keep-alives": {"", ":" + filler + "\n"},
	} {
		endless := writing(200, func(send func(string) bool) {
			for ok := send(test.start); ok; {
				ok = send(test.piece)
			}
		})
		_, _, err := providertest.Ask(modelOn(endless, provider.WithReplyLimits(64<<10, 0)), true)
		require.ErrorIs(t, err, runtime.ErrReplyLimit, name)
		require.ErrorIs(t, err, runtime.ErrBrokenTurn, name)
	}
}

func TestAnErrorWithoutEndIsCut(t *testing.T) {
	_, _, err := providertest.Ask(modelOn(writing(502, func(send func(string) bool) {
		for ok := true; ok; {
			ok = send(strings.Repeat("Try later. ", 1000))
		}
	})), false)
	require.ErrorContains(t, err, "502: Try later.")
	assert.Less(t, len(err.Error()), 5000)
}

func TestAStreamOfJSONLines(t *testing.T) {
	const body = `{"Text":"On "}` + "\r\n\r\n" + `{"Text":"it.","Calls":[{"ID":"a","Name":"f","Input":{"n":1}}]}` + "\n"
	ask := func(body string) (runtime.Message, error) {
		turn, _, err := providertest.Ask(modelOn(func(*http.Request) (*http.Response, error) {
			header := http.Header{"Content-Type": {"application/x-ndjson"}}
			return &http.Response{StatusCode: http.StatusOK, Header: header, Body: io.NopCloser(strings.NewReader(body))}, nil
		}), true)
		return turn, err
	}
	turn, err := ask(body + `{"Finish":"done"}`)
	require.NoError(t, err)
	assert.Equal(t, "On it.", turn.Text)
	assert.Equal(t, []runtime.Call{{ID: "a", Name: "f", Arguments: `{"n":1}`}}, turn.Calls)
	_, err = ask(body)
	require.ErrorIs(t, err, runtime.ErrBrokenTurn)
}

func TestATurnOfTooManyPartsIsRefused(t *testing.T) {
	replay := providertest.Replying(`{"Calls":[{}` + strings.Repeat(",{}", 100_000) + `]}`)
	_, _, err := providertest.Ask(modelOn(replay.RoundTrip), false)
	require.ErrorIs(t, err, runtime.ErrReplyLimit)
}

func TestStalls(t *testing.T) {
	const word, keepAlive, end = "data: {\"Text\":\"a\"}\n\n", ": waiting\n\n", "data: {\"Finish\":\"done\"}\n\n"
	for name, test := range map[string]struct {
		before, pause time.Duration // Before the first word, and before each of 20 more pieces.
		piece         string
		failsAfter    time.Duration
	}{
		"slow":             {59 * time.Minute, 9 * time.Minute, word, 0},
		"kept alive":       {0, 2 * time.Minute, keepAlive, 0},
		"silent":           {0, 11 * time.Minute, word, 10 * time.Minute},
		"never begins":     {2 * time.Hour, 0, word, time.Hour},
		"only keep-alives": {0, 7 * time.Minute, keepAlive, time.Hour},
	} {
		synctest.Test(t, func(t *testing.T) {
			start := time.Now()
			_, _, err := providertest.Ask(modelOn(writing(200, func(send func(string) bool) {
				time.Sleep(test.before)
				send(word)
				for range 20 {
					time.Sleep(test.pause)
					send(test.piece)
				}
				send(end)
			})), true)
			defer time.Sleep(24 * time.Hour) // The service finishes its sleeps.
			if test.failsAfter == 0 {
				require.NoError(t, err, name)
				return
			}
			require.ErrorIs(t, err, runtime.ErrReplyLimit, name)
			assert.Equal(t, test.failsAfter, time.Since(start), name)
			failure, _ := errors.AsType[*runtime.ServiceError](err)
			assert.True(t, failure.Temporary, name)
		})
	}
}

func TestASlowListenerIsNoStall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		model := modelOn(writing(200, func(send func(string) bool) {
			send(providertest.Stream(`{"Text":"a"}`))
			send(providertest.Stream(`{"Finish":"done"}`))
		}))
		_, _, err := model.Respond(t.Context(), runtime.Request{Emit: func(runtime.Event) { time.Sleep(2 * time.Hour) }})
		require.NoError(t, err)
	})
}

func TestCheckFindsBrokenPromises(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(serveAcme))
	defer server.Close()
	err := providertest.Check(t.Context(), careless{Acme(server.URL)})
	for _, promise := range []string{"answer", "calls arrive", "any history", "improper", "overloaded", "cancelled"} {
		assert.ErrorContains(t, err, promise)
	}
}

// careless hides errors, streams nothing, and loses a history's first message.
type careless struct{ runtime.Model }

func (c careless) Respond(ctx context.Context, request runtime.Request) (runtime.Message, runtime.Usage, error) {
	if request.Emit = nil; request.Messages[0].Role == runtime.RoleSystem {
		request.Messages = request.Messages[1:]
	}
	message, usage, _ := c.Model.Respond(ctx, request)
	return message, usage, nil
}
