package provider

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func quoted(escaped string) string { return `"` + escaped + `"` }

// FuzzText checks that a string reads the same in one piece as in two, and as encoding/json reads it unless that would
// replace something.
func FuzzText(f *testing.F) {
	f.Add(`a\"\\\/\b\f\n\r\t\u00e9`, `\uFFFD`)
	f.Add(`\ud83d`, `\uDE42`)
	f.Add(`\ud83d\ud83d`, `\ude42\ude42`)
	f.Add(`\ud83d`, "\xff")
	f.Add(`\\ud83d`, "")
	f.Fuzz(func(t *testing.T, first, second string) {
		if !json.Valid([]byte(quoted(first))) || !json.Valid([]byte(quoted(second))) {
			return
		}
		var pieces, whole Text
		deltas := pieces.AddJSON(quoted(first)) + pieces.AddJSON(quoted(second))
		whole.AddJSON(quoted(first + second))
		require.True(t, strings.HasPrefix(pieces.String(), deltas))
		require.Equal(t, whole.String(), pieces.String())
		require.Equal(t, utf8.ValidString(whole.String()) && utf8.ValidString(first+second), Sendable(quoted(first+second)))
		var want string
		require.NoError(t, json.Unmarshal([]byte(quoted(first+second)), &want))
		if utf8.ValidString(whole.String()) {
			require.Equal(t, want, whole.String())
		} else {
			require.Contains(t, want, "\uFFFD")
		}
	})
}

func TestObjectOrEmpty(t *testing.T) {
	for _, arguments := range []string{` { "b": 1, "a": 1.0 } `, `{"s":"\ud83d\ude42"}`, `{"s":"\\ud83d"}`} {
		assert.Equal(t, arguments, objectOrEmpty(arguments))
	}
	for _, arguments := range []string{
		"", "null", "[]", `"{}"`, "{}{}", `{"a":1,}`, `{"s":"\uDE42"}`, "{\"s\":\"\xff\"}",
		`{"a":` + strings.Repeat("[", 20<<20),
	} {
		assert.Equal(t, "{}", objectOrEmpty(arguments))
	}
}
