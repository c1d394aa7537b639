// Package media says which files reach a model as text.
package media

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// IsText reports whether a file is plain text, JSON, XML or YAML in UTF-8. Every provider can take such a file as part
// of a message's text.
func IsText(mimeType string, data []byte) bool {
	mimeType, _, _ = strings.Cut(mimeType, ";")
	mimeType = strings.ToLower(strings.TrimSpace(mimeType))
	isTextFormat := slices.ContainsFunc([]string{"json", "xml", "yaml"}, func(format string) bool {
		return strings.HasSuffix(mimeType, format)
	})
	return (strings.HasPrefix(mimeType, "text/") || isTextFormat) && utf8.Valid(data)
}
