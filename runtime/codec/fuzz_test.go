package codec_test

import (
	"context"
	"encoding/json"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/codec"
)

// hugeExponent matches a number that the validator would spend minutes on.
var hugeExponent = regexp.MustCompile(`\d[eE][+-]?\d{4}`)

// singleAtBound matches a float32 that may have been rounded onto one of its bounds.
var singleAtBound = regexp.MustCompile(`"single":0\.[13][,}]`)

func FuzzDispatch(f *testing.F) {
	for i, s := range subjects() {
		for seed := range uint64(3) {
			a := newAuthor(s, seed)
			f.Add(uint8(i), a.write(a.call(s), style{seed > 0, seed > 1}))
		}
		for _, c := range repairCases {
			if c.tool == s.name {
				f.Add(uint8(i), c.arguments)
			}
		}
	}
	f.Fuzz(func(t *testing.T, tool uint8, sent string) {
		s := subjects()[int(tool)%len(subjects())]
		if result := checkCall(t, s, sent); result.Err == nil && !hugeExponent.MatchString(sent+result.Content) {
			requireEchoIsValid(t, s, sent, result)
			// A float is checked after it is rounded, and the validator does not round.
			if len(result.Repairs) == 0 && !longNumber.MatchString(sent) && !singleAtBound.MatchString(result.Content) {
				require.NoError(t, s.validate(parse(sent)))
			}
		}
		checkString(t, `"`+sent+`"`)
		checkString(t, marshal(sent))
	})
}

var surrogate = regexp.MustCompile(`\\u[dD][89a-fA-F]`)

// checkString compares the reading and the writing of a string with encoding/json's,
// which replaces what the codec refuses: invalid UTF-8 and lone surrogates.
func checkString(t *testing.T, literal string) {
	t.Helper()
	var got, want string
	refused := codec.Check(literal, func(d *codec.Decoder) { got = d.String() })
	if json.Unmarshal([]byte(literal), &want) != nil || !utf8.ValidString(literal) {
		require.NotEmpty(t, refused, "%q", literal)
		return
	}
	if len(refused) > 0 {
		require.True(
			t,
			surrogate.MatchString(literal) && strings.ContainsRune(want, utf8.RuneError),
			"%q: %v",
			literal,
			refused,
		)
		return
	}
	require.Equal(t, want, got)
	require.Equal(t, []any{want}, parse(returning(t, "anything", []any{want}).Content))
}

// rawTool returns the text of its arguments, after any repair of their syntax.
var rawTool = codec.NewToolset(func(d *codec.Decoder, _ string) runtime.Binding {
	return codec.Bind(d,
		func(d *codec.Decoder, raw *json.RawMessage) { *raw = d.Raw() },
		func(_ context.Context, e *codec.Encoder, raw *json.RawMessage) error {
			e.Text(string(*raw))
			return nil
		})
}, runtime.Definition{Name: "raw"})

func mend(t *testing.T, sent string) (string, runtime.Result) {
	result := rawTool.Dispatch(t.Context(), runtime.Call{Name: "raw", Arguments: sent})
	return result.Content, result
}

func FuzzRepair(f *testing.F) {
	for _, c := range repairCases {
		f.Add(c.arguments)
	}
	f.Fuzz(func(t *testing.T, sent string) {
		text, result := mend(t, sent)
		if result.Err == nil {
			require.True(t, json.Valid([]byte(text)), "%q", text)
			require.True(t, len(result.Repairs) > 0 || text == strings.Trim(sent, " \t\r\n"), "%q", text)
		}
		if json.Valid([]byte(sent)) {
			// A slip in front has the repair go over all the valid text behind it.
			text, slipped := mend(t, `{'a':`+sent+`}`)
			if slipped.Err == nil {
				require.Equal(t, `{"a":`+sent+`}`, text)
				require.Equal(t, []string{quotes}, lines(slipped.Repairs))
			} else {
				require.True(t, !utf8.ValidString(sent) || surrogate.MatchString(sent) || len(sent) > 255, "%v", slipped.Err)
			}
		}
		// A container ends with its last bracket, and a wrapping with its last mark.
		if whole := strings.TrimRight(
			sent,
			" \t\r\n",
		); result.Err == nil && strings.HasPrefix(text, "{") &&
			strings.Contains(whole, "{") {
			for n := strings.IndexByte(whole, '{') + 1; n < len(whole); n += 1 + len(whole)/100 {
				_, cut := mend(t, whole[:n])
				require.Error(t, cut.Err, "%q", whole[:n])
			}
		}
	})
}
