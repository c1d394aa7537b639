package codec

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/toolname"
)

// This file finds a call's arguments inside what models wrap around them.

const (
	whitespace = " \t\r\n"
	codeFence  = "```"
)

// wrapper describes an object around the arguments: {"arguments": …} alone, the
// envelope {"name": …, "arguments": …} of a whole call, or the shape of the tool's
// schema, {"type": "object", "properties": …}.
type wrapper struct {
	key  string // The arguments are under this key, which the tool does not declare.
	name string // name is the tool's name in an envelope.
}

func isWrapperKey(key string) bool {
	return key == "arguments" || key == "parameters" || key == "properties"
}

// readArguments calls read on the arguments in the text of a call to tool. If the
// text turns out to be a wrapper, it calls read once more, on what is inside.
func (d *Decoder) readArguments(tool, text string, read func()) {
	d.begin(text)
	read()
	if d.wrapper.key != "" && d.unwrap(tool, text) {
		read()
	}
}

// begin moves to the start of the JSON in a call's text.
func (d *Decoder) begin(text string) {
	if len(text) > maxBytes {
		d.rejectCall(fmt.Sprintf("the arguments have %d bytes; the limit is %d", len(text), maxBytes))
		return
	}
	d.setBudget(len(text))
	d.text, d.pos = text, skipSpace(text, 0)
	if d.peek() != '{' {
		d.findObject()
	}
}

// findObject repairs a text that does not start with an object.
func (d *Decoder) findObject() {
	text, hasMark := strings.CutPrefix(d.text, "\ufeff")
	if hasMark {
		d.repair("the arguments must not start with a byte order mark")
	}
	text = strings.Trim(text, whitespace)
	switch inner, isFenced := unfence(text); {
	case isBlank(text):
		d.repair(mustBeObject)
		text = "{}"
	case isFenced:
		d.repair("the arguments must not be in a code fence")
		text = inner
	case strings.HasPrefix(text, codeFence) && strings.Count(text, codeFence) == 1:
		d.rejectCall(cutOffMessage)
		return
	}
	d.input = input{text: text}
	if d.peek() == '"' {
		inner := strings.Trim(d.readString(), whitespace)
		if d.pos == len(d.text) && strings.HasPrefix(inner, "{") {
			d.repair("the arguments must be an object, not a string that holds one")
			d.text, d.syntaxIsFinal = inner, false
		}
		d.seek(0)
	}
}

const mustBeObject = "the arguments must be an object, even if it is empty"

func isBlank(text string) bool { return text == "" || text == "null" }

func isEmptyList(text string) bool {
	rest, ok := strings.CutPrefix(text, "[")
	return ok && strings.Trim(rest, whitespace) == "]"
}

// repairEmptyList reads [] as {}, for a tool that has no arguments.
func (d *Decoder) repairEmptyList() {
	if isEmptyList(d.text[d.pos:]) {
		d.repair(mustBeObject)
		d.input = input{text: "{}"}
	}
}

// unfence returns the JSON inside a complete Markdown code fence.
func unfence(text string) (inner string, ok bool) {
	inner, opened := strings.CutPrefix(text, codeFence)
	inner, closed := strings.CutSuffix(inner, codeFence)
	if len(inner) >= len("json") && strings.EqualFold(inner[:len("json")], "json") {
		inner = inner[len("json"):]
	}
	inner = strings.Trim(inner, whitespace)
	return inner, opened && closed && (strings.HasPrefix(inner, "{") || isEmptyList(inner))
}

// unwrap starts the call afresh on the arguments inside a wrapper. If text is not
// exactly a wrapper, it returns false and the faults of the first reading stand.
func (d *Decoder) unwrap(tool, text string) bool {
	outer := newDecoder()
	outer.begin(text)
	inner, name, ok := outer.readWrapper(d.wrapper.key, d.frames[1].fields)
	repairs, faults := outer.finish()
	// The decoder does not know the prefix that a toolset has given the tool. The
	// runtime does, and compares the whole name.
	if !ok || len(faults) > 0 || name != "" && !strings.HasSuffix(name, tool) {
		return false
	}
	if isEmptyList(inner) && d.frames[1].fields == noFields || name != "" && isBlank(inner) {
		inner = "{}"
	}
	if !strings.HasPrefix(inner, "{") || d.wrapper.key == "properties" && hasSchema(inner) {
		return false
	}

	settings := d.settings
	d.reset()
	d.settings = settings
	d.repairs, d.wrapper.name = repairs, name
	d.begin(inner)
	return true
}

// hasSchema reports whether a member of an object looks like the schema of a value. The
// model has then copied the tool's schema, which an argument of type any would accept.
func hasSchema(object string) bool {
	var members map[string]struct{ Type any }
	_ = json.Unmarshal([]byte(object), &members) // It passes over the members that are not objects.
	typeNames := []any{"string", "number", "integer", "boolean", "array", "object"}
	for _, member := range members {
		if slices.Contains(typeNames, member.Type) {
			return true
		}
	}
	return false
}

// readWrapper reads an object that has key, perhaps a tool's name or the other keys of
// a schema, and nothing else. It returns the text under key, taken out of its string if
// it is in one. The fields are the tool's arguments.
func (d *Decoder) readWrapper(key string, fields *Fields) (inner, name string, ok bool) {
	f := d.open('{')
	if f == nil {
		return "", "", false
	}
	for d.nextElement(&f.count, '}') {
		switch member := d.readKey(); {
		case member == key && !ok:
			inner, ok = d.readWrapped(), true
			d.setKey(f, key)
			d.repair("must be left out; send what is inside it as the arguments")
		case key == "properties":
			if slices.Contains(fields.names, member) || !isSchemaMember(member, d.readRaw()) {
				return "", "", false
			}
		case member == "name" && name == "" && d.peekValue() == '"':
			if name = toolname.Bare(d.readString()); name == "" {
				return "", "", false
			}
		default:
			return "", "", false
		}
	}
	return inner, name, ok
}

// isSchemaMember reports whether a member is one that stands beside the properties of a tool's schema.
func isSchemaMember(key, value string) bool {
	return key == "type" && value == `"object"` || key == "required" && strings.HasPrefix(value, "[") ||
		key == "additionalProperties" && value == "false"
}

func (d *Decoder) readWrapped() string {
	if d.peekValue() == '"' {
		return strings.Trim(d.readString(), whitespace)
	}
	return d.readRaw()
}
