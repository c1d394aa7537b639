package codec_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/codec"
	"github.com/toolgen/toolgen/runtime/codec/internal/fixture"
)

const critique = `{"summary": "Zażółć \"天気\" \ud83d\ude00\n", "score": 85, "currency": "EUR", "words": ["one", "two"],
	"span": {"from": 1, "to": 2}, "shapes": [{"type": "text_box", "text": "hello"}, {"radius": 1.5, "type": "circle"}],
	"notes": {"key": "value"}, "pair": [1, 2], "address": "10.0.0.12", "wait": "1h30m", "extra": [null, {"a": true}]}`

func TestPartialGrowsToTheWholeAnswer(t *testing.T) {
	pythonic := strings.NewReplacer(`\"`, `"`, `"`, `'`, "true", "True").Replace(critique)
	for _, text := range []string{critique, "```json\n" + critique + "\n```", "\ufeff" + critique, pythonic} {
		whole, err := fixture.CritiqueAnswer.Decode(text)
		require.NoError(t, err)
		var before fixture.Critique
		for end := range len(text) + 1 {
			got := fixture.CritiqueAnswer.Partial(text[:end])
			require.True(t, strings.HasPrefix(whole.Summary, got.Summary) && utf8.ValidString(got.Summary), text[:end])
			require.True(t, strings.HasPrefix(got.Summary, before.Summary), text[:end])
			require.True(t, strings.HasPrefix(got.Notes["key"], before.Notes["key"]), text[:end])
			require.GreaterOrEqual(t, len(got.Words), len(before.Words), text[:end])
			require.Contains(t, []int{before.Score, whole.Score}, got.Score, text[:end])
			require.Contains(t, []fixture.Currency{before.Currency, whole.Currency}, got.Currency, text[:end])
			before = got
		}
		assert.Equal(t, whole, before)
	}
}

func TestPartialShowsWhatHasArrived(t *testing.T) {
	for prefix, want := range map[string]fixture.Critique{
		``:                              {},
		`Let me think`:                  {},
		`{"summary": "Go`:               {Summary: "Go"},
		`{"Summary": "Good", "span":`:   {Summary: "Good"},
		`{"score": 8`:                   {},
		`{"score": "85", "sum`:          {Score: 85},
		`{"words": ["a", "b`:            {Words: []fixture.Word{"a", "b"}},
		`{"span": {"from": 3, "to": 1`:  {Span: &fixture.Span{From: 3}},
		`{"notes": {"a": "x", "b": "y`:  {Notes: map[string]string{"a": "x", "b": "y"}},
		`{"summary": "Good"}`:           {Summary: "Good", Language: "en"},
		`{"secret": "s", "summary": "a`: {Summary: "a"},

		`{"shapes": [{"type": "text_box", "text": "he`: {Shapes: []fixture.Shape{&fixture.TextBox{Text: "he"}}},
	} {
		assert.Equal(t, want, fixture.CritiqueAnswer.Partial(prefix), prefix)
	}
}

func TestPartialKeepsNothingOfAnEnvelope(t *testing.T) {
	fields := codec.NewFields([]codec.Field{{Name: "name"}})
	definition := runtime.Definition{Name: runtime.AnswerTool, Parameters: codec.Schema(`{"type":"object"}`)}
	answer := codec.NewAnswer(definition, func(d *codec.Decoder, name *string) {
		for object := d.Object(fields); object.Next(); {
			*name = d.String()
		}
	})
	assert.Empty(t, answer.Partial(`{"name":"final_answer","arguments":{}}`))
	assert.Equal(t, "Ada", answer.Partial(`{"name":"final_answer","arguments":{"name":"Ada"}}`))
}

func TestPartialIsNotValidated(t *testing.T) {
	// Validate would panic on "boom", and a call's faults are not listed past the twentieth.
	text := `{"score": 500, "words": ["boom", "", "bad"], "pair": [1, 2, 3], "currency": 7, ` +
		strings.Repeat(`"unknown": 1, `, 30) + `"summary": "a`
	want := fixture.Critique{Score: 500, Words: []fixture.Word{"boom", "", "bad"}, Pair: [2]int{1, 2}, Summary: "a"}
	assert.Equal(t, want, fixture.CritiqueAnswer.Partial(text))

	_, err := fixture.CritiqueAnswer.Decode(`{"summary": "Good.", "score": 1, "currency": "EUR", "words": ["bad"]}`)
	assert.ErrorContains(t, err, "words[0]: is bad", "the next use of the decoder validates again")
}

func TestPartialTakesAnyPrefixOfAnyKindOfValue(t *testing.T) {
	compared := 0
	forEachCall(t, 10, func(t *testing.T, s subject, a author, call any) {
		for _, value := range []any{call, a.mutate(call)} {
			text := `{"` + s.name + `": ` + a.write(value, style{syntax: a.IntN(2) == 0, meaning: a.IntN(2) == 0}) + `}`
			for range 30 {
				prefix := text[:a.IntN(len(text))]
				require.NotPanics(t, func() { fixture.EchoesAnswer.Partial(prefix) }, prefix)
			}
			if whole, err := fixture.EchoesAnswer.Decode(text); err == nil {
				require.Equal(t, whole, fixture.EchoesAnswer.Partial(text), text)
				compared++
			}
		}
	})
	assert.Greater(t, compared, 50)
}

func FuzzPartial(f *testing.F) {
	f.Add(critique, uint(100))
	f.Add(`{'words': ['boom', True,], "extra": "{\"a\": [`, uint(20))
	f.Add(`{"arguments": {"summary": "Good.", "score": 1, "currency": "eur", "words": "[]"}}`, uint(50))
	f.Add(`{"maps": {}, "limits": {}, "converted": {}, "unique": {}, "special": {}}`, uint(9))
	f.Fuzz(func(t *testing.T, text string, cut uint) {
		assert.Empty(t, fixture.CritiqueAnswer.Partial(text[:cut%uint(len(text)+1)]).Secret)
		fixture.EchoesAnswer.Partial(text)
		got := fixture.CritiqueAnswer.Partial(text)
		if whole, err := fixture.CritiqueAnswer.Decode(text); err == nil && json.Valid([]byte(text)) && text[0] == '{' {
			assert.Equal(t, whole, got)
		}
	})
}

func BenchmarkPartial(b *testing.B) {
	for _, input := range []struct{ name, start, repeated string }{
		{"text", `{"summary": "`, `Zażółć \"天気\"\n `},
		{"unions", `{"shapes": [`, `{"shapes": [{"radius": 1.5, "type": "circle"}], "type": "group"}, `},
		{"mistakes", `{"words": [`, `{"a": 1}, 2, `},
	} {
		for _, scale := range []int{1, 10} {
			text := input.start + strings.Repeat(input.repeated, 1000*scale)
			b.Run(fmt.Sprintf("input=%s/with=x%d", input.name, scale), func(b *testing.B) {
				for i := 0; b.Loop(); i++ {
					fixture.CritiqueAnswer.Partial(text[:len(text)-i%100])
				}
			})
		}
	}
}
