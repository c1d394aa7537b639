package runtime

import (
	"errors"
	"net/url"
	"regexp"
	"strconv"
	"strings"
)

// internalError is all that a model learns of a panic.
const internalError = "an internal error occurred"

func notRun(err error) Result {
	text := forModel(err)
	if _, says := err.(*ArgumentsError); !says { //nolint:errorlint // Only its own text says that the tool did not run.
		text += "\nThe tool did not run."
	}
	return Result{Content: "Error: " + text, Outcome: NotRun, Err: err}
}

func failed(err error) Result {
	return Result{Content: "Error: " + forModel(err), Outcome: Failed, Err: err}
}

func interrupted(why string, err error) Result {
	content := "Error: the tool was interrupted (" + why + "); whether it took effect is unknown."
	return Result{Content: content, Outcome: Interrupted, Err: err}
}

// forModel returns the part of an error's text that a model may read.
func forModel(err error) string {
	if errors.Is(err, ErrAborted) {
		return ErrAborted.Error()
	}
	if _, ok := errors.AsType[*PanicError](err); ok {
		return internalError
	}
	return hideURLSecrets(err.Error(), err)
}

// urlSecrets matches credentials, and a query or a fragment. It works on text
// because a [url.Error] may be about a URL that does not parse.
var urlSecrets = regexp.MustCompile(`(?s)(//)[^/]*@|[?#].*`)

// hideURLSecrets removes from text the secrets of every [url.Error] in err's tree.
func hideURLSecrets(text string, err error) string {
	if request, ok := err.(*url.Error); ok { //nolint:errorlint // errors.As would stop at the first of several.
		safe := urlSecrets.ReplaceAllString(request.URL, "$1")
		text = strings.ReplaceAll(text, strconv.Quote(request.URL), strconv.Quote(safe))
		text = strings.ReplaceAll(text, request.URL, safe)
	}
	switch wrapper := err.(type) { //nolint:errorlint // This is the walk over the tree.
	case interface{ Unwrap() error }:
		text = hideURLSecrets(text, wrapper.Unwrap())
	case interface{ Unwrap() []error }:
		for _, inner := range wrapper.Unwrap() {
			text = hideURLSecrets(text, inner)
		}
	}
	return text
}
