package toolsearch

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// What a match is worth, as a share of a match of one of the query's own words.
const (
	synonymWeight    = 0.7
	similarWeight    = 0.8 // Times the similarity.
	compoundWeight   = 0.5
	typoWeight       = 0.7
	properNounWeight = 0.7 // The name of a place or a person is usually an argument's value.
	initialismWeight = 0.8
	wholeNameWeight  = 0.4
	kindWeight       = 0.5
	numberWeight     = 0.5 // A number is usually an argument's value.
	hiraganaWeight   = 0.2 // Japanese writes mostly its grammar in this script.
	stopWordWeight   = 0.2
)

// A clause is one thing that a query asks for, as the terms that may stand for it in a tool.
type clause []option

type option struct {
	term   string
	weight float64 // The term's rarity included.
}

// parseQuery returns a clause for each different word of the query, and for each initialism and kind of value in it.
// The clauses of stop words are tie breakers, unless the query has only stop words.
func (x *Index) parseQuery(query string) (clauses, tieBreakers []clause) {
	asked, stopped := set{}, set{}
	ask := func(term string, weight float64) {
		if len(x.postings[term]) > 0 && asked.add(term) {
			clauses = append(clauses, x.only(term, weight))
		}
	}
	proper := properNouns(query)
	var previous, previousStem string
	for word := range words(query) {
		term := stem(word)
		switch {
		case stopWords[word]:
			if stopped.add(term) {
				tieBreakers = append(tieBreakers, x.only(term, stopWordWeight))
			}
		case unicode.IsDigit(rune(word[0])):
			ask(term, numberWeight)
		case strings.ContainsFunc(word, func(r rune) bool { return unicode.Is(unicode.Hiragana, r) }):
			ask(term, hiraganaWeight)
		case !asked.add(term):
		case proper[word]:
			clauses = append(clauses, x.alternatives(term, properNounWeight))
		default:
			clauses = append(clauses, x.alternatives(term, 1))
		}
		// What one person writes as two words, such as "log in", another writes as one.
		if joined := stem(previous + word); previous != "" && joined != previousStem {
			ask(joined, 1)
		}
		previous, previousStem = word, term
	}
	for _, match := range initialismPattern.FindAllStringSubmatch(query, -1) {
		ask(match[1], initialismWeight)
	}
	for _, kind := range valueKinds {
		if kind.pattern.MatchString(query) {
			ask(stem(kind.word), kindWeight)
		}
	}
	if len(clauses) == 0 {
		return tieBreakers, nil
	}
	ask(wholeName(query), wholeNameWeight)
	return clauses, tieBreakers
}

// properNouns returns the words that have a capital letter although they do not start a sentence.
func properNouns(query string) set {
	nouns, startsSentence := set{}, true
	for word := range strings.FieldsSeq(query) {
		if !startsSentence && capitalized.MatchString(word) {
			for part := range words(word) {
				nouns.add(part)
			}
		}
		startsSentence = strings.ContainsAny(word[len(word)-1:], ".?!")
	}
	return nouns
}

var capitalized = regexp.MustCompile(`^\pP*\p{Lu}\p{Ll}`)

// wholeName returns a term that a query shares with a name of just the same words. Without it "search the repositories"
// would hardly prefer search_repositories, in a set in which both words are everywhere.
func wholeName(text string) string {
	var stems []string
	for word := range words(text) {
		if !stopWords[word] {
			stems = append(stems, stem(word))
		}
	}
	slices.Sort(stems)
	return "=" + strings.Join(stems, " ")
}

// only returns a clause that one term matches.
func (x *Index) only(term string, weight float64) clause {
	return clause{{term, weight * x.rarity(term)}}
}

// alternatives returns a clause that a stem matches, and less well its synonyms and the stems that are similar to it.
func (x *Index) alternatives(term string, weight float64) clause {
	c := x.only(term, weight)
	add := func(other string, share float64) {
		// A rare stand-in for a common word must not outweigh that word.
		c = append(c, option{other, weight * share * min(x.rarity(term), x.rarity(other))})
	}
	for _, synonym := range synonyms[term] {
		add(synonym, synonymWeight)
	}
	if letters, ok := start(term); ok {
		for _, other := range x.byStart[letters] {
			if s := similarity(term, other); s > 0 && other != term {
				add(other, similarWeight*s)
			}
		}
	}
	if letters, ok := end(term); ok {
		for _, other := range x.byEnd[letters] {
			if isCompound(term, other) || isCompound(other, term) {
				add(other, compoundWeight)
			}
		}
	}
	if len(x.postings[term]) == 0 {
		for other := range corrections(term) {
			if len(x.postings[other]) > 0 {
				add(other, typoWeight)
			}
		}
	}
	return c
}
