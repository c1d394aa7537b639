package format

// These are the patterns of the scalars that travel inside a string, as a map's
// key or a field with the string option. The schema shows them, and the decoder
// enforces them.
const (
	QuotedInt    = `^-?(0|[1-9][0-9]*)$`
	QuotedUint   = `^(0|[1-9][0-9]*)$`
	QuotedNumber = `^-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][+-]?[0-9]+)?$`
	QuotedBool   = `^(true|false)$`
	QuotedString = `^"([^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*"$`
)
