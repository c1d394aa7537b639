package jsontree

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
)

// Text returns a value as compact JSON, with "<", ">" and "&" as they are.
//
// The tree may also hold other Go values, such as an int, a []string or a
// [json.RawMessage], which are written as encoding/json writes them. Text panics
// on one that has no JSON form.
func Text(value Value) string { return write(value, false) }

// Format is [Text] for people to read. It puts a space after each colon and comma,
// breaks the lines of a [Multiline], and escapes the characters that cannot be seen.
func Format(value Value) string {
	var out strings.Builder
	for _, r := range write(value, true) {
		// Inside strings, line breaks and tabs are already escaped.
		if unicode.IsGraphic(r) || r == '\n' || r == '\t' {
			out.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&out, `\u%04x`, unit)
		}
	}
	return out.String()
}

// Multiline marks an object or a list whose members [Format] puts on lines of their own.
type Multiline struct{ Value Value }

// MarshalJSON lets an object be part of a value that encoding/json writes.
func (o *Object) MarshalJSON() ([]byte, error) { return []byte(Text(o)), nil }

type writer struct {
	out       bytes.Buffer
	scalars   *json.Encoder // It writes to out.
	formatted bool
	indent    int
}

func write(value Value, formatted bool) string {
	w := writer{formatted: formatted}
	w.scalars = json.NewEncoder(&w.out)
	w.scalars.SetEscapeHTML(false)
	w.write(value, false)
	return w.out.String()
}

func (w *writer) write(value Value, multiline bool) {
	switch value := value.(type) {
	case Multiline:
		w.write(value.Value, w.formatted)
	case *Object:
		w.writeMembers("{", "}", value.Len(), multiline, func(i int) {
			w.write(value.keys[i], false)
			w.writeSeparator(':')
			w.write(value.values[value.keys[i]], false)
		})
	case []Value:
		w.writeMembers("[", "]", len(value), multiline, func(i int) { w.write(value[i], false) })
	default:
		if err := w.scalars.Encode(value); err != nil {
			panic("jsontree: " + err.Error())
		}
		w.out.Truncate(w.out.Len() - len("\n")) // Encode ends each value with a newline.
	}
}

// writeMembers writes a container, with each of its n members written by member.
func (w *writer) writeMembers(opener, closer string, n int, multiline bool, member func(i int)) {
	w.out.WriteString(opener)
	if multiline && n > 0 {
		w.indent++
		separator := "\n"
		for i := range n {
			w.out.WriteString(separator + strings.Repeat("\t", w.indent))
			member(i)
			separator = ",\n"
		}
		w.indent--
		w.out.WriteString("\n" + strings.Repeat("\t", w.indent))
	} else {
		for i := range n {
			if i > 0 {
				w.writeSeparator(',')
			}
			member(i)
		}
	}
	w.out.WriteString(closer)
}

func (w *writer) writeSeparator(separator byte) {
	w.out.WriteByte(separator)
	if w.formatted {
		w.out.WriteByte(' ')
	}
}
