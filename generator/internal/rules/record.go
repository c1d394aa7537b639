package rules

import (
	"go/types"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/gotype"
	"github.com/toolgen/toolgen/generator/internal/model"
)

// This file spells the rules that are left to the validator, for the contract.

// modifiers has the rules that only say which values the rules after them are for.
var modifiers = []string{"omitempty", "omitnil", "dive", "keys", "endkeys"}

// recorded returns a field's name and its tag, without the rules that have no bearing on the leftover. A change to a
// rule that the decoder enforces then does not show as a change to the leftover.
func recorded(field gotype.Field, leftover model.Leftover) string {
	all := parse(field.Tag.Get(leftover.Tag))
	isLeftover := func(r rule) bool { return leftover.Subject == "the rule "+r.text }
	i := slices.IndexFunc(all, isLeftover)
	keepsAll := i < 0 || all[i].name == "dive" || slices.Contains(stopRules, all[i].name)
	var texts []string
	for _, r := range all {
		if keepsAll || isLeftover(r) || slices.Contains(modifiers, r.name) {
			texts = append(texts, r.text)
		}
	}
	return field.Name() + ": " + strings.Join(texts, ",")
}

// tagsInside returns every tag with rules inside a Go type, each after the path of its field.
func tagsInside(t types.Type, path string, visited map[types.Type]bool) (tags []string) {
	if visited[t] {
		return nil
	}
	visited[t] = true
	for _, part := range gotype.Elements(t) {
		tags = append(tags, tagsInside(part.Type, path+part.Path, visited)...)
	}
	for _, field := range gotype.Fields(t) {
		if !field.Exported() && !field.Embedded() {
			continue
		}
		at := strings.TrimPrefix(path+"."+field.Name(), ".")
		for _, key := range tagKeys {
			if text := field.Tag.Get(key); text != "" {
				tags = append(tags, at+": "+text)
			}
		}
		tags = append(tags, tagsInside(field.Type(), at, visited)...)
	}
	return tags
}
