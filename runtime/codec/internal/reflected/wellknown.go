package reflected

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/toolgen/toolgen/internal/protoname"
	"github.com/toolgen/toolgen/runtime/codec/internal/protoapi"
)

const anyName = "google.protobuf.Any"

// wellKnownWriter returns the method for a message that has a JSON form of its own, or nil.
func wellKnownWriter(t *protoapi.Type) func(*Writer, Output, protoapi.Message) {
	name, isWellKnown := strings.CutPrefix(t.FullName, "google.protobuf.")
	if !isWellKnown {
		return nil
	}
	switch name {
	case "Any":
		return (*Writer).writePacked
	case "Timestamp":
		return (*Writer).writeTimestamp
	case "Duration":
		return (*Writer).writeDuration
	case "FieldMask":
		return (*Writer).writeFieldMask
	case "Struct", "ListValue", "Value", "BoolValue", "StringValue", "BytesValue",
		"Int32Value", "Int64Value", "UInt32Value", "UInt64Value", "FloatValue", "DoubleValue":
		return (*Writer).writeSoleField
	}
	return nil
}

// writePacked writes an Any as the message inside it, whose own hidden fields are left out.
func (w *Writer) writePacked(out Output, m protoapi.Message) {
	fields := fieldValues(m)
	typeURL, data := fields[0].value.(string), fields[1].value.([]byte)
	out.BeginObject()
	if typeURL != "" || len(data) > 0 {
		inner, err := m.Unpack()
		if err != nil {
			out.Fail(fmt.Errorf("an Any with the type %q cannot be unpacked: %w", typeURL, err))
		}
		out.PlainMember("@type")
		out.String(typeURL)
		if wellKnownWriter(inner.Type) == nil {
			w.writeMessageFields(out, inner, nil)
		} else {
			out.PlainMember("value")
			w.writeMessage(out, inner, nil)
		}
	}
	out.EndObject()
}

func (w *Writer) writeTimestamp(out Output, m protoapi.Message) {
	seconds, nanos := secondsAndNanos(m)
	moment := time.Unix(seconds, 0).UTC()
	if moment.Year() < 1 || moment.Year() > 9999 || nanos < 0 || nanos >= 1e9 {
		out.Fail(fmt.Errorf("a Timestamp of %d s and %d ns is out of range", seconds, nanos))
	}
	out.String(moment.Format("2006-01-02T15:04:05") + fraction(nanos) + "Z")
}

func (w *Writer) writeDuration(out Output, m protoapi.Message) {
	seconds, nanos := secondsAndNanos(m)
	sign := ""
	if seconds < 0 || nanos < 0 {
		sign, seconds, nanos = "-", -seconds, -nanos
	}
	if seconds < 0 || nanos < 0 || nanos >= 1e9 {
		out.Fail(errors.New("the seconds and nanoseconds of a Duration do not fit together"))
	}
	out.String(sign + strconv.FormatInt(seconds, 10) + fraction(nanos) + "s")
}

func secondsAndNanos(m protoapi.Message) (seconds int64, nanos int32) {
	getters := m.Pointer().(interface {
		GetSeconds() int64
		GetNanos() int32
	})
	return getters.GetSeconds(), getters.GetNanos()
}

// fraction returns a part of a second with 0, 3, 6 or 9 digits.
func fraction(nanos int32) string {
	if nanos == 0 {
		return ""
	}
	nineDigits := strconv.Itoa(1e9 + int(nanos))[1:]
	return "." + strings.TrimSuffix(strings.TrimSuffix(nineDigits, "000"), "000")
}

func (w *Writer) writeFieldMask(out Output, m protoapi.Message) {
	paths := m.Pointer().(interface{ GetPaths() []string }).GetPaths()
	out.String(protoname.JSON(strings.Join(paths, ",")))
}

// writeSoleField writes a message as the value of its one field, or of the one that is set.
func (w *Writer) writeSoleField(out Output, m protoapi.Message) {
	for _, field := range fieldValues(m) {
		if field.value != nil {
			w.writeField(out, field, nil)
			return
		}
	}
	out.Null()
}
