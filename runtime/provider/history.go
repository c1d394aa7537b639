package provider

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/spell"
	"github.com/toolgen/toolgen/internal/toolname"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/profile"
)

// maxRefusedArguments is how many bytes of the arguments of one turn's refused calls go back to the model. More would
// crowd its context on every later step, for calls that it has to write again anyway.
const maxRefusedArguments = 256 << 10

// Turn is a message in a form that services accept. A turn depends only on the messages up to its results, so a history
// that grows keeps its bytes, which prompt caches and signatures rely on.
type Turn struct {
	Role runtime.Role
	// Text includes any text files, and a note for each attachment that cannot be sent.
	Text string
	// Media are a user's attachments. Their types are those that their bytes have.
	Media []runtime.Media
	// Calls have legal names, distinct ids, and the arguments that the tool ran on. The arguments are a JSON object.
	Calls []runtime.Call
	// Results answer the calls of the turn before.
	Results []Result
	// Echo is the JSON that the adapter put in [runtime.Echo]. It is empty unless this service made the turn.
	Echo string
	// StaleReasoning says that the service has refused the reasoning or signatures in Echo, which must not be sent.
	StaleReasoning bool

	modelText string // The text of an assistant's message, before notes were added.
}

// Says reports whether an assistant's turn still has this text and this number of calls. If an echo holds the turn's
// text, check it with Says before sending it back, because the application may have edited the message.
func (t Turn) Says(text string, calls int) bool { return t.modelText == text && len(t.Calls) == calls }

// Result is the answer to a call, in a form that services accept.
type Result struct {
	Call    runtime.Call
	Text    string // Never blank.
	Media   []runtime.Media
	IsError bool
	// Found are the tools of [Step.Deferred] that the call found, and that the service should load here.
	Found []profile.Tool
	// OnlyFound says that Text just announces those tools, so it can be left out where the service loads them.
	OnlyFound bool
}

// history turns messages into turns for one API.
type history struct {
	api      API
	refused  attachmentSet
	deferred map[string]profile.Tool
	usedIDs  map[string]bool

	instructions []string
	turns        []Turn
}

var usualID = regexp.MustCompile(`^[A-Za-z0-9_-]{1,40}$`)

func newHistory(api API, refused attachmentSet, deferred []profile.Tool) *history {
	h := &history{api: api, refused: refused, deferred: map[string]profile.Tool{}, usedIDs: map[string]bool{}}
	for _, tool := range deferred {
		h.deferred[tool.Name] = tool
	}
	return h
}

func (h *history) add(messages []runtime.Message) error {
	h.turns = slices.Grow(h.turns, len(messages))
	openCalls, modelSpoke := 0, false
	for i, message := range messages {
		if len(message.Results) != openCalls {
			return fmt.Errorf("message %d has %d results for %d calls", i, len(message.Results), openCalls)
		}
		openCalls = len(message.Calls)
		var err error
		switch role := message.Role; {
		case len(message.Media) > 0 && role != runtime.RoleUser && role != runtime.RoleAssistant:
			err = fmt.Errorf("a message with the role %s cannot hold media", role)
		case len(message.Calls) > 0 && role != runtime.RoleAssistant, len(message.Results) > 0 && role != runtime.RoleTool:
			err = fmt.Errorf("a message with the role %s cannot hold these calls or results", role)
		case role == runtime.RoleSystem:
			h.addSystem(message.Text, modelSpoke)
		case role == runtime.RoleUser:
			err = h.addUser(message, messages[i+1:])
		case role == runtime.RoleAssistant:
			modelSpoke = true
			err = h.addAssistant(message)
		case role == runtime.RoleTool:
			h.addResults(message.Results)
		default:
			err = fmt.Errorf("unknown role %q", role)
		}
		if err != nil {
			return fmt.Errorf("message %d: %w", i, err)
		}
	}
	return nil
}

func (h *history) addSystem(text string, modelSpoke bool) {
	switch {
	case isBlank(text):
	case h.api.LateInstructions:
		h.turns = append(h.turns, Turn{Role: runtime.RoleSystem, Text: text})
	case modelSpoke:
		h.turns = append(h.turns, Turn{Role: runtime.RoleUser, Text: text})
	default:
		h.instructions = append(h.instructions, text)
	}
}

