// Package rpcstatus reads which fields of a request a gRPC or Connect service found wrong. The runtime cannot import
// those libraries, so this package calls their public methods by name and reads the details in protobuf's wire format.
package rpcstatus

import (
	"encoding/binary"
	"fmt"
	"iter"
	"path"
	"reflect"
	"strings"
)

// The name of the message that lists a request's faults, and the numbers of its fields, from error_details.proto.
const (
	badRequest = "google.rpc.BadRequest"

	fieldViolations      = 1
	violationField       = 1
	violationDescription = 2
)

// WithFieldFaults returns err with a line for each field that its BadRequest details name, or err itself if there are
// none. Other details, such as DebugInfo, are for the host alone.
func WithFieldFaults(err error) error {
	var lines strings.Builder
	for _, detail := range badRequests(err) {
		for number, violation := range delimitedFields(detail) {
			if number == fieldViolations {
				lines.WriteString("\n- " + describe(violation))
			}
		}
	}
	if lines.Len() == 0 {
		return err
	}
	return fmt.Errorf("%w%s", err, lines.String())
}

// describe returns a violation's field and description, on one line.
func describe(violation []byte) string {
	var field, description string
	for number, value := range delimitedFields(violation) {
		switch number {
		case violationField:
			field = string(value)
		case violationDescription:
			description = string(value)
		}
	}
	if field != "" && description != "" {
		field += ": "
	}
	return strings.Join(strings.Fields(strings.ToValidUTF8(field+description, "\uFFFD")), " ")
}

// badRequests returns the encoded BadRequest details in the tree of err. If a wrapper hides the message of its cause,
// the cause's details stay hidden too.
func badRequests(err error) [][]byte {
	found := ownBadRequests(err)
	if len(found) > 0 {
		return found
	}
	var causes []error
	switch err := err.(type) { //nolint:errorlint // This is the walk over the tree.
	case interface{ Unwrap() error }:
		causes = []error{err.Unwrap()}
	case interface{ Unwrap() []error }:
		causes = err.Unwrap()
	}
	for _, cause := range causes {
		if inner := badRequests(cause); len(inner) > 0 && strings.Contains(err.Error(), cause.Error()) {
			found = append(found, inner...)
		}
	}
	return found
}

// ownBadRequests returns the encoded BadRequest details of err itself.
func ownBadRequests(err error) (found [][]byte) {
	details := detailsOf(err)
	if details.Kind() != reflect.Slice {
		return nil
	}
	for _, detail := range details.Seq2() {
		if name, encoded := openDetail(detail); path.Base(name) == badRequest {
			found = append(found, encoded)
		}
	}
	return found
}

// grpcDetail is a protobuf Any.
type grpcDetail interface {
	GetTypeUrl() string
	GetValue() []byte
}

// connectDetail is the ErrorDetail of Connect v1.
type connectDetail interface {
	Type() string
	Bytes() []byte
}

// connectFields has the fields of the ErrorDetail of Connect v2.
type connectFields struct {
	Type         string
	Value, Debug []byte
}

// openDetail returns the name or the URL of a detail's type, and the encoded message.
func openDetail(detail reflect.Value) (name string, encoded []byte) {
	if detail.IsZero() {
		return "", nil
	}
	if fieldsType := reflect.TypeFor[*connectFields](); detail.CanConvert(fieldsType) {
		fields := detail.Convert(fieldsType).Interface().(*connectFields)
		return fields.Type, fields.Value
	}
	switch detail := detail.Interface().(type) {
	case grpcDetail:
		return detail.GetTypeUrl(), detail.GetValue()
	case connectDetail:
		return detail.Type(), detail.Bytes()
	}
	return "", nil
}

// detailsOf returns err.GRPCStatus().Proto().GetDetails(), or else err.Details(). The Details method of a gRPC status
// would not do, since it decodes only the types that the program happens to link.
//
// Each name is a constant where it is looked up. Otherwise the linker would keep every method of every type.
func detailsOf(err error) reflect.Value {
	if err == nil {
		return nothing
	}
	status := call(reflect.ValueOf(err).MethodByName("GRPCStatus"))
	if details := call(call(status.MethodByName("Proto")).MethodByName("GetDetails")); details.Kind() == reflect.Slice {
		return details
	}
	return call(reflect.ValueOf(err).MethodByName("Details"))
}

// nothing is a value without methods. Unlike the zero Value, it can be asked for one.
var nothing = reflect.ValueOf(struct{}{})

// call returns the result of a method that takes no argument and has one result. For any other, it returns nothing.
func call(method reflect.Value) reflect.Value {
	if !method.IsValid() || method.Type().NumIn() != 0 || method.Type().NumOut() != 1 {
		return nothing
	}
	result := method.Call(nil)[0]
	if result.IsZero() {
		return nothing
	}
	return result
}

// delimitedFields yields the number and the bytes of each string or message in an encoded message. BadRequest has
// fields of no other kind, so reading stops at such a field, and at any damage.
func delimitedFields(message []byte) iter.Seq2[uint64, []byte] {
	const delimited = 2 // The wire type, in the three low bits of a tag.
	return func(yield func(uint64, []byte) bool) {
		for rest := message; ; {
			tag, tagSize := binary.Uvarint(rest)
			if tagSize <= 0 || tag&7 != delimited {
				return
			}
			length, lengthSize := binary.Uvarint(rest[tagSize:])
			if lengthSize <= 0 {
				return
			}
			rest = rest[tagSize+lengthSize:]
			if length > uint64(len(rest)) || !yield(tag>>3, rest[:length]) {
				return
			}
			rest = rest[length:]
		}
	}
}
