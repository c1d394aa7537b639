package geminitools

// The SDK takes every request and reply through map[string]any, which sorts
// properties and rounds integers past 2^53. This file gets raw JSON past it.

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"iter"
	"net/http"
	"strings"

	"google.golang.org/genai"

	"github.com/toolgen/toolgen/runtime/internal/adapter"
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

func appendEncoded(list []any, items ...adapter.JSON) []any {
	for _, item := range items {
		list = append(list, json.RawMessage(item))
	}
	return list
}

// rawModels returns a twin of the client's Models whose replies go to the
// exchange in the request's context, and not to the SDK.
func rawModels(client *genai.Client) (*genai.Models, error) {
	config := client.ClientConfig()
	config.HTTPClient = new(*cmp.Or(config.HTTPClient, http.DefaultClient))
	config.HTTPClient.Transport = tap{cmp.Or(config.HTTPClient.Transport, http.DefaultTransport)}
	if config.Backend != genai.BackendVertexAI {
		// The SDK fills these from the environment, but refuses them when given.
		config.Project, config.Location = "", ""
	}
	if config.APIKey != "" {
		config.Credentials = nil // It refuses both as well, and the HTTP client is already made.
	}
	twin, err := genai.NewClient(context.Background(), &config)
	if err != nil {
		return nil, err
	}
	return twin.Models, nil
}

type exchangeKey struct{}

// exchange is one request's reader, and what came of it.
type exchange struct {
	reader *reader
	err    error // From reading a successful reply.

	status    int
	errorBody strings.Builder
}

type tap struct{ next http.RoundTripper }

// RoundTrip reads a successful reply, and leaves the SDK an empty one. An error
// in reading is kept from the SDK, whose retry would repeat the deltas.
func (t tap) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := t.next.RoundTrip(request)
	call, ok := request.Context().Value(exchangeKey{}).(*exchange)
	if err != nil || !ok {
		return response, err
	}
	if call.status = response.StatusCode; call.status/100 != 2 {
		call.errorBody.Reset()
		response.Body = struct {
			io.Reader
			io.Closer
		}{io.TeeReader(response.Body, &call.errorBody), response.Body}
		return response, nil
	}
	defer response.Body.Close() //nolint:errcheck // The reply has been read.
	call.err = adapter.Read(call.reader, response.Body, frames)
	empty := *response
	empty.Body, empty.ContentLength = http.NoBody, 0
	return &empty, nil
}

// frames cuts a stream at its blank lines, since the SDK does not export its own
// reader. Gemini sends an error as bare JSON, which is an event here too.
func frames(stream io.Reader) iter.Seq2[adapter.Frame, error] {
	return func(yield func(adapter.Frame, error) bool) {
		lines := bufio.NewScanner(stream)
		lines.Buffer(nil, 256<<20) // The SDK's limit.
		var frame adapter.Frame
		for lines.Scan() {
			line := lines.Bytes()
			switch field, value, _ := bytes.Cut(line, []byte(":")); string(field) {
			case "data":
				frame.Data = append(frame.Data, value...)
			case "event":
				frame.Type = string(bytes.TrimSpace(value))
			case "", "id", "retry":
			default:
				frame.Data = append(frame.Data, line...)
			}
			if len(line) == 0 {
				if !yield(frame, nil) {
					return
				}
				frame = adapter.Frame{Data: frame.Data[:0]}
			}
		}
		yield(adapter.Frame{}, lines.Err())
	}
}
