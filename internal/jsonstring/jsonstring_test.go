package jsonstring_test

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/internal/jsonstring"
)

// The pieces of a string's content. The last of the valid ones are the bytes that
// a borrow in the word arithmetic can mark by mistake.
var (
	validPieces = []string{
		"a", "plain words ", strings.Repeat("x", 70), "ž", "語", "한", "ก", "😀", "\x7f", `\n`, `\t`, `\"`, `\\`, `\/`,
		`\u0041`, `\u017E`, `\u8a9e`, `\ud83d\ude00`, `\u0000`, `\ufffd`, " ", "#", "!", "]",
	}
	stoppers = []string{`"`, `\q`, `\u12g4`, `\ud83d `, `\ud83d\u0041`, `\ude00`}
)

func randomContent(random *rand.Rand) string {
	// A few kinds of piece at a time give both dense escapes and long plain runs.
	kinds := random.Perm(len(validPieces))[:1+random.IntN(8)]
	var content strings.Builder
	for range random.IntN(400) {
		content.WriteString(validPieces[kinds[random.IntN(len(kinds))]])
	}
	return content.String()
}

func TestUnescapingAgreesWithEncodingJSON(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		content := randomContent(random)
		var want string
		require.NoError(t, json.Unmarshal([]byte(`"`+content+`"`), &want))
		for _, rest := range []string{"", `\`, `\u00`, stoppers[random.IntN(len(stoppers))] + randomContent(random)} {
			got, read := jsonstring.AppendUnescaped([]byte("kept"), content+rest)
			require.Equal(t, "kept"+want, string(got), "%q", content+rest)
			require.Equal(t, len(content), read, "%q", content+rest)
		}
		var again string
		require.NoError(t, json.Unmarshal(jsonstring.Append(nil, want), &again))
		require.Equal(t, want, again)
	}
}

func isText(text string) bool {
	return utf8.ValidString(text) && !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' })
}

func TestIsTextKnowsEachStartOfACharacter(t *testing.T) {
	padding := strings.Repeat("ž", 40)
	for pair := range 1 << 16 {
		for _, rest := range []string{"", "\x80", "\xbf\x80", "a", "\x80\xc0"} {
			text := string([]byte{byte(pair >> 8), byte(pair)}) + rest
			// A long text is read in pairs, so the character comes at an even and an odd place.
			for _, whole := range []string{text, text + padding, "a" + text + padding} {
				if jsonstring.IsText(whole) != isText(text) {
					t.Fatalf("IsText(%q) is %v", whole, !isText(text))
				}
			}
		}
	}
}

func TestIsTextFindsABadByteAnywhere(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 3000 {
		text := []byte(randomContent(random) + randomContent(random) + ".")
		require.True(t, jsonstring.IsText(string(text)), "%q", text)
		text[random.IntN(len(text))] = byte(random.IntN(256))
		require.Equal(t, isText(string(text)), jsonstring.IsText(string(text)), "%q", text)
	}
}

func TestAppendReplacesOnlyWhatIsNotUTF8(t *testing.T) {
	assert.Equal(t, "\"<ž>\ufffd\\u0001\u2028\\\"\"", string(jsonstring.Append(nil, "<ž>\xff\x01\u2028\"")))
}

func FuzzUnescape(f *testing.F) {
	for seed := range uint64(8) {
		f.Add(randomContent(rand.New(rand.NewPCG(seed, 5))))
	}
	f.Fuzz(func(t *testing.T, content string) {
		require.Equal(t, isText(content), jsonstring.IsText(content))
		got, read := jsonstring.AppendUnescaped(nil, content)
		if content = content[:read]; isText(content) {
			var want string
			require.NoError(t, json.Unmarshal([]byte(`"`+content+`"`), &want))
			require.Equal(t, want, string(got))
		}
	})
}
