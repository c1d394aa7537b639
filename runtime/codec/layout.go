package codec

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// layout is what a [Hidden] needs to know of a Go type. It is worked out once.
type layout struct {
	marshals bool // The type, or a pointer to it, has a marshaler.
	// holds goes through every type inside this one, so it waits until it is needed.
	holds func() contents

	// These are for a struct.
	members      []structMember // What encoding/json writes, in its order.
	hiddenFields []int          // The indexes of the struct's own hidden fields.
	hasLock      bool
	isOpaque     bool // It is a protobuf message whose fields are not exported.
}

// contents is what a type has at any depth, in unexported fields too, since a
// marshaler can write those.
type contents struct {
	hiddenField bool
	anInterface bool // It may hold anything.
}

// structMember is a field of a struct, or of a struct that it embeds.
type structMember struct {
	name  string
	index []int
	of    reflect.Type

	hidden, tagged, hasIsZero   bool
	omitEmpty, omitZero, quoted bool
}

func (h *Hidden) layoutOf(t reflect.Type) *layout {
	if known, ok := h.layouts.Load(t); ok {
		return known.(*layout)
	}
	l := &layout{marshals: hasMarshaler(reflect.PointerTo(t))}
	l.holds = sync.OnceValue(func() (found contents) {
		h.survey(t, &found, map[reflect.Type]bool{})
		return found
	})
	if t.Kind() == reflect.Struct {
		l.hiddenFields = h.hiddenFieldsOf(t)
		l.members = dominant(h.collectMembers(t, structMember{}, []reflect.Type{t}))
		for field := range t.Fields() {
			l.hasLock = l.hasLock || pointee(field.Type).PkgPath() == "sync"
			l.isOpaque = l.isOpaque || strings.HasPrefix(field.Name, opaquePrefix)
		}
	}
	h.layouts.Store(t, l)
	return l
}

// survey adds what t holds to found.
func (h *Hidden) survey(t reflect.Type, found *contents, visited map[reflect.Type]bool) {
	if visited[t] {
		return
	}
	visited[t] = true
	switch t.Kind() {
	case reflect.Interface:
		found.anInterface = true
	case reflect.Map:
		h.survey(t.Key(), found, visited)
		h.survey(t.Elem(), found, visited)
	case reflect.Pointer, reflect.Slice, reflect.Array:
		h.survey(t.Elem(), found, visited)
	case reflect.Struct:
		found.hiddenField = found.hiddenField || len(h.layoutOf(t).hiddenFields) > 0
		for field := range t.Fields() {
			h.survey(field.Type, found, visited)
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
	hidden := h.hiddenFieldsOf(t)
	for field := range t.Fields() {
		inner := pointee(field.Type)
		embedsStruct := field.Anonymous && inner.Kind() == reflect.Struct
		if field.Tag.Get("json") == "-" || !field.IsExported() && !embedsStruct {
			continue
		}
		m := newStructMember(field)
		m.index = slices.Concat(outer.index, field.Index)
		m.hidden = outer.hidden || slices.Contains(hidden, field.Index[0])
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
		hasIsZero: field.Type.Implements(zeroerType) || reflect.PointerTo(field.Type).Implements(zeroerType),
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
