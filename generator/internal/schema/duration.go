package schema

import "github.com/toolgen/toolgen/generator/internal/model"

// These patterns hold a model to durations that the decoder accepts, on hosts that enforce a schema. The decoder takes
// more forms than the patterns do. The patterns limit the number of digits, which keeps the value from overflowing, and
// from being finer than a nanosecond.
const (
	// DurationPattern is for Go's notation, such as 1h30m, and the usual forms of
	// ISO 8601, such as PT1H30M.
	DurationPattern = `^(-?([0-9]{1,5}(\.[0-9]{1,3})?(h|m|s|ms|us)|[0-9]{1,9}ns){1,4}|` +
		`PT([0-9]{1,5}H([0-9]{1,5}M)?|[0-9]{1,5}[MS])|P[0-9]{1,4}[DW])$`
	// ISODurationPattern is for format=duration, which by itself would also allow
	// years and months.
	ISODurationPattern = `^P([0-9]{1,4}[WD]|([0-9]{1,4}D)?T` +
		`([0-9]{1,5}H([0-9]{1,5}M([0-9]{1,5}S)?)?|[0-9]{1,5}M([0-9]{1,5}S)?|[0-9]{1,9}S))$`
)

// durationPattern returns the pattern for a duration that has none of its own.
func durationPattern(t *model.Type) string {
	if t.Constraint("format") != nil {
		return ISODurationPattern
	}
	return DurationPattern
}
