package toolsearch

import (
	"cmp"
	"math"
	"slices"

	"github.com/toolgen/toolgen/runtime"
)

// saturation is BM25's k1. The lower it is, the sooner more uses of a word stop adding to a tool's score.
const saturation = 1.2

// breadth is how much a tool gains for matching many of a query's words, over one that matches a single rare word.
// Its score is multiplied by the number of those words to this power.
const breadth = 0.2

// Index finds tools by the words of their definitions. It is safe for concurrent use.
type Index struct {
	tools    []runtime.Definition
	byName   map[string]int
	postings map[string][]posting // For each term, the tools that have it.
	byStart  map[string][]string  // The terms, grouped by their [start].
	byEnd    map[string][]string  // The terms, grouped by their [end].
}

// A posting says how strongly one tool is about one term, from 0 to 1.
type posting struct {
	tool     int
	strength float64
}

// NewIndex indexes the tools' names and descriptions, the names, descriptions and allowed values of their arguments,
// and the fields of their results. It takes time linear in the size of the definitions.
func NewIndex(tools []runtime.Definition) *Index {
	x := &Index{
		tools:    slices.Clone(tools),
		byName:   make(map[string]int, len(tools)),
		postings: map[string][]posting{},
		byStart:  map[string][]string{},
		byEnd:    map[string][]string{},
	}
	documents, stems := make([]document, len(tools)), stemCache{}
	for i, tool := range tools {
		x.byName[tool.Name] = i
		documents[i] = newDocument(tool, stems)
	}
	usualLengths := meanLengths(documents)
	for i := range documents {
		for term, frequency := range documents[i].frequencies(usualLengths) {
			x.postings[term] = append(x.postings[term], posting{i, frequency / (frequency + saturation)})
		}
	}
	for term := range x.postings {
		if letters, ok := start(term); ok {
			x.byStart[letters] = append(x.byStart[letters], term)
		}
		if letters, ok := end(term); ok {
			x.byEnd[letters] = append(x.byEnd[letters], term)
		}
	}
	for i, tool := range tools {
		term := wholeName(tool.Name)
		x.postings[term] = append(x.postings[term], posting{i, 1})
	}
	return x
}

// Search returns at most limit tools, best first. The query may be a few keywords, a user's question or the names of
// tools, in the language of the definitions. A tool that matches nothing in it is not returned, and equally good
// tools keep the order in which they were indexed.
func (x *Index) Search(query string, limit int) []runtime.Definition {
	return x.best(x.score(query), limit)
}

// best returns the tools with the highest scores above zero.
func (x *Index) best(scores []float64, limit int) []runtime.Definition {
	var top []int
	for tool, score := range scores {
		place, _ := slices.BinarySearchFunc(top, tool, func(a, b int) int {
			return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(a, b))
		})
		if score > 0 && place < limit {
			top = slices.Insert(top[:min(len(top), limit-1)], place, tool)
		}
	}
	var found []runtime.Definition
	for _, tool := range top {
		found = append(found, x.tools[tool])
	}
	return found
}

// score returns each tool's score for the query: the sum of its matches with the query's clauses.
func (x *Index) score(query string) []float64 {
	scores, matched := make([]float64, len(x.tools)), make([]float64, len(x.tools))
	scratch := make([]float64, len(x.tools))
	clauses, tieBreakers := x.parseQuery(query)
	for _, c := range clauses {
		x.match(c, scratch, func(tool int, score float64) {
			scores[tool] += score
			matched[tool]++
		})
	}
	for _, c := range tieBreakers {
		x.match(c, scratch, func(tool int, score float64) { scores[tool] += score })
	}
	for tool := range scores {
		scores[tool] *= math.Pow(matched[tool], breadth)
	}
	for _, tool := range x.named(query) {
		scores[tool] = math.Inf(1)
	}
	return scores
}

// match calls add once for each tool that has any of the clause's terms, with the score of its best one. It needs a
// zero for each tool in scratch, and leaves it so.
func (x *Index) match(c clause, scratch []float64, add func(tool int, score float64)) {
	for _, option := range c {
		for _, p := range x.postings[option.term] {
			scratch[p.tool] = max(scratch[p.tool], option.weight*p.strength)
		}
	}
	for _, option := range c {
		for _, p := range x.postings[option.term] {
			if scratch[p.tool] > 0 {
				add(p.tool, scratch[p.tool])
				scratch[p.tool] = 0
			}
		}
	}
}

// rarity is BM25's inverse document frequency: a term that few tools have says more about them.
func (x *Index) rarity(term string) float64 {
	having := float64(len(x.postings[term]))
	return math.Log(1 + (float64(len(x.tools))-having+0.5)/(having+0.5))
}
