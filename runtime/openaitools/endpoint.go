package openaitools

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"

	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/packages/ssestream"
	"github.com/tidwall/gjson"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/adapter"
)

// endpoint makes an empty request with one of the SDK's own methods. The option
// first goes before the client's options, so that those can still edit the body.
type endpoint func(ctx context.Context, first, last option.RequestOption) error

// address returns where the endpoint's requests go. The SDK tells that only to
// middleware, so this starts a request and ends it before anything else sees it.
func (e endpoint) address() (*url.URL, error) {
	var address *url.URL
	err := e(context.Background(), option.WithMiddleware(func(request *http.Request, _ option.MiddlewareNext) (*http.Response, error) {
		address = request.URL
		return &http.Response{StatusCode: http.StatusOK, Body: http.NoBody}, nil
	}), option.WithResponseBodyInto(new([]byte)))
	return address, err
}

// post sends a body and gives the reply to reader.
func (e endpoint) post(ctx context.Context, body adapter.Object, reader adapter.Reader) error {
	var response *http.Response
	if err := e(ctx, option.WithRequestBody("application/json", body.Bytes()), option.WithResponseBodyInto(&response)); err != nil {
		return cmp.Or(ctx.Err(), adapter.RequestError(response, err))
	}
	defer response.Body.Close() //nolint:errcheck // The reply has been read.
	return adapter.Read(reader, response.Body, frames)
}

var frames = adapter.FramerOf[ssestream.Event](ssestream.NewDecoder)

// withStep sets the members that both APIs change from step to step.
func withStep(body adapter.Object, step adapter.Step) adapter.Object {
	if body = body.WithMore("tools", step.Tools...); !step.First {
		body = body.With("tool_choice", unforced(body.Get("tool_choice")))
	}
	if step.Emit == nil {
		return body.Without("stream", "stream_options")
	}
	return body.With("stream", "true")
}

// unforced returns a tool choice that lets the model answer. A subset of the
// tools stays in force.
func unforced(choice gjson.Result) adapter.JSON {
	object := adapter.ObjectOf(choice)
	switch subset := object.Get("allowed_tools"); {
	case choice.Type == gjson.Null || choice.Str == "none":
		return adapter.JSON(choice.Raw)
	case subset.Exists(): // Chat.
		return object.With("allowed_tools", adapter.ObjectOf(subset).WithText("mode", "auto").JSON()).JSON()
	case object.Get("type").Str == "allowed_tools": // Responses.
		return object.WithText("mode", "auto").JSON()
	}
	return `"auto"`
}

// refuseParams reports the first of the named parameters that is in use.
func refuseParams(params adapter.Object, why string, names ...string) error {
	for _, name := range names {
		if value := params.Get(name); value.Type != gjson.Null && value.Type != gjson.False {
			return fmt.Errorf("the parameter %s cannot be used: %s", name, why)
		}
	}
	return nil
}

func dataURL(m runtime.Media) string { return "data:" + m.MIMEType + ";base64," + adapter.Base64(m) }

func withFile(part adapter.Object, m runtime.Media) adapter.Object {
	return part.WithText("filename", cmp.Or(m.Name, "document.pdf")).WithText("file_data", dataURL(m))
}

// schemaMap returns a schema as the map that the SDK wants. Its values stay
// encoded, which keeps the order of the properties.
func schemaMap(schema gjson.Result) map[string]any {
	members := map[string]any{}
	for name, value := range adapter.Members(schema) {
		members[name] = json.RawMessage(value.Raw)
	}
	return members
}

// readUsage reads either API's usage, whose members differ in their first word.
func readUsage(usage gjson.Result, input, output string) runtime.Usage {
	u := runtime.Usage{
		Input:     usage.Get(input + "_tokens").Int(),
		Output:    usage.Get(output + "_tokens").Int(),
		Cached:    cmp.Or(usage.Get(input+"_tokens_details.cached_tokens").Int(), usage.Get("prompt_cache_hit_tokens").Int()),
		Reasoning: usage.Get(output + "_tokens_details.reasoning_tokens").Int(),
	}
	// Some services leave reasoning out of the output, and some show it only in the total.
	if uncounted := usage.Get("total_tokens").Int() - u.Total(); uncounted > 0 {
		u.Output, u.Reasoning = u.Output+uncounted, cmp.Or(u.Reasoning, uncounted)
	} else if u.Reasoning > u.Output {
		u.Output += u.Reasoning
	}
	return u
}
