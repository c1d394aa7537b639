package runtime

import (
	"context"
	"errors"
	"slices"

	"github.com/toolgen/toolgen/runtime/internal/redact"
)

// savedError is what a saved run keeps of an error: its text, and its meaning to this package. Its JSON is part of the
// format of saved runs.
type savedError struct {
	Text    string   `json:"text"`
	Matches []string `json:"matches,omitempty"` // Keys of savedCauses.

	// Tool and Faults are set for an [ArgumentsError].
	Tool   string   `json:"tool,omitempty"`
	Faults []Remark `json:"faults,omitempty"`
}

// savedCauses has the errors that an error still matches after it has been saved.
var savedCauses = map[string]error{
	"aborted":      ErrAborted,
	"canceled":     context.Canceled,
	"deadline":     context.DeadlineExceeded,
	"declined":     ErrDeclined,
	"interrupted":  ErrInterrupted,
	"unknown_tool": ErrUnknownTool,
}

// newSavedError returns nil for a nil error.
func newSavedError(err error) *savedError {
	if err == nil {
		return nil
	}
	saved := &savedError{Text: textForModel(err)}
	if errors.Is(err, ErrAborted) {
		saved.Text = redact.Text(err) // The run will end with this error, and the application needs the reason.
	}
	for name, cause := range savedCauses {
		if errors.Is(err, cause) {
			saved.Matches = append(saved.Matches, name)
		}
	}
	slices.Sort(saved.Matches)
	if invalid, ok := errors.AsType[*ArgumentsError](err); ok {
		saved.Tool, saved.Faults = invalid.Tool, invalid.Faults
	}
	return saved
}

func (e *savedError) Error() string { return e.Text }

func (e *savedError) Unwrap() (causes []error) {
	for _, name := range e.Matches {
		if cause, ok := savedCauses[name]; ok {
			causes = append(causes, cause)
		}
	}
	if len(e.Faults) > 0 {
		causes = append(causes, &ArgumentsError{Tool: e.Tool, Faults: e.Faults})
	}
	return causes
}
