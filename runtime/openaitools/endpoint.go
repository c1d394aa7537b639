package openaitools

import (
	"context"
	"net/http"
	"net/url"

	"github.com/openai/openai-go/v3/option"

	"github.com/toolgen/toolgen/runtime/provider"
)

// endpoint makes an empty request with one of the SDK's own methods. Bodies go past the SDK's types as raw JSON,
// because those types reorder properties, round integers and drop fields that a service wants back. The options in
// first go before the client's own, so that the client's can still edit the body.
type endpoint func(ctx context.Context, first []option.RequestOption, last option.RequestOption) error

// address returns where the endpoint's requests go. The SDK tells that only to middleware, so this starts a request and
// ends it before anything else sees it.
func (e endpoint) address() (*url.URL, error) {
	var address *url.URL
	note := option.WithMiddleware(func(request *http.Request, _ option.MiddlewareNext) (*http.Response, error) {
		address = request.URL
		return &http.Response{StatusCode: http.StatusOK, Body: http.NoBody}, nil
	})
	err := e(context.Background(), []option.RequestOption{note}, option.WithResponseBodyInto(new([]byte)))
	return address, err
}

// post sends a body and gives the response to reader.
func (e endpoint) post(ctx context.Context, body []byte, reply *provider.Reply, reader provider.Reader) error {
	var response *http.Response
	first := []option.RequestOption{option.WithRequestBody("application/json", body), option.WithMiddleware(reply.Do)}
	if err := e(ctx, first, option.WithResponseBodyInto(&response)); err != nil {
		return reply.Explain(err)
	}
	return reply.Read(response, reader)
}
