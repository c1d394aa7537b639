package diff

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/contract"
	"github.com/toolgen/toolgen/generator/internal/lint"
	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/internal/spell"
)

// This file finds the changes that let a model read or set more, or with fewer checks.

// within yields a value and all those inside it, hidden fields included, each with its path. It enters no shared type
// that is in visited, and adds those that it enters.
func within(
	shared contract.Types, path string, root *contract.Value, visited map[*contract.Value]bool,
) iter.Seq2[string, *contract.Value] {
	return func(yield func(string, *contract.Value) bool) {
		var walk func(path string, use *contract.Value) bool
		walk = func(path string, use *contract.Value) bool {
			if use == nil || use.IsHidden() {
				return use == nil || yield(path, use)
			}
			v, target := shared.Resolve(use), shared.Target(use)
			if more := yield(path, &v); !more || visited[target] {
				return more
			}
			visited[target] = true
			return walk(path+"[key]", v.Key) && walk(path+"[]", v.Items) &&
				!slices.ContainsFunc(v.Fields, func(f *contract.Value) bool { return !walk(model.MemberPath(path, f.Name), f) }) &&
				!slices.ContainsFunc(v.Variants, func(f *contract.Value) bool { return !walk(model.VariantPath(path, f.Name), f) })
		}
		walk(path, root)
	}
}

// everyValue is [within] for a search that stands alone.
func everyValue(shared contract.Types, path string, root *contract.Value) iter.Seq2[string, *contract.Value] {
	return within(shared, path, root, map[*contract.Value]bool{})
}

// hiddenBy returns why a field is out of the model's reach, for a message.
func hiddenBy(field *contract.Value) string {
	switch {
	case field.From != "":
		return quote("from=" + field.From)
	case field.Hidden == `json:"-"`:
		return field.Hidden
	}
	return quote(field.Hidden)
}

// verb is what the model does with a field that is within its reach.
func (w *walker) verb() string {
	if w.isResult {
		return "read"
	}
	return "set"
}

func (w *walker) exposure(hidden *contract.Value) string {
	return fmt.Sprintf("the model can now %s this field, which had %s", w.verb(), hiddenBy(hidden))
}

// findNamesake returns the first of the fields whose name, on the wire or in Go, is like this one, or nil.
func findNamesake(fields []*contract.Value, name string) *contract.Value {
	isLike := func(f *contract.Value) bool { return spell.SameName(f.Name, name) || spell.SameName(goField(f), name) }
	if i := slices.IndexFunc(fields, isLike); i >= 0 {
		return fields[i]
	}
	return nil
}

// compareHidden compares the fields of an object that are out of the model's reach. It returns the risk of each added
// field that was such a field, or may have been. A hidden field that is gone may just have been deleted, so it counts
// only if an added field can be taken for it, or if the host filled it.
func (w *walker) compareHidden(parent string, old, now value, added []*contract.Value) map[*contract.Value]string {
	before, after := where(old.Fields, (*contract.Value).IsHidden), where(now.Fields, (*contract.Value).IsHidden)
	risks := map[*contract.Value]string{}
	var gone *contract.Value
	for _, field := range before {
		if exposed := findNamesake(added, field.Name); exposed != nil {
			risks[exposed] = w.exposure(field)
			continue
		}
		later := cmp.Or(byName(after)[field.Name], findNamesake(after, field.Name))
		if i := slices.IndexFunc(after, func(f *contract.Value) bool {
			return f.From == field.From && f.Hidden == field.Hidden && findNamesake(before, f.Name) == nil
		}); later == nil && i >= 0 && len(added) == 0 {
			later = after[i] // The field has been renamed.
		}
		if later == nil {
			gone, later = field, new(contract.Value)
		}
		w.compareSources(model.MemberPath(parent, field.Name), field, later)
	}
	for _, field := range added {
		if gone != nil && risks[field] == "" {
			risks[field] = fmt.Sprintf("the model can %s this new field, and one that had %s is gone from beside it",
				w.verb(), hiddenBy(gone))
		}
	}
	return risks
}

// compareSources compares how the host fills a field.
func (w *walker) compareSources(path string, before, after *contract.Value) {
	switch {
	case before.From == "" && after.From != "":
		w.report(Compatible, path, "the host now fills it from %s", quote(after.From))
	case before.From != after.From:
		w.reportChange(Safety, path, "source of its value", quote(before.From), quote(after.From))
	case after.Varies && !before.Varies:
		w.report(Safety, path, "varies is new, so a paused call may resume with another value")
	case before.Varies && !after.Varies:
		w.report(Compatible, path, "varies is gone, so a paused call resumes only with the same value")
	}
	if before.From != "" && after.From != "" {
		w.compareFacts(path, hostValueRule, before.Rules, after.Rules)
	}
}

// findUnhidden returns the fields that the earlier version hides anywhere, and that the later one hides nowhere.
func (w *walker) findUnhidden() []*contract.Value {
	hidden := func(shared contract.Types, root *contract.Value) (fields []*contract.Value) {
		for _, v := range everyValue(shared, "", root) {
			if v.IsHidden() {
				fields = append(fields, v)
			}
		}
		return fields
	}
	stillHidden := byName(hidden(w.newTypes, w.newRoot))
	return where(hidden(w.oldTypes, w.oldRoot), func(f *contract.Value) bool { return stillHidden[f.Name] == nil })
}

