package diff

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/contract"
	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/runtime/codec"
)

// walker compares two versions of a tool's arguments, or of its result. Arguments break
// when they allow less, and a result when it promises less.
type walker struct {
	*comparison
	isResult               bool
	oldVersion, newVersion version
	visited                map[[2]*contract.Schema]bool // The pairs compared so far, since types may be recursive.
}

func (c *comparison) compareArguments() error {
	old, errOld := readSchema(c.before.parameters, "")
	now, errNow := readSchema(c.after.parameters, "")
	if err := cmp.Or(errOld, errNow); err != nil {
		return err
	}
	old.decoding, now.decoding = readDecoders(c.before, old.root), readDecoders(c.after, now.root)
	w := &walker{comparison: c, oldVersion: old, newVersion: now, visited: map[[2]*contract.Schema]bool{}}
	w.compare("", old.root, now.root, "")
	return nil
}

func (c *comparison) compareResults() error {
	switch {
	case c.before.results == c.after.results:
		return nil
	case c.after.results == "":
		c.report(Breaking, model.ResultPath, "it no longer has a schema, so it promises no fields")
		return nil
	}
	old, errOld := readSchema(cmp.Or(c.before.results, "{}"), model.ResultPath)
	now, errNow := readSchema(c.after.results, model.ResultPath)
	if err := cmp.Or(errOld, errNow); err != nil {
		return err
	}
	w := &walker{comparison: c, isResult: true, oldVersion: old, newVersion: now, visited: map[[2]*contract.Schema]bool{}}
	if c.before.results == "" { // It was text, media or nothing.
		c.report(Compatible, model.ResultPath, "it is now JSON with a schema")
		w.noteAdditions(model.ResultPath, now.root, map[*contract.Schema]bool{})
		return nil
	}
	w.compare(model.ResultPath, old.root, now.root, "")
	return nil
}

// wider returns the kind of a change that allows more values. That breaks the readers of a result.
func (w *walker) wider() Kind {
	if w.isResult {
		return Breaking
	}
	return Compatible
}

// narrower returns the kind of a change that allows fewer values. That breaks the senders of arguments.
func (w *walker) narrower() Kind {
	if w.isResult {
		return Compatible
	}
	return Breaking
}

// widerIf returns the kind of a change that goes one way or the other.
func (w *walker) widerIf(isWider bool) Kind {
	if isWider {
		return w.wider()
	}
	return w.narrower()
}

// compare compares one value. If it is a variant, tag is the property that names it.
func (w *walker) compare(path string, before, after *contract.Schema, tag string) {
	old, now := newValue(before, w.oldVersion), newValue(after, w.newVersion)
	w.compareText(path, "description", old.Description, now.Description)
	w.compareText(path, "title", old.Title, now.Title)
	w.compareText(path, "list of examples", examples(old), examples(now))
	if old.Kind != contract.Any && now.Kind != contract.Any && old.Nullable != now.Nullable {
		if now.Nullable {
			w.report(w.wider(), path, "it may now be null")
		} else {
			w.report(w.narrower(), path, "it can no longer be null")
		}
	}
	pair := [2]*contract.Schema{before.Target(), after.Target()}
	if w.visited[pair] {
		return
	}
	w.visited[pair] = true
	if w.compareKinds(path, old, now) {
		w.compareLimits(path, old, now)
		w.compareContents(path, old, now, tag)
	} else {
		w.noteAdditions(path, after, map[*contract.Schema]bool{})
	}
}

func examples(v value) string {
	texts := make([]string, len(v.Examples))
	for i, example := range v.Examples {
		texts[i] = model.Literal{JSON: example}.Text()
	}
	return strings.Join(texts, ", ")
}

