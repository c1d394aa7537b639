// Package redact removes credentials from the text of an error before a model reads it.
package redact

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	hidden   = "(hidden)"
	inQuotes = `(?:[^"\\]|\\.)*`
)

var (
	// quotedURL matches what follows the operation in the text of a url.Error.
	quotedURL = regexp.MustCompile(` "[\w+.-]+://` + inQuotes + `": `)
	// anyURL matches the target of a bad redirect, which may be relative, and
	// absolute URLs with or without quotes.
	anyURL = regexp.MustCompile(`(?:Location header|parse) "` + inQuotes + `"|"[\w+.-]+://` + inQuotes + `"|` +
		`[\w+.-]+://[^\s"]*[^\s":,.;)]`)
	// badPart matches where net/url quotes a piece of a URL, often of its password.
	badPart = regexp.MustCompile(`(invalid port|invalid URL escape) "` + inQuotes + `"`)
)

// Text returns the text of err without its credentials. Call it before the text is shortened, since half of a URL
// cannot be recognised.
func Text(err error) string { return String(withoutQueries(err)) }

// withoutQueries returns the text of err. If err is about a [url.Error], every URL in the text loses its credentials,
// its query and its fragment, because a wrapper may repeat the URL as it was before a redirect, or before net/http
// masked its password. In other errors a URL is often there to be read.
func withoutQueries(err error) string {
	text, known := err.Error(), urls(err)
	if len(known) == 0 && !hasFlattenedURLError(text) {
		return text
	}
	// The longest goes first, or replacing its prefix would leave the rest behind.
	slices.SortFunc(known, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	var pairs []string
	for _, address := range known {
		if shown := public(address); shown != address {
			pairs = append(pairs, strconv.Quote(address), strconv.Quote(shown), address, shown)
		}
	}
	text = strings.NewReplacer(pairs...).Replace(text)
	text = anyURL.ReplaceAllStringFunc(text, func(match string) string {
		label, quoted, ok := strings.Cut(match, `"`)
		if !ok {
			return public(match)
		}
		address, err := strconv.Unquote(`"` + quoted)
		if err != nil {
			address = hidden
		}
		return label + strconv.Quote(public(address))
	})
	return badPart.ReplaceAllString(text, "$1")
}

// hasFlattenedURLError reports whether text contains the message of a [url.Error], as after wrapping with %v.
func hasFlattenedURLError(text string) bool {
	return slices.ContainsFunc(quotedURL.FindAllStringIndex(text, -1), func(place []int) bool {
		return endsInAny(text[:place[0]], "Get", "Head", "Post", "Put", "Patch", "Delete", "Options", "parse")
	})
}

// urls returns the URL of each url.Error in err's tree, where errors.As would
// stop at the first.
func urls(err error) []string {
	var found []string
	switch err := err.(type) { //nolint:errorlint // This is the walk over the tree.
	case *url.Error:
		found = append(urls(err.Err), err.URL)
	case interface{ Unwrap() error }:
		found = urls(err.Unwrap())
	case interface{ Unwrap() []error }:
		for _, inner := range err.Unwrap() {
			found = append(found, urls(inner)...)
		}
	}
	return found
}

// public returns the scheme, the host and the path of a URL. If it is malformed
// there is no telling which part is secret.
func public(address string) string {
	parsed, err := url.Parse(address)
	switch {
	case err != nil || parsed.Opaque != "":
		return hidden
	case parsed.User == nil && parsed.Port() != "" && strings.Contains(parsed.Path, "@"):
		return hidden // As in user:12/34@host, where the port is the start of a password.
	case parsed.User == nil && !strings.ContainsAny(address, "?#"):
		return address
	}
	return (&url.URL{Scheme: parsed.Scheme, Host: parsed.Host, Path: parsed.Path, RawPath: parsed.RawPath}).String()
}
