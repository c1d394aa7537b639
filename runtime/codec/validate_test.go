package codec_test

import (
	"io"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/codec"
	"github.com/toolgen/toolgen/runtime/codec/internal/fixture"
)

func TestValidate(t *testing.T) {
	var calls []string
	original := fixture.Validated
	fixture.Validated = func(name string) { calls = append(calls, name) }
	t.Cleanup(func() { fixture.Validated = original })

	for _, c := range []struct{ name, arguments, calls, faults string }{
		{"not for absent values", `{"promoted":null}`, "stamp, plan", ""},
		{
			"innermost first", `{"span":{"from":1,"word":"a"},"words":["b","c"]}`,
			"word a, span, word b, word c, stamp, plan", "",
		},
		{"keys and values", `{"index":{"a":1},"spans":{"b":{"from":1}}}`, "word a, span, stamp, plan", ""},
		{"once if promoted", `{"promoted":{"from":1}}`, "span, stamp, plan", ""},
		{"once in a union", `{"step":{"word":"a","type":"say"}}`, "word a, say, stamp, plan", ""},
		{"once despite a later slip", `{"word":"a",'words':['b',],}`, "word a, word b, stamp, plan", ""},
		{"once despite wrapping", `{"arguments":{"words":"[\"a\"]"}}`, "word a, stamp, plan", ""},
		{"after defaults", `{"span":{"from":101}}`, "span", "span: from must not be after to"},
		{"at the root", `{"veto":true}`, "stamp, plan", "the plan was vetoed"},
		{"on a key", `{"index":{"bad":1}}`, "word bad", "index.bad: the key is bad"},
		{"on one line", `{"word":"bad\nnews"}`, "word bad\nnews", "word: is bad; news"},
		{"not past a limit", `{"word":""}`, "", "word: must have at least 1 character; got 0"},
		{
			"not for a wrong type", `{"word":5,"span":[]}`, "",
			"word: must be a string; got 5\nspan: must be an object; got an array",
		},
		{"not with a field missing", `{"span":{"word":"a"}}`, "word a", "span.from: is required"},
		{"not around a refused value", `{"span":{"word":"bad","from":101}}`, "word bad", "span.word: is bad"},
		{
			"not around an unknown key", `{"span":{"form":1,"from":101}}`, "",
			`span.form: is not a known field; did you mean "from"?`,
		},
		{
			"beside a refused value", `{"words":["bad","a",5,"b"],"word":"bad"}`, "word bad, word a, word b, word bad",
			"words[0]: is bad\nwords[2]: must be a string; got 5\nword: is bad",
		},
		{
			"beside a longer name", `{"spans":{"ab":{},"a":{"from":101}}}`, "span",
			"spans.ab.from: is required\nspans.a: from must not be after to",
		},
		{"not for what is cut off", `{"span":{"from":1`, "", cutOff},
	} {
		t.Run(c.name, func(t *testing.T) {
			calls = nil
			result := dispatch("review", c.arguments)
			assert.Equal(t, c.calls, strings.Join(calls, ", "))
			assert.Equal(t, c.faults, strings.Join(faults(result), "\n"))
			assert.Equal(t, c.faults == "", result.Content == "reviewed")
		})
	}
}

func TestValidateThatPanics(t *testing.T) {
	result := dispatch("review", `{"words":["a","boom"]}`)
	assert.Equal(t, runtime.NotRun, result.Outcome)
	assert.Equal(t, "Error: an internal error occurred\nThe tool did not run.", result.Content)

	var panicked *runtime.PanicError
	require.ErrorAs(t, result.Err, &panicked)
	assert.Equal(t, "secret detail", panicked.Value)
	assert.Contains(t, string(panicked.Stack), "Word.Validate")
}

type textFunc func() error

func (f textFunc) UnmarshalText([]byte) error { return f() }

func TestErrorsFromUserCodeLoseTheirCredentials(t *testing.T) {
	// The cut falls inside the URL, which must not keep it from being recognised.
	address := "https://ada:secret@maps.example/find?key=secret&q=" + strings.Repeat("a", 2000)
	fail := textFunc(func() error { return &url.Error{Op: "Get", URL: address, Err: io.EOF} })
	for name, read := range map[string]func(*codec.Decoder){
		"Validate":      func(d *codec.Decoder) { _ = d.String(); d.Validate(fail) },
		"UnmarshalText": func(d *codec.Decoder) { d.UnmarshalText(d.String(), fail) },
		"As":            func(d *codec.Decoder) { d.As(&fail, func() { _ = d.String() }) },
	} {
		assert.Equal(t, []string{`Get "https://maps.example/find": EOF`}, lines(codec.Check(`"a"`, read)), name)
	}
}
