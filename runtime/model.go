package runtime

import (
	"context"
	"log/slog"
	"slices"
	"strings"
)

// Model is a language model behind one provider's API. It must be safe for
// concurrent use.
type Model interface {
	// Respond asks for the next turn. A turn that did not end properly is a
	// [TurnError]; the usage counts even then.
	Respond(ctx context.Context, request Request) (Message, Usage, error)
}

// Request is what a [Model] is asked. The model must not modify it.
type Request struct {
	Messages []Message
	// Tools has the tools to offer. Deferred tools are in it only once a search has found them.
	Tools []Definition
	// Deferred has every deferred tool, found or not, for a provider that can load them by itself.
	Deferred []Definition
	// Emit, if not nil, asks for a stream. The model calls it with each delta,
	// on the goroutine that called Respond.
	Emit func(Event)
	// Logger, if not nil, is told when the model changes a request that its service refused, and asks again.
	Logger *slog.Logger
}

// Role says who a message is from.
type Role string

// The roles in a history.
const (
	RoleSystem    Role = "system"
	RoleUser      Role = "user"
	RoleAssistant Role = "assistant"
	RoleTool      Role = "tool"
)

// Message is one entry of a history, in a form that every provider can take.
type Message struct {
	Role  Role    `json:"role"`
	Text  string  `json:"text,omitempty"`
	Media []Media `json:"media,omitempty"` // The images and files of a user or an assistant.
	Calls []Call  `json:"calls,omitempty"` // An assistant's calls.
	// Results, in a tool message, answer the previous message's calls by position.
	Results []Result `json:"results,omitempty"`
	// Unfinished marks a turn that the provider paused, to go on when it is sent back.
	Unfinished bool `json:"unfinished,omitempty"`
	// Correction marks a user message that the loop wrote, to tell the model why its [Answer] was not valid.
	Correction bool `json:"correction,omitempty"`
	Echo       Echo `json:"echo,omitzero"`
}

// isEmpty reports whether a model's turn holds nothing at all.
func (m Message) isEmpty() bool {
	return strings.TrimSpace(m.Text) == "" && len(m.Calls) == 0 && len(m.Media) == 0 && !m.Unfinished
}

// clone returns a copy that shares no list with m. The bytes of media are still shared.
func (m Message) clone() Message {
	m.Media, m.Calls, m.Results = slices.Clone(m.Media), slices.Clone(m.Calls), slices.Clone(m.Results)
	for i := range m.Results {
		result := &m.Results[i]
		result.Media = slices.Clone(result.Media)
		result.Repairs = slices.Clone(result.Repairs)
		result.Found = slices.Clone(result.Found)
	}
	return m
}

// Echo is what a provider wants back with an assistant's message, such as
// reasoning and signatures. It is sent to no other provider.
type Echo struct {
	Provider string `json:"provider"`
	Data     string `json:"data"` // In the adapter's own format.
}

// User returns a message from the user.
func User(text string, media ...Media) Message {
	return Message{Role: RoleUser, Text: text, Media: media}
}

// System returns instructions for the model.
func System(text string) Message { return Message{Role: RoleSystem, Text: text} }

// Usage counts tokens, in the same way for every provider.
type Usage struct {
	Input     int64 `json:"input"`               // Includes Cached and CacheWrite.
	Output    int64 `json:"output"`              // Includes Reasoning.
	Cached    int64 `json:"cached,omitempty"`    // Input read from a prompt cache.
	Reasoning int64 `json:"reasoning,omitempty"` // Output spent on reasoning.

	CacheWrite int64 `json:"cache_write,omitempty"` // Input written to a prompt cache, which may cost more.
}

// Total returns the input and output tokens together.
func (u Usage) Total() int64 { return u.Input + u.Output }
