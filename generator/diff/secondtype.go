package diff

import (
	"regexp"
	"slices"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// Some scalars have a second JSON type: a 64-bit integer of protobuf may be in a string, and a result of byName may be
// a number. Package contract would read such an anyOf as any value, without its limits. So the second alternative is
// first replaced by a keyword, which that package keeps among those that it does not support.

const secondTypeKeyword = "secondType"

var secondTypeEntry = regexp.MustCompile(`\{"` + secondTypeKeyword + `":"(\w+)"\}`)

// markSecondTypes does that throughout a generated schema.
func markSecondTypes(node jsontree.Value) {
	list, _ := node.([]jsontree.Value)
	for _, item := range list {
		markSecondTypes(item)
	}
	object, _ := node.(*jsontree.Object)
	for _, member := range object.All() {
		markSecondTypes(member)
	}
	alternatives := jsontree.Get[[]jsontree.Value](object, "anyOf")
	if len(alternatives) < 2 || len(alternatives) > 3 { // The third can only be null.
		return
	}
	first, isObject := alternatives[0].(*jsontree.Object)
	second, _ := alternatives[1].(*jsontree.Object)
	if name := jsontree.Get[string](second, "type"); isObject && (name == "string" || name == "integer") {
		first.Set(secondTypeKeyword, name)
		object.Set("anyOf", slices.Delete(alternatives, 1, 2))
	}
}

// takeSecondType moves that keyword from a value's unsupported ones to its own field.
func (v *value) takeSecondType() {
	if match := secondTypeEntry.FindStringSubmatch(v.Unsupported); match != nil {
		v.secondType, v.Unsupported = match[1], secondTypeEntry.ReplaceAllString(v.Unsupported, "")
	}
}

func (w *walker) compareSecondTypes(path string, old, now value) {
	if old.secondType == now.secondType {
		return
	}
	if old.secondType != "" {
		w.report(w.narrower(), path, "it can no longer be of the type %s", old.secondType)
	}
	if now.secondType != "" {
		w.report(w.wider(), path, "it may now also be of the type %s", now.secondType)
	}
}
