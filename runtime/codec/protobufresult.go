package codec

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/spell"
)

// opaquePrefix starts the name of a message's field in the opaque API.
const opaquePrefix = "xxx_hidden_"

// Message is [Hidden.Message] for a package in which no directive hides a field.
func (e *Encoder) Message(message any, data []byte, err error) {
	unreadable.Message(e, message, data, err)
}

// Message writes a protobuf message without its hidden fields. The data and the error
// are what protojson made of it, under the names of the .proto file.
func (h *Hidden) Message(e *Encoder, message any, data []byte, err error) {
	if err == nil {
		data, err = h.removeFromMessage(message, data)
	}
	if err != nil {
		e.fail(err)
	}
	e.buffer = append(appendWithoutSpaces(e.buffer, data), ',')
}

// appendWithoutSpaces appends JSON less the spaces that protojson puts after some
// commas, on purpose and at random. It is several times as fast as json.Compact,
// which would check the syntax as well.
func appendWithoutSpaces(out, data []byte) []byte {
	start, inString := 0, false
	for i := 0; i < len(data); i++ {
		switch c := data[i]; {
		case c == '\\':
			i++
		case c == '"':
			inString = !inString
		case c == ' ' && !inString:
			out, start = append(out, data[start:i]...), i+1
		}
	}
	return append(out, data[start:]...)
}

// removeFromMessage returns a message's JSON without its hidden fields.
func (h *Hidden) removeFromMessage(message any, data []byte) ([]byte, error) {
	search := messageSearch{hidden: h}
	if search.inValue(reflect.ValueOf(message), nil); len(search.paths) == 0 && !search.hasPacked {
		return data, nil
	}
	root, err := jsontree.Parse(data)
	if err != nil {
		return nil, err
	}
	for _, path := range search.paths {
		removePath(root, path)
	}
	if search.hasPacked {
		h.removeFromPacked(root, false)
	}
	return []byte(jsontree.Text(root)), nil
}

// messageSearch finds the hidden fields in a message, by the tags of its Go struct.
type messageSearch struct {
	hidden *Hidden
	paths  [][]string // Each leads to a hidden field in the JSON, by keys and indexes.
	// hasPacked means that the message has an Any or an extension, whose Go value
	// cannot be reached.
	hasPacked bool
}

func (s *messageSearch) inValue(v reflect.Value, path []string) {
	switch v.Kind() {
	case reflect.Pointer:
		s.inValue(v.Elem(), path)
	case reflect.Slice:
		for i := range v.Len() {
			s.inValue(v.Index(i), append(path, strconv.Itoa(i)))
		}
	case reflect.Map:
		for key, value := range v.Seq2() {
			s.inValue(value, append(path, fmt.Sprint(key)))
		}
	case reflect.Struct:
		s.hasPacked = s.hasPacked || v.Type().PkgPath() == "google.golang.org/protobuf/types/known/anypb"
		s.inStruct(v, path, false)
	default:
	}
}

// inStruct searches a message, or the struct that holds a member of its oneof, which
// may be hidden as a whole.
func (s *messageSearch) inStruct(v reflect.Value, path []string, inHiddenOneof bool) {
	for _, field := range s.hidden.messageFields(v.Type()) {
		switch value := v.Field(field.index); {
		case field.name != "" && (field.hidden || inHiddenOneof):
			s.paths = append(s.paths, append(slices.Clone(path), field.name))
		case !field.holdsMessages || value.IsZero():
		case field.name != "":
			s.inValue(value, append(path, field.name))
		case value.Kind() == reflect.Map:
			s.hasPacked = true
		case !isNil(value):
			s.inStruct(value.Elem().Elem(), path, field.hidden)
		}
	}
}

// messageField is a field of a message's Go struct.
type messageField struct {
	index                 int
	name                  string // It is empty for a oneof, and for the map of extensions.
	hidden, holdsMessages bool
}

// messageFields returns the fields of a message, or of a struct for a member of a oneof.
func (h *Hidden) messageFields(t reflect.Type) []messageField {
	if known, ok := h.messages.Load(t); ok {
		return known.([]messageField)
	}
	var fields []messageField
	for field := range t.Fields() {
		_, name, _ := strings.Cut(field.Tag.Get("protobuf"), ",name=")
		name, _, _ = strings.Cut(name, ",")
		isGroup := field.Tag.Get("protobuf_oneof") != "" || field.Name == "extensionFields"
		if name == "" && !isGroup {
			continue
		}
		// In the opaque API a field has a prefix, and its keywords are on the builder.
		owner := t.PkgPath() + "." + t.Name()
		inBuilder := owner + "_builder." + strings.TrimPrefix(field.Name, opaquePrefix)
		hidden := h.listed[owner+"."+field.Name] || h.listed[inBuilder] ||
			h.tagHides(field.Tag.Get("jsonschema")) || field.Tag.Get("json") == "-"
		fields = append(fields, messageField{field.Index[0], name, hidden, isGroup || holdsStruct(field.Type)})
	}
	h.messages.Store(t, fields)
	return fields
}

func holdsStruct(t reflect.Type) bool {
	for t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice || t.Kind() == reflect.Map {
		t = t.Elem()
	}
	return t.Kind() == reflect.Struct
}

func removePath(value jsontree.Value, path []string) {
	switch value := value.(type) {
	case *jsontree.Object:
		if inner, _ := value.Lookup(path[0]); len(path) > 1 {
			removePath(inner, path[1:])
		} else {
			value.Delete(path[0])
		}
	case []jsontree.Value:
		if i, err := strconv.Atoi(path[0]); err == nil && i < len(value) && len(path) > 1 {
			removePath(value[i], path[1:])
		}
	}
}

// removeFromPacked removes the members that have the name of any hidden field from
// each Any and each extension, since their types are not known.
func (h *Hidden) removeFromPacked(value jsontree.Value, isPacked bool) {
	switch value := value.(type) {
	case *jsontree.Object:
		isPacked = isPacked || value.Has("@type")
		for _, key := range slices.Clone(value.Keys()) {
			if inner, _ := value.Lookup(key); isPacked && h.listsName(key) {
				value.Delete(key)
			} else {
				h.removeFromPacked(inner, isPacked || strings.HasPrefix(key, "["))
			}
		}
	case []jsontree.Value:
		for _, item := range value {
			h.removeFromPacked(item, isPacked)
		}
	}
}

// listsName reports whether a listed field of any type has this name in a .proto file.
func (h *Hidden) listsName(name string) bool {
	for field := range h.listed {
		if spell.SameName(field[strings.LastIndex(field, ".")+1:], name) {
			return true
		}
	}
	return false
}
