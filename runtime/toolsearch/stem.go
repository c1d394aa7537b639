package toolsearch

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"github.com/blevesearch/snowballstem/russian"
	"golang.org/x/text/unicode/norm"
)

// stem returns the form that a word shares with its inflections. English and Russian have a stemmer. Other languages
// rely on [similarity], which compares the beginnings of stems.
func stem(word string) string {
	first, _ := utf8.DecodeRuneInString(word)
	switch {
	case unicode.Is(unicode.Cyrillic, first):
		return snowball(russian.Stem, strings.ReplaceAll(word, "ё", "е"))
	case unicode.In(first, unicode.Latin, unicode.Greek):
		return withoutFleetingE(snowball(english.Stem, withoutAccents(word)))
	}
	return word
}

func snowball(stemmer func(*snowballstem.Env) bool, word string) string {
	env := snowballstem.NewEnv(word)
	stemmer(env)
	return env.Current()
}

// withoutAccents removes the marks that people often do not type, so that "počasí" is "pocasi".
func withoutAccents(word string) string {
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return r
	}, norm.NFD.String(word))
}

// withoutFleetingE removes the vowel that Slavic words lose before an ending, so that "ucet" begins like "uctu".
func withoutFleetingE(stem string) string {
	n := len(stem)
	if n < 4 || stem[n-2] != 'e' || strings.Contains("aeiou", stem[n-3:n-2]) || !strings.Contains("bcktv", stem[n-1:]) {
		return stem
	}
	return stem[:n-2] + stem[n-1:]
}

// A stemCache stems each word once, since tools repeat their words and stemming is slow.
type stemCache map[string]string

func (c stemCache) stem(word string) string {
	result, ok := c[word]
	if !ok {
		result = stem(word)
		c[word] = result
	}
	return result
}
