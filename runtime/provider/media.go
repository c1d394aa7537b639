package provider

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/media"
	"github.com/toolgen/toolgen/runtime"
)

const (
	unknownType = "application/octet-stream"

	// The notes that stand in for an attachment. Each takes its description and its size.
	userMediaNote  = "[The user also attached %s, %d bytes, which this API cannot show you.]"
	toolMediaNote  = "[The tool also returned %s, %d bytes, which this API cannot show you.]"
	modelMediaNote = "[This turn also held %s, %d bytes.]"
)

// isUsualMedia reports whether nearly every API takes a type.
func isUsualMedia(mimeType string) bool {
	return slices.Contains([]string{"image/png", "image/jpeg", "image/gif", "image/webp", "application/pdf"}, mimeType)
}

// sortedMedia is a message's content, divided by how it can travel.
type sortedMedia struct {
	text        string          // The message's text, followed by its text files.
	sent        []runtime.Media // These go as they are.
	unsupported []runtime.Media // The API has no place for these.
	refused     []runtime.Media // The service has refused these.
}

func (h *history) sortMedia(role runtime.Role, text string, all []runtime.Media, takes func(string) bool) sortedMedia {
	if takes == nil {
		takes = isUsualMedia
	}
	var sorted sortedMedia
	texts := []string{text}
	for _, m := range all {
		m.MIMEType, _, _ = strings.Cut(m.MIMEType, ";")
		m.MIMEType = strings.ToLower(strings.TrimSpace(m.MIMEType))
		if media.IsText(m.MIMEType, m.Data) {
			texts = append(texts, fmt.Sprintf("[Attached: %s]\n%s", describe(m), m.Data))
			continue
		}
		switch m.MIMEType = trueType(m); {
		case m.MIMEType == unknownType || !takes(m.MIMEType):
			sorted.unsupported = append(sorted.unsupported, m)
		case h.refused.has(role, m):
			sorted.refused = append(sorted.refused, m)
		default:
			sorted.sent = append(sorted.sent, m)
		}
	}
	sorted.text = paragraphs(texts...)
	return sorted
}

// trueType goes by the bytes where they tell, because services refuse an attachment whose stated type is wrong. Where
// they do not, the stated type stands, and the service decides.
func trueType(m runtime.Media) string {
	detected, _, _ := strings.Cut(http.DetectContentType(m.Data), ";")
	recognised := detected != unknownType && detected != "text/plain"
	switch {
	case isUsualMedia(detected), isUsualMedia(m.MIMEType) && recognised:
		return detected
	case m.MIMEType == "" || len(m.Data) == 0:
		return unknownType
	}
	return m.MIMEType
}

// withNotes adds a note to text for each attachment.
func withNotes(text, note string, attachments []runtime.Media) string {
	parts := []string{text}
	for _, m := range attachments {
		parts = append(parts, fmt.Sprintf(note, describe(m), len(m.Data)))
	}
	return paragraphs(parts...)
}

func describe(m runtime.Media) string {
	if m.Name == "" {
		return "a file of type " + m.MIMEType
	}
	return fmt.Sprintf("the file %q of type %s", m.Name, m.MIMEType)
}
