package annotation

import (
	"go/token"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/generator/internal/report"
)

// TagSettings returns the keywords in a field's jsonschema tags.
func TagSettings(log *report.Log, tag reflect.StructTag, pos token.Pos) []Setting {
	var settings []Setting
	for _, key := range []string{"jsonschema_description", "jsonschema"} {
		text := tag.Get(key)
		switch {
		case IsMalformed(tag, key):
			log.Errorf(pos, `the %s tag is malformed, so Go ignores it; `+
				`quote its value, put a space between tags, and write each backslash as \\`, key)
		case text == "":
		case key == "jsonschema":
			settings = append(settings, SplitTag(text)...)
		default:
			settings = append(settings, Setting{Key: "description", Value: text, HasValue: true})
		}
	}
	for i := range settings {
		settings[i].Pos, settings[i].FromTag = pos, true
	}
	return settings
}

// tagKey matches what is meant as a key of a tag, or else a quoted value.
var tagKey = regexp.MustCompile(`(\w+)\s*:|"(?:\\.|[^"])*"`)

// IsMalformed reports whether a tag has the key, in a form that Go cannot read.
func IsMalformed(tag reflect.StructTag, key string) bool {
	_, ok := tag.Lookup(key)
	isKey := func(match []string) bool { return match[1] == key }
	return !ok && slices.ContainsFunc(tagKey.FindAllStringSubmatch(string(tag), -1), isKey)
}

// SplitTag reads a jsonschema tag: keywords in invopop's grammar, or prose.
func SplitTag(text string) []Setting {
	if text == "-" {
		return []Setting{{Key: "skip"}}
	}
	if isProse(text) {
		return []Setting{{Key: "description", Value: text, HasValue: true}}
	}
	var settings []Setting
	for part := range strings.SplitSeq(text, ",") {
		if n := len(settings); n > 0 && continues(settings[n-1], part) {
			settings[n-1].Value = strings.TrimSuffix(settings[n-1].Value, `\`) + "," + part
			continue
		}
		var s Setting
		s.Key, s.Value, s.HasValue = strings.Cut(part, "=")
		if s.Key = strings.TrimSpace(s.Key); s.Key != "" || s.HasValue {
			settings = append(settings, s)
		}
	}
	return settings
}

// isProse reports whether a tag is a description, as the MCP Go SDK has them. A single word is not a description, since
// it may be a misspelt keyword.
func isProse(text string) bool {
	first, _, _ := strings.Cut(text, ",")
	key, _, hasValue := strings.Cut(strings.TrimSpace(first), "=")
	notWord := func(r rune) bool { return r > unicode.MaxASCII || unicode.IsSpace(r) }
	if strings.ContainsFunc(key, notWord) {
		return true
	}
	if k := model.FindKeyword(key); hasValue || k != nil && k.Takes == model.NoValue && !k.IsPlainWord {
		return false
	}
	return strings.ContainsFunc(text, notWord) && !slices.ContainsFunc(strings.Split(text, ","), isSetting)
}

// isSetting reports whether part of a tag is a keyword, with a value if the keyword takes one.
func isSetting(part string) bool {
	key, _, hasValue := strings.Cut(strings.TrimSpace(part), "=")
	k := model.FindKeyword(key)
	return k != nil && (hasValue || k.Takes == model.NoValue && !k.IsPlainWord)
}

// continues reports whether the comma before part belongs to the previous value.
func continues(previous Setting, part string) bool {
	unclosed := func(opener, closer string) bool {
		return strings.Count(previous.Value, opener) > strings.Count(previous.Value, closer)
	}
	switch {
	case strings.HasSuffix(previous.Value, `\`):
		return true
	case isSetting(part):
		return false
	case previous.Key == "keep":
		return true
	case previous.Key == "description" || previous.Key == "title":
		return strings.HasPrefix(part, " ")
	}
	return unclosed("{", "}") || unclosed("[", "]") || unclosed("(", ")")
}

// JSONTag is what a field's json tag says, or the tag that names= puts in its place.
type JSONTag struct {
	Name                                 string
	Ignored, Quoted, OmitEmpty, OmitZero bool
	Defaults                             []Setting // From the default= option of a form tag.
}

// parseNameTag reads a tag such as form or url. It ignores options such as "comma", which concern that tag's own
// format.
func parseNameTag(text string, pos token.Pos) JSONTag {
	parts := strings.Split(text, ",")
	parsed := JSONTag{
		Name:      parts[0],
		OmitEmpty: slices.Contains(parts[1:], "omitempty"),
		OmitZero:  slices.Contains(parts[1:], "omitzero"),
	}
	for _, option := range parts[1:] {
		if values, ok := strings.CutPrefix(option, "default="); ok {
			for value := range strings.SplitSeq(values, ";") { // That is how gin separates a list's items.
				parsed.Defaults = append(parsed.Defaults, Setting{
					Pos: pos, Key: "default", Value: value, HasValue: true, FromTag: true,
				})
			}
		}
	}
	return parsed
}

// readJSONTag reads a field's json tag, and warns of what encoding/json would silently ignore.
func readJSONTag(log *report.Log, tag reflect.StructTag, pos token.Pos) JSONTag {
	if IsMalformed(tag, "json") {
		log.Warnf(pos, `the json tag is malformed, so Go ignores it; write json:"name", with a space between tags`)
	}
	text := tag.Get("json")
	if text == "-" {
		return JSONTag{Ignored: true}
	}
	parts := strings.Split(text, ",")
	parsed := JSONTag{Name: parts[0]}
	if !isTagName(parsed.Name) {
		log.Warnf(pos, "encoding/json ignores the name %q, and so does toolgen; use letters, digits and plain punctuation",
			parsed.Name)
		parsed.Name = ""
	}
	options := map[string]*bool{"string": &parsed.Quoted, "omitempty": &parsed.OmitEmpty, "omitzero": &parsed.OmitZero}
	for _, option := range parts[1:] {
		if set := options[option]; set != nil {
			*set = true
		} else if hint := report.Suggest(option, []string{"omitempty", "omitzero", "string"}, ""); hint != "" {
			log.Warnf(pos, "encoding/json ignores the option %q, and so does toolgen; %s", option, hint)
		}
	}
	return parsed
}

// isTagName reports whether encoding/json takes name from a tag.
func isTagName(name string) bool {
	return !strings.ContainsFunc(name, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("!#$%&()*+-./:;<=>?@[]^_{|}~ ", r)
	})
}

// IsJSONName reports whether a json tag can give a field this name.
func IsJSONName(name string) bool { return name != "" && isTagName(name) }
