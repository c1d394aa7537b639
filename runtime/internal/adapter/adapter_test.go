package adapter

import (
	"encoding/json"
	"net/url"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime"
)

// FuzzText checks that a string reads the same in one piece as in two, and as
// encoding/json reads it unless that would replace something.
func FuzzText(f *testing.F) {
	f.Add(`a\"\\\/\b\f\n\r\t\u00e9`, `\uFFFD`)
	f.Add(`\ud83d`, `\uDE42`)
	f.Add(`\ud83d\ud83d`, `\ude42\ude42`)
	f.Add(`\ud83d`, "\xff")
	f.Fuzz(func(t *testing.T, first, second string) {
		quoted := func(escaped string) JSON { return JSON(`"` + escaped + `"`) }
		if !valid(string(quoted(first))) || !valid(string(quoted(second))) {
			return
		}
		var text Text
		deltas := text.Add(quoted(first).Parse()) + text.Add(quoted(second).Parse())
		require.True(t, strings.HasPrefix(text.String(), deltas))
		require.Equal(t, Exact(quoted(first+second).Parse()), text.String())
		var want string
		require.NoError(t, json.Unmarshal([]byte(quoted(first+second)), &want))
		if utf8.ValidString(text.String()) {
			require.Equal(t, want, text.String())
		} else {
			require.Contains(t, want, "\uFFFD")
		}
	})
}

func TestObjectOrEmpty(t *testing.T) {
	for _, arguments := range []string{` { "b": 1, "a": 1.0 } `, `{"s":"\ud83d\ude42"}`, `{"s":"\\ud83d"}`} {
		assert.Equal(t, arguments, ObjectOrEmpty(arguments))
	}
	for _, arguments := range []string{"", "null", "[]", `"{}"`, "{}{}", `{"a":1,}`, `{"s":"\uDE42"}`, "{\"s\":\"\xff\"}", `{"a":` + strings.Repeat("[", 20<<20)} {
		assert.Equal(t, "{}", ObjectOrEmpty(arguments))
	}
}

func TestLegalName(t *testing.T) {
	for name, want := range map[string]string{
		"get-weather_2": "get-weather_2", "": "unnamed", "2nd": "_2nd", "-a": "_-a", "да b.c": "___b_c",
		"functions.f<|channel|>x": "f", strings.Repeat("a", 99): strings.Repeat("a", 64),
	} {
		assert.Equal(t, want, legalName(name))
	}
}

func TestProviderTellsAGatewaysVendorsApart(t *testing.T) {
	endpoint, err := url.Parse("https://user:secret@Gateway.test/v1?key=secret")
	require.NoError(t, err)
	for model, family := range map[string]string{
		"": "", "gpt-6-luna": " gpt", "o3": " o", "Qwen3:8b": " qwen", "x-ai/grok-4": " x-ai/grok",
		"anthropic/claude-opus-5.5": " anthropic/claude", "us.anthropic.claude-haiku-5-5": " us.anthropic.claude",
	} {
		assert.Equal(t, "gateway.test/v1"+family, Provider(endpoint, model))
	}
}

func TestTidyKeepsAProvidersOwnIDs(t *testing.T) {
	long := strings.Repeat("x", 200)
	history := []runtime.Message{
		{Role: runtime.RoleAssistant, Calls: []runtime.Call{{ID: long}}, Echo: runtime.Echo{Provider: "here"}},
		{Role: runtime.RoleTool, Results: []runtime.Result{{}}},
	}
	for provider, want := range map[string]int{"here": 200, "there": 9} {
		turns, err := Target{Provider: provider, ForeignID: UsualTarget.ForeignID}.Tidy(history)
		require.NoError(t, err)
		assert.Len(t, turns[1].Results[0].Call.ID, want)
	}
}

func TestTidyRefusesADamagedHistory(t *testing.T) {
	for want, message := range map[string]runtime.Message{
		"1 results for 0 calls": {Role: runtime.RoleTool, Results: []runtime.Result{{}}},
		"is not JSON":           {Role: runtime.RoleAssistant, Echo: runtime.Echo{Provider: "here", Data: "{"}},
		"only a user's message": {Role: runtime.RoleSystem, Media: []runtime.Media{{}}},
		"unknown role":          {Role: "narrator"},
	} {
		_, err := Target{Provider: "here"}.Tidy([]runtime.Message{message})
		require.ErrorContains(t, err, want)
	}
}

func TestWhichServiceErrorsAreTemporary(t *testing.T) {
	for _, test := range []struct {
		status int
		inner  string
		want   bool
	}{
		{400, `{"code":503}`, false},
		{401, `{}`, false},
		{408, `{}`, true},
		{429, `{"code":"rate_limit_exceeded"}`, true},
		{429, `{"code":"insufficient_quota"}`, false},
		{429, `{"type":"rate_limit_error","details":{"error_code":"enforced_spend_limit_reached"}}`, false},
		{529, `{"type":"overloaded_error"}`, true},
		{200, `{"type":"overloaded_error"}`, true},
		{200, `{"type":"invalid_request_error"}`, false},
		{200, `{"code":"context_length_exceeded"}`, false},
		{200, `{"code":"402"}`, false},
		{200, `{"code":400,"status":"INVALID_ARGUMENT"}`, false},
		{200, `{"code":503,"status":"UNAVAILABLE"}`, true},
	} {
		var failure *runtime.ServiceError
		require.ErrorAs(t, ServiceError(test.status, `{"error":`+test.inner+`}`, nil), &failure)
		assert.Equal(t, test.want, failure.Temporary, "%d %s", test.status, test.inner)
		assert.Equal(t, test.status, failure.Status)
	}
}
