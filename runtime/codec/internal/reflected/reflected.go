// Package reflected writes the parts of a result that have no generated code, without
// the fields that the model must not read.
//
// The JSON is that of encoding/json, or of protojson for a protobuf message. Neither of
// those packages can leave a field out.
package reflected

import (
	"strings"
	"sync"
	"time"
)

// Output takes JSON, one token after another.
type Output interface {
	Null()
	Bool(bool)
	String(string)
	Int(int64)
	Uint(uint64)
	Float32(float32)
	Float64(float64)
	Bytes([]byte)
	Time(time.Time)
	// Marshal writes what encoding/json makes of a value.
	Marshal(any)
	// Quoted puts the value that write writes inside a string.
	Quoted(write func())

	BeginList()
	EndList()
	BeginObject()
	EndObject()
	// Member starts an object's member. PlainMember does so for a name that needs no escapes.
	Member(name string)
	PlainMember(name string)
	// Nested calls write one level deeper, so that a cycle which opens no list or object ends too.
	Nested(write func())

	// Fail makes the result fail, and does not return.
	Fail(error)
}

// Writer knows which fields are hidden from the tools of one package.
type Writer struct {
	// IgnoresLibraryTags turns off the tags by which other libraries hide a field. It must be
	// set before the first use.
	IgnoresLibraryTags bool

	listed   map[string][]string // The names of the hidden fields, by those of their structs.
	withKeep map[string]bool     // The names of the types that have keep=.
	layouts  sync.Map            // From a reflect.Type to its *layout.
	messages sync.Map            // From a *protoapi.Type to its *messageLayout.
}

// NewWriter returns a writer that leaves out the fields that a tag hides, and the listed ones.
// Each is the name of a struct, a dot, and the name of a field.
func NewWriter(fields ...string) *Writer {
	w := &Writer{listed: map[string][]string{}, withKeep: map[string]bool{}}
	for _, field := range fields {
		dot := strings.LastIndexByte(field, '.')
		holder := field[:max(dot, 0)]
		if name := field[dot+1:]; name == keepMark {
			w.withKeep[holder] = true
		} else {
			w.listed[holder] = append(w.listed[holder], name)
		}
	}
	return w
}
