package runtime

import (
	"context"
	"encoding/json"
	"fmt"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/runtime/internal/host"
)

// BoundCall is a call together with its tool and its decoded arguments.
type BoundCall struct {
	// Call is the call as it was sent or amended, but with the name that Tool has.
	Call Call
	// Tool is the zero value if the name is unknown.
	Tool Definition
	// Args points to the value that the tool will run on: its argument struct, or the generated struct of its plain
	// parameters. Middleware gets nil for a call that is refused. Do not modify it.
	Args any

	binding  Binding         // Nil whenever Args is.
	filledIn context.Context // The context that the from= functions got, or nil.
}

// JSON returns the arguments as the tool will get them, with defaults and repairs applied and without the values that
// the host fills in. Show this to whoever approves the call. Characters that are invisible or that reorder text are
// written as escapes, so nothing in it can hide.
//
// For a tool that was not generated, and for a call that is refused, these are the arguments as they were sent. If
// those are not JSON, they are returned as one JSON string.
func (c BoundCall) JSON() json.RawMessage {
	arguments, canonical := effectiveArguments(c.binding, c.Call.Arguments)
	if !canonical && !json.Valid([]byte(arguments)) {
		arguments = jsontree.Text(arguments)
	}
	escaped := make([]byte, 0, len(arguments))
	for _, r := range arguments {
		if r == '\r' {
			continue // It can only stand between tokens, and on a terminal what follows would cover what came before.
		}
		if !isInvisible(r) {
			escaped = utf8.AppendRune(escaped, r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			escaped = fmt.Appendf(escaped, `\u%04x`, unit)
		}
	}
	return escaped
}

// HostHash returns a salted hash of the tool's from= values that are not marked varies, or "" if there are none. Keep
// it with a question to an approver, to make sure that the yes is later used for the same user. A [Loop] does that by
// itself.
func (c BoundCall) HostHash(salt string) string {
	if binding, ok := c.binding.(hostBinding); ok && c.filledIn != nil {
		if identity := binding.Identity(c.filledIn); len(identity) > 0 {
			return host.Hash(salt, identity...)
		}
	}
	return ""
}

// isInvisible reports whether a character of valid JSON could go unnoticed on a screen. Such a character can only
// stand inside a string, where an escape means the same.
func isInvisible(r rune) bool {
	const blankBraille = '\u2800'
	if r < unicode.MaxASCII {
		return false
	}
	return !unicode.IsPrint(r) || r == blankBraille ||
		unicode.In(r, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector)
}

// withTool returns the call under a definition of its tool, which may be one from before the tool was renamed.
func (c BoundCall) withTool(definition Definition) BoundCall {
	c.Tool = definition
	if definition.Name != "" {
		c.Call.Name = definition.Name
	}
	return c
}
