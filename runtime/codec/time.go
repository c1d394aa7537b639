package codec

import (
	"math/big"
	"regexp"
	"strings"
	"time"
)

const (
	wantDateTime = `a date and time with an offset, such as "2006-01-02T15:04:05Z"`
	wantDate     = `a date, such as "2006-01-02"`
	wantDuration = `a duration with units, such as "1h30m" or "PT1H30M" (no years, months or parts of a nanosecond)`
)

// Time reads an RFC 3339 date and time.
func (d *Decoder) Time() time.Time {
	value := readParsed(d, wantDateTime, parseDateTime)
	if text := d.token(); len(text) >= len("2006-01-02T15:04:05.1234567891Z") && tooFine.matches(text) {
		d.expected("a time in whole nanoseconds")
	}
	return value
}

// Date reads a date, as midnight in UTC.
func (d *Decoder) Date() time.Time { return readParsed(d, wantDate, parseDate) }

// Duration reads a duration in Go's notation or in that of ISO 8601.
func (d *Decoder) Duration() time.Duration { return readParsed(d, wantDuration, parseDuration) }

// DurationWithin reads a duration from lowest to highest.
func (d *Decoder) DurationWithin(lowest, highest time.Duration) time.Duration {
	value := d.Duration()
	if value < lowest {
		d.expected("at least " + lowest.String())
	} else if value > highest {
		d.expected("at most " + highest.String())
	}
	return value
}

func readParsed[T any](d *Decoder, want string, parse func(string) (T, bool)) (value T) {
	if !d.readToken(want) {
		return value
	}
	value, ok := parse(d.token())
	if !ok {
		d.expected(want)
	} else if d.watchers > 0 {
		d.watchString(d.token())
	}
	return value
}

// dateTimeShape refuses what time.Parse takes beyond RFC 3339.
var dateTimeShape = NewPattern(`^\d{4}-\d\d-\d\d[Tt]\d\d:\d\d:\d\d(\.\d+)?([Zz]|[+-]([01]\d|2[0-3]):[0-5]\d)$`)

// tooFine matches a time that a time.Time would round.
var tooFine = NewPattern(`\.\d{9}0*[1-9]`)

func parseDateTime(text string) (time.Time, bool) {
	if !dateTimeShape.matches(text) {
		return time.Time{}, false
	}
	if text[len("2006-01-02")] == 't' || text[len(text)-1] == 'z' {
		text = strings.ToUpper(text)
	}
	parsed, err := time.Parse(time.RFC3339, text)
	return parsed, err == nil
}

// isDateTime also takes a leap second, which a time.Time cannot hold.
func isDateTime(text string) bool {
	const seconds = len("2006-01-02T15:04:")
	leap := len(text) > seconds && strings.HasPrefix(text[seconds:], "60")
	if leap {
		text = text[:seconds] + "59" + text[seconds+2:]
	}
	parsed, ok := parseDateTime(text)
	return ok && (!leap || parsed.UTC().Hour() == 23 && parsed.UTC().Minute() == 59)
}

func parseDate(text string) (time.Time, bool) {
	parsed, err := time.Parse(time.DateOnly, text)
	return parsed, err == nil
}

const (
	isoAmount = `\d+([.,]\d+)?`
	// maxDurationLength is far more than any duration needs, and bounds the arithmetic.
	maxDurationLength = 256
)

var (
	isoDuration  = NewPattern(`^-?P(` + isoAmount + `W)?(` + isoAmount + `D)?(T(` + isoAmount + `H)?(` + isoAmount + `M)?(` + isoAmount + `S)?)?$`)
	durationPart = regexp.MustCompile(`([\d.,]+)([^\d.,T]+)`)

	durationUnits = map[string]time.Duration{
		"W": 7 * 24 * time.Hour, "D": 24 * time.Hour, "H": time.Hour, "M": time.Minute, "S": time.Second,
		"h": time.Hour, "m": time.Minute, "s": time.Second, "ms": time.Millisecond,
		"us": time.Microsecond, "\u00b5s": time.Microsecond, "\u03bcs": time.Microsecond, "ns": time.Nanosecond,
	}
)

func parseDuration(text string) (time.Duration, bool) {
	if text == "" || len(text) > maxDurationLength || strings.IndexByte("hmsWDHMS", text[len(text)-1]) < 0 {
		return 0, false // Go takes "0" without a unit.
	}
	if !isoDuration.matches(text) {
		if parsed, err := time.ParseDuration(text); err != nil || !strings.Contains(text, ".") {
			return parsed, err == nil
		}
	}
	// Fractions are added up exactly, where ParseDuration would round them.
	total := new(big.Rat)
	for _, part := range durationPart.FindAllStringSubmatch(text, -1) {
		amount, _ := new(big.Rat).SetString(strings.Replace(part[1], ",", ".", 1))
		total.Add(total, amount.Mul(amount, big.NewRat(int64(durationUnits[part[2]]), 1)))
	}
	if text[0] == '-' {
		total.Neg(total)
	}
	return time.Duration(total.Num().Int64()), total.IsInt() && total.Num().IsInt64()
}
