package anthropictools

import (
	"github.com/toolgen/toolgen/runtime/profile"
	"github.com/toolgen/toolgen/runtime/provider"
)

// Option changes how tools are sent and replies are read. The options of all the adapters are interchangeable, and
// [provider.WithReplyLimits] is one more.
type Option = provider.Option

// WithProfile chooses the form of the schemas; the default is [profile.Portable]. A strict profile sends a tool
// non-strict if it cannot be strict, and [profile.Profile.Apply] tells why.
func WithProfile(p profile.Profile) Option { return provider.WithProfile(p) }

// WithLimits changes how many tools, and how many bytes of their definitions, a request may hold. Zero keeps a default,
// 128 tools or 256 KiB, and a negative limit is off.
func WithLimits(maxTools, maxBytes int) Option { return provider.WithLimits(maxTools, maxBytes) }

// WithDeferredLoading has [Messages] send deferred tools with defer_loading, and answer a search with references to the
// tools that it found. The prompt cache and earlier thinking then survive a search, and deferred tools do not count
// toward the limits. It needs Claude 4.5 or later.
func WithDeferredLoading() Option { return provider.WithDeferredLoading() }
