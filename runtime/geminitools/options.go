package geminitools

import (
	"github.com/toolgen/toolgen/runtime/profile"
	"github.com/toolgen/toolgen/runtime/provider"
)

// Option changes how tools are sent and replies are read. The options of all the adapters are interchangeable, and
// [provider.WithReplyLimits] is one more.
type Option = provider.Option

// WithProfile chooses the form of the schemas; the default is [profile.Gemini]. Gemini has no strict tools: its modes
// ANY and VALIDATED enforce schemas.
func WithProfile(p profile.Profile) Option { return provider.WithProfile(p) }

// WithLimits changes how many tools, and how many bytes of their definitions, a request may hold. Zero keeps a default,
// 128 tools or 256 KiB, and a negative limit is off.
func WithLimits(maxTools, maxBytes int) Option { return provider.WithLimits(maxTools, maxBytes) }
