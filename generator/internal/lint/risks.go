package lint

import (
	"regexp"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/model"
)

// The rules in this file are about what a tool can cost: data, secrets and tokens.

var (
	destroyingVerbs = newWordSet("delete destroy erase overwrite purge wipe")
	// removingVerbs may also be about a tool's own input, as in remove_duplicates.
	removingVerbs = newWordSet("drop remove truncate")
	readingVerbs  = newWordSet("can cancel check count find get is list preview search show undo")
)

func checkDestructive(p *pass) {
	for _, t := range p.callable() {
		name := words(t.Name)
		if t.Destructive || len(name) == 0 || readingVerbs[name[0]] {
			continue
		}
		// A tool that is marked readonly is believed, unless its name starts with a verb such as delete.
		hasVerb := removingVerbs[name[0]] || slices.ContainsFunc(name, func(w string) bool { return destroyingVerbs[w] })
		if destroyingVerbs[name[0]] || hasVerb && !t.ReadOnly {
			p.report(t, t.Pos, "%s sounds destructive, and is not marked so; add destructive, which policies and "+
				"MCP clients go by", t.Name)
		}
	}
}

// secretName matches the end of a name in snake_case. Other tokens than these may be cursors, as in next_token.
var secretName = regexp.MustCompile(`(?:^|_)((?:password|passwd|passphrase|pwd)(?:_hash|_digest|_salt)?|secret|` +
	`(?:api|private|secret|secret_access|signing|encryption)_?key|(?:access|api|auth|bearer|refresh|session)_token|` +
	`ssn|cvv|cvc|credit_card_number|^token)$`)

// LooksSecret reports whether a field has the name of a password, a key or the like.
func LooksSecret(name string) bool { return secretName.MatchString(strings.Join(words(name), "_")) }

func checkSecret(p *pass) {
	for _, t := range p.tools {
		for path, object := range t.Result.Structs(model.ResultPath) {
			for _, field := range object.Fields {
				name := strings.Join(words(field.Name), "_")
				match := secretName.FindStringSubmatch(name)
				if match == nil || innermost(field.Type).JSONType() != "string" {
					continue
				}
				// A tool such as create_api_key is there to hand one out, though never a hash.
				isPurpose := strings.Contains(strings.Join(words(t.Name), "_"), match[1]) && !strings.Contains(name, "hash")
				switch {
				case isPurpose:
				case field.Pos.IsValid() && !field.IsForeign:
					p.report(t, field.Pos, "the model reads %q in a result, and it looks like a secret; "+
						"hide it with skip or writeOnly", field.Name)
				default: // The field is in another module.
					p.report(t, t.Pos, "the model reads %s of %s, and it looks like a secret; "+
						"leave it out with keep=, or hide it with //toolgen:field", model.MemberPath(path, field.Name), t.Name)
				}
			}
		}
	}
}

// maxResultValues is the most values that a result may have, where the items of a list count once.
const maxResultValues = 200

func checkLargeResult(p *pass) {
	for _, t := range p.tools {
		if t.Result != nil && countValues(t.Result, maxResultValues, map[*model.Decl]bool{}) > maxResultValues {
			p.report(t, t.Pos, "the result of %s has over %d values, and the model pays for each; "+
				"choose those that it needs with //toolgen:result keep=", t.Name, maxResultValues)
		}
	}
}

// countValues counts the scalars of a type at each of its uses, and stops soon after the limit. A type counts as one
// value inside itself.
func countValues(t *model.Type, limit int, enclosing map[*model.Decl]bool) (count int) {
	switch t = t.Unwrapped(); {
	case t.Outline != nil:
		return countValues(t.Outline, limit, enclosing)
	case t.Decl != nil && !enclosing[t.Decl]:
		enclosing[t.Decl] = true
		defer delete(enclosing, t.Decl)
		return countValues(t.Decl.Body, limit, enclosing)
	case t.Elem != nil:
		return countValues(t.Elem, limit, enclosing)
	case t.Object != nil:
		for i := 0; i < len(t.Fields) && count <= limit; i++ {
			count += countValues(t.Fields[i].Type, limit-count, enclosing)
		}
	case t.Choice != nil:
		for i := 0; i < len(t.Variants) && count <= limit; i++ {
			count += countValues(t.Variants[i].Type, limit-count, enclosing)
		}
	}
	return max(count, 1)
}

// A tool is too large if it has at least largeTokens, and more than largeFactor times the median of its set.
const (
	largeTokens = 750
	largeFactor = 5
)

func checkSize(p *pass) {
	for _, set := range p.sets() {
		bySize := slices.SortedFunc(slices.Values(set), func(a, b Tool) int { return a.Tokens - b.Tokens })
		median := bySize[(len(set)-1)/2].Tokens
		for _, t := range set {
			if t.Tokens >= largeTokens && t.Tokens > largeFactor*median {
				p.report(t, t.Pos, "%s costs about %d tokens on every step, and a typical tool of its set %d; "+
					"shorten it, split it, or defer it with toolsearch", t.Name, t.Tokens, median)
			}
		}
	}
}
