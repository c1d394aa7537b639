package codec_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/toolgen/toolgen/internal/format"
)

var formatCases = map[string]struct{ valid, invalid []string }{
	"date-time": {
		[]string{
			"2024-02-29T10:00:00Z",
			"2024-02-29t10:00:00.1234567890123z",
			"0001-01-01T00:00:00-23:59",
			"2016-12-31T23:59:60Z",
			"2016-12-31T15:59:60.5-08:00",
		},
		[]string{
			"2023-02-29T10:00:00Z",
			"2024-02-29T10:00:00",
			"2024-02-29 10:00:00Z",
			"2024-02-29T24:00:00Z",
			"2016-12-31T22:59:60Z",
			"2024-02-29T10:00:00+0100",
			"2024-02-29T10:00Z",
		},
	},
	"date": {
		[]string{"2024-02-29", "0000-01-01", "9999-12-31"},
		[]string{"2023-02-29", "2024-2-9", "2024-13-01", "20240229", "29/02/2024", "2024-02-29T00:00:00Z", "２０２４-02-29"},
	},
	"time": {
		[]string{"14:30:00Z", "14:30:00.25+02:00", "23:59:60z", "01:29:60+01:30"},
		[]string{"14:30:00", "14:30Z", "4:30:00Z", "24:00:00Z", "12:00:60Z", "14:30:00+24:00", "2:30 PM"},
	},
	"duration": {
		[]string{"PT1H30M", "P1Y2M3DT4H5M6S", "P2W", "PT0S", "P1M", "PT36H"},
		[]string{"P", "PT", "P1DT", "1h30m", "P1W1D", "PT1.5S", "-PT1S", "P1H", "PT1S1M", "pt1h"},
	},
	"email": {
		[]string{"a@example.com", "a.b+c@mail.example", `"a b@c"@example.com`, "a@[192.0.2.1]", "a@[IPv6:2001:db8::1]"},
		[]string{
			"a",
			"@example.com",
			"a@",
			".a@example.com",
			"a..b@example.com",
			"a b@example.com",
			"a@b@example.com",
			"A <a@example.com>",
			"a@-example.com",
			"a@[192.0.2.256]",
			strings.Repeat("a", 65) + "@example.com",
		},
	},
	"uri": {
		[]string{
			"https://example.com/a%20b?c=d#e",
			"mailto:a@example.com",
			"urn:isbn:1",
			"file:///tmp/a",
			"http://u:p@[2001:db8::1]:80/",
		},
		[]string{
			"example.com",
			"/a",
			"//example.com",
			"https://example.com/a b",
			"https://example.com/%zz",
			"https://example.com/ž",
			"http://[1::2::3]/",
			"http://example.com:x/",
			"1a:b",
		},
	},
	"uuid": {
		[]string{"123e4567-e89b-12d3-a456-426614174000", "FFFFFFFF-FFFF-FFFF-FFFF-FFFFFFFFFFFF"},
		[]string{
			"123e4567e89b12d3a456426614174000",
			"{123e4567-e89b-12d3-a456-426614174000}",
			"123e4567-e89b-12d3-a456-42661417400g",
			"123e4567-e89b-12d3-a456-42661417400",
		},
	},
	"ipv4": {
		[]string{"192.0.2.1", "0.0.0.0", "255.255.255.255"},
		[]string{"192.0.2.256", "192.0.2", "192.0.2.01", "192.0.2.1/24", "::ffff:192.0.2.1", "example.com"},
	},
	"ipv6": {
		[]string{"::", "2001:DB8::1", "::ffff:192.0.2.1", "1:2:3:4:5:6:7:8"},
		[]string{"192.0.2.1", "fe80::1%eth0", "1::2::3", "[::1]", "12345::", "1:2:3:4:5:6:7"},
	},
	"hostname": {
		[]string{"example.com", "a", "1a-b.example", strings.Repeat("a", 63) + ".example"},
		[]string{
			"-a.example",
			"a-.example",
			"a..example",
			"a_b.example",
			"ž.example",
			"example.com:80",
			strings.Repeat("a", 64),
			strings.Repeat("a.", 127) + "a",
		},
	},
}

func TestFormats(t *testing.T) {
	assert.ElementsMatch(t, format.Names(), slices.Collect(maps.Keys(formatCases)))
	for format, cases := range formatCases {
		for _, text := range cases.valid {
			assertAccepted(t, []acceptance{{"formats", marshal(map[string]string{format: text}), ""}})
			assertOneFault(t, "formats", format, marshal(text+"\n"))
			assertOneFault(t, "formats", format, marshal(" "+text))
		}
		for _, text := range append(cases.invalid, "") {
			assertOneFault(t, "formats", format, marshal(text))
		}
	}
}

func TestFormatsAreNoLooserThanTheValidator(t *testing.T) {
	s := subjects()[slices.IndexFunc(subjects(), func(s subject) bool { return s.name == "formats" })]
	for format, cases := range formatCases {
		var looser []string
		for _, text := range cases.valid {
			for i := range len(text) {
				for _, piece := range append(strings.Split(`0369aTZ+-.:@/%[]"\ _`, ""), "") {
					call := map[string]any{format: text[:i] + piece + text[i+1:]}
					if dispatch(s.name, marshal(call)).Err == nil && s.validate(call) != nil {
						looser = append(looser, marshal(call))
					}
				}
			}
		}
		assert.Empty(t, looser)
	}
}

// The validator is more lenient than the grammars in these forms.
func TestFormatsKeepToTheirGrammars(t *testing.T) {
	assertOneFault(t, "formats", "duration", `"PT1H30S"`)
	assertOneFault(t, "formats", "duration", `"P1Y1D"`)
	assertOneFault(t, "formats", "hostname", `"example.com."`)
}
