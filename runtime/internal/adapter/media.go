package adapter

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/toolgen/toolgen/runtime"
)

// PDF is the MIME type of the one kind of file that every API takes.
const PDF = "application/pdf"

func imageOrPDF(mimeType string) bool {
	return slices.Contains([]string{"image/png", "image/jpeg", "image/gif", "image/webp", PDF}, mimeType)
}

// Base64 returns the media's bytes as text.
func Base64(m runtime.Media) string { return base64.StdEncoding.EncodeToString(m.Data) }

// sortMedia adds text files to the text, where every API can take them, and
// divides the other media by whether the API takes them.
func sortMedia(text string, media []runtime.Media, takes func(string) bool) (all string, taken, refused []runtime.Media) {
	parts := []string{text}
	for _, m := range media {
		mimeType, _, _ := strings.Cut(m.MIMEType, ";")
		m.MIMEType = strings.ToLower(strings.TrimSpace(mimeType))
		switch {
		case isText(m):
			parts = append(parts, fmt.Sprintf("[Attached: %s]\n%s", describe(m), m.Data))
		case takes(m.MIMEType):
			taken = append(taken, m)
		default:
			refused = append(refused, m)
		}
	}
	return paragraphs(parts...), taken, refused
}

func isText(m runtime.Media) bool {
	textual := strings.HasPrefix(m.MIMEType, "text/") || slices.ContainsFunc([]string{"json", "xml", "yaml"}, func(format string) bool {
		return strings.HasSuffix(m.MIMEType, format)
	})
	return textual && utf8.Valid(m.Data)
}

func describe(m runtime.Media) string {
	if m.Name == "" {
		return "a file of type " + m.MIMEType
	}
	return fmt.Sprintf("the file %q of type %s", m.Name, m.MIMEType)
}

func paragraphs(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n")
}
