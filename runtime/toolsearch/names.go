package toolsearch

// This file finds the names of tools in a query.

import (
	"iter"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/toolgen/toolgen/runtime"
)

// possibleName matches a piece of a query that could be a name. Chinese and Japanese put no space around a name, so
// each run of characters from outside ASCII is a piece of its own.
var possibleName = regexp.MustCompile(`\w+(-+\w+)*|[^[:ascii:]\PL]+`)

func possibleNames(query string) []string { return possibleName.FindAllString(query, -1) }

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

// toolsNamedIn returns the tools that a query asks for by name, and the tools that it may be asking for. A name without
// its prefix asks for tools only if it has several words and at most limit tools share it. A single word that many
// tools end in, such as "order", is a possible name only in a query that has other names.
func toolsNamedIn(query string, tools []runtime.Definition, limit int) (asked, possible []string) {
	names := possibleNames(query)
	exact, prefixed := lookUp(setOf(names...), tools)
	isKnown := func(name string) bool { return exact[name] || len(prefixed[name]) > 0 }
	isPlainlyAName := func(name string) bool { return isKnown(name) && hasSeveralWords(name) }
	// A single word is more likely to be a name among other names than in a sentence.
	onlyNames := !slices.ContainsFunc(names, func(name string) bool { return !exact[name] && !isPlainlyAName(name) })
	otherWords := slices.DeleteFunc(slices.Clone(names), isKnown)
	amongNames := 2*len(otherWords) < len(names) || slices.ContainsFunc(names, isPlainlyAName)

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
		if amongNames || len(prefixed[name]) == 1 {
			possible = append(possible, prefixed[name]...)
		}
	}
	return asked, possible
}

// lookUp returns the names that are exactly those of tools. It also maps each name to the tools that have it after a
// prefix.
func lookUp(names set, tools []runtime.Definition) (exact set, prefixed map[string][]string) {
	exact, prefixed = set{}, map[string][]string{}
	for _, tool := range tools {
		if names[tool.Name] {
			exact.add(tool.Name)
		}
		for rest := range withoutPrefixes(tool.Name) {
			if names[rest] {
				prefixed[rest] = append(prefixed[rest], tool.Name)
			}
		}
	}
	for name := range names {
		if !exact[name] && len(prefixed[name]) == 0 && hasSeveralWords(name) {
			prefixed[name] = endingIn(name, tools) // A prefix need not end in a separator.
		}
	}
	return exact, prefixed
}

func endingIn(suffix string, tools []runtime.Definition) (names []string) {
	for _, tool := range tools {
		if strings.HasSuffix(tool.Name, suffix) {
			names = append(names, tool.Name)
		}
	}
	return names
}
