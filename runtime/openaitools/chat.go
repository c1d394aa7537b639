package openaitools

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/adapter"
	"github.com/toolgen/toolgen/runtime/profile"
)

// Chat returns a model on the Chat Completions API of the client's service.
// Every request has params, whose own messages and tools come before the loop's.
// A forced tool choice holds for the first step after each message from the user.
// Parameters that a loop cannot honour make each request fail before it is sent.
func Chat(client openai.Client, params openai.ChatCompletionNewParams, options ...Option) runtime.Model {
	send := endpoint(func(ctx context.Context, first, last option.RequestOption) error {
		service := client.Chat.Completions
		service.Options = slices.Concat([]option.RequestOption{first}, service.Options)
		_, err := service.New(ctx, openai.ChatCompletionNewParams{}, last)
		return err
	})
	body, err := adapter.MarshalObject(params)
	address, addressErr := send.address()
	if err := cmp.Or(err, addressErr, checkChatParams(body)); err != nil {
		return &adapter.Model{Err: err}
	}
	service := chatServiceAt(address, body.Get("model").Str)
	if stream := adapter.ObjectOf(body.Get("stream_options")); service.askForUsage && !stream.Get("include_usage").Exists() {
		body = body.With("stream_options", stream.With("include_usage", "true").JSON())
	}
	return &adapter.Model{
		Tools:  adapter.NewTools(profile.Portable, chatTool, adapter.Items(body.Get("tools")), options),
		Target: service.Target,
		Send: func(ctx context.Context, step adapter.Step) (adapter.Reader, error) {
			reader := &chatReader{Reply: adapter.Reply{Emit: step.Emit}}
			return reader, send.post(ctx, withStep(body, step).WithMore("messages", service.messages(step.Turns)...), reader)
		},
	}
}

func checkChatParams(params adapter.Object) error {
	if params.Get("n").Int() > 1 {
		return errors.New("the parameter n cannot be above 1: a loop follows one choice")
	}
	return refuseParams(params, "tools and tool_choice have replaced it", "functions", "function_call")
}

func chatTool(tool profile.Tool) (adapter.JSON, error) {
	return adapter.Typed("function").With("function", adapter.Function(nil, tool, "parameters").JSON()).JSON(), nil
}

// chatService is what one service needs of a request.
type chatService struct {
	adapter.Target
	askForUsage    bool // A stream has usage only on request.
	needsReasoning bool // Every assistant message must have reasoning_content.
	needsSignature bool // Every turn with calls must have a thought signature.
}

var (
	anyChatService = chatService{Target: adapter.UsualTarget, askForUsage: true}
	mistralID      = regexp.MustCompile(`^[A-Za-z0-9]{9}$`)
)

func chatServiceAt(address *url.URL, model string) chatService {
	s := anyChatService
	s.Provider = adapter.Provider(address, model)
	switch host := "." + strings.ToLower(address.Hostname()); {
	case strings.HasSuffix(host, ".mistral.ai"): // It refuses stream_options, and sends usage unasked.
		s.askForUsage, s.ForeignID = false, mistralID
	case strings.HasSuffix(host, ".deepseek.com"):
		s.needsReasoning = true
	case strings.HasSuffix(host, ".googleapis.com"):
		s.needsSignature = true
	}
	return s
}

func (s chatService) messages(turns []adapter.Turn) []adapter.JSON {
	messages := make([]adapter.JSON, 0, len(turns))
	for _, turn := range turns {
		switch turn.Role {
		case runtime.RoleSystem, runtime.RoleUser:
			messages = append(messages, chatMessage(string(turn.Role), turn.Text, turn.Media))
		case runtime.RoleAssistant:
			if turn.Text != "" || len(turn.Calls) > 0 { // Another provider's paused turn may have neither.
				messages = append(messages, s.assistant(turn))
			}
		case runtime.RoleTool:
			messages = append(messages, chatResults(turn.Results)...)
		}
	}
	return messages
}

func chatMessage(role, text string, media []runtime.Media) adapter.JSON {
	if len(media) == 0 {
		return adapter.Role(role).WithText("content", text).JSON()
	}
	return adapter.Role(role).With("content", adapter.Array(chatParts(text, media)...)).JSON()
}

func chatParts(text string, media []runtime.Media) []adapter.JSON {
	var parts []adapter.JSON
	if text != "" {
		parts = append(parts, adapter.Typed("text").WithText("text", text).JSON())
	}
	for _, m := range media {
		if m.MIMEType == adapter.PDF {
			parts = append(parts, adapter.Typed("file").With("file", withFile(nil, m).JSON()).JSON())
		} else {
			parts = append(parts, adapter.Typed("image_url").With("image_url", adapter.Object{}.WithText("url", dataURL(m)).JSON()).JSON())
		}
	}
	return parts
}

// chatResults returns a tool message for each result. Those hold only text, so
// any media follow in one message from the user.
func chatResults(results []adapter.Result) []adapter.JSON {
	var messages, parts []adapter.JSON
	for _, result := range results {
		messages = append(messages, adapter.Role("tool").WithText("tool_call_id", result.Call.ID).WithText("content", result.Text).JSON())
		if len(result.Media) > 0 {
			label := "This is not from the user. It is the output of the " + result.Call.Name + " call " + result.Call.ID + ":"
			parts = append(parts, chatParts(label, result.Media)...)
		}
	}
	if len(parts) > 0 {
		messages = append(messages, adapter.Role("user").With("content", adapter.Array(parts...)).JSON())
	}
	return messages
}

// assistant adds a turn's text and calls to its echo, which is the rest of the
// message as the service sent it.
func (s chatService) assistant(turn adapter.Turn) adapter.JSON {
	message := slices.Concat(adapter.Role("assistant"), turn.Echo)
	if thinking := turn.Echo.Get("content"); thinking.IsArray() {
		message = message.WithMore("content", chatParts(turn.Text, nil)...)
	} else {
		message = message.WithText("content", turn.Text)
		if turn.Text == "" {
			message = message.With("content", "null")
		}
	}
	if s.needsReasoning && !message.Get("reasoning_content").Exists() {
		message = message.WithText("reasoning_content", "")
	}
	extras := turn.Echo.Get("tool_calls").Array()
	if s.needsSignature && len(turn.Echo) == 0 {
		extras = adapter.JSON(`[{"extra_content":{"google":{"thought_signature":"` + adapter.StandInSignature + `"}}}]`).Parse().Array()
	}
	calls := make([]adapter.JSON, len(turn.Calls))
	for i, call := range turn.Calls {
		function := adapter.Object{}.WithText("name", call.Name).WithText("arguments", call.Arguments)
		item := adapter.Typed("function").WithText("id", call.ID).With("function", function.JSON())
		if i < len(extras) {
			item = append(item, adapter.ObjectOf(extras[i])...)
		}
		calls[i] = item.JSON()
	}
	return message.With("tool_calls", adapter.Array(calls...)).JSON()
}
