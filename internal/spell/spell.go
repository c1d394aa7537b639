// Package spell helps messages repeat someone else's text: shortened, quoted,
// and with the name that it probably meant.
package spell

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// shortLength is how many bytes of someone else's text a message repeats.
const shortLength = 64

// Nearest returns the candidate that word most likely misspells, or "" if none
// is close. Case is ignored, and the first of equally close candidates wins.
func Nearest(word string, candidates []string) string {
	if len(word) > 4*shortLength {
		return ""
	}
	letters := []rune(strings.ToLower(word))
	best, limit := "", max(1, (len(letters)+1)/3)
	for _, candidate := range candidates {
		if gap := utf8.RuneCountInString(candidate) - len(letters); gap > limit || -gap > limit {
			continue
		}
		if edits := distance(letters, []rune(strings.ToLower(candidate))); edits <= limit {
			best, limit = candidate, edits-1
		}
	}
	return best
}

// distance counts the insertions, deletions, replacements and swaps of
// neighbours that turn a into b.
func distance(a, b []rune) int {
	n := len(b) + 1
	rows := make([]int, 3*n)
	older, previous, row := rows[:n], rows[n:2*n], rows[2*n:]
	for j := range row {
		row[j] = j
	}
	for i := range a {
		older, previous, row = previous, row, older
		row[0] = i + 1
		for j := range b {
			replace := previous[j]
			if a[i] != b[j] {
				replace++
			}
			row[j+1] = min(replace, previous[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}

// Cut returns the longest prefix of text that has at most n bytes and splits
// no character.
func Cut(text string, n int) string {
	if len(text) <= n {
		return text
	}
	for end := n; end >= 0 && end > n-utf8.UTFMax; end-- {
		if utf8.RuneStart(text[end]) {
			return text[:end]
		}
	}
	return text[:n]
}

// IsShort reports whether [Short] leaves text as it is.
func IsShort(text string) bool { return len(text) <= shortLength }

// Short returns text, or its start and an ellipsis if it is long.
func Short(text string) string {
	if IsShort(text) {
		return text
	}
	return Cut(text, shortLength) + "…"
}

// Quote returns text shortened and quoted, so that it stays on one line.
func Quote(text string) string {
	return strconv.Quote(Short(text))
}
