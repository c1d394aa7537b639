package format

import (
	"strings"
	"time"

	"github.com/toolgen/toolgen/internal/pattern"
)

// dateTimeShape refuses what time.Parse takes beyond RFC 3339.
var dateTimeShape = pattern.New(`^\d{4}-\d\d-\d\d[Tt]\d\d:\d\d:\d\d(\.\d+)?([Zz]|[+-]([01]\d|2[0-3]):[0-5]\d)$`)

// ParseDateTime reads an RFC 3339 date and time that is not a leap second.
func ParseDateTime(text string) (_ time.Time, ok bool) {
	if !dateTimeShape.Matches(text) {
		return time.Time{}, false
	}
	// The RFC allows these two letters in lower case, and time.Parse does not.
	if text[len(time.DateOnly)] == 't' || text[len(text)-1] == 'z' {
		text = strings.ToUpper(text)
	}
	parsed, err := time.Parse(time.RFC3339, text)
	return parsed, err == nil
}

// ParseDate reads an RFC 3339 date, as midnight in UTC.
func ParseDate(text string) (_ time.Time, ok bool) {
	parsed, err := time.Parse(time.DateOnly, text)
	return parsed, err == nil
}

// isDateTime also takes a leap second, which a time.Time cannot hold.
func isDateTime(text string) bool {
	const seconds = len("2006-01-02T15:04:")
	isLeap := len(text) > seconds && strings.HasPrefix(text[seconds:], "60")
	if isLeap {
		text = text[:seconds] + "59" + text[seconds+2:]
	}
	parsed, ok := ParseDateTime(text)
	return ok && (!isLeap || parsed.UTC().Hour() == 23 && parsed.UTC().Minute() == 59)
}

func isDate(text string) bool {
	_, ok := ParseDate(text)
	return ok
}

func isTime(text string) bool { return isDateTime("2000-01-01T" + text) }
