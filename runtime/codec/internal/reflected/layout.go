package reflected

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/toolgen/toolgen/runtime/codec/internal/protoapi"
)

// layout is what a [Writer] needs to know of a Go type. It is worked out once.
type layout struct {
	marshals    bool // The type, or a pointer to it, has a marshaler.
	appendsText bool // That marshaler is AppendText, which encoding/json calls only from Go 1.27.
	hasKeep     bool // It, a field or a type that it embeds has keep=.
	// holds goes through every type inside this one, so it waits until it is needed.
	holds func() contents

	// These are for a struct.
	isMessage, isHTTP bool
	isUnreadable      bool           // It is a protobuf message without its generated type.
	members           []structMember // What encoding/json writes, in its order.
	inlined           []structMember // The maps, raw objects and messages whose members follow those.
	hides             bool           // It has a hidden field that a marshaler may write without naming it.
	unhidden          []int          // The indexes of the fields that are not hidden.
	hasLock           bool           // Other goroutines may write it, so its fields are not safe to read.
}

// structMember is a field of a struct, or of a struct that it embeds.
type structMember struct {
	name  string
	index []int
	of    reflect.Type

	hidden, tagged, hasIsZero   bool
	omitEmpty, omitZero, quoted bool
	embed                       bool // The tag has the option of that name.
}

func (w *Writer) layoutOf(t reflect.Type) *layout {
	if known, ok := w.layouts.Load(t); ok {
		return known.(*layout)
	}
	l := &layout{marshals: hasMarshaler(reflect.PointerTo(t)), hasKeep: w.hasKeep(t)}
	if !l.marshals && reflect.PointerTo(t).Implements(textAppenderType) {
		l.marshals, l.appendsText = true, true
	}
	l.holds = sync.OnceValue(func() (found contents) {
		w.survey(t, &found, map[reflect.Type]bool{})
		return found
	})
	if t.Kind() == reflect.Struct {
		w.describeStruct(t, l)
	}
	w.layouts.Store(t, l)
	return l
}

func (w *Writer) describeStruct(t reflect.Type, l *layout) {
	l.isMessage, l.isHTTP = protoapi.IsMessage(t), isHTTP(t)
	l.isUnreadable = protoapi.IsUnreadableMessage(t)
	l.hides = l.isHTTP || l.isMessage && w.messageHides(t) || l.isUnreadable && !protoapi.HidesNothing(t)
	l.hasLock = t.PkgPath() == "sync/atomic"
	hidden := w.hiddenFieldsOf(t)
	for field := range t.Fields() {
		l.hasLock = l.hasLock || pointee(field.Type).PkgPath() == "sync"
		if !slices.Contains(hidden, field.Index[0]) {
			l.unhidden = append(l.unhidden, field.Index[0])
		} else if isInJSON(field) {
			l.hides = true
		}
	}
	for _, m := range w.collectMembers(t, structMember{}, []reflect.Type{t}) {
		if m.embed {
			l.inlined = append(l.inlined, m)
		} else {
			l.members = append(l.members, m)
		}
	}
	l.members = dominant(l.members)
	l.hasKeep = l.hasKeep || w.embedsKeep(t, l.members)
}

// isInJSON reports whether encoding/json reads and writes a field.
func isInJSON(field reflect.StructField) bool {
	embedsStruct := field.Anonymous && pointee(field.Type).Kind() == reflect.Struct
	return field.Tag.Get("json") != "-" && (field.IsExported() || embedsStruct)
}

// MemberType returns the type of the field that encoding/json sets for a key, or nil if the
// struct has none.
func (w *Writer) MemberType(structure reflect.Type, key string) reflect.Type {
	for _, member := range w.layoutOf(structure).members {
		if strings.EqualFold(member.name, key) {
			return member.of
		}
	}
	return nil
}

// hasMarshaler reports whether encoding/json leaves a value of t to its own method.
func hasMarshaler(t reflect.Type) bool {
	if t.Implements(reflect.TypeFor[json.Marshaler]()) || t.Implements(textMarshalerType) {
		return true
	}
	// The interface of this method is in a package that Go 1.26 does not have.
	method, ok := t.MethodByName("MarshalJSONTo")
	return ok && method.Type.NumIn() == 2 && pointee(method.Type.In(1)).PkgPath() == "encoding/json/jsontext"
}

// pointee returns what t points to, or t if it is not a plain pointer.
func pointee(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer && t.Name() == "" {
		return t.Elem()
	}
	return t
}

// collectMembers returns the fields that encoding/json considers in the struct t,
// which is reached by way of outer from inside the enclosing structs.
func (w *Writer) collectMembers(t reflect.Type, outer structMember, enclosing []reflect.Type) []structMember {
	var members []structMember
	hidden := w.hiddenFieldsOf(t)
	for field := range t.Fields() {
		if !isInJSON(field) {
			continue
		}
		m, inner := newStructMember(field), pointee(field.Type)
		m.index = slices.Concat(outer.index, field.Index)
		m.hidden = outer.hidden || slices.Contains(hidden, field.Index[0])
		isStruct := inner.Kind() == reflect.Struct
		m.embed = !m.tagged && (m.embed && (isStruct || hasMembers(inner)) || field.Anonymous && isStruct)
		if !m.embed || !isStruct || protoapi.IsMessage(inner) {
			members = append(members, m)
		} else if !slices.Contains(enclosing, inner) {
			members = append(members, w.collectMembers(inner, m, append(slices.Clip(enclosing), inner))...)
		}
	}
	return members
}

// hasMembers reports whether t is a map or a raw JSON value, which the option embed also takes.
func hasMembers(t reflect.Type) bool {
	return t.Kind() == reflect.Map && t.Key().Kind() == reflect.String ||
		t == reflect.TypeFor[json.RawMessage]() || t.PkgPath() == "encoding/json/jsontext" && t.Name() == "Value"
}

// newStructMember reads a field's json tag.
func newStructMember(field reflect.StructField) structMember {
	parts := strings.Split(field.Tag.Get("json"), ",")
	name, options := parts[0], parts[1:]
	isValidName := name != "" && !strings.ContainsFunc(name, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("!#$%&()*+-./:;<=>?@[]^_{|}~ ", r)
	})
	if !isValidName {
		name = field.Name
	}
	return structMember{
		name: name, of: field.Type, tagged: isValidName,
		hasIsZero: field.Type.Implements(zeroerType) || reflect.PointerTo(field.Type).Implements(zeroerType),
		omitEmpty: slices.Contains(options, "omitempty"),
		omitZero:  slices.Contains(options, "omitzero"),
		quoted:    slices.Contains(options, "string"),
		embed:     slices.Contains(options, "embed"),
	}
}

// dominant keeps the members that win over all their namesakes: by being nearer
// the surface or, at one depth, by being the only one that a tag names.
func dominant(members []structMember) []structMember {
	return slices.DeleteFunc(slices.Clone(members), func(m structMember) bool {
		return slices.ContainsFunc(members, func(other structMember) bool {
			if other.name != m.name || slices.Equal(other.index, m.index) {
				return false
			}
			return len(other.index) < len(m.index) || len(other.index) == len(m.index) && (other.tagged || !m.tagged)
		})
	})
}
