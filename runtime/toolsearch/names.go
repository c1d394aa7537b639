package toolsearch

// This file finds the names of tools in a query.

import (
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/toolgen/toolgen/runtime"
)

// possibleNames returns the pieces of a query that could be names.
func possibleNames(query string) []string {
	return strings.FieldsFunc(query, func(r rune) bool { return classOf(r) == separator && r != '_' && r != '-' })
}

// hasSeveralWords reports whether a name could not also be an ordinary word of a query, as "search" could.
func hasSeveralWords(name string) bool { return len(slices.Collect(words(name))) > 1 }

// named returns the tools whose exact names are in the query. A name of one word counts only as the whole query.
func (x *Index) named(query string) []int {
	names := possibleNames(query)
	var tools []int
	for _, name := range names {
		if tool, ok := x.byName[name]; ok && (len(names) == 1 || hasSeveralWords(name)) {
			tools = append(tools, tool)
		}
	}
	return tools
}

// withoutPrefixes yields what is left of a name after each possible prefix, such as list_issues and issues of
// github_list_issues. A definition does not say which prefix its tool was given.
func withoutPrefixes(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i, r := range name {
			startsWord := i > 0 && (name[i-1] == '_' || name[i-1] == '-' || unicode.IsUpper(r))
			if startsWord && !yield(name[i:]) {
				return
			}
		}
	}
}

// toolsNamedIn returns the tools that a query asks for by name, and those that it may be asking for. A name without its
// prefix is of the first kind only if it has several words, and at most limit tools share it.
func toolsNamedIn(query string, tools []runtime.Definition, limit int) (asked, possible []string) {
	names := possibleNames(query)
	inQuery, exact, prefixed := setOf(names...), set{}, map[string][]string{}
	for _, tool := range tools {
		if inQuery[tool.Name] {
			exact.add(tool.Name)
		}
		for rest := range withoutPrefixes(tool.Name) {
			if inQuery[rest] {
				prefixed[rest] = append(prefixed[rest], tool.Name)
			}
		}
	}
	isKnown := func(name string) bool { return exact[name] || len(prefixed[name]) > 0 }
	isPlainlyAName := func(name string) bool { return isKnown(name) && hasSeveralWords(name) }
	// A single word is more likely to be a name among other names than in a sentence.
	onlyNames := all(names, func(name string) bool { return exact[name] || isPlainlyAName(name) })
	amongNames := all(names, isKnown) || slices.ContainsFunc(names, isPlainlyAName)

	seen := set{}
	for _, name := range names {
		if !seen.add(name) {
			continue
		}
		switch {
		case exact[name] && (onlyNames || hasSeveralWords(name)):
			asked = append(asked, name)
		case exact[name]:
			possible = append(possible, name)
		case isPlainlyAName(name) && len(prefixed[name]) <= limit:
			asked = append(asked, prefixed[name]...)
		}
		if amongNames {
			possible = append(possible, prefixed[name]...)
		}
	}
	return asked, possible
}

func all(names []string, holds func(string) bool) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return !holds(name) })
}
