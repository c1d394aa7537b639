package provider

import (
	"context"
	"encoding/json"
	"log/slog"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime"
)

// refusingModel returns a model whose host refuses some steps with a message, and the count of those refusals.
func refusingModel(api API, status int, message string, refuses func(Step) bool) (runtime.Model, *int) {
	refusals := new(int)
	api.Send = func(_ context.Context, step Step, reply *Reply) (runtime.Message, error) {
		if refuses(step) {
			*refusals++
			return runtime.Message{}, reply.parseError(status, message, nil)
		}
		reply.Stop("stop", "")
		return runtime.Message{Text: "Done."}, nil
	}
	return New(api), refusals
}

func askTwice(t *testing.T, model runtime.Model, request runtime.Request) {
	t.Helper()
	for range 2 {
		_, _, err := model.Respond(t.Context(), request)
		require.NoError(t, err)
	}
}

func TestMoonshotGetsNoPropertyThatItRefuses(t *testing.T) {
	const refusal = "tools.function.parameters is not a valid moonshot flavored json schema"
	request := runtime.Request{
		Messages: []runtime.Message{runtime.User("Go.")},
		Tools: []runtime.Definition{{
			Name: "add_field", Parameters: json.RawMessage(`{"properties":{"required":{"type":"boolean"}}}`),
		}},
	}
	for name, want := range map[string]int{"api.moonshot.ai/v1 m": 0, "gateway/v1 kimi": 0, "gateway/v1 fast": 1} {
		model, refusals := refusingModel(API{Name: name}, 400, refusal, func(step Step) bool {
			return strings.Contains(string(step.Tools[0].Parameters), `"required":{`)
		})
		askTwice(t, model, request)
		assert.Equal(t, want, *refusals, name)
	}

	model, refusals := refusingModel(API{}, 400, refusal, func(Step) bool { return true })
	_, _, err := model.Respond(t.Context(), request)
	require.ErrorContains(t, err, refusal)
	assert.Equal(t, 2, *refusals)
}

func TestAHostThatRefusesLateInstructionsGetsThemAsText(t *testing.T) {
	request := runtime.Request{Messages: []runtime.Message{
		runtime.User("Go."), {Role: runtime.RoleAssistant, Text: "Yes."}, runtime.System("Late."),
	}}
	for _, refusal := range []string{
		"System message must be at the beginning.",
		"Unexpected role 'system' after role 'assistant'",
		"Conversation roles must alternate user/assistant/user/assistant/...",
	} {
		model, refusals := refusingModel(API{LateInstructions: true}, 500, refusal, func(step Step) bool {
			return step.Turns[2].Role == runtime.RoleSystem
		})
		askTwice(t, model, request)
		assert.Equal(t, 1, *refusals, refusal)
	}
}

func TestARefusalOfOneFileLeavesOthersOfItsType(t *testing.T) {
	showing := func(picture string) runtime.Request {
		message := runtime.User("Look.")
		message.Media = []runtime.Media{{MIMEType: "image/gif", Data: []byte("GIF89a" + picture)}}
		return runtime.Request{Messages: []runtime.Message{message}}
	}
	for _, test := range []struct {
		status       int
		refusal      string
		wantRefusals int
	}{
		{500, "image input is not supported", 1},
		{500, "this model is missing data required for image input", 1},
		{500, "unsupported content[].type", 1},
		{500, "Failed to load image or audio file", 2},
		{500, "failed to process inputs: image: unknown format", 2},
		{400, "The image format is not supported", 2},
		{400, "Animated images are not supported", 2},
		{400, "This model does not support images larger than 8000 pixels", 2},
	} {
		model, refusals := refusingModel(API{}, test.status, test.refusal, func(step Step) bool {
			return len(step.Turns[0].Media) > 0
		})
		askTwice(t, model, showing("one"))
		askTwice(t, model, showing("another"))
		assert.Equal(t, test.wantRefusals, *refusals, test.refusal)
	}
}

