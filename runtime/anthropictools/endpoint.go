package anthropictools

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"
	"go.opentelemetry.io/otel/trace"

	"github.com/toolgen/toolgen/runtime"
)

// endpoint sends raw bodies with the SDK's own methods. The SDK's types would reorder properties, round integers and
// drop fields that the service wants back.
type endpoint struct {
	service anthropic.MessageService
	typed   anthropic.MessageNewParams // The SDK takes headers and its timeout from these.
}

// serviceWith puts options before the client's, so that those still apply.
func (e *endpoint) serviceWith(first ...option.RequestOption) *anthropic.MessageService {
	service := e.service
	service.Options = slices.Concat(first, service.Options)
	return &service
}

// address returns where requests go. The SDK tells that only to middleware, so this starts a request and ends it before
// anything else sees it.
func (e *endpoint) address() (*url.URL, error) {
	var address *url.URL
	note := option.WithMiddleware(func(request *http.Request, _ option.MiddlewareNext) (*http.Response, error) {
		address = request.URL
		return &http.Response{StatusCode: http.StatusOK, Body: http.NoBody}, nil
	})
	client := anthropic.Client{Options: e.serviceWith(note).Options}
	err := client.Post(context.Background(), "v1/messages", nil, nil)
	return address, err
}

// needsStream reports whether the SDK refuses a plain request, as it does when MaxTokens allows a very long answer.
func (e *endpoint) needsStream() bool {
	_, err := anthropic.CalculateNonStreamingTimeout(int(e.typed.MaxTokens), e.typed.Model, e.service.Options)
	return err != nil
}

// stream sends a body and gives the reply to reader as it arrives.
func (e *endpoint) stream(ctx context.Context, body []byte, reader *reader) error {
	var response *http.Response
	// The reply has its own limit on silence, so the SDK's default is off. A timeout that the client sets still holds.
	service := e.serviceWith(option.WithRequestBody("application/json", body), option.WithMiddleware(reader.reply.Do),
		option.WithStreamIdleTimeout(0))
	if err := service.NewStreaming(ctx, e.typed, option.WithResponseBodyInto(&response)).Err(); err != nil {
		return reader.reply.Explain(err)
	}
	return reader.reply.Read(response, reader)
}

// post sends a body and gives the whole reply to reader.
func (e *endpoint) post(ctx context.Context, body []byte, reader *reader) error {
	var kept keptReply
	middleware := option.WithMiddleware(kept.keep, reader.reply.Do)
	_, err := e.serviceWith(option.WithRequestBody("application/json", body), middleware).New(ctx, e.typed)
	if kept.body == nil {
		return reader.reply.Explain(cmp.Or(kept.pastLimit, err))
	}
	return reader.reply.Read(&http.Response{Body: io.NopCloser(bytes.NewReader(kept.body))}, reader)
}

// keptReply is the body of the last attempt, or nil if that failed.
type keptReply struct {
	body      []byte
	pastLimit error // The SDK is not told of this error, because it would retry.
}

// keep reads a reply within its attempt, so that the SDK retries one that breaks off. The SDK decodes it too only if
// there is a span for it to record usage on.
func (k *keptReply) keep(request *http.Request, next option.MiddlewareNext) (*http.Response, error) {
	*k = keptReply{}
	response, err := next(request)
	if err != nil || response.StatusCode >= http.StatusBadRequest {
		return response, err
	}
	defer response.Body.Close() //nolint:errcheck // The body was only read.
	switch body, err := io.ReadAll(response.Body); {
	case errors.Is(err, runtime.ErrReplyLimit):
		k.pastLimit = err
	case err != nil:
		return nil, err
	default:
		k.body = body
	}
	response.Body = io.NopCloser(strings.NewReader("null"))
	if k.body != nil && trace.SpanFromContext(request.Context()).IsRecording() {
		response.Body = io.NopCloser(bytes.NewReader(k.body))
	}
	return response, nil
}
