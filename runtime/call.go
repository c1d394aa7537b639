package runtime

import (
	"encoding/json"
	"time"

	"github.com/toolgen/toolgen/runtime/internal/saved"
)

// Definition describes a tool. Its schemas are shared: do not modify them.
type Definition struct {
	Name        string
	Title       string // For people; may be empty.
	Description string
	Parameters  json.RawMessage // JSON Schema of the arguments.
	Output      json.RawMessage // JSON Schema of the result; nil unless the result is JSON.

	ReadOnly    bool          // The tool changes nothing.
	Idempotent  bool          // A repeated call has no further effect.
	Destructive bool          // The tool may overwrite or delete.
	Approve     bool          // Each call needs an explicit yes.
	Parallel    bool          // Calls may run beside those of other parallel tools.
	Timeout     time.Duration // The deadline on the tool's context; zero for none.
}

// Call is a model's request to run a tool, exactly as the model sent it.
type Call struct {
	ID        string // The provider's id, which may be empty or reused.
	Name      string
	Arguments string // Meant to be a JSON object, but may be anything.

	// Key tells this call from all others. A [Loop] sets it; see [IdempotencyKey].
	Key string
}

// MarshalJSON writes the call so that its arguments read back byte for byte.
func (c Call) MarshalJSON() ([]byte, error) { return saved.Call(c).Encode() }

// UnmarshalJSON reads what [Call.MarshalJSON] wrote.
func (c *Call) UnmarshalJSON(data []byte) error { return (*saved.Call)(c).Decode(data) }

// Outcome says what became of a call.
type Outcome string

// The outcomes of a call.
const (
	Succeeded   Outcome = "succeeded"   // The tool ran.
	Failed      Outcome = "failed"      // The tool ran and returned an error.
	NotRun      Outcome = "not_run"     // The call was refused, declined or skipped.
	Interrupted Outcome = "interrupted" // The tool started; its effect is unknown.
)

// Result is the answer to a call.
type Result struct {
	Content string   `json:"content"` // The text for the model, also after an error.
	Media   []Media  `json:"media,omitempty"`
	Outcome Outcome  `json:"outcome"`
	Repairs []Remark `json:"repairs,omitempty"` // The slips mended in the call; the first 20.

	// Err is the cause for the host. It is not saved with a [Run], and a result
	// that was only cut has one too: in a history, go by Outcome.
	Err error `json:"-"`
}

// Remark is a fault or a repair at one place in a call.
type Remark struct {
	Path    string `json:"path,omitempty"` // Such as items[1].quantity; empty for the whole call.
	Message string `json:"message"`
}

// String returns the path and the message.
func (r Remark) String() string {
	if r.Path == "" {
		return r.Message
	}
	return r.Path + ": " + r.Message
}

// Media is an image or a file. A tool may return one, or a slice of them.
type Media struct {
	MIMEType string `json:"mime_type"`      // Such as image/png or application/pdf.
	Name     string `json:"name,omitempty"` // A file name; may be empty.
	Data     []byte `json:"data"`
}

// Output is a tool's result when that is both text and media.
type Output struct {
	Text  string
	Media []Media
}