// Each message is one that a service has sent.
func TestEachRefusalHasItsRemedy(t *testing.T) {
	const (
		system    = "send one system message"
		roles     = "alternate the roles"
		reasoning = "leave out earlier reasoning"
		media     = "replace attachments with notes"
	)
	messages := []runtime.Message{
		runtime.User("Look.", runtime.Media{MIMEType: "image/gif", Data: []byte("GIF89a")}),
		{Role: runtime.RoleAssistant, Text: "Yes.", Echo: runtime.Echo{Data: `{"signature":"old"}`}},
		runtime.System("Late."),
	}
	for _, test := range []struct {
		status  int
		refusal string
		want    []string
	}{
		{400, "tools.function.parameters is not a valid moonshot flavored json schema", []string{"use the moonshot profile"}},
		{400, "System message must be at the beginning.", []string{system}},
		{500, "Conversation roles must alternate user/assistant/user/assistant/...", []string{system, roles}},
		{400, "Unexpected role 'user' after role 'tool'", []string{roles}},
		{400, `{"type":"invalid_request_message_order","message":"Expected last role User or Tool"}`, []string{roles}},
		{400, "deepseek-reasoner does not support successive user or assistant messages", []string{roles}},
		{400, "messages.1.content.0: Invalid `signature` in `thinking` block", []string{reasoning}},
		{400, "`thinking` or `redacted_thinking` blocks in the latest assistant message cannot be modified.",
			[]string{reasoning}},
		{400, `{"code":"invalid_encrypted_content","message":"Encrypted content organization_id did not match."}`,
			[]string{reasoning}},
		{400, "The encrypted content for item rs_68 could not be verified.", []string{reasoning}},
		{404, "Item with id 'rs_68' not found.", []string{reasoning}},
		{400, "Function call is missing a thought_signature in functionCall parts.", []string{reasoning}},
		{400, "Corrupted thought signature.", []string{reasoning}},
		{400, "Could not process image", []string{media}},
		{500, "image input is not supported", []string{media}},
		{413, "", []string{media}},
		{503, "The image service is busy.", nil},
		{503, "Could not check the thought signature.", nil},
		{400, "The model is retired.", nil},
		{400, "The prompt is longer than the maximum model length. For image inputs, the number of tokens varies.", nil},
	} {
		var used []string
		noteRemedy := func(_ []string, attribute slog.Attr) slog.Attr {
			if attribute.Key == "adjustment" {
				used = append(used, attribute.Value.String())
			}
			return attribute
		}
		var log strings.Builder
		logger := slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{ReplaceAttr: noteRemedy}))
		model, refusals := refusingModel(API{LateInstructions: true}, test.status, test.refusal,
			func(Step) bool { return true })
		_, err := runtime.Loop{Model: model, Logger: logger}.Run(t.Context(), messages...)
		require.Error(t, err)
		assert.Equal(t, test.want, used, test.refusal)
		assert.Equal(t, len(test.want)+1, *refusals, test.refusal)
		assert.Equal(t, len(test.want), strings.Count(log.String(), "level=WARN"), test.refusal)
	}
}

func TestRefusedReasoningStaysOutOfItsOwnHistoryAlone(t *testing.T) {
	var stale [][]bool
	api := API{Send: func(_ context.Context, step Step, reply *Reply) (runtime.Message, error) {
		turns := slices.DeleteFunc(slices.Clone(step.Turns), func(turn Turn) bool { return turn.Echo == "" })
		stale = append(stale, nil)
		for _, turn := range turns {
			stale[len(stale)-1] = append(stale[len(stale)-1], turn.StaleReasoning)
		}
		if strings.Contains(turns[0].Echo, "refused") && !turns[0].StaleReasoning {
			return runtime.Message{}, reply.parseError(400, "Corrupted thought signature.", nil)
		}
		reply.Stop("stop", "")
		return runtime.Message{Text: "Done.", Echo: runtime.Echo{Data: `{"signature":"new"}`}}, nil
	}}
	history := func(signature string) []runtime.Message {
		echo := runtime.Echo{Data: `{"signature":"` + signature + `"}`}
		turn := runtime.Message{Role: runtime.RoleAssistant, Text: "Yes.", Echo: echo}
		return []runtime.Message{runtime.User("Go."), turn, runtime.User("On.")}
	}
	loop := runtime.Loop{Model: New(api)}
	run, err := loop.Run(t.Context(), history("refused")...)
	require.NoError(t, err)
	require.NoError(t, runtime.Loop{Model: New(api)}.Continue(t.Context(), run, runtime.User("More.")))
	_, err = loop.Run(t.Context(), history("good")...)
	require.NoError(t, err)
	assert.Equal(t, [][]bool{{false}, {true}, {true, false}, {false}}, stale)
}
