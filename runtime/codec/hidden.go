package codec

import (
	"reflect"
	"strings"
	"sync"
)

// Hidden writes the values whose form is not known when generating, such as those
// inside an interface, and leaves out the fields that the model must not read.
// It finds those that a tag hides by itself. Comments are gone at run time, so
// generated code lists the fields that a directive hides.
type Hidden struct {
	oneWay   string          // The keyword that hides a field besides skip.
	listed   map[string]bool // See [NewHidden].
	layouts  sync.Map        // From a reflect.Type to its *layout.
	messages sync.Map        // From the reflect.Type of a protobuf message to its []messageField.
}

// NewHidden returns a writer that also leaves out the listed fields. A field is
// written as "import/path.Type.Field", without type arguments. A struct whose name
// does not identify it is followed by its fields: "import/path.Type{A B}.A" for
// one that is declared in a function, and "struct{A B}.A" for one without a name.
func NewHidden(fields ...string) *Hidden {
	h := &Hidden{oneWay: "writeOnly", listed: make(map[string]bool, len(fields))}
	for _, field := range fields {
		h.listed[field] = true
	}
	return h
}

// These know only tags: the first for results, and the second for arguments.
var (
	unreadable = NewHidden()
	unsettable = &Hidden{oneWay: "readOnly"}
)

// hiddenFieldsOf returns the indexes of the fields that a tag or a directive hides in
// the struct t.
func (h *Hidden) hiddenFieldsOf(t reflect.Type) []int {
	name := "struct"
	if t.Name() != "" {
		withoutArguments, _, _ := strings.Cut(t.Name(), "[")
		name = t.PkgPath() + "." + withoutArguments
	}
	var fields []string
	for field := range t.Fields() {
		fields = append(fields, field.Name)
	}
	nameWithFields := name + "{" + strings.Join(fields, " ") + "}"

	var hidden []int
	for field := range t.Fields() {
		isListed := h.listed[name+"."+field.Name] || h.listed[nameWithFields+"."+field.Name]
		if (field.IsExported() || field.Anonymous) && (isListed || h.tagHides(field.Tag.Get("jsonschema"))) {
			hidden = append(hidden, field.Index[0])
		}
	}
	return hidden
}

// tagHides reports whether a jsonschema tag has a keyword that hides its field.
func (h *Hidden) tagHides(tag string) bool {
	if tag == "-" {
		return true
	}
	for i, part := range strings.Split(strings.ReplaceAll(tag, `\,`, ""), ",") {
		key, value, hasValue := strings.Cut(part, "=")
		key = strings.TrimSpace(key)
		if i == 0 && strings.Contains(key, " ") {
			return false // The tag is a description.
		}
		if key == "from" || (key == "skip" || key == h.oneWay) && (!hasValue || value == "true") {
			return true
		}
	}
	return false
}
