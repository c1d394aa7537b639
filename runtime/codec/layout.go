package codec

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"unicode"
)

// layout is what a [Hidden] needs to know of a Go type. It is worked out once.
type layout struct {
	marshals       bool // The type, or a pointer to it, has a marshaler.
	holdsHidden    bool // The type has a hidden field, at any depth.
	holdsInterface bool // The type has an interface at any depth, which may hold anything.

	// These are for a struct.
	members      []structMember // What encoding/json writes, in its order.
	hiddenFields []int          // The indexes of the struct's own hidden fields.
	hasLock      bool
}

// structMember is a field of a struct, or of a struct that it embeds.
type structMember struct {
	name  string
	index []int
	of    reflect.Type

	hidden, tagged              bool
	omitEmpty, omitZero, quoted bool
}

func (h *Hidden) layoutOf(t reflect.Type) *layout {
	if known, ok := h.layouts.Load(t); ok {
		return known.(*layout)
	}
	l := &layout{marshals: hasMarshaler(reflect.PointerTo(t))}
	h.survey(t, l, map[reflect.Type]bool{})
	if t.Kind() == reflect.Struct {
		l.members = dominant(h.collectMembers(t, structMember{}, []reflect.Type{t}))
		for field := range t.Fields() {
			if h.hides(t, field) {
				l.hiddenFields = append(l.hiddenFields, field.Index[0])
			}
			l.hasLock = l.hasLock || pointee(field.Type).PkgPath() == "sync"
		}
	}
	h.layouts.Store(t, l)
	return l
}

// survey notes in l what t holds. It follows unexported fields too, since a
// marshaler can write those.
func (h *Hidden) survey(t reflect.Type, l *layout, visited map[reflect.Type]bool) {
	if visited[t] {
		return
	}
	visited[t] = true
	switch t.Kind() {
	case reflect.Interface:
		l.holdsInterface = true
	case reflect.Map:
		h.survey(t.Key(), l, visited)
		h.survey(t.Elem(), l, visited)
	case reflect.Pointer, reflect.Slice, reflect.Array:
		h.survey(t.Elem(), l, visited)
	case reflect.Struct:
		for field := range t.Fields() {
			l.holdsHidden = l.holdsHidden || h.hides(t, field)
			h.survey(field.Type, l, visited)
		}
	default:
	}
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
func (h *Hidden) collectMembers(t reflect.Type, outer structMember, enclosing []reflect.Type) []structMember {
	var members []structMember
	for field := range t.Fields() {
		inner := pointee(field.Type)
		embedsStruct := field.Anonymous && inner.Kind() == reflect.Struct
		if field.Tag.Get("json") == "-" || !field.IsExported() && !embedsStruct {
			continue
		}
		m := newStructMember(field)
		m.index, m.hidden = slices.Concat(outer.index, field.Index), outer.hidden || h.hides(t, field)
		if !embedsStruct || m.tagged {
			members = append(members, m)
		} else if !slices.Contains(enclosing, inner) {
			members = append(members, h.collectMembers(inner, m, append(slices.Clip(enclosing), inner))...)
		}
	}
	return members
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
		omitEmpty: slices.Contains(options, "omitempty"),
		omitZero:  slices.Contains(options, "omitzero"),
		quoted:    slices.Contains(options, "string"),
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
