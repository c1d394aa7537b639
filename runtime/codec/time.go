package codec

import (
	"math"
	"strings"
	"time"
)

const (
	wantDateTime = `a date and time with an offset, such as "2006-01-02T15:04:05Z"`
	wantDate     = `a date, such as "2006-01-02"`
	wantDuration = `a duration with units, such as "1h30m" or "PT1H30M" (no years or months)`
)

// Time reads an RFC 3339 date and time.
func (d *Decoder) Time() time.Time { return readParsed(d, wantDateTime, parseDateTime) }

// Date reads a date, as midnight in UTC.
func (d *Decoder) Date() time.Time { return readParsed(d, wantDate, parseDate) }

// Duration reads a duration in Go's notation or in that of ISO 8601.
func (d *Decoder) Duration() time.Duration { return readParsed(d, wantDuration, parseDuration) }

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

const isoAmount = `\d+([.,]\d+)?`

var isoDurationShape = NewPattern(`^-?P(` + isoAmount + `W)?(` + isoAmount + `D)?(T(` + isoAmount + `H)?(` + isoAmount + `M)?(` + isoAmount + `S)?)?$`)

var isoUnits = map[byte]struct {
	unit  string
	times time.Duration
}{'W': {"h", 7 * 24}, 'D': {"h", 24}, 'H': {"h", 1}, 'M': {"m", 1}, 'S': {"s", 1}}

func parseDuration(text string) (time.Duration, bool) {
	if text == "" || strings.IndexByte("hmsWDHMS", text[len(text)-1]) < 0 {
		return 0, false // Go takes "0" without a unit.
	}
	if !isoDurationShape.matches(text) {
		parsed, err := time.ParseDuration(text)
		return parsed, err == nil
	}
	var total time.Duration
	for rest := text; rest != ""; {
		rest = strings.TrimLeft(rest, "-PT")
		end := strings.IndexAny(rest, "WDHMS")
		unit := isoUnits[rest[end]]
		part, err := time.ParseDuration(strings.Replace(rest[:end], ",", ".", 1) + unit.unit)
		if err != nil || part > (math.MaxInt64-total)/unit.times {
			return 0, false
		}
		total, rest = total+part*unit.times, rest[end+1:]
	}
	if text[0] == '-' {
		total = -total
	}
	return total, true
}
