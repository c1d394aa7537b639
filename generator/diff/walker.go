package diff

import (
	"cmp"
	"strings"
	"sync"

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
	visited  map[[2]*contract.Value]bool
	reviewed map[*contract.Value]bool // The shared types whose fields have been judged as new.
	unhidden func() []*contract.Value // It is [walker.findUnhidden], run at most once.
}

// walk returns a walker for the tool's result, or for its arguments.
func (c *comparison) walk(isResult bool) *walker {
	w := &walker{
		comparison: c, isResult: isResult, visited: map[[2]*contract.Value]bool{}, reviewed: map[*contract.Value]bool{},
	}
	w.oldRoot, w.oldTypes = c.before.side(isResult)
	w.newRoot, w.newTypes = c.after.side(isResult)
	w.unhidden = sync.OnceValue(w.findUnhidden)
	return w
}

func (c *comparison) compareResults() {
	w := c.walk(true)
	c.compareFacts(model.ResultPath, bodyRule, c.before.HidesBody, c.after.HidesBody)
	for i, name := range c.after.Results {
		if len(c.before.Results) == len(c.after.Results) && c.before.Results[i] == model.Dropped && name != model.Dropped {
			c.report(Safety, model.ResultPath, "the model now reads the function's result %d, which was dropped", i+1)
		}
	}
	before, after := c.before.form(), c.after.form()
	if before == after {
		if w.oldRoot != nil {
			w.compare(model.ResultPath, w.oldRoot, w.newRoot)
		}
		return
	}
	kind, hadSchema := Compatible, c.before.Returns == "" || c.before.Returns == contract.HTTPReply
	if w.oldRoot != nil && (hadSchema || w.newRoot == nil) {
		kind = Breaking
		w.reportLostGuards(model.ResultPath, w.oldRoot, w.newRoot)
	}
	c.report(kind, model.ResultPath, "it is now %s, and was %s", after, before)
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
	w.compareFacts(path, checkRule, old.Checks, now.Checks)
	w.compareFacts(path, methodRule, old.Methods, now.Methods)
	w.compareFacts(path, validatorRule, old.Rules, now.Rules)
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
	w.reportChange(kind, path, "type", from, to)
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

func (w *walker) compareVariants(path string, old, now value) {
	if old.Tag != now.Tag {
		w.reportChange(Breaking, path, "key that names the variant", quote(old.Tag), quote(now.Tag))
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
