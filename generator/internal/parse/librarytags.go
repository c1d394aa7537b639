package parse

import (
	"fmt"
	"go/types"
	"slices"
	"strings"
)

// This file reads the tags of huma, swag, fantasy and go-openai, each of which states
// one keyword, as in minimum:"1".

// libraryTag says which keyword a tag stands for.
type libraryTag struct {
	key, keyword string
	// values returns the keyword's value for each time that the tag gives it. Nil means
	// the tag's text, once.
	values func(text string, field types.Type) []string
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

func commaSeparated(text string, _ types.Type) []string {
	values := strings.Split(text, ",")
	for i, value := range values {
		values[i] = strings.TrimSpace(value)
	}
	return values
}

// valueOrItems reads the value of a list as JSON, or else as items with commas between them.
func valueOrItems(text string, field types.Type) []string {
	pointee, _ := deref(field)
	list, isList := pointee.Underlying().(*types.Slice)
	if isList && !types.Identical(list.Elem(), types.Typ[types.Byte]) && !strings.HasPrefix(text, "[") {
		return commaSeparated(text, field)
	}
	return []string{text}
}

// typeFormats has the formats of OpenAPI that only restate a field's type.
var typeFormats = strings.Fields(`int8 int16 int32 int64 uint8 uint16 uint32 uint64 float double
	byte base64 binary password string integer number boolean`)

func formatWithEffect(text string, _ types.Type) []string {
	if slices.Contains(typeFormats, text) {
		return nil
	}
	return []string{text}
}

func setTags(options *packageOptions, value string) error {
	if value != "none" {
		return fmt.Errorf("tags=%s is not known; write tags=none, or remove it to have other libraries' tags read", value)
	}
	options.ignoresLibraryTags = true
	return nil
}

// libraryTagHint ends every error about such a tag.
const libraryTagHint = " (if such tags mean something else here, write //toolgen:package tags=none)"

// librarySettings returns the keywords in a field's tags from other libraries. Those that
// own repeats or contradicts are left out, so a field's own keywords win.
func (p *parser) librarySettings(field goField, own annotations, u useSite) (settings []setting) {
	if p.options.ignoresLibraryTags || !u.result && hasAnyOf(own, hidesFromArguments) {
		return nil
	}
	for _, tag := range libraryTags {
		text := field.tag.Get(tag.key)
		if text == "" && !isMalformed(field.tag, tag.key) || u.result && (tag.keyword != "description" || text == "") {
			continue
		}
		s := setting{pos: p.tagPos(field, tag.key), key: tag.keyword, hasValue: true, fromTag: true}
		if tag.key == "required" && text == "false" {
			s.key, text = "optional", "true"
		}
		isSettled := func(other setting) bool { return replaces(other, s) }
		if slices.ContainsFunc(own, isSettled) || slices.ContainsFunc(settings, isSettled) {
			continue
		}
		p.libraryTagAt[p.position(s.pos)] = true
		if text == "" {
			p.errorf(s.pos, `the %s tag is malformed, so Go ignores it; quote its value, and write each backslash as \\`,
				tag.key)
			continue
		}
		values := []string{text}
		if tag.values != nil {
			values = tag.values(text, field.Type())
		}
		for _, s.value = range values {
			settings = append(settings, s)
		}
	}
	return settings
}
