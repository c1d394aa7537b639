package runtime

import (
	"bytes"
	"errors"
	"slices"

	"github.com/toolgen/toolgen/runtime/internal/digest"
)

// This file ties an open turn to the message that it replies to, since an application may edit Run.Messages.

var errEditedHistory = errors.New("the history no longer ends with the message that the open turn replies to; " +
	"restore that message, or drop the turn with Run.Abandon")

// checkTurnFits returns an error if the history was edited under the open turn.
func (r *Run) checkTurnFits() error {
	if len(r.Messages) == 0 {
		return errEditedHistory
	}
	t, last := r.turn, r.Messages[len(r.Messages)-1]
	if t.after == nil && last.hash() == t.After {
		t.after = new(last.clone()) // A message may have megabytes, so a loaded run hashes it only once.
	}
	if t.after == nil || !last.readsAs(*t.after) {
		return errEditedHistory
	}
	return nil
}

// afterHash returns the value that After has when it is saved.
func (t *turn) afterHash() string {
	if t.After == "" && t.after != nil {
		return t.after.hash()
	}
	return t.After
}

// content returns what a model reads of a message.
func (m Message) content() (texts []string, media []Media) {
	texts, media = []string{string(m.Role), m.Text}, slices.Clip(m.Media)
	for _, result := range m.Results {
		texts, media = append(texts, result.Content), append(media, result.Media...)
	}
	return texts, media
}

// readsAs reports whether two messages have the same content.
func (m Message) readsAs(other Message) bool {
	texts, media := m.content()
	otherTexts, otherMedia := other.content()
	return slices.Equal(texts, otherTexts) &&
		slices.EqualFunc(media, otherMedia, func(a, b Media) bool { return bytes.Equal(a.Data, b.Data) })
}

// hash stands for a message's content. Saved runs hold these hashes, so the way in which they are made must never
// change.
func (m Message) hash() string {
	parts, media := m.content()
	for i, text := range parts {
		parts[i] = asSaved(text)
	}
	for _, file := range media {
		parts = append(parts, string(file.Data))
	}
	return digest.Of(parts...)
}
