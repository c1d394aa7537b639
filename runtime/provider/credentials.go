package provider

import (
	"errors"
	"net/http"
	"regexp"
	"strings"

	"github.com/toolgen/toolgen/runtime/internal/redact"
)

// secretName matches the names of headers and query parameters that carry credentials.
var secretName = regexp.MustCompile(`(?i)authorization|key|token|secret|password|signature`)

// credentialsOf returns the secrets that a request carries. Short ones are left out: they are stand-ins for servers
// that need none, and hiding them would garble ordinary words.
func credentialsOf(request *http.Request) []string {
	const minLength = 8
	if request == nil {
		return nil
	}
	var secrets []string
	for _, fields := range []map[string][]string{request.Header, request.URL.Query()} {
		for name, values := range fields {
			if !secretName.MatchString(name) {
				continue
			}
			for _, value := range values {
				// A scheme such as Bearer may come first.
				if secret := value[strings.LastIndexByte(value, ' ')+1:]; len(secret) >= minLength {
					secrets = append(secrets, secret)
				}
			}
		}
	}
	return secrets
}

// redact removes credentials from a service's text: the request's own, and any in URLs. Errors end up in logs, and
// reach a model when a loop runs inside a tool.
func (r *Reply) redact(text string) string {
	for _, secret := range credentialsOf(r.attempt.request) {
		text = strings.ReplaceAll(text, secret, "(hidden)")
	}
	return redact.Text(errors.New(text))
}

// withoutCredentials returns an error that wraps err and has no credentials in its text, or err if it has none.
func withoutCredentials(err error) error {
	if err == nil {
		return nil
	}
	if text := redact.Text(err); text != err.Error() {
		return &redactedError{text, err}
	}
	return err
}

type redactedError struct {
	text  string
	cause error
}

func (e *redactedError) Error() string { return e.text }

func (e *redactedError) Unwrap() error { return e.cause }
