// Package providertest checks a [runtime.Model] against the promises that a [runtime.Loop] relies on. Use it in the
// tests of an adapter, whether or not that is built on the package provider.
//
// Write a fake service that speaks your API: it decodes each request into a [Request], asks [Respond] for the [Turn],
// and encodes that as the real service would. Point your model at it, and call [Check]. To test how an adapter reads
// one exact reply, give its HTTP client a [Replay] instead.
package providertest

import (
	"encoding/json"
	"strings"

	"github.com/toolgen/toolgen/runtime"
)

// Request is what a fake service was asked.
type Request struct {
	Tools []string // The names of the tools.
	// Texts holds the text of the system prompt, and of each message that has neither calls nor results, in order.
	Texts   []string
	Calls   []Call // All the calls in the history.
	Results []Result
}

// Call is a call of a tool. Its arguments are JSON.
type Call struct{ ID, Name, Arguments string }

// Result is the answer to the call with an id.
type Result struct{ ID, Text string }

// Turn is what a fake service is to reply. If it was asked for a stream, it sends the text and the arguments in pieces.
type Turn struct {
	Text  string
	Calls []Call
	End   End
	Usage runtime.Usage // Only Input and Output are set.
}

// End is how a turn ends.
type End int

// The ends of a turn. A service sends the turn's text and calls before any of them but Unavailable.
const (
	Complete    End = iota // The model has finished.
	CutOff                 // The output limit was reached.
	Refused                // The model refused, or a filter stopped it.
	Dropped                // The body stops before the reply is complete.
	Unavailable            // The service answers with the HTTP status 503.
)

// Respond returns the turn that [Check] expects for a request. It keeps no state, so it is safe for concurrent use.
func Respond(request Request) Turn {
	all := strings.Join(request.Texts, "\n")
	for question, turn := range turns {
		if strings.Contains(all, question) && len(request.Results) == 0 {
			turn.Usage = usage
			return turn
		}
	}
	// The answer to anything else is the request itself, which is how Check learns what the model sent.
	report, _ := json.Marshal(request) // Strings always encode.
	return Turn{Text: string(report), Usage: usage}
}

// The questions that get a turn of their own.
const (
	askText        = "Say hello."
	askCalls       = "Call the tool twice."
	askCutOff      = "Run out of tokens."
	askRefused     = "Refuse."
	askDropped     = "Drop the connection."
	askUnavailable = "Be overloaded."
)

const toolName = "look_up"

var (
	usage = runtime.Usage{Input: 100, Output: 20}
	// The first call's integer does not survive a float64.
	calls = []Call{{"call_a", toolName, `{"id":9007199254740993}`}, {"call_b", toolName, `{"city":"Иркутск 🙂"}`}}
	turns = map[string]Turn{
		askText:        {Text: "Dobrý den, \"world\" <3.\n🙂"},
		askCalls:       {Text: "One moment.", Calls: calls},
		askCutOff:      {Text: "One moment.", Calls: calls, End: CutOff},
		askRefused:     {Text: "One moment.", Calls: calls, End: Refused},
		askDropped:     {Text: "One moment.", Calls: calls, End: Dropped},
		askUnavailable: {End: Unavailable},
	}
)
