// Package protoname converts the names of a .proto file to their spellings in Go and in JSON.
package protoname

import (
	"regexp"
	"strings"
)

var (
	// A dot or an underscore before a lower-case letter disappears from a Go name.
	goWordStart  = regexp.MustCompile(`(^|[._])[a-z]|[0-9][a-z]`)
	leadingScore = regexp.MustCompile(`(^|\.)_[a-z]?`)
)

// Go returns what protoc-gen-go calls a field, or a message whose name is given without
// its package, as in Order.Line. It adds no suffix to avoid a conflict.
func Go(name string) string {
	name = leadingScore.ReplaceAllStringFunc(name, func(start string) string {
		return strings.ToUpper(strings.Replace(start, "_", "X", 1))
	})
	name = goWordStart.ReplaceAllStringFunc(name, func(start string) string {
		return strings.ToUpper(strings.TrimLeft(start, "._"))
	})
	return strings.ReplaceAll(name, ".", "_")
}

// JSON returns a field's name, or the paths of a field mask, in lower camel case.
func JSON(name string) string {
	var camel strings.Builder
	for i := 0; i < len(name); i++ {
		c := name[i]
		if c == '_' && i+1 < len(name) && 'a' <= name[i+1] && name[i+1] <= 'z' {
			i++
			c = name[i] - 'a' + 'A'
		}
		camel.WriteByte(c)
	}
	return camel.String()
}
