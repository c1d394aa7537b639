package toolsearch

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// startLetters is how many letters two stems must begin with in common to be similar.
const startLetters = 3

// start returns the letters that a stem shares with every similar stem, if it is a word and long enough to have any.
func start(stem string) (string, bool) {
	letters := []rune(stem)
	if len(letters) < startLetters || !unicode.IsLetter(letters[0]) {
		return "", false
	}
	return string(letters[:startLetters]), true
}

// similarity says, from 0 to 1, how likely two stems with the same [start] are to be forms of one word: with another
// ending ("cena", "cenu"), cut short ("repo", "repositori") or in a compound ("real", "realest").
func similarity(stemA, stemB string) float64 {
	a, b := []rune(stemA), []rune(stemB)
	shared, shorter, longer := 0, min(len(a), len(b)), max(len(a), len(b))
	for shared < shorter && a[shared] == b[shared] {
		shared++
	}
	// An ending is at most about a quarter of a word, and many long words begin with the same three letters by chance.
	if 4*shared < 3*shorter-1 || shared == startLetters && longer > startLetters+2 {
		return 0
	}
	return float64(shared) / float64(longer)
}

// endLetters is the length of the shortest stem that is looked for at the end of another.
const endLetters = 4

// end returns the letters that a stem shares with its compounds, if it is a word and long enough to have any.
func end(stem string) (string, bool) {
	letters := []rune(stem)
	if len(letters) < endLetters || !unicode.IsLetter(letters[0]) {
		return "", false
	}
	return string(letters[len(letters)-endLetters:]), true
}

// isCompound reports whether one stem is another with a prefix or a word before it, as in "unlock" and "timezone".
func isCompound(stem, base string) bool {
	before, ok := strings.CutSuffix(stem, base)
	return ok && utf8.RuneCountInString(before) > 1
}

// corrections yields what a stem in the Latin alphabet may have been meant to be, if it has one typing mistake. Short
// words are left alone, since so many of them are one letter apart.
func corrections(stem string) iter.Seq[string] {
	const shortest, longest = 5, 20
	return func(yield func(string) bool) {
		if len(stem) > longest {
			return
		}
		more := true
		try := func(correction string) { more = more && (len(correction) < shortest || yield(correction)) }
		// People seldom get the first letter wrong.
		for i := 1; i <= len(stem); i++ {
			head, tail := stem[:i], stem[i:]
			if len(tail) > 0 {
				try(head + tail[1:])
			}
			if len(tail) > 1 {
				try(head + tail[1:2] + tail[:1] + tail[2:])
			}
			for letter := 'a'; letter <= 'z'; letter++ {
				try(head + string(letter) + tail)
				if len(tail) > 0 && len(stem) > shortest {
					try(head + string(letter) + tail[1:])
				}
			}
		}
	}
}
