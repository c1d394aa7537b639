// Package hidingtag knows the struct tags by which huma and swag hide a field. The
// generator and the runtime both read them, and must agree.
package hidingtag

import (
	"reflect"
	"strings"
)

// Tag is a struct tag that hides its field, with the keyword that it stands for.
type Tag struct{ Key, Keyword string }

var known = []Tag{
	{"hidden", "skip"},
	{"swaggerignore", "skip"},
	{"readOnly", "readOnly"},
	{"readonly", "readOnly"},
	{"writeOnly", "writeOnly"},
}

// In returns the hiding tags that a field's tag turns on.
func In(tag reflect.StructTag) []Tag {
	var found []Tag
	for _, candidate := range known {
		if strings.EqualFold(tag.Get(candidate.Key), "true") {
			found = append(found, candidate)
		}
	}
	return found
}
