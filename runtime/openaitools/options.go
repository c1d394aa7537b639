package openaitools

import (
	"github.com/toolgen/toolgen/runtime/internal/adapter"
	"github.com/toolgen/toolgen/runtime/profile"
)

// Option changes how tools are sent. The options of all the adapters are
// interchangeable.
type Option = func(*settings)

type settings = adapter.Tools

// WithProfile chooses the form of the schemas; the default is [profile.Portable].
// A strict profile sends a tool non-strict if it cannot be strict, and
// [profile.Profile.Apply] tells why.
func WithProfile(p profile.Profile) Option { return adapter.WithProfile(p) }

// WithLimits changes how many tools, and how many bytes of their definitions, a
// request may hold. Zero keeps a default, 128 tools or 256 KiB, and a negative
// limit is off.
func WithLimits(maxTools, maxBytes int) Option { return adapter.WithLimits(maxTools, maxBytes) }
