package spell

import "github.com/toolgen/toolgen/internal/jsonstring"

const (
	// MaxRemarks is how many faults, and how many repairs, are listed for one call.
	MaxRemarks = 20
	// MaxListed is how many of the allowed values a message lists.
	MaxListed = 30
)

// OneOf lists the allowed values for a message, as strings if quote is set.
func OneOf(values []string, quote bool) string {
	text := make([]byte, 0, 128)
	if len(values) > 1 {
		text = append(text, "one of "...)
	}
	for i, value := range values[:min(len(values), MaxListed)] {
		if i > 0 {
			text = append(text, ", "...)
		}
		if quote {
			text = jsonstring.Append(text, value)
		} else {
			text = append(text, value...)
		}
	}
	if len(values) > MaxListed {
		text = append(text, " and the others in the schema"...)
	}
	return string(text)
}
