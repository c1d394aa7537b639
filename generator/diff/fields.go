package diff

import (
	"cmp"
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/contract"
	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/internal/spell"
)

// compareFieldsWithMap compares the fields of an argument with the map that has taken its place.
func (w *walker) compareFieldsWithMap(parent string, old, now value) {
	keys := resolve(w.newTypes, cmp.Or(now.Key, anyKey))
	for _, field := range visibleFields(&old.Value) {
		path := model.MemberPath(parent, field.Name)
		if !keys.accepts(model.Quote(field.Name)) || keys.Methods != nil {
			w.report(Breaking, path, "the map may refuse this key")
		}
		if field.Default != nil && !field.DefaultIsZero {
			w.reportChange(Breaking, path, "default", showJSON(string(field.Default)), "")
		}
		w.compare(path, field, now.Items)
	}
	w.compareHidden(parent, old, now, nil)
	w.compareKeep(parent, old, now)
}

func visibleFields(object *contract.Value) []*contract.Value {
	return slices.DeleteFunc(slices.Clone(object.Fields), (*contract.Value).IsHidden)
}

// where returns the values for which a condition holds.
func where(values []*contract.Value, holds func(*contract.Value) bool) []*contract.Value {
	return slices.DeleteFunc(slices.Clone(values), func(v *contract.Value) bool { return !holds(v) })
}

func byName(values []*contract.Value) map[string]*contract.Value {
	index := make(map[string]*contract.Value, len(values))
	for _, v := range values {
		index[v.Name] = v
	}
	return index
}

func (w *walker) compareFields(parent string, old, now value) {
	noun := "argument"
	if w.isResult || w.tool().IsAnswer {
		noun = "field"
	}
	before, after := visibleFields(&old.Value), visibleFields(&now.Value)
	earlier, later := byName(before), byName(after)
	added := where(after, func(f *contract.Value) bool { return earlier[f.Name] == nil })
	// A name that now stands for another Go field may bring that field within reach, as a new name does.
	rebound := where(after, func(f *contract.Value) bool {
		return earlier[f.Name] != nil && !spell.SameName(goField(earlier[f.Name]), goField(f))
	})
	risks := w.compareHidden(parent, old, now, slices.Concat(added, rebound))
	for _, field := range rebound {
		w.compareGoFields(model.MemberPath(parent, field.Name), earlier[field.Name], field, before, risks[field])
	}
	stayed := where(before, func(f *contract.Value) bool { return later[f.Name] != nil })
	remain := where(after, func(f *contract.Value) bool { return earlier[f.Name] != nil })
	if !slices.EqualFunc(stayed, remain, func(a, b *contract.Value) bool { return a.Name == b.Name }) {
		w.report(Wording, parent, "the %ss are in another order", noun)
	}
	oldKeeps, newKeeps := countKeeps(old), countKeeps(now)
	for _, field := range after {
		path := model.MemberPath(parent, field.Name)
		if earlier[field.Name] != nil {
			w.compareField(path, earlier[field.Name], field)
			continue
		}
		risk := cmp.Or(risks[field], w.riskOfNewField(field))
		if risk == "" && oldKeeps > 0 && (now.Keep || field.KeptIn != "") {
			risk = "keep= left this " + noun + " out, and it now gets through"
		}
		if risk != "" {
			w.report(Safety, path, "%s", risk)
		}
		switch {
		case field.Required && !w.isResult:
			w.report(Breaking, path, "the %s is new, and required", noun)
		case risk != "", newKeeps < oldKeeps: // One line on a keep= that is gone stands for all of its fields.
		case w.isResult:
			w.report(Compatible, path, "the field is new")
		default:
			w.report(Compatible, path, "the %s is new, and optional", noun)
		}
		w.reviewNewValue(path, field)
	}
	for _, field := range before {
		if path := model.MemberPath(parent, field.Name); later[field.Name] == nil {
			w.report(Breaking, path, "the %s is gone", noun)
			w.reportLostGuards(path, field, replacement(added))
		}
	}
	w.compareKeep(parent, old, now)
}

// goField returns a name that is like a field's name in Go.
func goField(field *contract.Value) string { return cmp.Or(field.GoField, field.Name) }

