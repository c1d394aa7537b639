package lint

import (
	"hash/maphash"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/toolgen/toolgen/generator/internal/model"
)

// The rules in this file are about descriptions that say too little.

func checkNameOnly(p *pass) {
	for _, t := range p.callable() {
		name := stems(t.Name + " " + t.Func)
		if !slices.ContainsFunc(stems(t.Description), func(word string) bool { return !slices.Contains(name, word) }) {
			p.report(t, t.Pos, "the description of %s only repeats its name; say when to use it and what comes back", t.Name)
		}
	}
}

var (
	// meaninglessNames could name anything.
	meaninglessNames = newWordSet("arg args argument data info input misc obj object param params payload stuff thing val")
	// vagueNames are clear only if the tool's description explains them.
	vagueNames = newWordSet("config extra flag flags kind mode option options opts str type value values")
	// valueLabels name an argument that explains the one beside it called value.
	valueLabels = newWordSet("field key label name unit")
)

func checkVague(p *pass) {
	for _, a := range p.arguments() {
		t := innermost(a.Type)
		if a.description() != "" || !isBare(t) || a.Type.Unwrapped().Examples != nil {
			continue
		}
		name := strings.TrimRight(strings.ToLower(a.Name), "0123456789")
		isExplained := name != "a" && slices.Contains(words(a.tool.Description), name) // "a" is also an article.
		needsExplaining := vagueNames[name] && !isPaired(a) || isLoneLetter(a)
		if meaninglessNames[name] || needsExplaining && !isExplained {
			p.report(a.tool, a.Pos, "%q has a vague name and no comment; say what it holds, or rename it", a.Name)
		}
	}
}

// isBare reports whether the schema of a type says no more than its JSON type.
func isBare(t *model.Type) bool {
	isPlain := t.Kind == model.Map || t.IsScalar() && t.Kind != model.Time && t.Kind != model.Duration
	hasForm := t.Enum != nil || t.Constraint("format") != nil || t.Constraint("pattern") != nil
	return isPlain && !hasForm && t.Description == ""
}

// isPaired reports whether an argument is the value beside a key, a name or a unit.
func isPaired(a argument) bool {
	isValue := strings.HasPrefix(strings.ToLower(a.Name), "value")
	return isValue && slices.ContainsFunc(a.siblings, func(f *model.Field) bool {
		return slices.ContainsFunc(words(f.Name), func(word string) bool { return valueLabels[word] })
	})
}

// isLoneLetter reports whether an argument's name is one letter. Numbers that go together,
// such as x and y, are named as in mathematics.
func isLoneLetter(a argument) bool {
	isLetter := func(f *model.Field) bool { return len(f.Name) == 1 && f.Name[0] < utf8.RuneSelf }
	return isLetter(a.Field) && (!isNumber(innermost(a.Type)) ||
		!slices.ContainsFunc(a.siblings, func(f *model.Field) bool { return f != a.Field && isLetter(f) }))
}

func isNumber(t *model.Type) bool { return t.JSONType() == "integer" || t.JSONType() == "number" }

// isInName reports whether a word is in a tool's name, even cut short. Such a word is what
// tells the tool from its neighbours.
func isInName(word string, t Tool) bool {
	return slices.ContainsFunc(stems(t.Name), func(part string) bool { return strings.HasPrefix(word, part) })
}

// minStemsForNearMatch is the length from which two descriptions are alike even if one has a word more.
const minStemsForNearMatch = 6

// checkAlike finds descriptions that have the same words. The hash of a description is the sum of its words' hashes, so
// a word can be taken out by subtraction, and no two tools need to be compared directly.
func checkAlike(p *pass) {
	seed := maphash.MakeSeed()
	for _, set := range p.sets() {
		hashes, firstWith := make([]uint64, len(set)), map[uint64]int{}
		for i := range slices.Backward(set) {
			for _, word := range stems(set[i].Description) {
				hashes[i] += maphash.String(seed, word)
			}
			firstWith[hashes[i]] = i
		}
		for i, t := range set {
			match, own := firstWith[hashes[i]], stems(t.Description)
			for _, word := range own {
				shorter, ok := firstWith[hashes[i]-maphash.String(seed, word)]
				if ok && match == i && len(own) >= minStemsForNearMatch && !isInName(word, t) {
					match = shorter
				}
			}
			if other := set[match]; match != i && !slices.Contains(other.NoLint, p.rule) {
				p.report(t, t.Pos, "%s reads like %s; say in each when to use the other, or merge them", t.Name, other.Name)
			}
		}
	}
}
