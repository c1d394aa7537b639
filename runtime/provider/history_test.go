package provider

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/profile"
)

// stepFor returns the step that an API is sent for a request.
func stepFor(api API, request runtime.Request, options ...Option) (step Step, err error) {
	api.Send = func(_ context.Context, sent Step, reply *Reply) (runtime.Message, error) {
		step, reply.Ended = sent, true
		return runtime.Message{Text: "Done."}, nil
	}
	_, _, err = New(api, options...).Respond(context.Background(), request)
	return step, err
}

func turnsFor(t *testing.T, messages ...runtime.Message) []Turn {
	step, err := stepFor(API{Name: "here"}, runtime.Request{Messages: messages})
	require.NoError(t, err)
	return step.Turns
}

// answered returns a turn with one call for each result, and the results.
func answered(arguments string, results ...runtime.Result) []runtime.Message {
	turn := runtime.Message{Role: runtime.RoleAssistant}
	for range results {
		turn.Calls = append(turn.Calls, runtime.Call{Name: "f", Arguments: arguments})
	}
	return []runtime.Message{turn, {Role: runtime.RoleTool, Results: results}}
}

func TestLegalName(t *testing.T) {
	for name, want := range map[string]string{
		"get-weather_2": "get-weather_2", "": "unnamed", "2nd": "_2nd", "-a": "_-a", "да b.c": "___b_c",
		"functions.f<|channel|>x": "f", strings.Repeat("a", 99): strings.Repeat("a", 64),
	} {
		assert.Equal(t, want, legalName(name))
	}
}

func TestNameTellsAGatewaysVendorsApart(t *testing.T) {
	endpoint, err := url.Parse("https://user:secret@Gateway.test/v1?key=secret")
	require.NoError(t, err)
	for model, family := range map[string]string{
		"": "", "gpt-6-luna": " gpt", "o3": " o", "Qwen3:8b": " qwen", "x-ai/grok-4": " x-ai/grok",
		"anthropic/claude-opus-5.5": " anthropic/claude", "us.anthropic.claude-haiku-5-5": " us.anthropic.claude",
	} {
		assert.Equal(t, "gateway.test/v1"+family, Name(endpoint, model))
	}
}

func TestAServiceGetsItsOwnIDsBack(t *testing.T) {
	for service, want := range map[string]int{"here": 200, "there": 9} {
		history := answered("{}", runtime.Result{})
		history[0].Calls[0].ID, history[0].Echo.Provider = strings.Repeat("x", 200), service
		assert.Len(t, turnsFor(t, history...)[1].Results[0].Call.ID, want)
	}
}

func TestADamagedHistoryIsRefused(t *testing.T) {
	for want, message := range map[string]runtime.Message{
		"1 results for 0 calls":   {Role: runtime.RoleTool, Results: []runtime.Result{{}}},
		"is not JSON":             {Role: runtime.RoleAssistant, Echo: runtime.Echo{Provider: "here", Data: "{"}},
		"cannot hold media":       {Role: runtime.RoleSystem, Media: []runtime.Media{{}}},
		"cannot hold these calls": {Role: runtime.RoleUser, Calls: []runtime.Call{{}}},
		"unknown role":            {Role: "narrator"},
	} {
		_, err := stepFor(API{Name: "here"}, runtime.Request{Messages: []runtime.Message{message}})
		require.ErrorContains(t, err, want)
	}
}

func TestRefusedArgumentsShareALimit(t *testing.T) {
	large := `{"text":"` + strings.Repeat("x", maxRefusedArguments*2/3) + `"}`
	refused := runtime.Result{Content: "Error: too long", Outcome: runtime.NotRun}
	turns := turnsFor(t, answered(large, refused, refused, runtime.Result{Outcome: runtime.Succeeded})...)
	calls := turns[0].Calls
	assert.Equal(t, []int{len(large), 2, len(large)},
		[]int{len(calls[0].Arguments), len(calls[1].Arguments), len(calls[2].Arguments)})
	assert.Regexp(t, `(?s)^Error: too long.*were too long to repeat`, turns[1].Results[1].Text)
}

