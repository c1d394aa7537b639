package annotation

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"math"
	"math/big"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/generator/internal/report"
	"github.com/toolgen/toolgen/internal/format"
	"github.com/toolgen/toolgen/internal/pattern"
	"github.com/toolgen/toolgen/runtime/codec"
)

// List holds the well-formed keywords on one field, parameter or type.
type List []Setting

// Find returns the first setting with this key.
func (a List) Find(key string) (Setting, bool) {
	if i := slices.IndexFunc(a, func(s Setting) bool { return s.Key == key }); i >= 0 {
		return a[i], true
	}
	return Setting{}, false
}

// Has reports whether a setting has this key.
func (a List) Has(key string) bool {
	_, ok := a.Find(key)
	return ok
}

// All returns the settings with this key.
func (a List) All(key string) List {
	return slices.DeleteFunc(slices.Clone(a), func(s Setting) bool { return s.Key != key })
}

// SchemaSettings returns what the //toolgen:schema directives in comments say.
func SchemaSettings(log *report.Log, comments []*ast.CommentGroup) []Setting {
	var settings []Setting
	for _, d := range Directives("schema", comments...) {
		more, _ := d.Settings(log)
		settings = append(settings, more...)
	}
	return settings
}

// CheckKeywords keeps the settings that are well-formed keywords for this place, and
// reports the others. Whether they fit the type is checked when they are applied.
func CheckKeywords(log *report.Log, settings []Setting, where model.Place) List {
	var kept List
	for _, s := range settings {
		k := model.FindKeyword(s.Key)
		if k != nil && k.Takes == model.NoValue && (s.Value == "true" || s.Value == "false") {
			if s.Value == "false" {
				continue
			}
			s.Value, s.HasValue = "", false
		}
		earlier, repeated := kept.Find(s.Key)
		// In a tag, a list's default is given one item at a time.
		listsItems := s.Key == "default" && s.FromTag && earlier.FromTag
		switch {
		case k == nil:
			log.Errorf(s.Pos, "unknown keyword %q; %s", s.Key, suggestKeyword(s))
		case k.Where != 0 && k.Where&where == 0:
			log.Errorf(s.Pos, "%s has no effect on %s; put it on %s", s.Key, where, k.Where)
		case repeated && !k.Repeats && !listsItems:
			if earlier.Value != s.Value {
				log.Errorf(s.Pos, "%s is given twice; remove one", s.Key)
			}
		default:
			if problem := CheckValue(s, k.Takes, k.Takes.String()); problem != "" {
				log.Errorf(s.Pos, "%s", problem)
			} else {
				kept = append(kept, s)
			}
		}
	}
	if s, ok := kept.Find("pattern"); ok && pattern.GoOnlySyntax(s.Value) != "" {
		log.Warnf(s.Pos, "JSON Schema's patterns do not have Go's %s, so a provider may refuse or misread this one; "+
			"rewrite it without", pattern.GoOnlySyntax(s.Value))
	}
	for _, s := range kept {
		if other := model.FindKeyword(s.Key).Contradicts; kept.Has(other) {
			log.Errorf(s.Pos, "%s contradicts %s; remove one", s.Key, other)
		}
	}
	checkHostKeywords(log, kept)
	return kept
}

func suggestKeyword(s Setting) string {
	var names []string
	word := s.Key
	for _, k := range model.Keywords {
		names = append(names, k.Name)
		if k.Synonym != "" && k.Synonym == s.Key {
			word = k.Name
		}
	}
	return report.Suggest(word, names, unknownHint(s, "keywords"))
}

// unknownHint says what to do about a word that resembles no known word.
func unknownHint(s Setting, known string) string {
	switch {
	case s.HasValue:
		return "toolgen -h lists the " + known
	case s.FromTag:
		return `for a description write description=, and for a comma in a value write \\,`
	}
	return "put quotes around a value with spaces, or see toolgen -h for the " + known
}

// CheckValue says what is wrong with the value of a keyword or an option, if
// anything. The placeholder stands for a missing value in the message.
func CheckValue(s Setting, takes model.ValueKind, placeholder string) string {
	switch {
	case takes == model.NoValue && s.HasValue:
		return fmt.Sprintf("%s takes no value; write it alone", s.Key)
	case takes != model.NoValue && !s.HasValue && s.Key != "enum":
		return fmt.Sprintf("%s needs a value; write %s=%s", s.Key, s.Key, placeholder)
	case !utf8.ValidString(s.Value):
		return fmt.Sprintf("the value of %s is not UTF-8; remove the byte escapes", s.Key)
	}
	if s.Key == "name" && takes == model.NameValue && !isTagName(s.Value) {
		return fmt.Sprintf("name=%q cannot name a member; use letters, digits and plain punctuation", s.Value)
	}
	switch takes {
	case model.NameValue, model.FuncValue:
		if s.Value == "" {
			return fmt.Sprintf("%s is empty; give a name", s.Key)
		}
	case model.PathsValue:
		if slices.Contains(strings.Split(s.Value, ","), "") {
			return fmt.Sprintf("%s=%s is not a list of names; write them with commas between and no spaces, "+
				"as in %[1]s=id,title",
				s.Key, s.Value)
		}
	case model.CountValue:
		if _, ok := ParseCount(s.Value); !ok {
			return fmt.Sprintf("%s=%s is not a count; give a whole number of zero or more", s.Key, s.Value)
		}
	case model.BoundValue:
		if _, isDuration := model.ParseDuration(s.Value); !isDuration {
			return checkNumber(s)
		}
	case model.DivisorValue:
		return cmp.Or(checkNumber(s), checkDivisor(s))
	case model.PatternValue:
		if err := pattern.Check(s.Value); err != nil || s.Value == "" {
			return fmt.Sprintf("the pattern does not compile (%v); use the syntax of Go's regexp package, "+
				"which has no lookaround", cmp.Or(err, errors.New("it is empty")))
		}
	case model.FormatValue:
		if formats := format.Names(); !slices.Contains(formats, s.Value) {
			hint := report.Suggest(s.Value, formats, "the formats are "+strings.Join(formats, ", "))
			return fmt.Sprintf("unknown format %q; %s", s.Value, hint)
		}
	default:
	}
	return ""
}

