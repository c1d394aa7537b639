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

// hiddenField is an entry in the earlier version's list of hidden fields.
type hiddenField struct {
	model.HiddenPath
	parent, name string
	reasonNow    string // Why it is hidden today; empty if it has left the list.
	isExposed    bool
}

const (
	exposed      = "the model can now %s this field, which had %s"
	maybeRenamed = "the model can %s this new field, and one that had %s is gone from beside it"
)

// compareHidden reports the fields that were out of the model's reach and no longer are. One that has left the list may
// instead have been deleted, so it counts only if a new property can be taken for it.
func (c *comparison) compareHidden() {
	fields := c.hiddenFields()
	for _, f := range fields {
		c.reportExposed(f, exposed, func(a addition) bool { return a.parent == f.parent && spell.SameName(a.name, f.name) })
	}
	// The list has a struct's fields only at its first use, and they appear at each.
	for _, f := range fields {
		if f.reasonNow == "" {
			c.reportExposed(f, exposed, func(a addition) bool { return spell.SameName(a.name, f.name) })
		}
	}
	for _, f := range fields {
		if f.reasonNow == "" && !f.isExposed {
			c.reportExposed(f, maybeRenamed, func(a addition) bool { return a.parent == f.parent })
		}
		if strings.HasPrefix(f.Reason, "from=") && !f.IsResult && !f.isExposed && f.reasonNow != f.Reason {
			c.report(Safety, f.Path, "%s", describeChange("source of its value", quote(f.Reason), quote(f.reasonNow)))
		}
	}
}

// hiddenFields returns the earlier version's hidden fields, with what today's list says of each.
func (c *comparison) hiddenFields() (fields []*hiddenField) {
	find := func(list []model.HiddenPath, wanted model.HiddenPath) int {
		return slices.IndexFunc(list, func(h model.HiddenPath) bool {
			return h.IsResult == wanted.IsResult && h.Path == wanted.Path
		})
	}
	for _, hidden := range c.before.hidden {
		f := &hiddenField{HiddenPath: hidden}
		f.parent, f.name = splitPath(hidden.Path)
		// A field's entry moves when another use of its struct comes first.
		hasMovedTo := func(h model.HiddenPath) bool {
			_, name := splitPath(h.Path)
			return name == f.name && h.IsResult == f.IsResult && h.Reason == f.Reason && find(c.before.hidden, h) < 0
		}
		if i := find(c.after.hidden, hidden); i >= 0 {
			f.reasonNow = c.after.hidden[i].Reason
		} else if slices.ContainsFunc(c.after.hidden, hasMovedTo) {
			f.reasonNow = f.Reason
		}
		fields = append(fields, f)
	}
	return fields
}

// reportExposed reports the new properties that match a hidden field, in place of their reports as compatible. The
// format takes a verb and the reason why the field was hidden.
func (c *comparison) reportExposed(f *hiddenField, format string, matches func(addition) bool) {
	verb, reason := "set", f.Reason
	if f.IsResult {
		verb = "read"
	}
	if !strings.Contains(reason, `"`) { // A tag has quotes of its own.
		reason = quote(reason)
	}
	var others []addition
	for _, a := range c.added {
		if a.isResult != f.IsResult || !matches(a) {
			others = append(others, a)
			continue
		}
		f.isExposed = true
		c.changes = slices.DeleteFunc(c.changes, func(earlier Change) bool {
			return earlier.Path == a.path && earlier.Kind == Compatible
		})
		c.report(Safety, a.path, format, verb, reason)
	}
	c.added = others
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
