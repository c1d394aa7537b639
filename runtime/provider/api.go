package provider

import (
	"context"
	"encoding/json"
	"net/url"
	"path"
	"regexp"
	"strings"
	"time"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/profile"
)

// API describes one service to [New]. Only Name and Send are required.
type API struct {
	// Name identifies the service in [runtime.Echo], so that what it wants back goes to no other. See [Name].
	Name string

	// Send makes the request for a step, and returns the text, media, calls and echo of the model's turn. With an error
	// it returns the text that had arrived. It must be safe for concurrent use, and must not modify the step.
	Send func(ctx context.Context, step Step, reply *Reply) (runtime.Message, error)

	// Profile is the form of the schemas unless an option changes it. The default is [profile.Portable].
	Profile profile.Profile
	// OwnTools are the definitions that the user put in the request's parameters. They share the limits of a request,
	// and no tool of a toolset may have the name of one. A call to one fails the turn.
	OwnTools []json.RawMessage
	// StrictSchemas are the schemas in those parameters that the service enforces. Each counts as one tool toward a
	// strict profile's limits for a request, ahead of the toolset's tools.
	StrictSchemas []json.RawMessage
	// CanDefer says that Send handles [Step.Deferred] and [Result.Found], so that [WithDeferredLoading] has an effect.
	CanDefer bool
	// ForcedTool is the tool that the user's parameters force, if they name one. It is offered even if it is deferred.
	ForcedTool string

	// ForeignID matches the call ids from other services that this one accepts; the rest are replaced. The default takes
	// up to 40 letters, digits, hyphens and underscores.
	ForeignID *regexp.Regexp
	// OptionalIDs says that the service pairs calls and results by position. It then gets only the ids that it made.
	OptionalIDs bool
	// LateInstructions says that the service takes system messages anywhere in a history. They then stay in
	// [Step.Turns], and [Step.Instructions] is empty.
	LateInstructions bool
	// AlternateRoles sets [Step.AlternateRoles] from the first request. Otherwise a model sets that once the service
	// has refused the order of the roles.
	AlternateRoles bool
	// UserMedia and ToolMedia report whether the API has a place for a MIME type in a user's message and in a tool's
	// result. The default for both is PNG, JPEG, GIF, WebP and PDF. Text files are always sent as text.
	UserMedia, ToolMedia func(mimeType string) bool

	// ValidJSON may name a faster check than [json.Valid], which takes a third of the time of reading a stream. It gets
	// only short texts, so it need not limit nesting.
	ValidJSON func(text string) bool
}

// Name returns a name for the service that answers for a model at an endpoint. Many services speak one API, and a
// gateway may serve several of them, under different paths or by the model's name. So the name holds the host, the path
// and the model's family, such as anthropic/claude. It holds no part of a URL that may carry credentials.
func Name(endpoint *url.URL, model string) string {
	vendor, family := path.Split(strings.ToLower(model))
	if end := strings.IndexAny(family, "-:0123456789"); end >= 0 {
		family = family[:end]
	}
	return strings.TrimSpace(strings.ToLower(endpoint.Host) + endpoint.Path + " " + vendor + family)
}

// Option changes how a model sends tools and reads replies. One option serves every adapter.
type Option func(*settings)

type settings struct {
	profile            profile.Profile
	maxTools, maxBytes int
	deferredLoading    bool
	reply              replyLimits
}

func applyOptions(options []Option) settings {
	var s settings
	for _, option := range options {
		option(&s)
	}
	return s
}

// WithProfile chooses the form of the schemas. A strict profile sends a tool non-strict if it cannot be strict, and
// [profile.Profile.Apply] tells why.
func WithProfile(p profile.Profile) Option { return func(s *settings) { s.profile = p } }

// WithLimits changes how many tools, and how many bytes of their definitions, a request may hold. Zero keeps a default,
// 128 tools or 256 KiB, and a negative limit is off.
func WithLimits(maxTools, maxBytes int) Option {
	return func(s *settings) { s.maxTools, s.maxBytes = maxTools, maxBytes }
}

// WithReplyLimits changes how large a reply may be, and how long it may fall silent once it has begun. A stream may
// have twice as many bytes, since it wraps each token in an event. The wait for a reply's first byte, or for anything
// but keep-alives, may take six times the silence. Zero keeps a default, 64 MiB or 10 minutes, and a negative limit is
// off. A reply past a limit is an error that matches [runtime.ErrReplyLimit].
func WithReplyLimits(maxBytes int, maxSilence time.Duration) Option {
	return func(s *settings) { s.reply = replyLimits{maxBytes, maxSilence} }
}

// WithDeferredLoading has the service load the tools that a search finds at the place of the search's result. The list
// of tools then stays the same from request to request, and so the prompt cache survives a search. The option has no
// effect on an API without deferred loading, where a found tool joins the list.
func WithDeferredLoading() Option { return func(s *settings) { s.deferredLoading = true } }
