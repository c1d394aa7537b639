// Package report collects the mistakes that the generator finds, so that it can go on after each.
package report

import (
	"fmt"
	"go/token"

	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/internal/spell"
)

// Log collects the mistakes that are found in one package's tools.
type Log struct {
	Diagnostics []model.Diagnostic // One may be repeated.

	fset       *token.FileSet
	isEditable func(token.Pos) bool
	hints      map[token.Position]string
}

// New returns an empty log. It drops the warnings at positions for which isEditable is false.
func New(fset *token.FileSet, isEditable func(token.Pos) bool) *Log {
	return &Log{fset: fset, isEditable: isEditable, hints: map[token.Position]string{}}
}

// Hint ends every later error at pos with text.
func (l *Log) Hint(pos token.Pos, text string) { l.hints[l.Position(pos)] = text }

// Position returns the file, line and column of pos.
func (l *Log) Position(pos token.Pos) token.Position { return l.fset.Position(pos) }

// Errorf adds an error, which stops generation.
func (l *Log) Errorf(pos token.Pos, format string, args ...any) {
	l.ErrorAt(l.Position(pos), format, args...)
}

// ErrorAt is [Log.Errorf] for a position that the model has recorded.
func (l *Log) ErrorAt(pos token.Position, format string, args ...any) {
	l.Diagnostics = append(l.Diagnostics, model.Diagnostic{Pos: pos, Message: fmt.Sprintf(format, args...) + l.hints[pos]})
}

// Warnf adds a warning, unless it is about another module's source, which the user cannot change.
func (l *Log) Warnf(pos token.Pos, format string, args ...any) {
	if l.isEditable(pos) {
		warning := model.Diagnostic{Pos: l.Position(pos), Message: fmt.Sprintf(format, args...), Warning: true}
		l.Diagnostics = append(l.Diagnostics, warning)
	}
}

// Suggest returns the end of a message about an unknown word: the known word that it
// probably misspells, or else fallback.
func Suggest(word string, known []string, fallback string) string {
	if nearest := spell.Nearest(word, known); nearest != "" {
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	return fallback
}