// riskOfNewField returns why a field that the model could not reach before is a risk, wherever it stands, or "".
func (w *walker) riskOfNewField(field *contract.Value) string {
	if hidden := findNamesake(w.unhidden(), field.Name); hidden != nil {
		return w.exposure(hidden)
	}
	if w.isResult && looksSecret(field) && w.mayHoldText(field) {
		return "the field is new, and looks like a secret"
	}
	return ""
}

func looksSecret(field *contract.Value) bool {
	return lint.LooksSecret(field.Name) || lint.LooksSecret(field.GoField)
}

// mayHoldText reports whether a value, or the items of a list or a map, can be a string.
func (w *walker) mayHoldText(use *contract.Value) bool {
	for use.Items != nil {
		use = use.Items
	}
	jsonType := resolve(w.newTypes, use).jsonType()
	return jsonType == "string" || jsonType == ""
}

// reviewNewValue judges every field inside a value that has no earlier version.
func (w *walker) reviewNewValue(path string, root *contract.Value) {
	for at, v := range within(w.newTypes, path, root, w.reviewed) {
		if at == path || v.Name == "" || v.IsHidden() {
			continue
		}
		if risk := w.riskOfNewField(v); risk != "" {
			w.report(Safety, at, "%s", risk)
		}
	}
}

// guardsOf returns the keywords by which the host limits what a model can do with a value, or read of it.
func guardsOf(v *contract.Value) (guards []string) {
	for _, check := range v.Checks {
		guards = append(guards, "check="+check)
	}
	if v.From != "" {
		guards = append(guards, "from="+v.From)
	}
	if v.Keep {
		guards = append(guards, "keep=")
	}
	return guards
}

// holdsGuard reports whether the host checks or fills an argument, or something inside it.
func holdsGuard(shared contract.Types, argument *contract.Value) bool {
	for _, v := range everyValue(shared, "", argument) {
		if v.Checks != nil || v.From != "" {
			return true
		}
	}
	return false
}

// replacement returns a value that holds the fields or variants which may stand in the place of one that is gone. It
// returns nil if there are none.
func replacement(added []*contract.Value) *contract.Value {
	if len(added) == 0 {
		return nil
	}
	return &contract.Value{Type: contract.Object, Fields: added}
}

// reportLostGuards reports the guards inside a value that cannot be compared with what replaces it, if anything does.
// A guard of which the replacement has as many is taken to have moved there.
func (w *walker) reportLostGuards(path string, before, after *contract.Value) {
	if after == nil {
		return
	}
	kept := map[string]int{}
	for _, v := range everyValue(w.newTypes, "", after) {
		for _, guard := range guardsOf(v) {
			kept[guard]++
		}
	}
	for at, v := range everyValue(w.oldTypes, path, before) {
		for _, guard := range guardsOf(v) {
			if kept[guard]--; kept[guard] < 0 {
				w.report(Safety, at, "its %s is gone, and another value has taken its place", quote(guard))
			}
		}
	}
}

// compareKeep reports a keep= that is new or gone. The fields that it lets through are reported by themselves.
func (w *walker) compareKeep(path string, old, now value) {
	if before, after := countKeeps(old), countKeeps(now); after < before {
		w.report(Safety, path, "keep= is gone, so every field gets through")
	} else if after > before {
		w.report(Compatible, path, "keep= is new")
	}
}

// countKeeps counts an object's own keep=, and those of its inline parameters.
func countKeeps(object value) int {
	keeps := map[string]bool{}
	for _, field := range object.Fields {
		if field.KeptIn != "" {
			keeps[field.KeptIn] = true
		}
	}
	if object.Keep {
		return len(keeps) + 1
	}
	return len(keeps)
}

// compareHiddenInAny reports the fields that a result of type any no longer leaves out.
func (r *Report) compareHiddenInAny(old, now *toolPackage) {
	if !now.hasUnknownResult() {
		return
	}
	if now.IgnoresTagsInAny && !old.IgnoresTagsInAny && old.hasUnknownResult() {
		message := fmt.Sprintf("tags=none is new in %q, so other libraries' tags hide no field inside any", now.dir)
		r.Changes = append(r.Changes, Change{Kind: Safety, Message: message})
	}
	for _, field := range without(old.HiddenInAny, now.HiddenInAny) {
		format := "%q is no longer hidden; unless the field is gone, a result in %q that holds its type shows it"
		if kept, isType := strings.CutSuffix(field, ".*"); isType {
			field, format = kept, "%q no longer has keep=, so a result in %q that holds it inside any shows all of it"
		}
		r.Changes = append(r.Changes, Change{Kind: Safety, Message: fmt.Sprintf(format, field, now.dir)})
	}
}

// hasUnknownResult reports whether a result has a value whose type is only known at run time.
func (p *toolPackage) hasUnknownResult() bool {
	visited := map[*contract.Value]bool{}
	for _, tool := range p.Tools {
		for _, v := range within(p.ResultTypes, "", tool.Result, visited) {
			if v.Type == contract.Any || v.Type == contract.JSON || v.Type == contract.Object && v.Go != "" {
				return true
			}
		}
	}
	return false
}
