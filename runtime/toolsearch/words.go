package toolsearch

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// maxWordBytes is the length beyond which a word is taken for data, such as a hash, and ignored.
const maxWordBytes = 128

// A class is a kind of character. A word ends where the class changes.
type class int

const (
	separator class = iota
	digit
	letter   // A letter of a script that puts spaces between words.
	unspaced // A letter of a script in which spaces do not show where a word ends.
)

func classOf(r rune) class {
	switch {
	case unicode.IsDigit(r):
		return digit
	case !unicode.IsLetter(r) && (r < utf8.RuneSelf || !unicode.IsMark(r)):
		return separator
	case r >= 0x0E00 && (r == 'ー' || unicode.In(r, unspacedScripts...)): // Thai is the first of them.
		return unspaced
	}
	return letter
}

// Korean has spaces, but joins particles to its words, so it is treated like the others.
var unspacedScripts = []*unicode.RangeTable{
	unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
	unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar,
}

// words returns the words of text in lower case. A name in camel case gives its parts and then itself, so that
// "GitHub" is found both as one word and as two.
func words(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for class, run := range runs(norm.NFKC.String(text)) {
			var parts []string
			switch {
			case class == unspaced:
				parts = characterPairs(run)
			case len(run) > maxWordBytes:
			case class == letter && strings.ContainsFunc(run[1:], unicode.IsUpper):
				parts = camelCaseParts(run)
			default:
				parts = []string{run}
			}
			for _, part := range parts {
				if !yield(strings.ToLower(part)) {
					return
				}
			}
		}
	}
}

// runs returns each longest stretch of text whose characters are of one class, other than separators.
func runs(text string) iter.Seq2[class, string] {
	return func(yield func(class, string) bool) {
		start, current := 0, separator
		for i, r := range text {
			if next := classOf(r); next != current {
				if current != separator && !yield(current, text[start:i]) {
					return
				}
				start, current = i, next
			}
		}
		if current != separator {
			yield(current, text[start:])
		}
	}
}

// camelCaseParts splits "parseHTTPHeader" into "parse", "HTTP" and "Header", followed by the whole name.
func camelCaseParts(name string) []string {
	var parts []string
	letters, start := []rune(name), 0
	for i := 1; i < len(letters); i++ {
		// A single small letter after an initialism is its plural, as in "IDs".
		startsWord := i+2 < len(letters) && unicode.IsLower(letters[i+1]) && unicode.IsLower(letters[i+2])
		if unicode.IsUpper(letters[i]) && (unicode.IsLower(letters[i-1]) || startsWord) {
			parts, start = append(parts, string(letters[start:i])), i
		}
	}
	if start > 0 {
		parts = append(parts, string(letters[start:]))
	}
	return append(parts, name)
}

// characterPairs returns each two neighbouring characters, which is how search engines match such scripts without a
// dictionary. A Han character is often a word, so it also counts alone.
func characterPairs(run string) []string {
	var pairs []string
	previous := 0
	for i, r := range run {
		end := i + utf8.RuneLen(r)
		if i > 0 {
			pairs = append(pairs, run[previous:end])
		}
		if unicode.Is(unicode.Han, r) || end-i == len(run) {
			pairs = append(pairs, run[i:end])
		}
		previous = i
	}
	return pairs
}
