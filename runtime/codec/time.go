package codec

import (
	"math/big"
	"regexp"
	"strings"
	"time"

	"github.com/toolgen/toolgen/internal/format"
	"github.com/toolgen/toolgen/internal/pattern"
)

// belowNanoseconds matches a time that a time.Time would round.
var belowNanoseconds = pattern.New(`\.\d{9}0*[1-9]`)

// Time reads an RFC 3339 date and time.
func (d *Decoder) Time() time.Time {
	value := readParsed(d, format.DateTime.Description, format.ParseDateTime)
	if d.tokenSize >= len("2006-01-02T15:04:05.1234567891Z") && belowNanoseconds.Matches(d.token()) {
		d.wrongString("a time in whole nanoseconds")
	}
	return value
}

// Date reads a date, as midnight in UTC.
func (d *Decoder) Date() time.Time { return readParsed(d, format.Date.Description, format.ParseDate) }

const wantDuration = `a duration with units, such as "1h30m" or "PT1H30M" (no years, months or parts of a nanosecond)`

// Duration reads a duration in Go's notation or in that of ISO 8601.
func (d *Decoder) Duration() time.Duration { return readParsed(d, wantDuration, parseDuration) }

// DurationWithin reads a duration from lowest to highest.
func (d *Decoder) DurationWithin(lowest, highest time.Duration) time.Duration {
	value := d.Duration()
	if value < lowest {
		d.wrongString("at least " + lowest.String())
	} else if value > highest {
		d.wrongString("at most " + highest.String())
	}
	return value
}

// readParsed reads a string and parses it. In a fault, want describes a valid one.
func readParsed[T any](d *Decoder, want string, parse func(string) (T, bool)) (value T) {
	if !d.readToken(want) {
		return value
	}
	value, ok := parse(d.token())
	if ok {
		d.observeString(d.token())
	} else {
		d.wrongString(want)
	}
	return value
}

const (
	isoAmount = `\d+([.,]\d+)?`
	isoDays   = `(` + isoAmount + `W)?(` + isoAmount + `D)?`
	isoClock  = `(` + isoAmount + `H)?(` + isoAmount + `M)?(` + isoAmount + `S)?`

	// maxDurationLength is far more than any duration needs, and bounds the arithmetic.
	maxDurationLength = 256
)

var (
	isoDuration  = pattern.New(`^-?P` + isoDays + `(T` + isoClock + `)?$`)
	durationPart = regexp.MustCompile(`([\d.,]+)([^\d.,T]+)`)

	durationUnits = map[string]time.Duration{
		"W": 7 * 24 * time.Hour, "D": 24 * time.Hour, "H": time.Hour, "M": time.Minute, "S": time.Second,
		"h": time.Hour, "m": time.Minute, "s": time.Second, "ms": time.Millisecond,
		"us": time.Microsecond, "\u00b5s": time.Microsecond, "\u03bcs": time.Microsecond, "ns": time.Nanosecond,
	}
)

// parseDuration refuses a duration that a time.Duration cannot hold exactly.
func parseDuration(text string) (time.Duration, bool) {
	if text == "" || len(text) > maxDurationLength || strings.IndexByte("hmsWDHMS", text[len(text)-1]) < 0 {
		return 0, false // Go takes "0" without a unit.
	}
	if !isoDuration.Matches(text) {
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
