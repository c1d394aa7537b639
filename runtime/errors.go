package runtime

import (
	"errors"
	"fmt"
	"strings"

	"github.com/toolgen/toolgen/runtime/internal/ledger"
	"github.com/toolgen/toolgen/runtime/internal/saved"
)

// Causes of a [Result]'s error, for [errors.Is].
var (
	ErrUnknownTool = errors.New("unknown tool")
	ErrDeclined    = errors.New("the call was declined")
	ErrAborted     = errors.New("the run was aborted")
	ErrResultLimit = errors.New("result size limit reached") // See [CutError].
)

// ErrInterrupted goes with the outcome [Interrupted]. A tool wraps it when it
// cannot tell whether it took effect, as after a broken connection.
var ErrInterrupted = errors.New("interrupted")

// Reasons why a [Loop] stopped, for [errors.Is].
var (
	ErrPaused      = errors.New("the run waits for approval")
	ErrStepLimit   = errors.New("step limit reached")
	ErrRepeatLimit = errors.New("the same call keeps failing")
	ErrTokenLimit  = errors.New("token limit reached")
	ErrClaimed     = ledger.ErrClaimed
	ErrDamagedRun  = saved.ErrDamaged
	ErrToolChanged = errors.New("a tool has changed or gone since it was called")
)

// Causes of a [TurnError], for [errors.Is].
var (
	ErrCutOff     = errors.New("the model's turn was cut off")
	ErrRefused    = errors.New("the model's turn was refused or filtered")
	ErrBrokenTurn = errors.New("the model's turn did not end properly")
	ErrEmptyTurn  = errors.New("the model's turn has neither text nor calls")
)

// Abort wraps err so that a tool that returns it, or wraps it, ends the run with
// an error that matches both err and [ErrAborted]. The model is not told why.
func Abort(err error) error {
	if err == nil {
		return ErrAborted
	}
	return fmt.Errorf("%w: %w", ErrAborted, err)
}

// ArgumentsError lists what is wrong with a call's arguments.
type ArgumentsError struct {
	Tool   string
	Faults []Remark // The first 20.
}

// Error returns the message that the model reads, with one line for each fault.
func (e *ArgumentsError) Error() string {
	var text strings.Builder
	text.WriteString("invalid arguments for " + e.Tool + "; the tool did not run.")
	for _, fault := range e.Faults {
		text.WriteString("\n- " + fault.String())
	}
	return text.String()
}

// ApprovalError is why [Toolset.Dispatch] refuses a call that needs a yes.
// Once it has one, pass Call.Call to [Toolset.DispatchApproved].
type ApprovalError struct {
	Call   BoundCall
	Reason string // As given to [Hold]; may be empty.
}

// Error names the tool. The reason is for the approver, so it is left out.
func (e *ApprovalError) Error() string {
	return e.Call.Tool.Name + " needs approval, which was not given"
}

// PanicError is a panic in a tool, a policy, middleware or a Validate method.
// The model sees none of it.
type PanicError struct {
	Value any
	Stack []byte
}

// Error returns the panic's value.
func (e *PanicError) Error() string { return fmt.Sprint("panic: ", e.Value) }

// CutError is the error of a result that a [Loop] shortened for the model. The
// call's outcome is unchanged. It matches [ErrResultLimit].
type CutError struct {
	Whole string // The content before it was cut.
}

// Error gives the size of the whole content.
func (e *CutError) Error() string { return fmt.Sprintf("%v: %d bytes", ErrResultLimit, len(e.Whole)) }

// Unwrap returns [ErrResultLimit].
func (e *CutError) Unwrap() error { return ErrResultLimit }

// TurnError is a turn that did not end properly. None of its calls ran, and it
// is not part of the history.
type TurnError struct {
	Err    error  // Matches ErrCutOff, ErrRefused, ErrBrokenTurn or ErrEmptyTurn.
	Reason string // The provider's finish reason or refusal; may be empty.
	Text   string // The text that had arrived.
}

// Error returns the cause and the provider's reason.
func (e *TurnError) Error() string {
	if e.Reason == "" {
		return e.Err.Error()
	}
	return fmt.Sprintf("%v (%s)", e.Err, e.Reason)
}

// Unwrap returns the cause.
func (e *TurnError) Unwrap() error { return e.Err }

// ServiceError is an error that a model service reported.
type ServiceError struct {
	Status  int    // The HTTP status, which is 200 for an error inside a response.
	Code    string // The service's own code, such as unsupported_tool; may be empty.
	Message string // The service's own message.
	Err     error  // The SDK's error, if it made one.

	Temporary bool // The same request may succeed later, as after a rate limit.
}

// Error returns the status, the code and the message.
func (e *ServiceError) Error() string {
	return strings.TrimSpace(fmt.Sprint("model service: ", e.Status, " ", e.Code)) + ": " + e.Message
}

// Unwrap returns the SDK's error.
func (e *ServiceError) Unwrap() error { return e.Err }
