package adapter

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"

	"github.com/toolgen/toolgen/internal/spell"
	"github.com/toolgen/toolgen/internal/toolname"
	"github.com/toolgen/toolgen/runtime"
)

// Target is the service that a history goes to.
type Target struct {
	// Provider is the service's endpoint, as in [runtime.Echo].
	Provider string
	// ForeignID matches the ids of other providers' calls that may be kept.
	ForeignID *regexp.Regexp
	// OptionalIDs says that the service needs no ids, and gets only its own.
	OptionalIDs bool
	// UserMedia and ToolMedia say which MIME types it takes, beside text.
	UserMedia, ToolMedia func(mimeType string) bool
}

// UsualTarget takes the call ids that nearly every service does, and the media
// that OpenAI and Anthropic do.
var UsualTarget = Target{ForeignID: regexp.MustCompile(`^[A-Za-z0-9_-]{1,40}$`), UserMedia: imageOrPDF, ToolMedia: imageOrPDF}

// Turn is a message in the form that it is sent in.
type Turn struct {
	Role    runtime.Role
	Text    string
	Media   []runtime.Media
	Calls   []runtime.Call
	Results []Result
	Echo    Object // Empty unless the target made the message.
}

// Result is the answer to a call, in the form that it is sent in.
type Result struct {
	Call    runtime.Call
	Text    string // Never blank.
	Media   []runtime.Media
	IsError bool
}

// Tidy returns a history that the target accepts. How a message is tidied
// depends only on the messages before it, so a history that grows keeps its
// bytes, which prompt caches and signatures rely on.
func (t Target) Tidy(messages []runtime.Message) ([]Turn, error) {
	turns, usedIDs := make([]Turn, len(messages)), map[string]bool{}
	var open []runtime.Call
	for i, message := range messages {
		if len(message.Results) != len(open) {
			return nil, fmt.Errorf("message %d has %d results for %d calls", i, len(message.Results), len(open))
		}
		turn := &turns[i]
		turn.Role = message.Role
		if err := t.tidyContent(turn, message); err != nil {
			return nil, fmt.Errorf("message %d: %w", i, err)
		}
		own := message.Echo.Provider == t.Provider
		if own && message.Echo.Data != "" {
			if !valid(message.Echo.Data) {
				return nil, fmt.Errorf("%w: the echo of message %d is not JSON", runtime.ErrDamagedRun, i)
			}
			turn.Echo = ObjectOf(JSON(message.Echo.Data).Parse())
		}
		for _, call := range message.Calls {
			turn.Calls = append(turn.Calls, runtime.Call{
				ID:        t.callID(call, own, usedIDs),
				Name:      legalName(call.Name),
				Arguments: ObjectOrEmpty(call.Arguments),
			})
		}
		for position, result := range message.Results {
			turn.Results = append(turn.Results, t.tidyResult(open[position], result))
		}
		open = turn.Calls
	}
	return turns, nil
}

func (t Target) tidyContent(turn *Turn, message runtime.Message) error {
	switch message.Role {
	case runtime.RoleSystem, runtime.RoleAssistant, runtime.RoleTool:
		if turn.Text = message.Text; len(message.Media) > 0 {
			return fmt.Errorf("only a user's message can hold media, and this one has the role %s", message.Role)
		}
	case runtime.RoleUser:
		var refused []runtime.Media
		if turn.Text, turn.Media, refused = sortMedia(message.Text, message.Media, t.UserMedia); len(refused) > 0 {
			return fmt.Errorf("this API does not take media of type %q", refused[0].MIMEType)
		}
		// Services refuse a blank message, and so would every later request of its run.
		if strings.TrimSpace(turn.Text) == "" && len(turn.Media) == 0 {
			turn.Text = "(empty message)"
		}
	default:
		return fmt.Errorf("unknown role %q", message.Role)
	}
	return nil
}

// tidyResult tells the model of media that cannot be sent. The tool has run, so
// an error here would leave a history that could never be sent.
func (t Target) tidyResult(call runtime.Call, result runtime.Result) Result {
	text, media, refused := sortMedia(result.Content, result.Media, t.ToolMedia)
	for _, m := range refused {
		text = paragraphs(text, fmt.Sprintf("[The tool also returned %s, %d bytes, which this API cannot show you.]", describe(m), len(m.Data)))
	}
	if strings.TrimSpace(text) == "" {
		if text = "(no output)"; len(media) > 0 {
			text = "(see the attached media)"
		}
	}
	failed := result.Outcome != runtime.Succeeded && (result.Outcome != "" || result.Err != nil)
	return Result{Call: call, Text: text, Media: media, IsError: failed}
}

// callID keeps an id where it can, since a service may hide state in its own.
func (t Target) callID(call runtime.Call, own bool, used map[string]bool) string {
	id := call.ID
	if !own && (t.OptionalIDs || !t.ForeignID.MatchString(id)) {
		id = ""
	}
	if t.OptionalIDs {
		return id
	}
	for id == "" || used[id] {
		id = digest(call.Key, len(used), id)[:9] // Mistral takes exactly nine letters and digits.
	}
	used[id] = true
	return id
}

func digest(scope string, position int, content string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %d %s", scope, position, content))
	return fmt.Sprintf("%x", sum[:16])
}

// legalName also drops the markup that the dispatcher allows for, so that the
// history shows the model the tool's real name.
func legalName(name string) string {
	return spell.Cut(toolname.Respell(cmp.Or(toolname.Bare(name), "unnamed")), toolname.MaxLength)
}

// ObjectOrEmpty returns arguments that are a JSON object unchanged, and others as {}.
func ObjectOrEmpty(arguments string) string {
	if strings.HasPrefix(strings.TrimSpace(arguments), "{") && Sendable(arguments) {
		return arguments
	}
	return "{}"
}
