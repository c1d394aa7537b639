package codec

import (
	"bytes"
	"encoding/json"

	"github.com/toolgen/toolgen/runtime/codec/internal/reflected"
)

// Hidden writes the values whose form is not known when generating, such as those
// inside an interface, and leaves out the fields that the model must not read.
// It finds those that a tag hides by itself. Comments are gone at run time, so
// generated code lists the fields that a directive hides.
type Hidden struct{ writer *reflected.Writer }

// NewHidden returns a writer that also leaves out the listed fields. A field is
// written as "import/path.Type.Field", without type arguments. A struct whose name
// does not identify it is followed by its fields: "import/path.Type{A B}.A" for
// one that is declared in a function, and "struct{A B}.A" for one without a name.
// "import/path.Type.*" is a type with keep=, which the writer refuses.
func NewHidden(fields ...string) *Hidden { return &Hidden{reflected.NewWriter(fields...)} }

// IgnoreLibraryTags makes h pass over the tags by which other libraries hide a field, and
// returns h. It must be called before h is used.
func (h *Hidden) IgnoreLibraryTags() *Hidden {
	h.writer.IgnoresLibraryTags = true
	return h
}

// hiddenByTags knows only the fields that tags hide.
var hiddenByTags = NewHidden()

// Kept reports whether the field of a protobuf message that has this name is written, and what
// is kept of the messages in that field. A nil Kept keeps all.
type Kept = reflected.Kept

// Protobuf is [Hidden.Protobuf] for a package in which no directive hides a field.
func (e *Encoder) Protobuf(message any, kept Kept) { hiddenByTags.Protobuf(e, message, kept) }

// Protobuf writes the kept fields of a protobuf message as protojson would, under the names
// of the .proto file and with their zero values. It leaves out the hidden ones.
func (h *Hidden) Protobuf(e *Encoder, message any, kept Kept) {
	h.writer.WriteMessage(output{e}, message, kept)
}

// Message is [Encoder.Protobuf] for a whole message. The other arguments are not used.
func (e *Encoder) Message(message any, _ []byte, _ error) { e.Protobuf(message, nil) }

// Message is [Hidden.Protobuf] for a whole message. The last two arguments are not used.
func (h *Hidden) Message(e *Encoder, message any, _ []byte, _ error) { h.Protobuf(e, message, nil) }

// output gives package reflected the parts of an encoder that generated code has no use for.
type output struct{ *Encoder }

func (o output) BeginList()              { o.begin('[') }
func (o output) EndList()                { o.end(']') }
func (o output) Member(name string)      { o.member(name) }
func (o output) PlainMember(name string) { o.Key(name) }
func (o output) Fail(err error)          { o.fail(err) }

func (o output) Nested(write func()) {
	if o.depth++; o.depth > maxNesting {
		o.fail(errCycle)
	}
	write()
	o.depth--
}

func (o output) Marshal(v any) {
	buffer := bytes.NewBuffer(o.buffer)
	encoder := json.NewEncoder(buffer)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil {
		o.fail(err)
	}
	o.buffer = buffer.Bytes()
	o.buffer[len(o.buffer)-1] = ',' // In place of the newline.
}
