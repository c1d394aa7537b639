package codec_test

import (
	"encoding/json"
	"fmt"
	"math/big"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/toolgen/toolgen/runtime/codec/internal/fixture"
)

func TestIntegersKeepToTheirTypes(t *testing.T) {
	for field, limits := range map[string][2]string{
		"int8": {"-128", "127"}, "int16": {"-32768", "32767"}, "count": {"-32768", "32767"},
		"int32": {"-2147483648", "2147483647"}, "int": {"-9223372036854775808", "9223372036854775807"},
		"uint8": {"0", "255"}, "uint16": {"0", "65535"}, "uint32": {"0", "4294967295"}, "uint": {"0", "18446744073709551615"},
	} {
		call := func(number string) string { return `{"` + field + `":` + number + `}` }
		for i, relation := range []string{"at least", "at most"} {
			limit := limits[i]
			assertAccepted(t, []acceptance{{"scalars", call(limit), ""}, {"scalars", call(limit + ".0"), call(limit)}})

			next := new(big.Rat).Add(rational(json.Number(limit)), big.NewRat(int64(2*i-1), 1)).RatString()
			sign := "-"[i:]
			for _, beyond := range []string{
				next, sign + "18446744073709551617", sign + "1e20", sign + "1e999999999", sign + "1e99999999999999999999",
			} {
				assertRefused(
					t,
					[]refusal{{"scalars", call(beyond), fmt.Sprintf("%s: must be %s %s; got %s", field, relation, limit, beyond)}},
				)
			}
		}
	}
}

func TestIntegersInAnyNotation(t *testing.T) {
	for sent, want := range map[string]string{
		"5.0": "5", "2.5e3": "2500", "2500E-2": "25", "1e+2": "100", "-0": "0", "-0.0e-7": "0", "0e999999999": "0",
		"9007199254740993": "9007199254740993", "9.007199254740993e15": "9007199254740993",
		"0." + strings.Repeat("0", 99) + "1e100": "1",
	} {
		assertAccepted(
			t,
			[]acceptance{{"scalars", `{"int":` + sent + `,"uint":` + sent + `}`, `{"int":` + want + `,"uint":` + want + `}`}},
		)
	}
	for _, sent := range []string{
		"1.5", "-0.1", "1e-1", "1e-999999999", "9007199254740993.5", "1.00000000000000000000001",
	} {
		assertRefused(t, []refusal{{"scalars", `{"int":` + sent + `}`, "int: must be an integer; got " + sent}})
	}
}

func TestFloats(t *testing.T) {
	assertAccepted(t, []acceptance{
		{"scalars", `{"float":1.7976931348623157e+308,"float32":3.4028235e+38}`, ""},
		{"scalars", `{"float":5e-324,"float32":1e-45}`, ""},
		{"scalars", `{"float":-0,"float32":0.1}`, ""},
		{"scalars", `{"float":0e999999999}`, `{"float":0}`},
		{"scalars", `{"float":0.1000000000000000055511151231257827}`, `{"float":0.1}`},
		{"scalars", `{"float":1` + strings.Repeat("0", 200_000) + `e-200000}`, `{"float":1}`},
	})
	const outside = ": is too large or too close to zero; got "
	assertRefused(t, []refusal{
		{"scalars", `{"float":1e309,"float32":-3.5e38}`, "float" + outside + "1e309\nfloat32" + outside + "-3.5e38"},
		{"scalars", `{"float":1e-400,"float32":1e-46}`, "float" + outside + "1e-400\nfloat32" + outside + "1e-46"},
		{
			"scalars",
			`{"float":0.` + strings.Repeat("0", 19_999) + `1e200000}`,
			"float" + outside + "0." + strings.Repeat("0", 62) + "…",
		},
	})
}

func TestNumbersInAny(t *testing.T) {
	for sent, want := range map[string]any{
		"5": 5.0, "0.1": 0.1, "-2.5e3": -2500.0, "9007199254740992": 9007199254740992.0, "1e20": 1e20,
		"9007199254740993":     json.Number("9007199254740993"),
		"-9007199254740993":    json.Number("-9007199254740993"),
		"9.007199254740993e15": json.Number("9.007199254740993e15"),
		"1152921504606846976":  json.Number("1152921504606846976"), // A float holds it, but prints it as …7000.
		"1e999":                json.Number("1e999"),
		"1e-999":               json.Number("1e-999"),
	} {
		got := received[fixture.Special](t, "special", `{"any":{"n":[`+sent+`]},"number":`+sent+`}`)
		assert.Equal(t, map[string]any{"n": []any{want}}, got.Any, sent)
		assert.Equal(t, json.Number(sent), got.Number)
	}
}

func TestRawIsAsSent(t *testing.T) {
	for _, sent := range []string{`{ "b" : 1.0, "a":"\u017e" }`, `null`, `1e999`, `"[1]"`} {
		assert.Equal(t, sent, string(received[fixture.Special](t, "special", `{"raw": `+sent+` }`).Raw))
		assert.Equal(t, sent, string(received[fixture.Unique](t, "unique", `{"raws":[ `+sent+` ]}`).Raws[0]))
	}
}

