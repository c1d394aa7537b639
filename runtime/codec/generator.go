package codec

import (
	"github.com/toolgen/toolgen/internal/format"
	"github.com/toolgen/toolgen/internal/spell"
)

// Formats returns the names that [Decoder.Format] knows.
func Formats() []string { return format.Names() }

// SameName reports whether two keys are equal when case, "_" and "-" are ignored.
func SameName(a, b string) bool { return spell.SameName(a, b) }
