package abridge_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime/internal/abridge"
)

func TestWhatIsKept(t *testing.T) {
	const digits = `[0,1,2,3,4,5,6,7,8,9]`
	for _, c := range []struct {
		text           string
		limit          int
		short, missing string
	}{
		{digits, 8, `[0,1,2]`, "the list has the first 3 of its 10 items"},
		{
			`{"a":["x"],"page":{"rows":` + digits + `,"next":"c"}}`, 46,
			`{"a":["x"],"page":{"rows":[0,1,2],"next":"c"}}`, `"rows" has the first 3 of its 10 items`,
		},
		{
			`{"a":` + digits + `,"b":` + digits + `}`, 21,
			`{"a":[0,1],"b":[0,1]}`, `"a" has the first 2 of its 10 items; "b" has the first 2 of its 10 items`,
		},
		{
			`{"data":[{"rows":` + digits + `,"next":"c"}]}`, 36,
			`{"data":[{"rows":[0,1],"next":"c"}]}`, `"rows" has the first 2 of its 10 items`,
		},
		{`["a\"],", "b\\", "cccccc"]`, 20, `["a\"],", "b\\"]`, "the list has the first 2 of its 3 items"},
		{"[\r\n  1.0,\r\n  9007199254740993\r\n]\r\n", 20, "[\r\n  1.0]\r\n", "the list has the first 1 of its 2 items"},
		{`{"a":1,"b":2,"c":3,"next":"c"}`, 25, `{"a":1,"b"[…]next":"c"}`, "10 of its 30 bytes are missing, at the mark […]"},
		{"Иркутск и Омск", 15, "Ир[…]ск", "18 of its 26 bytes are missing, at the mark […]"},
		{"[not JSON at all]", 11, "[no[…]ll]", "11 of its 17 bytes are missing, at the mark […]"},
	} {
		short, missing := abridge.Text(c.text, c.limit)
		assert.Equal(t, c.short, short)
		assert.Equal(t, c.missing, missing)
	}
}

func TestLongStringKeepsItsEndsAndTheJSONStaysValid(t *testing.T) {
	log := "start" + strings.Repeat(`ž\\\"\ud83d\ude00\u00e9`, 1000) + "end"
	for limit := 500; limit < 550; limit++ {
		short, missing := abridge.Text(`{"files":[{"log":"`+log+`"},{"log":""}],"next":"c"}`, limit)
		var got struct {
			Files []struct{ Log string }
			Next  string
		}
		require.NoError(t, json.Unmarshal([]byte(short), &got))
		assert.LessOrEqual(t, len(short), limit)
		assert.Regexp(t, `^start[ž\\"😀é]{30,}\[…\][ž\\"😀é]{30,}end$`, got.Files[0].Log)
		assert.Equal(t, "c", got.Next)
		assert.Equal(t,
			`"files" has the first 1 of its 2 items; "log" of 24010 bytes lacks its middle, at the mark […]`, missing)
	}
}

func TestAStringOnItsOwnStaysValid(t *testing.T) {
	for limit := 500; limit < 520; limit++ {
		short, _ := abridge.Text(`"`+strings.Repeat(`\u00e9\"`, 1000)+`"`, limit)
		assert.True(t, json.Valid([]byte(short)), short)
	}
}

// randomValue returns a value whose objects each have a cursor.
func randomValue(random *rand.Rand, depth int) any {
	switch kind := random.IntN(5); {
	case depth == 0 || kind == 0:
		return []any{nil, 1.5, `a"],\`, strings.Repeat("ž\n", 600)}[random.IntN(4)]
	case kind <= 2:
		list := make([]any, random.IntN(6))
		for i := range list {
			list[i] = randomValue(random, depth-1)
		}
		return list
	}
	return map[string]any{"a": randomValue(random, depth-1), "b": randomValue(random, depth-1), "next": "cursor"}
}

// assertAbridges checks that short is whole, less the ends of lists and the middles of strings.
func assertAbridges(t *testing.T, whole, short any) {
	switch short := short.(type) {
	case []any:
		for i, item := range short {
			assertAbridges(t, whole.([]any)[i], item)
		}
	case map[string]any:
		for key, member := range whole.(map[string]any) {
			assertAbridges(t, member, short[key])
		}
	case string:
		start, end, isCut := strings.Cut(short, "[…]")
		text := whole.(string)
		assert.True(t, short == text || isCut && strings.HasPrefix(text, start) && strings.HasSuffix(text, end))
	default:
		assert.Equal(t, whole, short)
	}
}

func TestJSONLosesOnlyItemsAndTheMiddlesOfStrings(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		whole := []any{randomValue(random, 4), strings.Repeat("x", 2000)}
		text, err := json.MarshalIndent(whole, "", " ")
		require.NoError(t, err)
		limit := 2 + random.IntN(len(text)-2)
		short, _ := abridge.Text(string(text), limit)
		assert.LessOrEqual(t, len(short), limit)
		var value any
		require.NoError(t, json.Unmarshal([]byte(short), &value))
		assertAbridges(t, whole, value)
	}
}

func FuzzText(f *testing.F) {
	f.Add(`{"a":[1, {"b":["\"]",[]]} ,null],"c":"@","d":[ ]}`, uint16(200))
	f.Add(` [ [["@"], true], -1e5 ] `, uint16(9))
	f.Add("ž@", uint16(20))
	f.Fuzz(func(t *testing.T, text string, size uint16) {
		text = strings.Replace(text, "@", strings.Repeat(`\\ž\ud83d\ude00`, 80), 3) // No fuzzer makes long strings soon.
		limit := int(size)
		if len(text) <= limit {
			return
		}
		short, missing := abridge.Text(text, limit)
		assert.LessOrEqual(t, len(short), max(limit, len("[…]")))
		assert.NotEmpty(t, missing)
		assert.NotContains(t, missing, "\n")
		if utf8.ValidString(text) {
			assert.True(t, utf8.ValidString(short+missing))
		}
		if !strings.Contains(missing, "bytes are missing") {
			assert.True(t, json.Valid([]byte(short)), short)
		}
	})
}

// BenchmarkText shows that the time grows in step with the result, whatever its shape is.
func BenchmarkText(b *testing.B) {
	for name, shape := range map[string]func(n int) string{
		"list":   func(n int) string { return "[" + strings.Repeat(`{"id":1,"tags":["a"]},`, n) + "0]" },
		"lists":  func(n int) string { return "{" + strings.Repeat(`"k":["aaaaaaaaaaaaa"],`, n) + `"z":0}` },
		"string": func(n int) string { return `{"log":"` + strings.Repeat(`a line of a long log\n`, n) + `"}` },
		"nested": func(n int) string {
			return strings.Repeat("[", n/20) + `"` + strings.Repeat("a", 22*n) + `"` + strings.Repeat("]", n/20)
		},
	} {
		for _, times := range []int{1, 10} {
			text := shape(times * 10_000)
			b.Run(fmt.Sprintf("input=%s/with=x%d", name, times), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					abridge.Text(text, 128<<10)
				}
			})
		}
	}
}
