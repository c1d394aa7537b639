package adapter

import (
	"net/url"
	"path"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolgen/toolgen/runtime"
)

// Provider names the service that answers for a model at an endpoint. Many
// services speak one API, and a gateway may serve several, under different paths
// or by the model's name. So the name has the host, the path and the model's
// family, such as anthropic/claude, and no part of a URL that holds credentials.
func Provider(endpoint *url.URL, model string) string {
	vendor, name := path.Split(strings.ToLower(model))
	if end := strings.IndexAny(name, "-:0123456789"); end >= 0 {
		name = name[:end]
	}
	return strings.TrimSpace(strings.ToLower(endpoint.Host) + endpoint.Path + " " + vendor + name)
}

// Layout describes an API whose turns are lists of text, calls and other items
// that must go back in their order. Its echo is an object that holds the list as
// it was sent, except that the calls' arguments stay in the message alone.
type Layout struct {
	// List is the API's name for the list.
	List string
	// Text returns what an item adds to the turn's text.
	Text func(item gjson.Result) string
	// IsCall reports whether an item is a call for the application.
	IsCall func(item gjson.Result) bool
	// WithCall writes a call's id, name and arguments into its item.
	WithCall func(item Object, call runtime.Call) Object
}

// Message returns a turn's message. The echo starts with the members of more.
func (l Layout) Message(items []JSON, calls []runtime.Call, more Object) runtime.Message {
	// The data is made UTF-8 here, or saving the run would change it.
	data := strings.ToValidUTF8(string(more.With(l.List, Array(items...)).JSON()), "\uFFFD")
	text, _ := l.summary(gjson.Get(data, l.List))
	return runtime.Message{Text: text, Calls: calls, Echo: runtime.Echo{Data: data}}
}

func (l Layout) summary(list gjson.Result) (text string, calls int) {
	var joined strings.Builder
	for item := range Elements(list) {
		if joined.WriteString(l.Text(item)); l.IsCall(item) {
			calls++
		}
	}
	return joined.String(), calls
}

// Replay returns the turn's items as the provider sent them. It returns none if
// another provider made the turn, or if the application has edited it since.
func (l Layout) Replay(turn Turn) []JSON {
	list := turn.Echo.Get(l.List)
	if text, calls := l.summary(list); text != turn.Text || calls != len(turn.Calls) {
		return nil
	}
	var items []JSON
	calls := turn.Calls
	for item := range Elements(list) {
		encoded := JSON(item.Raw)
		if l.IsCall(item) {
			encoded, calls = l.WithCall(ObjectOf(item), calls[0]).JSON(), calls[1:]
		}
		items = append(items, encoded)
	}
	return items
}

// StandInSignature is what Gemini takes in place of a thought signature on the
// calls of another model.
const StandInSignature = "skip_thought_signature_validator"