func TestNumberKeywords(t *testing.T) {
	assertAccepted(t, []acceptance{
		{"limits", `{"closed":1,"open":1,"ratio":-1.5,"chance":5e-324,"single":0.1,"exact":0.1}`, ""},
		{
			"limits",
			`{"closed":100,"open":9,"ratio":1.5,"chance":0.9999999999999999,"single":0.3,"exact":9007199254740992}`,
			"",
		},
		{"limits", `{"fives":-9223372036854775805,"price":0.07,"steps":7.50}`, ""},
		{"limits", `{"fives":0,"price":1e+300,"steps":1e999999999}`, ""},
		{"limits", `{"priority":1e1,"zoom":2.0,"agreed":true}`, `{"priority":10,"zoom":2,"agreed":true}`},
	})
	for _, c := range [][3]string{
		{"closed", "0", "at least 1"}, {"closed", "101", "at most 100"},
		{"open", "0", "at least 1"}, {"open", "10", "at most 9"},
		{"ratio", "-1.51", "at least -1.5"}, {"ratio", "1.5000001", "at most 1.5"},
		{"chance", "0", "greater than 0"}, {"chance", "-0.0", "greater than 0"}, {"chance", "1.0", "less than 1"},
		{"single", "0.09999", "at least 0.1"}, {"single", "0.30001", "at most 0.3"},
		{"exact", "1e-999", "at least 0.1"}, {"exact", "0.09999999999999999999", "at least 0.1"},
		{"exact", "1e999", "at most 9007199254740992"}, {"exact", "9007199254740993", "at most 9007199254740992"},
		{"fives", "9007199254740993", "a multiple of 5"}, {"price", "0.075", "a multiple of 0.01"},
		{"steps", "6", "a multiple of 2.5"}, {"steps", "1e-999999999", "a multiple of 2.5"},
		{"steps", "100000000000000000000000001", "a multiple of 2.5"},
		{"priority", "2", "one of 1, 10"}, {"priority", "1e30", "one of 1, 10"}, {"zoom", "-0.5", "one of 0.5, 2"},
	} {
		assertRefused(t, []refusal{{"limits", `{"` + c[0] + `":` + c[1] + `}`, c[0] + ": must be " + c[2] + "; got " + c[1]}})
	}
}

func TestStringKeywords(t *testing.T) {
	assertAccepted(t, []acceptance{
		{"limits", `{"short":"😀😀😀😀","code":"CZ-123","tagged":"ž aab ž","shelf":"middle"}`, ""},
		{"limits", `{"short":"e\u0301"}`, "{\"short\":\"e\u0301\"}"},
	})
	assertRefused(t, []refusal{
		{"limits", `{"short":"\ud83d\ude00"}`, "short: must have at least 2 characters; got 1"},
		{"limits", `{"short":"žluťo"}`, "short: must have at most 4 characters; got 5"},
		{"limits", `{"code":"CZ-1234"}`, `code: must match ^[A-Z]{2}-\d{1,3}$; got "CZ-1234"`},
		{"limits", `{"code":"CZ-1\n"}`, `code: must match ^[A-Z]{2}-\d{1,3}$; got "CZ-1\n"`},
		{
			"limits",
			`{"tagged":"bbbbbbbbbb"}`,
			"tagged: must have at most 9 characters; got 10\n" + `tagged: must match a{1,3}b; got "bbbbbbbbbb"`,
		},
	})
}

func TestEscapesAtEveryOffset(t *testing.T) {
	for _, piece := range []string{
		`\"`, `\\`, `\/`, `\b\f\n\r\t`, `\u0000`, `\u00e9`, `\uFFFD`, `\uD83D\ude00`, "ž", "日", "😀", "\x7f", "!#[]",
	} {
		for before := range 34 {
			for _, after := range []int{0, 1, 7, 8, 17} {
				sent := `"` + strings.Repeat("a", before) + piece + strings.Repeat("b", after) + piece + `"`
				got := received[fixture.Scalars](t, "scalars", `{"text":`+sent+`}`)
				assert.Equal(t, parse(sent), *got.Text)
			}
		}
	}
}

func TestBytesAndQuotedValues(t *testing.T) {
	assertAccepted(t, []acceptance{
		{
			"scalars",
			`{"bytes":"+/8=","quoted_int":"-9007199254740993","quoted_uint":"255","quoted_float":"1.5",` +
				`"quoted_bool":"false","quoted_text":"\"a\\n\""}`,
			"",
		},
	})
	assertRefused(t, []refusal{
		{"scalars", `{"bytes":"YQ"}`, `bytes: must be base64, with padding; got "YQ"`},
		{"scalars", `{"bytes":[1]}`, "bytes: must be a string; got an array"},
		{"scalars", `{"quoted_int":12}`, `quoted_int: must be an integer in a string, such as "12"; got 12`},
		{"scalars", `{"quoted_int":"1.0"}`, `quoted_int: must be an integer in a string, such as "12"; got "1.0"`},
		{"scalars", `{"quoted_uint":"256"}`, "quoted_uint: must be at most 255; got 256"},
		{"scalars", `{"quoted_bool":"1"}`, `quoted_bool: must be "true" or "false", in quotes; got "1"`},
		{"scalars", `{"quoted_text":"a"}`, `quoted_text: must be a string that holds a JSON string; got "a"`},
	})
}