// ParseCount reads a count in any notation that JSON has, such as 2 or 2.0.
func ParseCount(text string) (n int, ok bool) {
	faults := codec.Check(text, func(d *codec.Decoder) { n = int(d.Int(0, math.MaxInt32)) })
	return n, len(faults) == 0
}

func checkNumber(s Setting) string {
	faults := codec.Check(s.Value, func(d *codec.Decoder) { d.Float64() })
	if _, exact := new(big.Rat).SetString(s.Value); len(faults) > 0 || !exact {
		return fmt.Sprintf("%s=%s is not a number; write one as JSON does, such as 10 or 0.5, or for a duration 90s",
			s.Key, s.Value)
	}
	return ""
}

// checkDivisor refuses a number that the decoder's decimal arithmetic cannot divide by.
func checkDivisor(s Setting) string {
	mantissa, _, _ := strings.Cut(strings.ToLower(s.Value), "e")
	digits := strings.Trim(strings.Replace(mantissa, ".", "", 1), "0")
	if digits == "" || digits[0] == '-' || len(digits) > 19 {
		return fmt.Sprintf("%s=%s cannot be a divisor; give a number above zero with at most 19 digits", s.Key, s.Value)
	}
	return ""
}

// QuietSettings is [SchemaSettings] without its diagnostics.
func QuietSettings(comments ...*ast.CommentGroup) []Setting {
	var settings []Setting
	for _, d := range Directives("schema", comments...) {
		more, _, _ := splitDirective(d.args, token.NoPos)
		settings = append(settings, more...)
	}
	return settings
}

// HasAnyOf reports whether one of the keywords is among the settings, and turned on.
func HasAnyOf(settings []Setting, keywords []string) bool {
	return slices.ContainsFunc(settings, func(s Setting) bool {
		return slices.Contains(keywords, s.Key) && s.Value != "false"
	})
}

// The keywords that keep the model from reading a field, and from setting one.
var (
	HidesFromResults   = []string{"from", "skip", "writeOnly"}
	HidesFromArguments = []string{"from", "skip", "readOnly"}
)

// Override merges the given keywords into a declaration's own. A given keyword replaces an own keyword that it repeats
// or contradicts, but nothing replaces skip or check=.
func Override(log *report.Log, own List, given []Setting, where model.Place) List {
	if len(given) == 0 {
		return own
	}
	winners := CheckKeywords(log, given, where)
	kept := slices.DeleteFunc(slices.Clone(own), func(s Setting) bool {
		i := slices.IndexFunc(given, func(other Setting) bool { return replaces(other, s) })
		if i >= 0 && s.Key == "skip" && !winners.Has("skip") {
			log.Errorf(given[i].Pos, "this would undo the skip of the declaration, which hides it from every model; remove it")
			return false
		}
		return i >= 0
	})
	return append(kept, winners...)
}

// replaces reports whether one keyword takes the place of another.
func replaces(given, own Setting) bool {
	k := model.FindKeyword(given.Key)
	if own.Key == "check" {
		return false // Checks add up, so that adding one never removes another.
	}
	if given.Key == own.Key || k == nil || given.Value == "false" {
		return given.Key == own.Key
	}
	return k.Contradicts == own.Key || model.FindKeyword(own.Key).Contradicts == given.Key
}

// checkHostKeywords reports the keywords that are written beside from=, and that only
// make sense for a value from the model.
func checkHostKeywords(log *report.Log, a List) {
	if !a.Has("from") {
		return
	}
	for _, s := range a {
		k := model.FindKeyword(s.Key)
		isForModel := slices.Contains([]string{"keep", "inline", "text", "check"}, s.Key)
		if !s.FromTag && (isForModel || k.Fits != nil || k.Takes == model.OwnValue || k.Takes == model.TypeValue) {
			log.Errorf(s.Pos, "%s has no effect beside from=, since the model does not give the value; "+
				"remove it, or check the value in the function", s.Key)
		}
	}
}
