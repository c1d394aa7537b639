package openaitools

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

// WithDeferredLoading has [Responses] add the tools that a search finds to the input, after the search's result, and
// not to the request's list of tools. The prompt cache then survives a search, and found tools do not count toward the
// limits. It needs GPT-5.4 or later, and has no effect on Chat Completions.
func WithDeferredLoading() Option { return provider.WithDeferredLoading() }
