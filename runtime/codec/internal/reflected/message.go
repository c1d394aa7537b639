package reflected

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/runtime/codec/internal/protoapi"
)

// This file writes protobuf messages in the JSON mapping of protobuf, under the names of the
// .proto file and with their zero values. Package protojson would write the name and the zero
// value of a hidden field even if that field were cleared first.

// Kept reports whether the field of a message that has this name is written, and what is kept
// of the messages in that field. A nil Kept keeps all.
type Kept func(field string) (inner Kept, isKept bool)

// WriteMessage writes the protobuf message that pointer points to.
func (w *Writer) WriteMessage(out Output, pointer any, kept Kept) {
	w.writeMessage(out, protoapi.Reflect(pointer), kept)
}

func (w *Writer) writeMessage(out Output, m protoapi.Message, kept Kept) {
	if write := wellKnownWriter(m.Type); write != nil {
		write(w, out, m)
		return
	}
	out.BeginObject()
	w.writeMessageFields(out, m, kept)
	out.EndObject()
}

// fieldValue is a field of a message, with its value.
type fieldValue struct {
	*protoapi.Field
	value any
}

// fieldValues returns a message's fields in their order, and then its extensions by name. The
// value is nil for a field that tracks presence and is absent.
func fieldValues(m protoapi.Message) []fieldValue {
	values := make([]fieldValue, len(m.Type.Fields))
	for i, field := range m.Type.Fields {
		values[i] = fieldValue{field, field.Zero}
	}
	m.Range(func(field *protoapi.Field, value any) {
		if field.IsExtension {
			values = append(values, fieldValue{field, value})
		} else {
			values[field.Index].value = value
		}
	})
	slices.SortFunc(values[len(m.Type.Fields):], func(a, b fieldValue) int { return strings.Compare(a.Name, b.Name) })
	return values
}

// writeMessageFields writes the fields that are kept and not hidden, as members of an object that is open.
func (w *Writer) writeMessageFields(out Output, m protoapi.Message, kept Kept) {
	if kept == nil {
		w.checkWhole(out, m.Type)
		kept = func(string) (Kept, bool) { return nil, true }
	}
	hidden := w.layoutOfMessage(m.Type).hidden
	for _, field := range fieldValues(m) {
		if field.value == nil || field.InputOnly || !field.IsExtension && hidden[field.Index] {
			continue
		}
		if inner, isKept := kept(field.Name); isKept {
			out.PlainMember(field.Name)
			w.writeField(out, field, inner)
		}
	}
}

// checkWhole makes the result fail if a message that is to be written whole has keep=.
func (w *Writer) checkWhole(out Output, t *protoapi.Type) {
	if len(w.withKeep) > 0 && w.layoutOfMessage(t).hasKeep {
		out.Fail(errKeep(t.Go))
	}
}

func (w *Writer) writeField(out Output, field fieldValue, kept Kept) {
	switch {
	case field.IsList:
		out.BeginList()
		for item := range field.Items(field.value) {
			w.writeSingular(out, field.Field, item, kept)
		}
		out.EndList()
	case field.IsMap:
		entries := field.Entries(field.value)
		slices.SortFunc(entries, compareKeys)
		out.BeginObject()
		for _, entry := range entries {
			out.Member(keyText(entry))
			w.writeSingular(out, field.Field, entry.Value, kept)
		}
		out.EndObject()
	default:
		w.writeSingular(out, field.Field, reflect.ValueOf(field.value), kept)
	}
}

func keyText(entry protoapi.Entry) string {
	if entry.Key.Kind() == reflect.String {
		return entry.Key.String()
	}
	return fmt.Sprint(entry.Key)
}

func compareKeys(a, b protoapi.Entry) int {
	switch first, second := a.Key, b.Key; {
	case first.CanInt():
		return cmp.Compare(first.Int(), second.Int())
	case first.CanUint():
		return cmp.Compare(first.Uint(), second.Uint())
	default:
		return strings.Compare(keyText(a), keyText(b))
	}
}

// writeSingular writes the value of a field, or one item of its list or map.
func (w *Writer) writeSingular(out Output, field *protoapi.Field, v reflect.Value, kept Kept) {
	switch {
	case field.HoldsMessages:
		w.writeMessage(out, field.Message(v.Interface()), kept)
	case field.IsNull:
		out.Null()
	case field.EnumNames != nil && field.EnumNames[v.Int()] != "":
		out.String(field.EnumNames[v.Int()])
	case v.Kind() == reflect.Int64:
		out.String(strconv.FormatInt(v.Int(), 10))
	case v.Kind() == reflect.Uint64:
		out.String(strconv.FormatUint(v.Uint(), 10))
	case v.CanFloat() && math.IsNaN(v.Float()):
		out.String("NaN")
	case v.CanFloat() && math.IsInf(v.Float(), 1):
		out.String("Infinity")
	case v.CanFloat() && math.IsInf(v.Float(), -1):
		out.String("-Infinity")
	case v.Kind() == reflect.Slice:
		out.Bytes(v.Bytes())
	default:
		w.writeByKind(out, v, nil)
	}
}
