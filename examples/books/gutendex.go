package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
)

//go:generate go tool toolgen

// Gutendex is a client for the Gutendex API, a catalogue of Project Gutenberg.
type Gutendex struct {
	BaseURL string
	HTTP    *http.Client
}

// Book is an entry in the catalogue.
type Book struct {
	ID      int      `json:"id"`
	Title   string   `json:"title"`
	Authors []Author `json:"authors"`
}

// Author is a writer of a book.
type Author struct {
	Name string `json:"name"`
}

// SearchGutenbergBooks finds books in Project Gutenberg's library of free ebooks.
// It returns the most popular books whose title or author has all the terms.
//
//toolgen:tool readonly timeout=30s
//toolgen:param searchTerms minItems=1 minLength=1
func (g *Gutendex) SearchGutenbergBooks(
	ctx context.Context,
	searchTerms []string, // Words of a title or an author's name, such as ["dickens", "great"].
) ([]Book, error) {
	query := url.Values{"search": {strings.Join(searchTerms, " ")}}
	address := strings.TrimSuffix(g.BaseURL, "/") + "/books/?" + query.Encode()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	response, err := g.HTTP.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close() //nolint:errcheck // It was only read.
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("the catalogue answered %s", response.Status)
	}
	var page struct {
		Results []Book `json:"results"`
	}
	if err := json.NewDecoder(io.LimitReader(response.Body, 8<<20)).Decode(&page); err != nil {
		return nil, fmt.Errorf("reading the catalogue's answer: %w", err)
	}
	return page.Results, nil
}
