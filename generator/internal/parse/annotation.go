package parse

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"math"
	"math/big"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/runtime/codec"
)

// annotations is the well-formed keywords on one field, parameter or type.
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

var opposites = [][2]string{{"required", "optional"}, {"enum", "open"}, {"required", "skip"}}

// checkKeywords keeps the settings that are well-formed keywords for this place, and
// reports the others. Whether they fit the type is checked when they are applied.
func (p *parser) checkKeywords(settings []setting, where place) annotations {
	var kept annotations
	for _, s := range settings {
		k := findKeyword(s.key)
		if k != nil && k.takes == flag && (s.value == "true" || s.value == "false") {
			if s.hasValue = false; s.value == "false" {
				continue
			}
		}
		earlier, repeated := kept.find(s.key)
		// In a tag, a list's default is given one item at a time.
		listsItems := s.key == "default" && s.fromTag && earlier.fromTag
		switch {
		case k == nil:
			p.errorf(s.pos, "unknown keyword %q; %s", s.key, suggestKeyword(s))
		case k.where != 0 && k.where&where == 0:
			p.errorf(s.pos, "%s has no effect on %s; put it on %s", s.key, where, k.where)
		case repeated && !k.repeats && !listsItems:
			if earlier.value != s.value {
				p.errorf(s.pos, "%s is given twice; remove one", s.key)
			}
		default:
			if problem := checkValue(k, s); problem != "" {
				p.errorf(s.pos, "%s", problem)
			} else {
				kept = append(kept, s)
			}
		}
	}
	if s, ok := kept.find("pattern"); ok && goOnlySyntax(s.value) != "" {
		p.warnf(s.pos, "JSON Schema's patterns do not have Go's %s, so a provider may refuse or misread this one; rewrite it without", goOnlySyntax(s.value))
	}
	for _, pair := range opposites {
		if s, ok := kept.find(pair[1]); ok && kept.has(pair[0]) {
			p.errorf(s.pos, "%s contradicts %s; remove one", pair[1], pair[0])
		}
	}
	return kept
}

// String names the places.
func (where place) String() string {
	var names []string
	for i, name := range []string{"a field", "a parameter", "a type"} {
		if where&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, " or ")
}

// synonyms has what other libraries call a keyword.
var synonyms = map[string]string{"min": "minimum", "max": "maximum", "desc": "description", "regex": "pattern", "unique": "uniqueItems"}

func suggestKeyword(s setting) string {
	names := make([]string, len(keywords))
	for i, k := range keywords {
		names[i] = k.name
	}
	return suggest(cmp.Or(synonyms[s.key], s.key), names, unknownHint(s, "keywords"))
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

// checkValue says what is wrong with a keyword's value, if anything.
func checkValue(k *keyword, s setting) string {
	switch {
	case k.takes == flag && s.hasValue:
		return fmt.Sprintf("%s takes no value; write it alone", s.key)
	case k.takes != flag && !s.hasValue && s.key != "enum":
		return fmt.Sprintf("%s needs a value; write %s=%s", s.key, s.key, k.takes)
	case !utf8.ValidString(s.value):
		return fmt.Sprintf("the value of %s is not UTF-8; remove the byte escapes", s.key)
	case k.takes == count:
		if _, ok := parseCount(s.value); !ok {
			return fmt.Sprintf("%s=%s is not a count; give a whole number of zero or more", s.key, s.value)
		}
	case k.takes == number:
		if _, isDuration := model.ParseDuration(s.value); !isDuration || k.fits != amounts {
			return checkNumber(s)
		}
	case s.key == "pattern":
		if err := codec.NewPattern(s.value).Err(); err != nil || s.value == "" {
			return fmt.Sprintf("the pattern does not compile (%v); use the syntax of Go's regexp package, which has no lookaround", cmp.Or(err, errors.New("it is empty")))
		}
	case s.key == "format" && !slices.Contains(codec.Formats(), s.value):
		return fmt.Sprintf("unknown format %q; %s", s.value, suggest(s.value, codec.Formats(), "the formats are "+strings.Join(codec.Formats(), ", ")))
	case s.key == "discriminator" || s.key == "variant":
		if s.value == "" {
			return fmt.Sprintf("%s is empty; give a name", s.key)
		}
	}
	return ""
}

var (
	patternPart = regexp.MustCompile(`\\[pP]\{|\\.|\[(\\.|\[:\^?\w+:\]|[^\]])+\]|\(\?.`)
	goOnlyPart  = regexp.MustCompile(`^\\[AzQpP]$|^\(\?[^:<]|\[:\^?\w+:\]`)
)

// goOnlySyntax returns the first part of a pattern that ECMA-262 lacks, or "".
func goOnlySyntax(pattern string) string {
	for _, part := range patternPart.FindAllString(pattern, -1) {
		if found := goOnlyPart.FindString(part); found != "" {
			return found
		}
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
		return fmt.Sprintf("%s=%s is not a number; write one as JSON does, such as 10 or 0.5, or for a duration 90s", s.key, s.value)
	}
	mantissa, _, _ := strings.Cut(strings.ToLower(s.value), "e")
	digits := strings.Trim(strings.Replace(mantissa, ".", "", 1), "0")
	if s.key == "multipleOf" && (digits == "" || digits[0] == '-' || len(digits) > 19) {
		return fmt.Sprintf("multipleOf=%s cannot be a divisor; give a number above zero with at most 19 digits", s.value)
	}
	return ""
}
