// Package toolname has the rules for the names of tools.
package toolname

import (
	"fmt"
	"strings"
)

// MaxLength is the most characters that every provider takes in a name.
const MaxLength = 64

// pattern describes the legal names to users. Every request checks its tools' names, so the check itself does without
// a regular expression.
const pattern = `^[A-Za-z_][A-Za-z0-9_-]{0,63}$`

// Check reports the first name that some provider would refuse, or that repeats.
func Check(names []string) error {
	seen := make(map[string]bool, len(names))
	for _, name := range names {
		if len(name) > MaxLength || Respell(name) != name {
			return fmt.Errorf("tool name %q does not match %s", name, pattern)
		}
		if seen[name] {
			return fmt.Errorf("two tools are named %q", name)
		}
		seen[name] = true
	}
	return nil
}

// Respell returns a name in the characters that every provider takes. It may
// still be longer than [MaxLength].
func Respell(name string) string {
	name = strings.Map(func(r rune) rune {
		if r == '-' || '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' {
			return r
		}
		return '_'
	}, name)
	if name == "" || name[0] <= '9' { // A digit or a hyphen.
		return "_" + name
	}
	return name
}

// Bare returns a called name without the markup that some chat templates leak
// into it.
func Bare(called string) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(called, "functions."), "<|")
	return name
}
