package openaitools

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/responses"
	"github.com/tidwall/gjson"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/adapter"
	"github.com/toolgen/toolgen/runtime/profile"
)

// Responses returns a model on the Responses API of the client's service. Every
// request has params, whose own input and tools come before the loop's, and the
// whole history, so it works with Store off. A forced tool choice holds for the
// first step after each message from the user. Parameters that a loop cannot
// honour make each request fail before it is sent.
func Responses(client openai.Client, params responses.ResponseNewParams, options ...Option) runtime.Model {
	send := endpoint(func(ctx context.Context, first, last option.RequestOption) error {
		service := client.Responses
		service.Options = slices.Concat([]option.RequestOption{first}, service.Options)
		_, err := service.New(ctx, responses.ResponseNewParams{}, last)
		return err
	})
	body, err := adapter.MarshalObject(params)
	address, addressErr := send.address()
	if err := cmp.Or(err, addressErr, checkResponsesParams(body)); err != nil {
		return &adapter.Model{Err: err}
	}
	if input := body.Get("input"); input.Type == gjson.String {
		body = body.With("input", adapter.Array(inputMessage("user", input.Str, nil)))
	}
	target := adapter.UsualTarget
	target.Provider = adapter.Provider(address, body.Get("model").Str)
	return &adapter.Model{
		Tools:  adapter.NewTools(profile.Portable, responsesTool, adapter.Items(body.Get("tools")), options),
		Target: target,
		Send: func(ctx context.Context, step adapter.Step) (adapter.Reader, error) {
			reader := &responsesReader{Reply: adapter.Reply{Emit: step.Emit}}
			return reader, send.post(ctx, withStep(body, step).WithMore("input", inputItems(step.Turns)...), reader)
		},
	}
}

func checkResponsesParams(params adapter.Object) error {
	return cmp.Or(
		refuseParams(params, "the loop sends the whole history, which the service would add to it again on each step", "conversation"),
		refuseParams(params, "the loop needs each turn in the reply to its request", "background"))
}

// responsesTool always sends strict, since the API would otherwise try strict
// mode and fall back without a word.
func responsesTool(tool profile.Tool) (adapter.JSON, error) {
	function := adapter.Function(adapter.Typed("function"), tool, "parameters")
	return function.With("strict", adapter.JSON(strconv.FormatBool(tool.Strict))).JSON(), nil
}

var responsesLayout = adapter.Layout{
	List: "output",
	Text: func(item gjson.Result) string {
		if item.Get("type").Str != "message" {
			return ""
		}
		content := item.Get("content")
		var text strings.Builder
		text.WriteString(content.Str)
		for part := range adapter.Elements(content) {
			text.WriteString(part.Get("text").Str)
		}
		return text.String()
	},
	IsCall: func(item gjson.Result) bool { return item.Get("type").Str == "function_call" },
	WithCall: func(item adapter.Object, call runtime.Call) adapter.Object {
		return item.WithText("call_id", call.ID).WithText("name", call.Name).WithText("arguments", call.Arguments)
	},
}

func inputItems(turns []adapter.Turn) []adapter.JSON {
	var items []adapter.JSON
	for _, turn := range turns {
		switch turn.Role {
		case runtime.RoleSystem, runtime.RoleUser:
			items = append(items, inputMessage(string(turn.Role), turn.Text, turn.Media))
		case runtime.RoleAssistant:
			items = append(items, outputItems(turn)...)
		case runtime.RoleTool:
			for _, result := range turn.Results {
				item := adapter.Typed("function_call_output").WithText("call_id", result.Call.ID)
				items = append(items, item.With("output", inputContent(result.Text, result.Media)).JSON())
			}
		}
	}
	return items
}

func outputItems(turn adapter.Turn) []adapter.JSON {
	items := responsesLayout.Replay(turn)
	if len(items) > 0 {
		return items
	}
	if turn.Text != "" {
		items = append(items, inputMessage("assistant", turn.Text, nil))
	}
	for _, call := range turn.Calls {
		items = append(items, responsesLayout.WithCall(adapter.Typed("function_call"), call).JSON())
	}
	return items
}

func inputMessage(role, text string, media []runtime.Media) adapter.JSON {
	return adapter.Typed("message").WithText("role", role).With("content", inputContent(text, media)).JSON()
}

func inputContent(text string, media []runtime.Media) adapter.JSON {
	if len(media) == 0 {
		return adapter.Quote(text)
	}
	var parts []adapter.JSON
	if text != "" {
		parts = append(parts, adapter.Typed("input_text").WithText("text", text).JSON())
	}
	for _, m := range media {
		if m.MIMEType == adapter.PDF {
			parts = append(parts, withFile(adapter.Typed("input_file"), m).JSON())
		} else {
			parts = append(parts, adapter.Typed("input_image").WithText("image_url", dataURL(m)).WithText("detail", "auto").JSON())
		}
	}
	return adapter.Array(parts...)
}
