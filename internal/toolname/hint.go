package toolname

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Hint tells a model that called an unknown tool what to call instead. It suggests a single tool only for a slip of
// spelling, because a model takes a suggestion, and undelete_ticket is no way to spell delete_ticket.
func Hint(called string, names []string) string {
	if bare := Bare(called); len(bare) <= 2*MaxLength {
		sent := words(bare)
		meant := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !isSlip(sent, words(name)) })
		if len(meant) == 1 {
			return fmt.Sprintf("did you mean %q?", meant[0])
		}
	}
	if len(names) > 0 && len(names) <= 20 {
		return "the tools are " + strings.Join(names, ", ")
	}
	return "call only the tools that you were given"
}

var word = regexp.MustCompile(`\p{Lu}?[\p{Ll}\p{Lo}\d]+|[\p{Lu}\d]+`)

// words splits a name in snake, kebab or camel case into words in lower case.
func words(name string) []string {
	all := word.FindAllString(name, -1)
	for i := range all {
		all[i] = strings.ToLower(all[i])
	}
	return all
}

// isSlip reports whether two names differ only in their case, their separators and slips within the words after the
// first. The first word is usually the verb, where one letter can give another action, as in replay and repay.
func isSlip(a, b []string) bool {
	if strings.Join(a, "") == strings.Join(b, "") {
		return true
	}
	return slices.EqualFunc(a, b, isSameWord) && a[0] == b[0]
}

// isSameWord reports whether one word is the other, its plural, the other with two neighbouring letters swapped, or a
// long word with one letter lost. A replaced letter does not count, nor does a change at the start, since those give
// other verbs: get and set, charge and change, send and resend. A verb may also follow a prefix.
func isSameWord(a, b string) bool {
	const shortestToLoseALetter = 6 // Shorter words often become others, as start becomes star.
	if len(a) < len(b) {
		a, b = b, a
	}
	same := 0
	for same < len(b) && a[same] == b[same] {
		same++
	}
	switch rest, other := a[same:], b[same:]; {
	case a == b || a == b+"s":
		return true
	case same == 0:
		return false
	case len(a) == len(b):
		return len(rest) >= 2 && rest[0] == other[1] && rest[1] == other[0] && rest[2:] == other[2:]
	default:
		return len(a) >= shortestToLoseALetter && rest[1:] == other
	}
}
