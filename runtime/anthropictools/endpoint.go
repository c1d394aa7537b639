package anthropictools

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"
	"github.com/anthropics/anthropic-sdk-go/v2/packages/ssestream"
	"go.opentelemetry.io/otel/trace"

	"github.com/toolgen/toolgen/runtime/internal/adapter"
)

// endpoint sends raw bodies with the SDK's own methods.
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

// address returns where requests go. The SDK tells that only to middleware, so
// this starts a request and ends it before anything else sees it.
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

var frames = adapter.FramerOf[ssestream.Event](ssestream.NewDecoder)

// post sends a body and gives the reply to reader.
func (e *endpoint) post(ctx context.Context, body adapter.Object, reader *reader) error {
	withBody := option.WithRequestBody("application/json", body.Bytes())
	var response *http.Response
	if reader.Emit == nil {
		var reply keptReply
		_, err := e.serviceWith(withBody, option.WithMiddleware(reply.keep)).New(ctx, e.typed, option.WithResponseInto(&response))
		if reply.body == nil {
			return cmp.Or(ctx.Err(), adapter.RequestError(response, err))
		}
		return adapter.Read(reader, bytes.NewReader(reply.body), frames)
	}
	if err := e.serviceWith(withBody).NewStreaming(ctx, e.typed, option.WithResponseBodyInto(&response)).Err(); err != nil {
		return cmp.Or(ctx.Err(), adapter.RequestError(response, err))
	}
	defer response.Body.Close() //nolint:errcheck // The reply has been read.
	return adapter.Read(reader, response.Body, frames)
}

// keptReply is the body of the last attempt, or nil if that failed.
type keptReply struct{ body []byte }

// keep reads a reply within its attempt, so that the SDK retries one that breaks
// off. The SDK decodes it too only if there is a span for it to record usage on.
func (k *keptReply) keep(request *http.Request, next option.MiddlewareNext) (*http.Response, error) {
	k.body = nil
	response, err := next(request)
	if err != nil || response.StatusCode >= http.StatusBadRequest {
		return response, err
	}
	defer response.Body.Close() //nolint:errcheck // The reply has been read.
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return nil, err
	}
	k.body, response.Body = body, io.NopCloser(strings.NewReader("null"))
	if trace.SpanFromContext(request.Context()).IsRecording() {
		response.Body = io.NopCloser(bytes.NewReader(body))
	}
	return response, nil
}
