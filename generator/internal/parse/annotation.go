package parse

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"math"
	"math/big"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/internal/format"
	"github.com/toolgen/toolgen/internal/pattern"
	"github.com/toolgen/toolgen/runtime/codec"
)

// annotations holds the well-formed keywords on one field, parameter or type.
type annotations []setting

func (a annotations) find(key string) (setting, bool) {
	if i := slices.IndexFunc(a, func(s setting) bool { return s.key == key }); i >= 0 {
		return a[i], true
	}
	return setting{}, false
}

func (a annotations) has(key string) bool {
	_, ok := a.find(key)
	return ok
}

func (a annotations) all(key string) annotations {
	return slices.DeleteFunc(slices.Clone(a), func(s setting) bool { return s.key != key })
}

// schemaSettings returns what the //toolgen:schema directives in comments say.
func (p *parser) schemaSettings(comments []*ast.CommentGroup) []setting {
	var settings []setting
	for _, d := range directives("schema", comments...) {
		more, _ := p.settings(d)
		settings = append(settings, more...)
	}
	return settings
}

// checkKeywords keeps the settings that are well-formed keywords for this place, and
// reports the others. Whether they fit the type is checked when they are applied.
func (p *parser) checkKeywords(settings []setting, where model.Place) annotations {
	var kept annotations
	for _, s := range settings {
		k := model.FindKeyword(s.key)
		if k != nil && k.Takes == model.NoValue && (s.value == "true" || s.value == "false") {
			if s.value == "false" {
				continue
			}
			s.value, s.hasValue = "", false
		}
		earlier, repeated := kept.find(s.key)
		// In a tag, a list's default is given one item at a time.
		listsItems := s.key == "default" && s.fromTag && earlier.fromTag
		switch {
		case k == nil:
			p.errorf(s.pos, "unknown keyword %q; %s", s.key, suggestKeyword(s))
		case k.Where != 0 && k.Where&where == 0:
			p.errorf(s.pos, "%s has no effect on %s; put it on %s", s.key, where, k.Where)
		case repeated && !k.Repeats && !listsItems:
			if earlier.value != s.value {
				p.errorf(s.pos, "%s is given twice; remove one", s.key)
			}
		default:
			if problem := checkValue(s, k.Takes, k.Takes.String()); problem != "" {
				p.errorf(s.pos, "%s", problem)
			} else {
				kept = append(kept, s)
			}
		}
	}
	if s, ok := kept.find("pattern"); ok && pattern.GoOnlySyntax(s.value) != "" {
		p.warnf(s.pos, "JSON Schema's patterns do not have Go's %s, so a provider may refuse or misread this one; "+
			"rewrite it without", pattern.GoOnlySyntax(s.value))
	}
	for _, s := range kept {
		if other := model.FindKeyword(s.key).Contradicts; kept.has(other) {
			p.errorf(s.pos, "%s contradicts %s; remove one", s.key, other)
		}
	}
	p.checkHostKeywords(kept)
	return kept
}

func suggestKeyword(s setting) string {
	var names []string
	word := s.key
	for _, k := range model.Keywords {
		names = append(names, k.Name)
		if k.Synonym != "" && k.Synonym == s.key {
			word = k.Name
		}
	}
	return suggest(word, names, unknownHint(s, "keywords"))
}

// unknownHint says what to do about a word that is like none of those known.
func unknownHint(s setting, known string) string {
	switch {
	case s.hasValue:
		return "toolgen -h lists the " + known
	case s.fromTag:
		return `for a description write description=, and for a comma in a value write \\,`
	}
	return "put quotes around a value with spaces, or see toolgen -h for the " + known
}

// checkValue says what is wrong with the value of a keyword or an option, if
// anything. The placeholder stands for a missing value in the message.
func checkValue(s setting, takes model.ValueKind, placeholder string) string {
	switch {
	case takes == model.NoValue && s.hasValue:
		return fmt.Sprintf("%s takes no value; write it alone", s.key)
	case takes != model.NoValue && !s.hasValue && s.key != "enum":
		return fmt.Sprintf("%s needs a value; write %s=%s", s.key, s.key, placeholder)
	case !utf8.ValidString(s.value):
		return fmt.Sprintf("the value of %s is not UTF-8; remove the byte escapes", s.key)
	}
	switch takes {
	case model.NameValue, model.FuncValue:
		if s.value == "" {
			return fmt.Sprintf("%s is empty; give a name", s.key)
		}
	case model.CountValue:
		if _, ok := parseCount(s.value); !ok {
			return fmt.Sprintf("%s=%s is not a count; give a whole number of zero or more", s.key, s.value)
		}
	case model.BoundValue:
		if _, isDuration := model.ParseDuration(s.value); !isDuration {
			return checkNumber(s)
		}
	case model.DivisorValue:
		return cmp.Or(checkNumber(s), checkDivisor(s))
	case model.PatternValue:
		if err := pattern.Check(s.value); err != nil || s.value == "" {
			return fmt.Sprintf("the pattern does not compile (%v); use the syntax of Go's regexp package, "+
				"which has no lookaround", cmp.Or(err, errors.New("it is empty")))
		}
	case model.FormatValue:
		if formats := format.Names(); !slices.Contains(formats, s.value) {
			hint := suggest(s.value, formats, "the formats are "+strings.Join(formats, ", "))
			return fmt.Sprintf("unknown format %q; %s", s.value, hint)
		}
	default:
	}
	return ""
}

// parseCount reads a count in any notation that JSON has, such as 2 or 2.0.
func parseCount(text string) (n int, ok bool) {
	faults := codec.Check(text, func(d *codec.Decoder) { n = int(d.Int(0, math.MaxInt32)) })
	return n, len(faults) == 0
}

func checkNumber(s setting) string {
	faults := codec.Check(s.value, func(d *codec.Decoder) { d.Float64() })
	if _, exact := new(big.Rat).SetString(s.value); len(faults) > 0 || !exact {
		return fmt.Sprintf("%s=%s is not a number; write one as JSON does, such as 10 or 0.5, or for a duration 90s",
			s.key, s.value)
	}
	return ""
}

// checkDivisor refuses a number that the decoder's decimal arithmetic cannot divide by.
func checkDivisor(s setting) string {
	mantissa, _, _ := strings.Cut(strings.ToLower(s.value), "e")
	digits := strings.Trim(strings.Replace(mantissa, ".", "", 1), "0")
	if digits == "" || digits[0] == '-' || len(digits) > 19 {
		return fmt.Sprintf("%s=%s cannot be a divisor; give a number above zero with at most 19 digits", s.key, s.value)
	}
	return ""
}
