package diff

import (
	"cmp"
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/contract"
	"github.com/toolgen/toolgen/generator/internal/model"
)

// walker compares two versions of a tool's arguments, or of its result. Arguments break
// when they allow less, and a result when it promises less.
type walker struct {
	*comparison
	isResult           bool
	oldTypes, newTypes contract.Types
	oldRoot, newRoot   *contract.Value
	// visited has the pairs whose contents have been compared. A shared type is compared at its first use.
	visited map[[2]*contract.Value]bool
	reach
}

func (c *comparison) compareArguments() {
	w := &walker{
		comparison: c, oldTypes: c.before.pkg.ArgumentTypes, newTypes: c.after.pkg.ArgumentTypes,
		oldRoot: c.before.Arguments, newRoot: c.after.Arguments, visited: map[[2]*contract.Value]bool{},
	}
	w.compare("", w.oldRoot, w.newRoot)
}

func (c *comparison) compareResults() {
	w := &walker{
		comparison: c, isResult: true, oldTypes: c.before.pkg.ResultTypes, newTypes: c.after.pkg.ResultTypes,
		oldRoot: c.before.Result, newRoot: c.after.Result, visited: map[[2]*contract.Value]bool{},
	}
	for _, outcome := range without(c.before.HidesBody, c.after.HidesBody) {
		c.report(Safety, model.ResultPath, "the model may now read the whole body of a %s", quoteUnlessWord(outcome))
	}
	for _, outcome := range without(c.after.HidesBody, c.before.HidesBody) {
		c.report(Compatible, model.ResultPath, "the body of a %s is now withheld", quoteUnlessWord(outcome))
	}
	switch before, after := c.before.form(), c.after.form(); {
	case before == after && w.oldRoot != nil:
		w.compare(model.ResultPath, w.oldRoot, w.newRoot)
		return
	case before == after:
	case before == asJSON || before == asReply || after == asNothing:
		c.report(Breaking, model.ResultPath, "it is now %s, and was %s", after, before)
		w.reportLostGuards(model.ResultPath, w.oldRoot, w.newRoot)
	default:
		c.report(Compatible, model.ResultPath, "it is now %s, and was %s", after, before)
	}
	w.reviewNewValue(model.ResultPath, w.newRoot)
}

// widerIf returns the kind of a change that allows more values, or else fewer. More break the readers of a result, and
// fewer the senders of arguments.
func (w *walker) widerIf(isWider bool) Kind {
	if isWider == w.isResult {
		return Breaking
	}
	return Compatible
}

// compare compares one value.
func (w *walker) compare(path string, before, after *contract.Value) {
	old, now := resolve(w.oldTypes, before), resolve(w.newTypes, after)
	if path != "" { // The tool's own description stands for that of its arguments.
		w.compareText(path, "description", old.Description, now.Description)
	}
	w.compareText(path, "title", old.Title, now.Title)
	w.compareText(path, "list of examples", examples(old), examples(now))
	if old.jsonType() != "" && now.jsonType() != "" && old.Nullable != now.Nullable {
		w.report(w.widerIf(now.Nullable), path, "it %s be null", mayNow(now.Nullable))
	}
	if !w.compareTypes(path, old, now) {
		w.reportLostGuards(path, before, after)
		w.reviewNewValue(path, after)
		return
	}
	w.compareChecks(path, old, now)
	w.compareMethods(path, old, now)
	w.compareRules(path, old, now)
	w.compareLimits(path, old, now)
	if pair := [2]*contract.Value{w.oldTypes.Target(before), w.newTypes.Target(after)}; !w.visited[pair] {
		w.visited[pair] = true
		w.compareContents(path, old, now)
	}
}

// mayNow returns the words for something that has become possible, or impossible.
func mayNow(isPossible bool) string {
	if isPossible {
		return "may now"
	}
	return "can no longer"
}

func examples(v value) string {
	texts := make([]string, len(v.Examples))
	for i, example := range v.Examples {
		texts[i] = model.Literal{JSON: string(example)}.Text()
	}
	return strings.Join(texts, ", ")
}

// compareTypes reports another type, and whether the two still have enough in common to compare.
func (w *walker) compareTypes(path string, old, now value) bool {
	w.compareGoTypes(path, old, now)
	from, to := old.typeName(), now.typeName()
	if from == to {
		return true
	}
	kind, isComparable := Breaking, false
	switch oldType, newType := old.Type.JSONType(), now.Type.JSONType(); {
	case old.Type == contract.Any || now.Type == contract.Any:
		kind = w.widerIf(now.Type == contract.Any)
	case old.Type == contract.Base64 || now.Type == contract.Base64: // The same string now means other bytes.
	case old.enum() != nil && !w.isResult && old.jsonType() == now.jsonType():
		return true // The comparison of enums will try each value.
	case old.Quoted == now.Quoted && oldType == "integer" && newType == "number":
		kind, isComparable = w.widerIf(true), true
	case old.Quoted == now.Quoted && oldType == "number" && newType == "integer":
		if kind = w.widerIf(false); old.enum() != nil && !w.isResult {
			return true
		}
	case old.jsonType() == "string" && to == "string":
		kind, isComparable = w.widerIf(true), true
	case from == "string" && now.jsonType() == "string":
		kind, isComparable = w.widerIf(false), w.isResult
	case old.Type == contract.Object && now.Type == contract.Map && !w.isResult:
		kind, isComparable = Compatible, true
	case old.Type == contract.Map && now.Type == contract.Object && w.isResult && old.Items.Type == contract.Any:
		kind = Compatible // An object of unknown fields now has known ones.
	}
	w.report(kind, path, "%s", describeChange("type", from, to))
	return isComparable
}

