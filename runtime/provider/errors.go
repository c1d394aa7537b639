package provider

import (
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/internal/spell"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/redact"
)

// maxMessageBytes bounds the message of a [runtime.ServiceError]. Services may quote the whole request in one.
const maxMessageBytes = 4 << 10

// Explain returns the error of a request that went through [Reply.Do]. An error status and a failed connection become a
// [runtime.ServiceError] that wraps err. The text of the result holds no credentials.
func (r *Reply) Explain(err error) error {
	_, explained := errors.AsType[*runtime.ServiceError](err)
	urlError, isURLError := errors.AsType[*url.Error](err)
	switch {
	case errors.Is(err, context.Canceled):
	case r.attempt.status != 0:
		return r.parseError(r.attempt.status, r.attempt.errorBody, err)
	case explained || errors.Is(err, runtime.ErrReplyLimit):
	case isURLError && urlError.Op != "parse", errors.Is(err, context.DeadlineExceeded):
		return r.connectionError(0, err)
	}
	return withoutCredentials(err)
}

// ServiceError returns the error that a service reported inside a successful response, in JSON of any common shape.
// [Reply.Read] finds such errors at the top of an event by itself.
func (r *Reply) ServiceError(body string) error { return r.parseError(http.StatusOK, body, nil) }

// connectionError is temporary unless the address or the certificate is wrong.
func (r *Reply) connectionError(status int, err error) error {
	lookup, isLookup := errors.AsType[*net.DNSError](err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	lasting := untrusted || isLookup && lookup.IsNotFound || strings.Contains(err.Error(), "unsupported protocol scheme")
	return &runtime.ServiceError{
		Status: status, Message: r.redact(redact.Text(err)), Err: withoutCredentials(err), Temporary: !lasting,
	}
}

// loose is a JSON value of any type, kept as text: a string's content, nothing for null, or else the JSON itself.
type loose string

func (l *loose) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) != nil {
		text = string(data)
	}
	*l = loose(text)
	return nil
}

// errorBody has the members that services use for an error, at the top of a body or under its member named error.
type errorBody struct {
	Error                      json.RawMessage
	Code, Status, Type, Object loose
	Message, Detail, Msg       loose
	Details                    struct {
		ErrorCode loose `json:"error_code"`
	}
	Metadata struct{ Raw loose }
}

// decodeError reads as much of an errorBody as data has. Members of another type are skipped.
func decodeError(data string) (body errorBody) {
	if list := [1]json.RawMessage{}; strings.HasPrefix(data, "[") && json.Unmarshal([]byte(data), &list) == nil {
		data = string(list[0])
	}
	_ = json.Unmarshal([]byte(data), &body)
	return body
}

func (r *Reply) parseError(status int, text string, sdkError error) *runtime.ServiceError {
	text = strings.TrimSpace(text)
	body := decodeError(text)
	var plain string
	if strings.HasPrefix(string(body.Error), "{") {
		body = decodeError(string(body.Error))
	} else {
		_ = json.Unmarshal(body.Error, &plain) // Any other type is no message.
	}
	message := cmp.Or(string(body.Message), plain, string(body.Detail), string(body.Msg), text, http.StatusText(status))
	if upstream := body.Metadata.Raw; upstream != "" { // OpenRouter's own message names no cause.
		message += ": " + string(upstream)
	}
	code := cmp.Or(body.Details.ErrorCode, unlessNumber(body.Code), unlessNumber(body.Status), body.Type, body.Code)
	failure := &runtime.ServiceError{
		Status:  status,
		Code:    spell.Short(r.redact(string(code))),
		Message: spell.Cut(r.redact(message), maxMessageBytes),
		Err:     withoutCredentials(sdkError),
	}
	// An error inside a successful response may give its real status as its code.
	if meant, _ := strconv.Atoi(string(body.Code)); status == http.StatusOK && meant >= 400 && meant < 600 {
		status = meant
	}
	failure.Temporary = isTemporary(status, failure.Code) && !isClearlyAboutMedia(failure.Message)
	switch words := failure.Code + " " + failure.Message; {
	case malformedCall.MatchString(words):
		failure.Err, failure.Temporary = errors.Join(runtime.ErrMalformedCall, failure.Err), false
	case status != http.StatusTooManyRequests && contextLimit.MatchString(words) && !rateLimit.MatchString(words):
		failure.Err, failure.Temporary = errors.Join(runtime.ErrContextLimit, failure.Err), false
	}
	return failure
}

