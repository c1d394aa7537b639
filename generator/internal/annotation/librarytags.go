package annotation

import (
	"go/token"
	"reflect"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/report"
)

// This file reads the tags of huma, swag, fantasy and go-openai, each of which states
// one keyword, as in minimum:"1".

// libraryTag says which keyword a tag stands for.
type libraryTag struct {
	key, keyword string
	// values splits the tag's text into the keyword's values. If values is nil, the whole text is the one value.
	values func(text string, isList bool) []string
}

var libraryTags = []libraryTag{
	{key: "description", keyword: "description"},
	{key: "doc", keyword: "description"},
	{key: "desc", keyword: "description"},
	{"enum", "enum", commaSeparated},
	{"enums", "enum", commaSeparated},
	{"default", "default", valueOrItems},
	{"example", "example", valueOrItems},
	{"format", "format", formatWithEffect},
	{key: "pattern", keyword: "pattern"},
	{key: "required", keyword: "required"},
	{key: "minimum", keyword: "minimum"},
	{key: "maximum", keyword: "maximum"},
	{key: "exclusiveMinimum", keyword: "exclusiveMinimum"},
	{key: "exclusiveMaximum", keyword: "exclusiveMaximum"},
	{key: "multipleOf", keyword: "multipleOf"},
	{key: "minLength", keyword: "minLength"},
	{key: "maxLength", keyword: "maxLength"},
	{key: "minItems", keyword: "minItems"},
	{key: "maxItems", keyword: "maxItems"},
	{key: "uniqueItems", keyword: "uniqueItems"},
	{key: "minProperties", keyword: "minProperties"},
	{key: "maxProperties", keyword: "maxProperties"},
}

func commaSeparated(text string, _ bool) []string {
	values := strings.Split(text, ",")
	for i, value := range values {
		values[i] = strings.TrimSpace(value)
	}
	return values
}

// valueOrItems reads the value of a list as JSON, or else as items with commas between them.
func valueOrItems(text string, isList bool) []string {
	if isList && !strings.HasPrefix(text, "[") {
		return commaSeparated(text, isList)
	}
	return []string{text}
}

// typeFormats has the formats of OpenAPI that only restate a field's type.
var typeFormats = strings.Fields(`int8 int16 int32 int64 uint8 uint16 uint32 uint64 float double
	byte base64 binary password string integer number boolean`)

func formatWithEffect(text string, _ bool) []string {
	if slices.Contains(typeFormats, text) {
		return nil
	}
	return []string{text}
}

// libraryTagHint ends every error about such a tag.
const libraryTagHint = " (if such tags mean something else here, write //toolgen:package tags=none)"

// LibrarySettings returns the keywords in a field's tags from other libraries. A keyword is left out if the field's own
// keywords repeat or contradict it.
func LibrarySettings(log *report.Log, field TaggedField, own List) (settings []Setting) {
	for _, tag := range libraryTags {
		text := field.Tag.Get(tag.key)
		if text == "" && !IsMalformed(field.Tag, tag.key) {
			continue
		}
		s := Setting{Pos: field.KeyPos(tag.key), Key: tag.keyword, HasValue: true, FromTag: true}
		if tag.key == "required" && text == "false" {
			s.Key, text = "optional", "true"
		}
		isSettled := func(other Setting) bool { return replaces(other, s) }
		if slices.ContainsFunc(own, isSettled) || slices.ContainsFunc(settings, isSettled) {
			continue
		}
		log.Hint(s.Pos, libraryTagHint)
		if text == "" {
			log.Errorf(s.Pos, `the %s tag is malformed, so Go ignores it; quote its value, and write each backslash as \\`,
				tag.key)
			continue
		}
		values := []string{text}
		if tag.values != nil {
			values = tag.values(text, field.IsList)
		}
		for _, s.Value = range values {
			settings = append(settings, s)
		}
	}
	return settings
}

// TaggedField is what other libraries' tags are read from.
type TaggedField struct {
	Tag    reflect.StructTag
	KeyPos func(key string) token.Pos // KeyPos gives the position of one key of the tag.
	IsList bool
}

// LibraryDescription returns the description in a field's tags from other libraries, unless the field's own keywords
// have a description.
func LibraryDescription(field TaggedField, own List) []Setting {
	for _, tag := range libraryTags {
		if text := field.Tag.Get(tag.key); tag.keyword == "description" && text != "" && !own.Has("description") {
			return []Setting{{Pos: field.KeyPos(tag.key), Key: tag.keyword, Value: text, HasValue: true, FromTag: true}}
		}
	}
	return nil
}