// compareGoFields judges a name that now stands for another Go field. Unless that field is a risk, or was among the
// earlier ones, it is taken to have been renamed, which changes nothing.
func (w *walker) compareGoFields(path string, before, after *contract.Value, earlier []*contract.Value, risk string) {
	message := describeChange("Go field", quote(goField(before)), quote(goField(after)))
	switch {
	case risk != "":
		w.report(Safety, path, "%s", risk)
	case w.isResult && looksSecret(after) && !looksSecret(before) && w.mayHoldText(after):
		w.report(Safety, path, "%s, which looks like a secret", message)
	case slices.ContainsFunc(earlier, func(f *contract.Value) bool { return spell.SameName(goField(f), goField(after)) }):
		w.report(Breaking, path, "%s", message)
	}
}

func (w *walker) compareField(path string, before, after *contract.Value) {
	oldDefault, newDefault := showJSON(string(before.Default)), showJSON(string(after.Default))
	if before.UncheckedIfAbsent && !after.UncheckedIfAbsent && holdsGuard(w.newTypes, after) {
		w.report(Compatible, path, "leaving it out no longer avoids its check")
	}
	switch {
	case after.UncheckedIfAbsent && !before.UncheckedIfAbsent && holdsGuard(w.oldTypes, before),
		before.Required && !after.Required && after.Default == nil && holdsGuard(w.newTypes, after):
		w.report(Safety, path, "a call may now leave it out, and so avoid its check= or from=")
	case before.Required && !after.Required:
		w.report(w.widerIf(true), path, "it may now be absent")
	case !before.Required && after.Required && w.isResult:
		w.report(Compatible, path, "it is now always present")
	case !before.Required && after.Required:
		w.report(Breaking, path, "it is now required")
	case string(before.Default) == string(after.Default):
	case isSameDefault(before.Default, after.Default, after.Type):
		w.reportChange(Wording, path, "spelling of the default", oldDefault, newDefault)
	case before.Required:
		w.reportChange(Wording, path, "unused default", oldDefault, newDefault)
	case before.Default == nil && after.DefaultIsZero, after.Default == nil && before.DefaultIsZero:
		w.report(Compatible, path, "%s, and equals the zero value", describeChange("default", oldDefault, newDefault))
	case after.Default == nil && holdsGuard(w.newTypes, after):
		w.report(Safety, path, "%s, so the host neither checks nor fills an absent value",
			describeChange("default", oldDefault, ""))
	default:
		w.reportChange(Breaking, path, "default", oldDefault, newDefault)
	}
	w.compare(path, before, after)
}

// isSameDefault reports whether two defaults are one value, such as "60m" and "1h", or objects with their members in
// another order.
func isSameDefault(before, after json.RawMessage, t contract.Type) bool {
	read := func(text json.RawMessage) (value any, ok bool) {
		if t == contract.Duration {
			return model.ParseDuration(model.Literal{JSON: string(text)}.Text())
		}
		decoder := json.NewDecoder(strings.NewReader(string(text)))
		decoder.UseNumber() // Two large integers may be one float64.
		ok = decoder.Decode(&value) == nil
		return value, ok
	}
	a, hasA := read(before)
	b, hasB := read(after)
	return hasA && hasB && reflect.DeepEqual(a, b)
}

// compareOneofs reports the fields of a protobuf message that have joined a oneof, or left one.
func (w *walker) compareOneofs(path string, old, now value) {
	compare := func(from, to value, kind Kind) {
		others, firstOf := byName(from.Fields), map[string]*contract.Value{} // The first field of each oneof.
		for _, field := range to.Fields {
			other, first := others[field.Name], firstOf[field.Oneof]
			switch {
			case field.Oneof == "" || other == nil:
			case first == nil:
				firstOf[field.Oneof] = other
			case other.Oneof == "" || other.Oneof != first.Oneof:
				w.report(kind, model.MemberPath(path, field.Name), "it %s be given with %s",
					mayNow(kind == Compatible), quote(first.Name))
			}
		}
	}
	compare(old, now, Breaking)
	compare(now, old, Compatible)
}
