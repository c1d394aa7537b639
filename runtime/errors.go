package runtime

import (
	"errors"
	"fmt"
	"strings"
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
	ErrPaused      = errors.New("the run waits for approval or for a result")
	ErrStepLimit   = errors.New("step limit reached")
	ErrRepeatLimit = errors.New("the same call keeps failing")
	ErrTokenLimit  = errors.New("token limit reached")
	ErrClaimed     = errors.New("the run was already resumed")
	ErrDamagedRun  = errors.New("the saved run is damaged")
	ErrToolChanged = errors.New("a tool has changed or gone since it was called")
	ErrHostChanged = errors.New("a value from the application has changed since the run paused")
)

// Causes of a [TurnError], for [errors.Is].
var (
	ErrCutOff     = errors.New("the model's turn was cut off")
	ErrRefused    = errors.New("the model's turn was refused or filtered")
	ErrBrokenTurn = errors.New("the model's turn did not end properly")
	ErrEmptyTurn  = errors.New("the model's turn has neither text nor calls")
	ErrCallLimit  = errors.New("the model's turn has too many calls")
	ErrReplyLimit = errors.New("the model's reply is past a limit")
)

// ErrMalformedCall is in a [Model]'s error when the service rejected a call that its own model wrote. A [Loop] then
// asks again, up to its MaxRepeats.
var ErrMalformedCall = errors.New("the model wrote a malformed call")

// ErrContextLimit is in a [Model]'s error when the service refused the history as too long for the model. Shorten the
// run's messages, and call [Loop.Continue].
var ErrContextLimit = errors.New("the history is too long for the model")

// Abort wraps err so that a tool that returns it, or wraps it, ends the run with
// an error that matches both err and [ErrAborted]. The model is not told why.
func Abort(err error) error {
	if err == nil {
		return ErrAborted
	}
	return fmt.Errorf("%w: %w", ErrAborted, err)
}

// Suspend is what a tool returns when its result comes later, such as the user's answer to a question or the end of a
// long job. A [Loop] runs the turn's other calls and then pauses. [Loop.Pending] lists the call with the note as its
// Reason, and [Run.Supply] gives it its result. The model does not see the note.
//
// [Toolset.Dispatch] cannot wait, so it returns the outcome [Suspended] and this error.
func Suspend(note string) error { return &SuspendError{Note: note} }

// SuspendError is the error that [Suspend] returns.
type SuspendError struct {
	Note string // What the application needs in order to get the result.
}

// Error leaves out the note, which is for the host alone.
func (e *SuspendError) Error() string { return "the tool's result comes later" }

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

// PanicError is a panic in a tool, a policy, middleware, a Validate method, or a from= or check= function.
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
	Whole string  // The content before it was cut.
	Media []Media // The media before any of them was cut or left out.
}

// Error gives the size of the whole result.
func (e *CutError) Error() string {
	size := len(e.Whole)
	for _, file := range e.Media {
		size += len(file.Data)
	}
	return fmt.Sprintf("%v: %d bytes", ErrResultLimit, size)
}

// Unwrap returns [ErrResultLimit].
func (e *CutError) Unwrap() error { return ErrResultLimit }

// TurnError is a turn that did not end properly. None of its calls ran, and it
// is not part of the history.
type TurnError struct {
	Err    error  // Matches ErrCutOff, ErrRefused, ErrBrokenTurn, ErrEmptyTurn or the error of a limit.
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

// ServiceError is an error that a model service reported, or a failure to reach the service.
type ServiceError struct {
	Status  int    // The HTTP status, which is 200 for an error inside a response and 0 if none came.
	Code    string // The service's own code, such as unsupported_tool; may be empty.
	Message string // The service's own message.
	Err     error  // The SDK's error, if it made one.

	Temporary bool // The same request may succeed later, as after a rate limit.
}

// Error returns the status, the code and the message.
func (e *ServiceError) Error() string {
	if e.Status == 0 && e.Code == "" {
		return "model service: " + e.Message
	}
	return strings.TrimSpace(fmt.Sprint("model service: ", e.Status, " ", e.Code)) + ": " + e.Message
}

// Unwrap returns the SDK's error.
func (e *ServiceError) Unwrap() error { return e.Err }