func TestMediaHaveTheTypeOfTheirBytes(t *testing.T) {
	const jpeg = "\xff\xd8\xff\xe0"
	for _, test := range []struct{ stated, data, want string }{
		{"image/png", jpeg, "image/jpeg"},
		{"IMAGE/JPG; q=1", jpeg, "image/jpeg"},
		{"", jpeg, "image/jpeg"},
		{"text/plain", jpeg, "image/jpeg"},
		{"image/png", "%PDF-1.7", "application/pdf"},
		{"application/pdf", "\xef\xbb\xbf%PDF-1.7", "application/pdf"},
		{"image/png", "<html>Not found</html>", ""},
		{"image/png", "", ""},
	} {
		media := []runtime.Media{{MIMEType: test.stated, Data: []byte(test.data)}}
		result := turnsFor(t, answered("{}", runtime.Result{Media: media})...)[1].Results[0]
		if test.want == "" {
			assert.Empty(t, result.Media)
			assert.Contains(t, result.Text, "cannot show you")
		} else {
			assert.Equal(t, []runtime.Media{{MIMEType: test.want, Data: []byte(test.data)}}, result.Media)
		}
	}
}

func TestAUsersUnsupportedFileFailsOnlyItsOwnMessage(t *testing.T) {
	zip := runtime.User("Open it.", runtime.Media{MIMEType: "application/zip", Data: []byte("PK")})
	_, err := stepFor(API{}, runtime.Request{Messages: []runtime.Message{zip}})
	require.ErrorContains(t, err, `does not take media of type "application/zip"`)
	assert.Contains(t, turnsFor(t, zip, runtime.User("Never mind."))[0].Text, "application/zip, 2 bytes")
}

func TestAForcedChoiceHoldsUntilAValidCall(t *testing.T) {
	invalid, valid := runtime.Result{Invalid: true}, runtime.Result{Outcome: runtime.Failed}
	text := runtime.Message{Role: runtime.RoleAssistant, Text: "No."}
	for name, test := range map[string]struct {
		later []runtime.Message
		want  bool
	}{
		"at the start":        {[]runtime.Message{runtime.System("Be brief.")}, true},
		"after invalid calls": {append(answered("{}", invalid), answered("{}", invalid)...), true},
		"after a mixed turn":  {answered("{}", invalid, valid), false},
		"after a valid call":  {append(answered("{}", valid), answered("{}", invalid)...), false},
		"after a new message": {append(answered("{}", valid), runtime.User("Again.")), true},
		"after a correction":  {[]runtime.Message{text, {Role: runtime.RoleUser, Text: "Wrong.", Correction: true}}, false},
	} {
		step, err := stepFor(API{}, runtime.Request{Messages: append([]runtime.Message{runtime.User("Go.")}, test.later...)})
		require.NoError(t, err)
		assert.Equal(t, test.want, step.Forced, name)
	}
}

func namesOf(tools []profile.Tool) string {
	var names []string
	for _, tool := range tools {
		names = append(names, tool.Name)
	}
	return strings.Join(names, " ")
}

func TestDeferredTools(t *testing.T) {
	define := func(name string) runtime.Definition {
		return runtime.Definition{Name: name, Parameters: json.RawMessage(`{"type":"object"}`), Deferred: name != "search"}
	}
	search, a, b, c, d := define("search"), define("a"), define("b"), define("c"), define("d")
	// The search that found a is no longer in the messages, and b was found last.
	request := runtime.Request{
		Tools:    []runtime.Definition{search, a, b, c},
		Deferred: []runtime.Definition{a, b, c, d},
		Messages: append(answered("{}", runtime.Result{Found: []string{"b", "c", "gone"}}),
			answered("{}", runtime.Result{Found: []string{"b"}})...),
	}
	for _, test := range []struct {
		api     API
		options []Option
		want    string // The tools, the deferred ones, and those that the first search loads.
	}{
		{API{CanDefer: true}, nil, "search a b c||"},
		{API{}, []Option{WithDeferredLoading()}, "search a b c||"},
		{API{}, []Option{WithLimits(2, 0)}, "search b||"},
		{API{ForcedTool: "d"}, nil, "search a b c d||"},
		{API{CanDefer: true}, []Option{WithDeferredLoading(), WithLimits(2, 0)}, "search a|b c d|b c"},
		{API{CanDefer: true, ForcedTool: "b"}, []Option{WithDeferredLoading()}, "search a b|c d|c"},
	} {
		step, err := stepFor(test.api, request, test.options...)
		require.NoError(t, err)
		found := step.Turns[1].Results[0].Found
		assert.Equal(t, test.want, fmt.Sprint(namesOf(step.Tools), "|", namesOf(step.Deferred), "|", namesOf(found)))
	}
}
