package resolve

import (
	"cmp"
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/annotation"
	"github.com/toolgen/toolgen/generator/internal/gotype"
	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/generator/internal/report"
)

// selection is what keep= says of one place: the paths of the fields that travel.
type selection struct {
	paths []keptPath
	// addsToUsual means that the paths add to what would travel without them, as they do for b in keep=b,b.c.
	addsToUsual bool
	// isOfTool means that the keep= is on one parameter or result. Any other keep= holds in both directions.
	isOfTool bool
	// label names the tool, the field or the type that has the keyword. isOwn means that the keyword is on the very
	// type whose fields it selects.
	label string
	isOwn bool
}

// keptPath is one name in a keep=, or what is left of it after some of its dots.
type keptPath struct {
	text string
	pos  token.Pos
}

// orElse returns the selection that holds where s meets the keywords in a. That is s itself, unless a has a keep= and s
// is nil or only adds to the usual fields. If s is nil, the new selection starts as a copy of origin.
func (s *selection) orElse(a annotation.List, origin selection) *selection {
	if !a.Has("keep") || s != nil && !s.addsToUsual {
		return s
	}
	if s != nil {
		origin = selection{paths: slices.Clone(s.paths), label: s.label}
	}
	for _, keep := range a.All("keep") {
		for text := range strings.SplitSeq(keep.Value, ",") {
			origin.paths = append(origin.paths, keptPath{text, keep.Pos})
		}
	}
	return &origin
}

// names returns the distinct paths, in the order in which they are written.
func (s *selection) names() []string {
	var names []string
	for _, path := range s.paths {
		if !slices.Contains(names, path.text) {
			names = append(names, path.text)
		}
	}
	return names
}

// key returns a text that two selections share if they keep the same fields.
func (s *selection) key() string {
	if s == nil {
		return ""
	}
	return fmt.Sprintf("%q %t", slices.Sorted(slices.Values(s.names())), s.addsToUsual)
}

// suffix returns what tells a declaration with this selection from the type's usual one, as in UserWithLogin.
func (s *selection) suffix() string {
	const mostNamed = 2
	switch {
	case s == nil || s.isOwn:
		return ""
	case len(s.names()) <= mostNamed && !s.addsToUsual:
		return "With" + model.Camel(strings.Join(s.names(), " and "))
	}
	return "For" + model.Camel(s.label)
}

// pick returns the visible fields of the struct t that u keeps, each with the selection inside it, which is nil for a
// field that is named alone. It reports the names that match no visible field.
func (w *Walker) pick(t types.Type, visible []string, hidden []model.HiddenField, u Site) map[string]*selection {
	picked, isAlone := map[string]*selection{}, map[string]bool{}
	for _, path := range u.keep.paths {
		name := startOf(path.text, visible)
		switch {
		case name == "":
			w.reportUnmatched(t, path, visible, hidden, u.keep)
			continue
		case name == path.text:
			isAlone[name] = true
			continue
		case picked[name] == nil:
			picked[name] = &selection{addsToUsual: u.keep.addsToUsual, isOfTool: u.keep.isOfTool, label: u.keep.label}
		}
		picked[name].paths = append(picked[name].paths, keptPath{path.text[len(name+"."):], path.pos})
	}
	for _, name := range visible {
		switch inner := picked[name]; {
		case inner != nil:
			inner.addsToUsual = inner.addsToUsual || isAlone[name]
		case isAlone[name]:
			picked[name] = nil
		}
	}
	return picked
}

// startOf returns the longest of the names that a path starts with, or "". A name may itself have dots.
func startOf(path string, names []string) (longest string) {
	for _, name := range names {
		if (path == name || strings.HasPrefix(path, name+".")) && len(name) > len(longest) {
			longest = name
		}
	}
	return longest
}

func (w *Walker) reportUnmatched(
	t types.Type, path keptPath, visible []string, hidden []model.HiddenField, s *selection,
) {
	name, _, _ := strings.Cut(path.text, ".")
	i := slices.IndexFunc(hidden, func(field model.HiddenField) bool { return field.Name == name })
	switch {
	case i < 0:
		w.Errorf(path.pos, "keep= names %q, but %s has no such field; %s", name, w.TypeString(t), suggestKept(name, visible))
	case s.isOfTool || hidden[i].Reason != "readOnly" && hidden[i].Reason != "writeOnly":
		w.Errorf(path.pos, "keep= names %q, which %s hides with %s; remove it from keep=",
			name, w.TypeString(t), hidden[i].Reason)
	}
}

// suggestKept says what to write in place of a name that is not among those that the model sees.
func suggestKept(name string, visible []string) string {
	const mostListed = 30
	listed := strings.Join(visible[:min(len(visible), mostListed)], ", ")
	if len(visible) > mostListed {
		listed += ", …"
	}
	return report.Suggest(name, visible, "write the name that the model sees, which is one of ("+listed+")")
}

// keptMembers is [Walker.members] without the fields that keep= leaves out. It returns the object that they belong in.
func (w *Walker) keptMembers(t types.Type, fields *types.Struct, u Site) (kept, embedded []member, o *model.Object) {
	kept, embedded, hidden := w.members(fields, u)
	o = &model.Object{Hidden: hidden, IsKept: u.keep != nil && !u.keep.addsToUsual}
	if !o.IsKept {
		// Without a keep= for the struct itself, the keep= of each type that it embeds holds, outermost first.
		for _, e := range slices.Backward(embedded) {
			kept = w.keepEmbedded(o, kept, e, u)
		}
	}
	if u.keep == nil {
		return kept, embedded, o
	}
	picked := w.pick(t, memberNames(kept), hidden, u)
	for i, m := range kept {
		if inner, isPicked := picked[m.name()]; isPicked {
			kept[i].isKept, kept[i].keep = true, cmp.Or(inner, m.keep)
		}
	}
	return slices.DeleteFunc(kept, func(m member) bool { return !u.keep.addsToUsual && !m.isKept }), embedded, o
}

// keepEmbedded applies the keep= on the type of the embedded field e. It returns members without the fields that this
// keep= leaves out.
func (w *Walker) keepEmbedded(o *model.Object, members []member, e member, u Site) []member {
	t, _ := gotype.Deref(e.Field().Type())
	if u = w.withChoicesOf(t, u.withoutChoices()); u.keep == nil {
		return members
	}
	visible, _, hidden := w.members(t.Underlying().(*types.Struct), u)
	picked := w.pick(t, memberNames(visible), hidden, u)
	var kept []member
	for _, m := range members {
		if isInside := len(m.Index) > len(e.Index) && slices.Equal(m.Index[:len(e.Index)], e.Index); isInside && !m.isKept {
			if m.keep, m.isKept = picked[m.name()]; !m.isKept {
				o.IsKept = true
				continue
			}
		}
		kept = append(kept, m)
	}
	return kept
}

func memberNames(members []member) []string {
	names := make([]string, len(members))
	for i, m := range members {
		names[i] = m.name()
	}
	return names
}

// alwaysWrite has a kept field written even if it is empty, since its absence would read as "not kept". A nil field
// still follows its tag, and so does a field with an IsZero method, such as a time that was never set.
func alwaysWrite(field *model.Field, t types.Type) {
	switch t.Underlying().(type) {
	case *types.Pointer, *types.Interface:
	case *types.Slice, *types.Map:
		field.OmitEmpty, field.OmitZero = false, field.OmitEmpty || field.OmitZero
	default:
		field.OmitEmpty, field.OmitZero = false, field.OmitZero && gotype.HasMethod(t, "IsZero")
	}
}