func TestTimes(t *testing.T) {
	assertAccepted(t, []acceptance{
		{"special", `{"when":"2024-02-29T23:59:59.123456789+05:30"}`, ""},
		{"special", `{"when":"2024-02-29t00:00:00.5000000000z"}`, `{"when":"2024-02-29T00:00:00.5Z"}`},
		{"schedule", `{"day":"2024-02-29","guests":["a"]}`, `2024-02-29T00:00:00Z #1 ["a"]`},
	})
	for _, sent := range []string{
		`""`, `1700000000`, `"2024-02-29"`, `"2024-02-29T10:00:00"`, `"2024-02-29 10:00:00Z"`, `"2023-02-29T10:00:00Z"`,
		`"2024-02-29T1:00:00Z"`, `"2024-02-29T10:00:00,5Z"`, `"2024-02-29T10:00:00+24:00"`, `"2016-12-31T23:59:60Z"`,
		`"2024-02-29T10:00:00.1234567891Z"`,
	} {
		assertOneFault(t, "special", "when", sent)
	}
	assertRefused(t, []refusal{
		{
			"special",
			`{"when":"today"}`,
			`when: must be a date and time with an offset, such as "2006-01-02T15:04:05Z"; got "today"`,
		},
		{
			"schedule",
			`{"day":"2024-02-29T00:00:00Z"}`,
			`day: must be a date, such as "2006-01-02"; got "2024-02-29T00:00:00Z"`,
		},
	})
}

func assertOneFault(t *testing.T, tool, field, value string) {
	t.Helper()
	listed := faults(dispatch(tool, `{"`+field+`":`+value+`}`))
	if assert.Len(t, listed, 1, value) {
		assert.True(t, strings.HasPrefix(listed[0], field+": "), listed[0])
	}
}

func TestDurations(t *testing.T) {
	for sent, want := range map[string]time.Duration{
		"1h30m": 90 * time.Minute, "PT1H30M": 90 * time.Minute, "PT1.5H": 90 * time.Minute, "PT0,5S": time.Second / 2,
		"0s": 0, "-1.5µs": -1500, "-PT1M1S": -61 * time.Second, "P1W1DT1H": 193 * time.Hour, "P0.5D": 12 * time.Hour,
		"2562047h47m16.854775807s": 1<<63 - 1, "PT2562047H47M16.854775807S": 1<<63 - 1,
	} {
		assert.Equal(t, want, *received[fixture.Special](t, "special", `{"wait":"`+sent+`"}`).Wait, sent)
	}
	for _, sent := range []string{
		`3600`, `0`, `"3600"`, `"0"`, `""`, `"1d"`, `"1 h"`, `"P"`, `"PT"`, `"P1DT"`, `"P1M"`, `"P1Y"`, `"PT1S1M"`,
		`"2562048h"`, `"P106752D"`, `"PT2562047H48M"`, `"0.5ns"`, `"PT0.0000000005S"`, `"P0.0000000000001D"`,
	} {
		assertOneFault(t, "special", "wait", sent)
	}
}

func TestDurationBounds(t *testing.T) {
	assertAccepted(
		t,
		[]acceptance{{"snooze", `{"wait":"PT15M"}`, "15m0s false"}, {"snooze", `{"wait":"480m"}`, "8h0m0s false"}},
	)
	for sent, fault := range map[string]string{
		`"14m59s"`: "at least 15m", `"-1h"`: "at least 15m", `"P1D"`: "at most 8h", `900`: "a duration with units",
	} {
		assertOneFault(t, "snooze", "wait", sent)
		assert.Contains(t, dispatch("snooze", `{"wait":`+sent+`}`).Content, "wait: must be "+fault)
	}
}

func TestLongEnumsAreAbridged(t *testing.T) {
	content := dispatch("snooze", `{"wait":"1h","zone":"Europe/Prag"}`).Content
	assert.Contains(t, content, `"z30" and the others in the schema; got "Europe/Prag"; did you mean "Europe/Prague"?`)
}

func TestTextUnmarshalers(t *testing.T) {
	got := received[fixture.Special](
		t,
		"special",
		`{"link":"https://user:pw@example.com/a?b=c","address":"::1","colour":"#FF8000"}`,
	)
	assert.Equal(t, "https://user:pw@example.com/a?b=c", got.Link.String())
	assert.Equal(t, netip.IPv6Loopback(), *got.Address)
	assert.Equal(t, fixture.Colour{R: 255, G: 128}, *got.Colour)
	assertRefused(t, []refusal{
		{
			"special",
			`{"link":"%zz","colour":"red"}`,
			`link: must be a URL; got "%zz"` + "\n" + `colour: "red" is not a colour`,
		},
		{"special", `{"colour":{"R":1}}`, "colour: must be a string; got an object"},
	})
	assertOneFault(t, "scalars", "quoted_text", `"\"\\ud800\""`)
}
