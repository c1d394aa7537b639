package diff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/internal/spell"
)

// addition is a property that the earlier version of a tool did not show.
type addition struct {
	isResult           bool
	parent, name, path string
}

// compareHidden reports the fields that were out of the model's reach and no longer are.
// A field that has left the list may instead have been deleted, so a new property must
// have taken its place: by its name anywhere, or else by any name in its struct.
func (c *comparison) compareHidden() {
	key := func(h model.HiddenPath) model.HiddenPath { return model.HiddenPath{IsResult: h.IsResult, Path: h.Path} }
	reasonNow := map[model.HiddenPath]string{}
	for _, hidden := range c.after.hidden {
		reasonNow[key(hidden)] = hidden.Reason
	}
	var unmatched []model.HiddenPath
	for _, hidden := range c.before.hidden {
		parent, name := splitPath(hidden.Path)
		isListed := reasonNow[key(hidden)] != ""
		if !c.reportExposed(hidden, "the model can now %s this field, which had %s", func(a addition) bool {
			return spell.SameName(a.name, name) && (!isListed || a.parent == parent)
		}) {
			unmatched = append(unmatched, hidden)
		}
	}
	for _, hidden := range unmatched {
		parent, _ := splitPath(hidden.Path)
		reason := reasonNow[key(hidden)]
		const mayBeRenamed = "the model can %s this new field, and one that had %s is gone from beside it"
		if reason == "" && c.reportExposed(hidden, mayBeRenamed, func(a addition) bool { return a.parent == parent }) {
			continue
		}
		if strings.HasPrefix(hidden.Reason, "from=") && !hidden.IsResult && reason != hidden.Reason {
			c.report(Safety, hidden.Path, "%s", describeChange("source of its value", quote(hidden.Reason), quote(reason)))
		}
	}
}

// reportExposed reports the first new property that may be a hidden field, if there is one.
// The format takes a verb and the reason why the field was hidden.
func (c *comparison) reportExposed(hidden model.HiddenPath, format string, matches func(addition) bool) bool {
	i := slices.IndexFunc(c.added, func(a addition) bool { return a.isResult == hidden.IsResult && matches(a) })
	if i < 0 {
		return false
	}
	path, verb := c.added[i].path, "set"
	if hidden.IsResult {
		verb = "read"
	}
	c.added = slices.Delete(c.added, i, i+1)
	c.changes = slices.DeleteFunc(c.changes, func(other Change) bool {
		return other.Path == path && other.Kind == Compatible
	})
	reason := hidden.Reason
	if !strings.Contains(reason, `"`) { // A tag has quotes of its own.
		reason = quote(reason)
	}
	c.report(Safety, path, format, verb, reason)
	return true
}

// splitPath returns the path of an object, and the name of the member that a path ends with.
func splitPath(path string) (parent, name string) {
	if i := strings.LastIndex(path, `["`); i >= 0 && strings.HasSuffix(path, `"]`) {
		return path[:i], path[i+len(`["`) : len(path)-len(`"]`)]
	}
	i := strings.LastIndexByte(path, '.')
	return path[:max(i, 0)], path[i+1:]
}

// compareHiddenInAny reports the fields that a result of type any no longer leaves out.
func (r *Report) compareHiddenInAny(old, now *toolPackage) {
	for _, field := range old.hiddenInAny {
		if now.hasAny && !slices.Contains(now.hiddenInAny, field) {
			r.Changes = append(r.Changes, Change{Kind: Safety, Message: fmt.Sprintf(
				"%q is no longer hidden; unless the field is gone, a result in %q that holds its type shows it", field, now.dir)})
		}
	}
}