// anyKey stands for the keys of a map that has no limit on them.
var anyKey = &contract.Value{Type: contract.String}

// compareContents compares the values inside an object, a map, a list or a union.
func (w *walker) compareContents(path string, old, now value) {
	switch {
	case old.Type == contract.Union:
		w.compareVariants(path, old, now)
	case old.Type == contract.Object && now.Type == contract.Map:
		w.compareFieldsWithMap(path, old, now)
	case old.Type == contract.Object:
		w.compareFields(path, old, now)
		w.compareOneofs(path, old, now)
	case old.Type == contract.Map:
		if old.Key != nil || now.Key != nil {
			w.compare(path+"[key]", cmp.Or(old.Key, anyKey), cmp.Or(now.Key, anyKey))
		}
		w.compare(path+"[]", old.Items, now.Items)
	case old.Type == contract.List:
		w.compare(path+"[]", old.Items, now.Items)
	}
}

func (w *walker) compareFieldsWithMap(parent string, old, now value) {
	keys := resolve(w.newTypes, cmp.Or(now.Key, anyKey))
	for _, field := range visibleFields(&old.Value) {
		path := model.MemberPath(parent, field.Name)
		if !keys.accepts(model.Quote(field.Name)) || keys.Methods != nil {
			w.report(Breaking, path, "the map may refuse this key")
		}
		if field.Default != nil && !field.DefaultIsZero {
			w.report(Breaking, path, "%s", describeChange("default", showJSON(string(field.Default)), ""))
		}
		w.compare(path, field, now.Items)
	}
	w.compareHidden(parent, old, now, nil)
	w.compareKeep(parent, old, now)
}

func visibleFields(object *contract.Value) []*contract.Value {
	return slices.DeleteFunc(slices.Clone(object.Fields), (*contract.Value).IsHidden)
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
	added := slices.DeleteFunc(slices.Clone(after), func(f *contract.Value) bool { return earlier[f.Name] != nil })
	risks := w.compareHidden(parent, old, now, added)
	for _, field := range after {
		path := model.MemberPath(parent, field.Name)
		if earlier[field.Name] != nil {
			w.compareField(path, earlier[field.Name], field)
			continue
		}
		risk := cmp.Or(risks[field], w.riskOfNewField(field))
		if keeps := countKeeps(old); risk == "" && keeps > 0 && (now.Keep || field.KeptIn != "" || countKeeps(now) < keeps) {
			risk = "keep= left this " + noun + " out, and it now gets through"
		}
		if risk != "" {
			w.report(Safety, path, "%s", risk)
		}
		switch {
		case field.Required && !w.isResult:
			w.report(Breaking, path, "the %s is new, and required", noun)
		case risk != "":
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
		w.report(Wording, path, "%s", describeChange("spelling of the default", oldDefault, newDefault))
	case before.Required:
		w.report(Wording, path, "%s", describeChange("unused default", oldDefault, newDefault))
	case before.Default == nil && after.DefaultIsZero, after.Default == nil && before.DefaultIsZero:
		w.report(Compatible, path, "%s, and equals the zero value", describeChange("default", oldDefault, newDefault))
	case after.Default == nil && holdsGuard(w.newTypes, after):
		w.report(Safety, path, "%s, so the host neither checks nor fills an absent value",
			describeChange("default", oldDefault, ""))
	default:
		w.report(Breaking, path, "%s", describeChange("default", oldDefault, newDefault))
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

// compareOneofs reports the fields of a protobuf message that could be given together and no longer can, or the reverse.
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

func (w *walker) compareVariants(path string, old, now value) {
	if old.Tag != now.Tag {
		w.report(Breaking, path, "%s", describeChange("key that names the variant", quote(old.Tag), quote(now.Tag)))
	}
	earlier, later := byName(old.Variants), byName(now.Variants)
	var added []*contract.Value
	for _, variant := range now.Variants {
		if at := model.VariantPath(path, variant.Name); earlier[variant.Name] != nil {
			w.compare(at, earlier[variant.Name], variant)
		} else {
			w.report(Compatible, path, "the variant %s is new", quote(variant.Name))
			w.reviewNewValue(at, variant)
			added = append(added, variant)
		}
	}
	for _, variant := range old.Variants {
		if later[variant.Name] == nil {
			w.report(Breaking, path, "the variant %s is gone", quote(variant.Name))
			w.reportLostGuards(model.VariantPath(path, variant.Name), variant, replacement(added))
		}
	}
}
