package reflected

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/internal/hidingtag"
	"github.com/toolgen/toolgen/runtime/codec/internal/protoapi"
)

// hiddenFieldsOf returns the indexes of the fields of the struct t that the model must not read.
func (w *Writer) hiddenFieldsOf(t reflect.Type) []int {
	var listed []string
	for _, name := range listedNames(t) {
		listed = append(listed, w.listed[name]...)
	}
	var hidden []int
	for field := range t.Fields() {
		if slices.Contains(listed, field.Name) || w.tagHides(field.Tag) || holdsOnlyHTTP(field.Type) {
			hidden = append(hidden, field.Index[0])
		}
	}
	return hidden
}

// listedNames returns the names that the list of hidden fields may have for t.
func listedNames(t reflect.Type) []string {
	name := "struct"
	if t.Name() != "" {
		withoutArguments, _, _ := strings.Cut(t.Name(), "[")
		name = t.PkgPath() + "." + withoutArguments
	}
	if t.Kind() != reflect.Struct {
		return []string{name}
	}
	var fields []string
	for field := range t.Fields() {
		fields = append(fields, field.Name)
	}
	return []string{name, name + "{" + strings.Join(fields, " ") + "}"}
}

// isHTTP reports whether t is an HTTP request or response, whose headers hold credentials.
// It goes by their fields, which a type that is defined from one of them has too.
func isHTTP(t reflect.Type) bool {
	if t.Kind() != reflect.Struct {
		return false
	}
	header, hasHeader := t.FieldByName("Header")
	_, hasVersion := t.FieldByName("ProtoMajor")
	return hasHeader && hasVersion && len(header.Index) == 1 && header.Type.PkgPath() == "net/http"
}

// holdsOnlyHTTP is [isHTTP] for what is inside any pointers, lists and maps that have no name.
func holdsOnlyHTTP(t reflect.Type) bool {
	containers := []reflect.Kind{reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map}
	for t.Name() == "" && slices.Contains(containers, t.Kind()) {
		t = t.Elem()
	}
	return isHTTP(t)
}

// tagHides reports whether a field's tag hides it from results.
func (w *Writer) tagHides(tag reflect.StructTag) bool {
	hidesFromResults := func(found hidingtag.Tag) bool { return found.Keyword != "readOnly" }
	return keywordsHide(tag.Get("jsonschema")) ||
		!w.IgnoresLibraryTags && slices.ContainsFunc(hidingtag.In(tag), hidesFromResults)
}

// keywordsHide reports whether a jsonschema tag has a keyword that hides its field from results.
func keywordsHide(tag string) bool {
	if tag == "-" {
		return true
	}
	for i, part := range strings.Split(strings.ReplaceAll(tag, `\,`, ""), ",") {
		key, value, hasValue := strings.Cut(part, "=")
		key = strings.TrimSpace(key)
		if i == 0 && strings.Contains(key, " ") {
			return false // The tag is a description.
		}
		if key == "from" || (key == "skip" || key == "writeOnly") && (!hasValue || value == "true") {
			return true
		}
	}
	return false
}

// messageLayout is what a [Writer] needs to know of a protobuf message, beyond its descriptor.
type messageLayout struct {
	hidden  []bool // By the indexes of its fields.
	hasKeep bool
}

func (w *Writer) layoutOfMessage(t *protoapi.Type) *messageLayout {
	if known, ok := w.messages.Load(t); ok {
		return known.(*messageLayout)
	}
	// The list has the Go declaration that a directive stood on, in the build that was generated
	// from. Depending on the API, that is in the message, in its builder or in a oneof's wrapper.
	prefix := t.Go.PkgPath() + "."
	names := slices.Concat(w.listed[prefix+t.Go.Name()], w.listed[prefix+t.Go.Name()+"_builder"])
	hides := func(tag reflect.StructTag) bool { return w.tagHides(tag) || tag.Get("json") == "-" }
	for field := range t.Go.Fields() {
		if hides(field.Tag) {
			names = append(names, field.Name)
		}
	}
	hidden, hasKeep := make([]bool, len(t.Fields)), w.hasKeep(t.Go) || w.withKeep[prefix+t.Go.Name()+"_builder"]
	for i, field := range t.Fields {
		hidden[i] = field.InputOnly || hasGoName(names, field.GoName) ||
			hasGoName(names, field.GoName+"_"+strconv.Itoa(field.Number))
		if oneof := field.Oneof; oneof != nil && !hidden[i] {
			hidden[i] = hasGoName(names, oneof.GoName) || len(w.listed[prefix+oneof.Wrapper]) > 0 || hides(oneof.Tag)
			hasKeep = hasKeep || !hidden[i] && w.withKeep[prefix+oneof.Wrapper]
		}
	}
	l := &messageLayout{hidden, hasKeep}
	w.messages.Store(t, l)
	return l
}

// hasGoName reports whether one of the names is goName, but for what protoc-gen-go adds to
// keep a field private or to avoid a conflict.
func hasGoName(names []string, goName string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		return strings.TrimRight(strings.TrimPrefix(name, "xxx_hidden_"), "_") == strings.TrimRight(goName, "_")
	})
}
