package main

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"unicode"

	"github.com/toolgen/toolgen/examples/internal/scripted"
)

// script stands in for a model. It searches for the names in the question, and
// then lists the titles that it got.
func script(request scripted.Request) scripted.Turn {
	if len(request.Results) == 0 {
		arguments, _ := json.Marshal(map[string][]string{"search_terms": namesIn(request.Question)}) // Strings always encode.
		return scripted.Turn{
			Calls: []scripted.Call{{ID: "call_0", Name: "search_gutenberg_books", Arguments: string(arguments)}},
		}
	}
	var books []Book
	if err := json.Unmarshal([]byte(request.Results[0].Text), &books); err != nil {
		return scripted.Turn{Text: "The search failed."}
	}
	if len(books) == 0 {
		return scripted.Turn{Text: "I found no such books."}
	}
	var titles []string
	for _, book := range books {
		titles = append(titles, book.Title)
	}
	return scripted.Turn{Text: "I found: " + strings.Join(titles, "; ") + "."}
}

// namesIn returns the capitalised words after the first, or else the last word.
func namesIn(question string) []string {
	words := strings.FieldsFunc(question, func(r rune) bool { return !unicode.IsLetter(r) })
	var names []string
	for i, word := range words {
		if i > 0 && len(word) > 1 && word != strings.ToLower(word) {
			names = append(names, word)
		}
	}
	if len(names) == 0 {
		return words[max(len(words)-1, 0):]
	}
	return names
}

var samples = []Book{
	{4300, "Ulysses", []Author{{"Joyce, James"}}},
	{2814, "Dubliners", []Author{{"Joyce, James"}}},
	{1342, "Pride and Prejudice", []Author{{"Austen, Jane"}}},
	{1400, "Great Expectations", []Author{{"Dickens, Charles"}}},
}

// serveSamples stands in for Gutendex.
func serveSamples(w http.ResponseWriter, r *http.Request) {
	terms := strings.Fields(strings.ToLower(r.URL.Query().Get("search")))
	found := slices.DeleteFunc(slices.Clone(samples), func(book Book) bool {
		entry := strings.ToLower(book.Title + " " + book.Authors[0].Name)
		return slices.ContainsFunc(terms, func(term string) bool { return !strings.Contains(entry, term) })
	})
	_ = json.NewEncoder(w).Encode(map[string][]Book{"results": found}) // It fails only if the client has gone.
}