// compareKinds reports another type, and whether the two still have enough in common to compare.
func (w *walker) compareKinds(path string, old, now value) bool {
	from, to := old.Kind, now.Kind
	kind, isComparable := Breaking, false
	switch {
	case from == to && old.Base64 == now.Base64:
		return true
	case to == contract.Any:
		kind = w.wider()
	case from == contract.Any:
		kind = w.narrower()
	case from == contract.Integer && to == contract.Number:
		kind, isComparable = w.wider(), true
	case from == contract.Number && to == contract.Integer && old.Enum != nil:
		return true // The comparison of enums will try each value.
	case from == contract.Number && to == contract.Integer:
		kind = w.narrower()
	case from == contract.Object && to == contract.Map && !w.isResult:
		kind, isComparable = Compatible, true
	case from == contract.Map && to == contract.Object && w.isResult && old.Elem.Kind == contract.Any:
		kind = Compatible // An object of unknown fields now has known ones.
	case from == contract.Union && variantsOf(&now.Schema, old.Tag) != nil,
		to == contract.Union && variantsOf(&old.Schema, now.Tag) != nil:
		return true
	}
	w.report(kind, path, "%s", describeChange("type", typeName(old), typeName(now)))
	return isComparable
}

func typeName(v value) string {
	if v.Base64 {
		return "base64"
	}
	return cmp.Or(string(v.Kind), "any")
}

// compareContents compares the values inside an object, a map, a list or a union.
func (w *walker) compareContents(path string, old, now value, tag string) {
	switch {
	case old.Kind == contract.Union || now.Kind == contract.Union:
		w.compareVariants(path, old, now)
	case old.Kind == contract.Object && now.Kind == contract.Map:
		for _, property := range old.Properties {
			if !now.Key.Accepts(model.Quote(property.Name)) {
				w.report(Breaking, model.MemberPath(path, property.Name), "the map does not allow this key")
			}
			w.compare(model.MemberPath(path, property.Name), property.Schema, now.Elem, "")
		}
	case old.Kind == contract.Object:
		w.compareProperties(path, old, now, tag)
		w.compareOneofs(path, old, now)
	case old.Kind == contract.Map:
		w.compare(path+"[key]", old.Key, now.Key, "")
		w.compare(path+"[]", old.Elem, now.Elem, "")
	case old.Kind == contract.Array:
		w.compare(path+"[]", old.Elem, now.Elem, "")
	}
}

func (w *walker) compareProperties(parent string, old, now value, tag string) {
	noun := "argument"
	if w.isResult || w.tool().isAnswer {
		noun = "field"
	}
	earlier := map[string]contract.Property{}
	for _, property := range old.Properties {
		earlier[property.Name] = property
	}
	for _, property := range now.Properties {
		path := model.MemberPath(parent, property.Name)
		before, existed := earlier[property.Name]
		delete(earlier, property.Name)
		switch {
		case tag != "" && property.Name == tag:
			continue
		case existed:
			w.compareProperty(path, before, property)
			continue
		case w.isResult:
			w.report(Compatible, path, "the field is new")
		case property.Required:
			w.report(Breaking, path, "the %s is new, and required", noun)
		default:
			w.report(Compatible, path, "the %s is new, and optional", noun)
		}
		w.added = append(w.added, addition{w.isResult, parent, property.Name, path})
		w.noteAdditions(path, property.Schema, map[*contract.Schema]bool{})
	}
	for _, property := range old.Properties {
		if _, isGone := earlier[property.Name]; isGone {
			w.report(Breaking, model.MemberPath(parent, property.Name), "the %s is gone", noun)
		}
	}
}

func (w *walker) compareProperty(path string, before, after contract.Property) {
	oldDefault, newDefault := before.Schema.Resolved().Default, after.Schema.Resolved().Default
	switch {
	case before.Required && !after.Required:
		w.report(w.wider(), path, "it may now be absent")
	case !before.Required && after.Required && w.isResult:
		w.report(Compatible, path, "it is now always present")
	case !before.Required && after.Required:
		w.report(Breaking, path, "it is now required")
	case oldDefault == newDefault:
	case isSameDefault(oldDefault, newDefault, w.newVersion.calls[after.Schema.Target()]):
		w.report(Wording, path, "%s", describeChange("spelling of the default", showJSON(oldDefault), showJSON(newDefault)))
	case before.Required:
		w.report(Wording, path, "%s", describeChange("unused default", showJSON(oldDefault), showJSON(newDefault)))
	default:
		w.report(Breaking, path, "%s", describeChange("default", showJSON(oldDefault), showJSON(newDefault)))
	}
	w.compare(path, before.Schema, after.Schema, "")
}

