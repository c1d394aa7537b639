// Package descriptor reads the descriptor of a .proto file, which protoc-gen-go puts into the
// code that it generates. It decodes the few fields that toolgen needs by their numbers in
// google/protobuf/descriptor.proto, so that the generator does not depend on protobuf.
package descriptor

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/protoname"
)

// File has the messages of a .proto file, by the names of their Go types.
type File map[string]Message

// Message has the fields of a message, by their numbers.
type Message map[int]Field

// Field is what a descriptor says of a field.
type Field struct {
	Name  string // Its key in JSON, under the names of the .proto file.
	Oneof string // The oneof that it is declared in, if any.
	// Required means that protobuf or the field's google.api.field_behavior requires it.
	Required bool
	// OutputOnly and InputOnly are behaviors too.
	OutputOnly, InputOnly bool
}

// The numbers of the fields that are read, by the message that has them.
const (
	filePackage, fileMessages, fileOptions = 2, 4, 8

	messageName, messageFields, messageNested, messageOneofs = 1, 2, 3, 8

	fieldName, fieldNumber, fieldLabel, fieldType, fieldTypeName = 1, 3, 4, 5, 6
	fieldOptions, fieldOneofIndex, fieldIsProto3Optional         = 8, 9, 17

	oneofName = 1

	fileOptionFeatures, fieldOptionFeatures, fieldOptionBehavior = 50, 21, 1052

	featurePresence, featureMessageEncoding = 1, 5
)

// The values of enums that matter.
const (
	labelRequired          = 2
	typeGroup, typeMessage = 10, 11
	presenceLegacyRequired = 3
	encodingDelimited      = 2

	behaviorRequired, behaviorOutputOnly, behaviorInputOnly = 2, 3, 4
)

// Parse reads a serialized FileDescriptorProto.
func Parse(data []byte) (File, error) {
	r := &reader{file: File{}}
	file := r.decode(data)
	r.encoding = r.inner(r.inner(file, fileOptions), fileOptionFeatures).number(featureMessageEncoding)
	if name := file.text(filePackage); name != "" {
		r.scope = "." + name
	}
	for _, message := range r.each(file, fileMessages) {
		r.addMessage("", message, 0)
	}
	return r.file, r.err
}

// reader reads one file.
type reader struct {
	decoder
	file     File
	scope    string // What the full name of each of its messages starts with.
	encoding uint64 // The file's default for the feature message_encoding.
}

// maxNesting is far more than protoc allows.
const maxNesting = 100

// addMessage adds a message and those inside it. The prefix has the names of those around it.
func (r *reader) addMessage(prefix string, message record, depth int) {
	if depth > maxNesting {
		r.err = errMalformed
		return
	}
	name, fields := prefix+message.text(messageName), Message{}
	oneofs := r.each(message, messageOneofs)
	for _, declared := range r.each(message, messageFields) {
		field := r.field(declared, r.scope+"."+name+".")
		i, isInOneof := declared.number(fieldOneofIndex), len(declared[fieldOneofIndex]) > 0
		if isInOneof && i < uint64(len(oneofs)) && declared.number(fieldIsProto3Optional) == 0 {
			// An API marks each member of a oneof as required to say that one of them is.
			field.Oneof, field.Required = oneofs[i].text(oneofName), false
		}
		fields[int(declared.number(fieldNumber))] = field
	}
	r.file[protoname.Go(name)] = fields
	for _, nested := range r.each(message, messageNested) {
		r.addMessage(name+".", nested, depth+1)
	}
}

// field reads a field of the message whose nested types start with scope.
func (r *reader) field(declared record, scope string) Field {
	options := r.inner(declared, fieldOptions)
	features, behaviors := r.inner(options, fieldOptionFeatures), r.numbers(options, fieldOptionBehavior)
	field := Field{
		Name: declared.text(fieldName),
		Required: declared.number(fieldLabel) == labelRequired || slices.Contains(behaviors, behaviorRequired) ||
			features.number(featurePresence) == presenceLegacyRequired,
		OutputOnly: slices.Contains(behaviors, behaviorOutputOnly),
		InputOnly:  slices.Contains(behaviors, behaviorInputOnly),
	}
	// A field that is just like a group of proto2 goes by the name of its type.
	isDelimited := declared.number(fieldType) == typeGroup || declared.number(fieldType) == typeMessage &&
		cmp.Or(features.number(featureMessageEncoding), r.encoding) == encodingDelimited
	typeName, isNested := strings.CutPrefix(declared.text(fieldTypeName), scope)
	if isDelimited && isNested && strings.ToLower(typeName) == field.Name {
		field.Name = typeName
	}
	return field
}
