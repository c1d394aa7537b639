package parse

import (
	"go/token"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/toolgen/toolgen/generator/internal/model"
)

// tagSettings returns the keywords in a field's jsonschema tags.
func (p *parser) tagSettings(tag reflect.StructTag, pos token.Pos) []setting {
	var settings []setting
	for _, key := range []string{"jsonschema_description", "jsonschema"} {
		text := tag.Get(key)
		switch {
		case isMalformed(tag, key):
			p.errorf(pos, `the %s tag is malformed, so Go ignores it; `+
				`quote its value, put a space between tags, and write each backslash as \\`, key)
		case text == "":
		case key == "jsonschema":
			settings = append(settings, splitTag(text)...)
		default:
			settings = append(settings, setting{key: "description", value: text, hasValue: true})
		}
	}
	for i := range settings {
		settings[i].pos, settings[i].fromTag = pos, true
	}
	return settings
}

// tagKey matches what is meant as a key of a tag, or else a quoted value.
var tagKey = regexp.MustCompile(`(\w+)\s*:|"(?:\\.|[^"])*"`)

// isMalformed reports whether a tag has the key, in a form that Go cannot read.
func isMalformed(tag reflect.StructTag, key string) bool {
	_, ok := tag.Lookup(key)
	isKey := func(match []string) bool { return match[1] == key }
	return !ok && slices.ContainsFunc(tagKey.FindAllStringSubmatch(string(tag), -1), isKey)
}

// splitTag reads a jsonschema tag: keywords in invopop's grammar, or prose.
func splitTag(text string) []setting {
	if text == "-" {
		return []setting{{key: "skip"}}
	}
	if isProse(text) {
		return []setting{{key: "description", value: text, hasValue: true}}
	}
	var settings []setting
	for part := range strings.SplitSeq(text, ",") {
		if n := len(settings); n > 0 && continues(settings[n-1], part) {
			settings[n-1].value = strings.TrimSuffix(settings[n-1].value, `\`) + "," + part
			continue
		}
		var s setting
		s.key, s.value, s.hasValue = strings.Cut(part, "=")
		if s.key = strings.TrimSpace(s.key); s.key != "" || s.hasValue {
			settings = append(settings, s)
		}
	}
	return settings
}

// isProse reports whether a tag is a description, as the MCP Go SDK has them. One
// word is not: it may be a misspelt keyword.
func isProse(text string) bool {
	first, _, _ := strings.Cut(text, ",")
	key, _, hasValue := strings.Cut(strings.TrimSpace(first), "=")
	notWord := func(r rune) bool { return r > unicode.MaxASCII || unicode.IsSpace(r) }
	if strings.ContainsFunc(key, notWord) {
		return true
	}
	if k := model.FindKeyword(key); hasValue || k != nil && k.Takes == model.NoValue {
		return false
	}
	return strings.ContainsFunc(text, notWord) && !slices.ContainsFunc(strings.Split(text, ","), isSetting)
}

// isSetting reports whether part of a tag is a keyword with what it takes.
func isSetting(part string) bool {
	key, _, hasValue := strings.Cut(strings.TrimSpace(part), "=")
	k := model.FindKeyword(key)
	return k != nil && (hasValue || k.Takes == model.NoValue)
}

// continues reports whether the comma before part belongs to the previous value.
func continues(previous setting, part string) bool {
	unclosed := func(opener, closer string) bool {
		return strings.Count(previous.value, opener) > strings.Count(previous.value, closer)
	}
	switch {
	case strings.HasSuffix(previous.value, `\`):
		return true
	case isSetting(part):
		return false
	case previous.key == "description" || previous.key == "title":
		return strings.HasPrefix(part, " ")
	}
	return unclosed("{", "}") || unclosed("[", "]") || unclosed("(", ")")
}

// jsonTag is what a field's json tag says, or the tag that names= puts in its place.
type jsonTag struct {
	name                                 string
	ignored, quoted, omitEmpty, omitZero bool
	defaults                             []setting // From the default= option of a form tag.
}

// nameTag reads the first of the package's name tags that a field has. The json tag
// can hide the field whichever that is.
func (p *parser) nameTag(tag reflect.StructTag, pos token.Pos) jsonTag {
	fromJSON := p.jsonTag(tag, pos)
	switch key := p.namingKey(tag); {
	case fromJSON.ignored || key == "json":
		return fromJSON
	case key == "":
		return jsonTag{}
	case tag.Get(key) == "-":
		return jsonTag{ignored: true}
	default:
		return parseNameTag(tag.Get(key), pos)
	}
}

// namingKey returns the first of the package's names= that a tag has, or "".
func (p *parser) namingKey(tag reflect.StructTag) string {
	for _, key := range p.options.nameTags {
		if _, ok := tag.Lookup(key); ok {
			return key
		}
	}
	return ""
}

// parseNameTag reads a tag such as form or url. Any options besides these, such as "comma",
// are about that tag's own format.
func parseNameTag(text string, pos token.Pos) jsonTag {
	parts := strings.Split(text, ",")
	parsed := jsonTag{
		name:      parts[0],
		omitEmpty: slices.Contains(parts[1:], "omitempty"),
		omitZero:  slices.Contains(parts[1:], "omitzero"),
	}
	for _, option := range parts[1:] {
		if values, ok := strings.CutPrefix(option, "default="); ok {
			for value := range strings.SplitSeq(values, ";") { // That is how gin separates a list's items.
				parsed.defaults = append(parsed.defaults, setting{
					pos: pos, key: "default", value: value, hasValue: true, fromTag: true,
				})
			}
		}
	}
	return parsed
}

// jsonTag reads a field's json tag, and warns of what encoding/json would silently ignore.
func (p *parser) jsonTag(tag reflect.StructTag, pos token.Pos) jsonTag {
	if isMalformed(tag, "json") {
		p.warnf(pos, `the json tag is malformed, so Go ignores it; write json:"name", with a space between tags`)
	}
	text := tag.Get("json")
	if text == "-" {
		return jsonTag{ignored: true}
	}
	parts := strings.Split(text, ",")
	parsed := jsonTag{name: parts[0]}
	if !isJSONName(parsed.name) {
		p.warnf(pos, "encoding/json ignores the name %q, and so does toolgen; use letters, digits and plain punctuation",
			parsed.name)
		parsed.name = ""
	}
	options := map[string]*bool{"string": &parsed.quoted, "omitempty": &parsed.omitEmpty, "omitzero": &parsed.omitZero}
	for _, option := range parts[1:] {
		if set := options[option]; set != nil {
			*set = true
		} else if hint := suggest(option, []string{"omitempty", "omitzero", "string"}, ""); hint != "" {
			p.warnf(pos, "encoding/json ignores the option %q, and so does toolgen; %s", option, hint)
		}
	}
	return parsed
}

// isJSONName reports whether encoding/json takes name from a tag.
func isJSONName(name string) bool {
	return !strings.ContainsFunc(name, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("!#$%&()*+-./:;<=>?@[]^_{|}~ ", r)
	})
}
