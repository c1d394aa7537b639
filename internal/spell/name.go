package spell

import (
	"unicode"
	"unicode/utf8"
)

// SameName reports whether two keys are equal when case, "_" and "-" are ignored.
func SameName(a, b string) bool {
	for {
		a, b = trimSeparators(a), trimSeparators(b)
		if a == "" || b == "" {
			return a == b
		}
		runeA, sizeA := utf8.DecodeRuneInString(a)
		runeB, sizeB := utf8.DecodeRuneInString(b)
		if runeA != runeB && unicode.ToLower(runeA) != unicode.ToLower(runeB) {
			return false
		}
		a, b = a[sizeA:], b[sizeB:]
	}
}

func trimSeparators(name string) string {
	for name != "" && (name[0] == '_' || name[0] == '-') {
		name = name[1:]
	}
	return name
}
