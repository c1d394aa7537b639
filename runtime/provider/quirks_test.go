package provider

import (
	"context"
	"encoding/json"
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
