package adapter

import (
	"cmp"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolgen/toolgen/internal/spell"
	"github.com/toolgen/toolgen/runtime"
)

// finishCause says why a finish reason forbids a turn's calls, or returns nil.
// One list serves all APIs, because gateways pass on each other's reasons. The
// sets are open, so an unknown reason is a proper end.
func finishCause(reason string) error {
	reason, _, _ = strings.Cut(strings.ToLower(reason), ":")
	switch reason {
	case "length", "model_length", "max_tokens", "max_output_tokens", "max_messages",
		"model_context_window_exceeded", "continuation", "incomplete":
		return runtime.ErrCutOff
	case "content_filter", "refusal", "sensitive", "guardrail_intervened", "safety", "recitation", "language",
		"blocklist", "prohibited_content", "spii", "model_armor", "escalation", "pup_limited_disabled",
		"image_safety", "image_prohibited_content", "image_recitation":
		return runtime.ErrRefused
	case "error", "network_error", "failed", "abort", "aborted", "cancelled", "queued", "in_progress", "steered",
		"insufficient_system_resource", "function_call_filter", "malformed_function_call", "unexpected_tool_call",
		"too_many_tool_calls", "missing_thought_signature", "malformed_response", "other", "image_other", "no_image":
		return runtime.ErrBrokenTurn
	}
	return nil
}

// IsError reports whether the value of a member named error holds one. Some
// gateways always send the member, with null or with empty fields.
func IsError(value gjson.Result) bool {
	for _, field := range Members(value) {
		if field.Str != "" || field.Num != 0 || field.IsObject() {
			return true
		}
	}
	return value.Str != ""
}

// isComplaint reports whether a body has a message and nothing of a turn.
func isComplaint(body gjson.Result) bool {
	has := func(path string) bool { return body.Get(path).Type != gjson.Null }
	return (body.Get("message").Str != "" || has("msg") || has("detail")) &&
		!slices.ContainsFunc([]string{"choices.0", "output.0", "content.0", "candidates.0"}, has)
}

// ServiceError reads an error's body in any of the shapes that services use.
func ServiceError(status int, body string, sdkError error) error {
	failure := &runtime.ServiceError{Status: status, Err: sdkError}
	meant := status // An error inside a 200 may give its real status as its code.
	if valid(body) {
		value := gjson.Parse(body)
		if value.IsArray() {
			value = value.Get("0")
		}
		inner := value.Get("error")
		if inner.IsObject() {
			value = inner
		}
		code := value.Get("code")
		if n := int(code.Int()); status == http.StatusOK && n >= 400 && n < 600 {
			meant = n
		}
		failure.Code = cmp.Or(value.Get("details.error_code").Str, code.Str, value.Get("status").Str, value.Get("type").Str, code.String())
		failure.Message = cmp.Or(value.Get("message").String(), inner.Str, value.Get("detail").String(), value.Get("msg").String())
		if upstream := value.Get("metadata.raw").String(); upstream != "" { // OpenRouter's own message names no cause.
			failure.Message += ": " + upstream
		}
	}
	failure.Message = cmp.Or(failure.Message, spell.Cut(strings.TrimSpace(body), 1000), http.StatusText(status))
	failure.Temporary = temporary(meant, failure.Code)
	return failure
}

// temporary takes the statuses that the SDKs retry, less the codes that waiting
// does not clear. An error inside a 200 came after the request was accepted, so
// it counts unless its code says otherwise.
func temporary(status int, code string) bool {
	switch code {
	case "insufficient_quota", "credit_balance_exhausted", "enforced_spend_limit_reached", "billing_error",
		"authentication_error", "permission_error", "not_found_error", "context_length_exceeded":
		return false
	}
	if status == http.StatusOK {
		return !strings.HasPrefix(code, "invalid_")
	}
	return status >= http.StatusInternalServerError ||
		slices.Contains([]int{http.StatusRequestTimeout, http.StatusConflict, http.StatusTooManyRequests}, status)
}

// RequestError returns an SDK's error as a [runtime.ServiceError] if the service
// answered with an error status. The response, whose body the SDK has read into
// memory, may be nil.
func RequestError(response *http.Response, sdkError error) error {
	if response == nil || response.StatusCode < http.StatusBadRequest || response.Body == nil {
		return sdkError
	}
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return sdkError
	}
	response.Body = io.NopCloser(strings.NewReader(string(body))) // The SDK's error can dump it.
	return ServiceError(response.StatusCode, string(body), sdkError)
}