// unlessNumber returns a code unless it is a number, which says less than the service's other members.
func unlessNumber(code loose) loose {
	if _, err := strconv.Atoi(string(code)); err == nil {
		return ""
	}
	return code
}

// malformedCall matches how Groq, llama.cpp and Ollama reject a call that the model wrote badly.
var malformedCall = regexp.MustCompile(`(?i)^(tool_use_failed|output_parse_failed) |` +
	`failed to parse (tool call|input at pos)|error parsing tool call|\btool_use_failed\b`)

var (
	// contextLimit matches how services refuse a history that is too long. Few have a code for that.
	contextLimit = regexp.MustCompile(`(?i)^(request_too_large|tokens_limit_reached|model_max_prompt_tokens_exceeded) |` +
		`context.?(length|window|limit).?(exceeded|exceeds)|exceed_context_size|` +
		`(exceed\w*|(longer|greater|larger) than|too (long|large) for)\b.{0,60}\b` +
		`(context (length|window|size|limit)|model length|model token limit)|` +
		`maximum (context|prompt|allowed input) length|(prompt|input) (is )?too long|prompt exceeds max|` +
		`(input|prompt) token count.{0,40} exceeds|input token count is \d+ but|range of input length|` +
		`input tokens exceed|too many total text bytes|request payload size exceeds|loaded with context length|` +
		`reduce the length of the (messages|prompt)|max_new_tokens. must be <=`)
	// rateLimit matches a limit on tokens over time, which may come with any status and similar words.
	rateLimit = regexp.MustCompile(`(?i)rate.?limit|throttl|per min`)
)

// lastingCodes name the causes that waiting does not clear, in lower case. The last five are Bedrock's.
var lastingCodes = []string{
	"insufficient_quota", "credit_balance_exhausted", "enforced_spend_limit_reached", "billing_error",
	"authentication_error", "permission_error", "not_found_error",
	"validationexception", "accessdeniedexception", "resourcenotfoundexception", "servicequotaexceededexception",
	"unrecognizedclientexception",
}

// isTemporary is true for the statuses that the SDKs retry, unless the code is a lasting one. An error inside a
// successful response came after the request was accepted, so it is temporary unless its code says otherwise.
func isTemporary(status int, code string) bool {
	if slices.Contains(lastingCodes, strings.ToLower(code)) {
		return false
	}
	if status == http.StatusOK {
		return !strings.HasPrefix(code, "invalid_")
	}
	return status >= http.StatusInternalServerError ||
		slices.Contains([]int{http.StatusRequestTimeout, http.StatusConflict, http.StatusTooManyRequests}, status)
}

// holdsError reports whether an object reports an error.
func holdsError(object string) bool {
	if !strings.Contains(object, `"error"`) { // This spares nearly every event of a stream from being decoded twice.
		return false
	}
	body := decodeError(object)
	return body.Type == "error" || body.Object == "error" || IsError(string(body.Error))
}

// IsError reports whether the JSON value of a member named error holds one. Some gateways always send the member, with
// null or with empty fields.
func IsError(value string) bool {
	if len(value) > maxErrorBytes { // Decoding so much could take many times its size.
		return true
	}
	var decoded any
	_ = json.Unmarshal([]byte(value), &decoded) // No value is no error.
	fields, isObject := decoded.(map[string]any)
	if !isObject {
		text, _ := decoded.(string)
		return text != ""
	}
	for _, field := range fields {
		switch field.(type) {
		case map[string]any:
			return true
		case string, float64:
			if field != "" && field != 0.0 {
				return true
			}
		}
	}
	return false
}

// isBareMessage reports whether an object has a message and nothing of a turn. Some gateways report errors that way,
// with the status 200.
func isBareMessage(object string) bool {
	var body struct {
		Message                              json.RawMessage
		Detail, Msg                          loose
		Choices, Output, Content, Candidates []struct{}
	}
	_ = json.Unmarshal([]byte(object), &body) // Members of another type are skipped.
	hasMessage := len(body.Message) > len(`""`) && body.Message[0] == '"'
	return (hasMessage || body.Detail != "" || body.Msg != "") &&
		len(body.Choices)+len(body.Output)+len(body.Content)+len(body.Candidates) == 0
}
