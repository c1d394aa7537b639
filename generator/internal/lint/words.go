package lint

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/toolgen/toolgen/generator/internal/model"
)

// wordSet is a set of words in lower case.
type wordSet map[string]bool

func newWordSet(list string) wordSet {
	set := wordSet{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}

// words splits a name or a sentence into words in lower case.
func words(text string) (all []string) {
	for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return !isLetterOrDigit(r) }) {
		for _, word := range model.Words(part) {
			all = append(all, strings.ToLower(word))
		}
	}
	return all
}

func isLetterOrDigit(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// stopWords say nothing about what a tool does.
var stopWords = newWordSet(`a an and are be for function given in is it its method of s specific specified that the this
	tool used which`)

// synonyms has the stems of verbs that mean the same in a description.
var synonyms = map[string]string{
	"fetch": "get", "retriev": "get", "return": "get", "obtain": "get",
	"find": "search", "comput": "calculat", "remov": "delet",
}

// stems returns the distinct stems of a text's words, without stop words, in sorted order.
func stems(text string) []string {
	var all []string
	for _, word := range words(text) {
		if stem := stem(word); !stopWords[word] {
			all = append(all, cmp.Or(synonyms[stem], stem))
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// stem removes the ending of a plural or of a verb's third person.
func stem(word string) string {
	if base, ok := strings.CutSuffix(word, "ies"); ok {
		return base + "y"
	}
	return cmp.Or(strings.TrimRight(word, "es"), word)
}