// isSameDefault reports whether two defaults are one value, such as "60m" and "1h", or objects with their members in
// another order.
func isSameDefault(before, after string, decoder calls) bool {
	read := func(text string) (value any, ok bool) {
		faults := codec.Check(text, func(d *codec.Decoder) {
			if decoder.has("Duration") {
				value = d.Duration()
			} else {
				value = d.Any()
			}
		})
		return value, len(faults) == 0
	}
	a, hasA := read(before)
	b, hasB := read(after)
	return hasA && hasB && reflect.DeepEqual(a, b)
}

// compareOneofs reports the fields of a protobuf message that could be given together, and no longer can.
func (w *walker) compareOneofs(path string, old, now value) {
	firstOf := map[string]*contract.Property{} // The earlier version of each oneof's first field.
	for _, property := range now.Properties {
		oneof := w.newVersion.oneofs[property.Schema]
		if oneof == "" {
			continue
		}
		earlier, first := old.Property(property.Name), firstOf[oneof]
		if earlier == nil || first == nil {
			firstOf[oneof] = cmp.Or(first, earlier)
			continue
		}
		if oldOneof := w.oldVersion.oneofs[earlier.Schema]; oldOneof == "" || oldOneof != w.oldVersion.oneofs[first.Schema] {
			w.report(Breaking, model.MemberPath(path, property.Name), "it can no longer be given with %q", first.Name)
		}
	}
}

func (w *walker) compareVariants(path string, old, now value) {
	tag := cmp.Or(old.Tag, now.Tag)
	before, after := variantsOf(&old.Schema, tag), variantsOf(&now.Schema, tag)
	if after == nil {
		w.report(Breaking, path, "%s", describeChange("key that names the variant", quote(old.Tag), quote(now.Tag)))
		return
	}
	for _, variant := range after {
		at := model.VariantPath(path, variant.Name)
		if i := slices.IndexFunc(before, func(v contract.Variant) bool { return v.Name == variant.Name }); i >= 0 {
			w.compare(at, before[i].Schema, variant.Schema, tag)
		} else {
			w.report(Compatible, path, "the variant %s is new", quote(variant.Name))
			w.noteAdditions(at, variant.Schema, map[*contract.Schema]bool{})
		}
	}
	for _, variant := range before {
		if !slices.ContainsFunc(after, func(v contract.Variant) bool { return v.Name == variant.Name }) {
			w.report(Breaking, path, "the variant %s is gone", quote(variant.Name))
		}
	}
}

// variantsOf returns the variants that a property names, or nil. A union of one variant
// reads as an object whose tag has one value.
func variantsOf(s *contract.Schema, tag string) []contract.Variant {
	if s.Tag == tag {
		return s.Variants
	}
	if property := s.Property(tag); property != nil && property.Required && len(property.Schema.Target().Enum) == 1 {
		return []contract.Variant{{Name: model.Literal{JSON: property.Schema.Target().Enum[0].JSON}.Text(), Schema: s}}
	}
	return nil
}

// noteAdditions records every property inside a new value, since any of them may have been hidden before.
func (w *walker) noteAdditions(path string, s *contract.Schema, visited map[*contract.Schema]bool) {
	if s == nil || visited[s.Target()] {
		return
	}
	s = s.Target()
	visited[s] = true
	w.noteAdditions(path+"[]", s.Elem, visited)
	for _, variant := range s.Variants {
		w.noteAdditions(model.VariantPath(path, variant.Name), variant.Schema, visited)
	}
	for _, property := range s.Properties {
		member := model.MemberPath(path, property.Name)
		w.added = append(w.added, addition{w.isResult, path, property.Name, member})
		w.noteAdditions(member, property.Schema, visited)
	}
}
