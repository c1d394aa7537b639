package runtime

// Call is a model's request to run a tool, exactly as the model sent it.
type Call struct {
	ID        string // The provider's id, which may be empty or reused.
	Name      string
	Arguments string // Meant to be a JSON object, but may be anything.

	// Key tells this call from all others, and is the tool's [IdempotencyKey]. A [Loop] sets it. If you dispatch calls
	// yourself and may retry one, give every attempt the same Key.
	Key string
}

// Outcome says what became of a call.
type Outcome string

// The outcomes of a call.
const (
	Succeeded   Outcome = "succeeded"   // The tool ran.
	Failed      Outcome = "failed"      // The tool ran and returned an error.
	NotRun      Outcome = "not_run"     // The call was refused, declined or skipped.
	Interrupted Outcome = "interrupted" // The tool started, and its effect is unknown.
	Suspended   Outcome = "suspended"   // The tool ran and returned [Suspend], so its result comes later.
)

// Result is the answer to a call.
type Result struct {
	Content string   `json:"content"` // The text for the model, also after an error.
	Media   []Media  `json:"media,omitempty"`
	Outcome Outcome  `json:"outcome"`
	Repairs []Remark `json:"repairs,omitempty"` // The first 20 mistakes that were repaired in the call.

	// Arguments is the JSON that the tool ran on, if the call was repaired or amended. It goes back to the provider in
	// place of the call's own text.
	Arguments string `json:"arguments,omitempty"`
	// Found has the names of the deferred tools that this call, a search, has found.
	Found []string `json:"found,omitempty"`
	// Invalid reports that the call was refused because of its name or its arguments.
	Invalid bool `json:"invalid,omitempty"`
	// Final reports that the call gave the [Answer] that ends the run.
	Final bool `json:"final,omitempty"`

	// Err is the cause, for the host. It is not saved with a [Run], and a result that was only cut has one too, so in
	// a history go by Outcome.
	Err error `json:"-"`
}

// Remark is a validation error or a repair at one place in a call.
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
