package geminitools

// The SDK takes every request and reply through map[string]any, which sorts properties and rounds integers past 2^53.
// This file sends and receives raw JSON, which avoids that conversion.

import (
	"cmp"
	"context"
	"net/http"

	"google.golang.org/genai"
)

// ownConfig copies config and the parts of it that the SDK or this package write to.
func ownConfig(config *genai.GenerateContentConfig) *genai.GenerateContentConfig {
	own := *cmp.Or(config, new(genai.GenerateContentConfig))
	own.HTTPOptions = new(*cmp.Or(own.HTTPOptions, new(genai.HTTPOptions)))
	if own.SystemInstruction != nil {
		own.SystemInstruction = new(*own.SystemInstruction)
	}
	return &own
}

// editBody has edit change each request's body last, just before it is encoded.
func editBody(config *genai.GenerateContentConfig, edit func(body map[string]any)) {
	earlier := config.HTTPOptions.ExtrasRequestProvider
	config.HTTPOptions.ExtrasRequestProvider = func(body map[string]any) map[string]any {
		if earlier != nil {
			body = earlier(body)
		}
		edit(body)
		return body
	}
}

// listOf returns the items of a list in a body, which the SDK holds in two ways.
func listOf(value any) []any {
	var items []any
	switch list := value.(type) {
	case []any:
		items = append(items, list...)
	case []map[string]any:
		for _, item := range list {
			items = append(items, item)
		}
	}
	return items
}

// rawModels returns a copy of the client's Models whose replies go to the exchange in the request's context, and not to
// the SDK.
func rawModels(client *genai.Client) (*genai.Models, error) {
	config := client.ClientConfig()
	config.HTTPClient = new(*cmp.Or(config.HTTPClient, http.DefaultClient))
	config.HTTPClient.Transport = readingTransport{cmp.Or(config.HTTPClient.Transport, http.DefaultTransport)}
	if config.Backend != genai.BackendVertexAI {
		// The SDK fills these from the environment, but refuses them when given.
		config.Project, config.Location = "", ""
	}
	if config.APIKey != "" {
		config.Credentials = nil // The SDK refuses credentials beside a key. The HTTP client is already set up.
	}
	copied, err := genai.NewClient(context.Background(), &config)
	if err != nil {
		return nil, err
	}
	return copied.Models, nil
}

type exchangeKey struct{}

// exchange is one request's reader, and the error of reading a successful reply.
type exchange struct {
	reader *reader
	err    error
}

// readingTransport reads a successful reply itself, and leaves the SDK an empty one. An error in reading is kept from
// the SDK, whose retry would repeat the deltas.
type readingTransport struct{ next http.RoundTripper }

func (t readingTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	call, ok := request.Context().Value(exchangeKey{}).(*exchange)
	if !ok {
		return t.next.RoundTrip(request)
	}
	response, err := call.reader.reply.Do(request, t.next.RoundTrip)
	if err != nil || response.StatusCode >= http.StatusMultipleChoices {
		return response, err
	}
	call.err = call.reader.reply.Read(response, call.reader)
	empty := *response
	empty.Body, empty.ContentLength = http.NoBody, 0
	return &empty, nil
}