// addUser fails on an attachment that the API has no place for, so that the user learns of it at once. When the
// conversation has moved on, the attachment becomes a note, or the history could never be sent.
func (h *history) addUser(message runtime.Message, later []runtime.Message) error {
	sorted := h.sortMedia(runtime.RoleUser, message.Text, message.Media, h.api.UserMedia)
	movedOn := func(m runtime.Message) bool { return m.Role == runtime.RoleUser || m.Role == runtime.RoleAssistant }
	if len(sorted.unsupported) > 0 && !slices.ContainsFunc(later, movedOn) {
		return fmt.Errorf("this API does not take media of type %q", sorted.unsupported[0].MIMEType)
	}
	text := withNotes(sorted.text, userMediaNote, slices.Concat(sorted.unsupported, sorted.refused))
	if isBlank(text) && len(sorted.sent) == 0 {
		text = "(empty message)" // Services refuse a blank message.
	}
	h.turns = append(h.turns, Turn{Role: runtime.RoleUser, Text: text, Media: sorted.sent})
	return nil
}

// addAssistant leaves out a turn that holds nothing, which services refuse. A model's own media go back only in the
// echo, since few APIs have another place for them.
func (h *history) addAssistant(message runtime.Message) error {
	turn := Turn{Role: runtime.RoleAssistant, modelText: message.Text}
	turn.Text = withNotes(message.Text, modelMediaNote, message.Media)
	own := message.Echo.Provider == h.api.Name
	if own && message.Echo.Data != "" {
		if !json.Valid([]byte(message.Echo.Data)) {
			return fmt.Errorf("%w: the echo is not JSON", runtime.ErrDamagedRun)
		}
		turn.Echo = message.Echo.Data
	}
	for _, call := range message.Calls {
		turn.Calls = append(turn.Calls, runtime.Call{
			ID: h.assignID(call, own), Name: legalName(call.Name), Arguments: objectOrEmpty(call.Arguments),
		})
	}
	if !isBlank(turn.Text) || len(turn.Calls) > 0 || turn.Echo != "" {
		h.turns = append(h.turns, turn)
	}
	return nil
}

// addResults also settles the arguments of the calls in the last turn, which depend on what became of each call.
func (h *history) addResults(results []runtime.Result) {
	if len(results) == 0 {
		return
	}
	calls := h.turns[len(h.turns)-1].Calls
	turn, room := Turn{Role: runtime.RoleTool}, maxRefusedArguments
	for i, result := range results {
		call := &calls[i]
		if result.Arguments != "" {
			call.Arguments = objectOrEmpty(result.Arguments)
		}
		if size := len(call.Arguments); result.Outcome == runtime.NotRun && size <= room {
			room -= size
		} else if result.Outcome == runtime.NotRun && size > len("{}") {
			note := fmt.Sprintf("[The call's arguments, %d bytes, were too long to repeat here.]", size)
			call.Arguments, result.Content = "{}", paragraphs(result.Content, note)
		}
		turn.Results = append(turn.Results, h.result(*call, result))
	}
	h.turns = append(h.turns, turn)
}

// result puts a note in the place of media that cannot be sent. The tool has already run, so an error here would leave
// a history that could never be sent.
func (h *history) result(call runtime.Call, result runtime.Result) Result {
	sorted := h.sortMedia(runtime.RoleTool, result.Content, result.Media, h.api.ToolMedia)
	text := withNotes(sorted.text, toolMediaNote, slices.Concat(sorted.unsupported, sorted.refused))
	switch {
	case !isBlank(text):
	case len(sorted.sent) > 0:
		text = "(see the attached media)"
	default:
		text = "(no output)"
	}
	var found []profile.Tool
	for _, name := range result.Found {
		if tool, ok := h.deferred[name]; ok {
			found = append(found, tool)
		}
	}
	failed := result.Outcome != runtime.Succeeded && (result.Outcome != "" || result.Err != nil)
	onlyFound := len(found) > 0 && text == toolname.Announce(result.Found)
	return Result{Call: call, Text: text, Media: sorted.sent, IsError: failed, Found: found, OnlyFound: onlyFound}
}

// assignID returns the id under which a call is sent, and reserves it. The call keeps its id where possible, since a
// service may keep state in its ids. A new id has nine letters and digits, which is the one form that Mistral takes.
func (h *history) assignID(call runtime.Call, own bool) string {
	id := call.ID
	if !own && (h.api.OptionalIDs || !cmp.Or(h.api.ForeignID, usualID).MatchString(id)) {
		id = ""
	}
	if h.api.OptionalIDs {
		return id
	}
	for id == "" || h.usedIDs[id] {
		sum := sha256.Sum256(fmt.Appendf(nil, "%q %d %s", call.Key, len(h.usedIDs), id))
		id = fmt.Sprintf("%x", sum[:5])[:9]
	}
	h.usedIDs[id] = true
	return id
}

// legalName also drops the markup that the dispatcher allows for, so that the history shows the tool's real name.
func legalName(name string) string {
	return spell.Cut(toolname.Respell(cmp.Or(toolname.Bare(name), "unnamed")), toolname.MaxLength)
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

func paragraphs(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n")
}
