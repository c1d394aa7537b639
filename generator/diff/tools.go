package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/model"
)

// comparison compares two versions of one tool.
type comparison struct {
	before, after *tool
	place         string // Its package and set, where its name alone is not clear.
	changes       []Change
	// added has the properties that only the later version has.
	added []addition
}

// compare fills in the report from two versions of the packages.
func (r *Report) compare(before, after []*toolPackage) error {
	var comparisons []*comparison
	var unlisted []string
	for _, pair := range pairPackages(before, after) {
		old, now := pair[0], pair[1]
		if len(old.tools) > 0 && !old.listsHidden && len(now.tools) > 0 {
			unlisted = append(unlisted, model.Quote(old.dir))
		}
		comparisons = append(comparisons, pairTools(old, now)...)
		r.compareHiddenInAny(old, now)
	}
	if unlisted != nil {
		r.note("The base has no list of hidden fields in %s, since an older toolgen generated it. "+
			"A field that was hidden there shows only as a new one.", showValues(unlisted))
	}
	namesakes := map[string]int{}
	for _, c := range comparisons {
		namesakes[c.tool().name]++
	}
	for _, c := range comparisons {
		if t := c.tool(); namesakes[t.name] > 1 && t.isAnswer {
			c.place = fmt.Sprintf(" (in %q)", t.pkg.dir)
		} else if namesakes[t.name] > 1 {
			c.place = fmt.Sprintf(" (in %s of %q)", model.Constructor(t.set), t.pkg.dir)
		}
		if err := c.run(); err != nil {
			return fmt.Errorf("a schema of %s in %s cannot be read: %w", c.tool().name, c.tool().pkg.dir, err)
		}
		r.Changes = append(r.Changes, c.changes...)
		r.TokensBefore += c.before.tokens()
		r.TokensAfter += c.after.tokens()
	}
	slices.SortStableFunc(r.Changes, func(a, b Change) int {
		return slices.Index(Kinds(), a.Kind) - slices.Index(Kinds(), b.Kind)
	})
	return nil
}

// pairPackages returns each package's two versions, of which one is empty if the package
// is new or gone. One that is gone, and has mostly the tools of a new one, has moved.
func pairPackages(before, after []*toolPackage) (pairs [][2]*toolPackage) {
	unpaired := map[string]*toolPackage{}
	for _, old := range before {
		unpaired[old.dir] = old
	}
	for _, now := range after {
		pairs = append(pairs, [2]*toolPackage{unpaired[now.dir], now})
		delete(unpaired, now.dir)
	}
	for _, old := range before {
		if unpaired[old.dir] == nil {
			continue
		}
		i := slices.IndexFunc(pairs, func(pair [2]*toolPackage) bool {
			return pair[0] == nil && 2*len(pairTools(old, pair[1])) < 2*len(pair[1].tools)+len(old.tools)
		})
		if i >= 0 {
			pairs[i][0] = old
		} else {
			pairs = append(pairs, [2]*toolPackage{old, {}})
		}
	}
	for i := range pairs {
		pairs[i][0] = cmp.Or(pairs[i][0], new(toolPackage))
	}
	return pairs
}

func pairTools(old, now *toolPackage) (comparisons []*comparison) {
	byLabel := map[string]*comparison{}
	for _, t := range now.tools {
		c := &comparison{after: t}
		comparisons, byLabel[model.ToolLabel(t.set, t.name)] = append(comparisons, c), c
	}
	for _, t := range old.tools {
		if c := byLabel[model.ToolLabel(t.set, t.name)]; c != nil {
			c.before = t
		} else {
			comparisons = append(comparisons, &comparison{before: t})
		}
	}
	return comparisons
}

func (c *comparison) tool() *tool { return cmp.Or(c.after, c.before) }

func (c *comparison) report(kind Kind, path, format string, args ...any) {
	c.changes = append(c.changes, Change{c.tool().name, path, kind, fmt.Sprintf(format, args...) + c.place})
}

func (c *comparison) run() error {
	noun := "tool"
	if c.tool().isAnswer {
		noun = "answer"
	}
	switch t := c.tool(); {
	case c.after == nil:
		c.report(Breaking, "", "the %s is gone", noun)
	case c.before == nil && (t.isAnswer || t.flags["ReadOnly"] || t.flags["Approve"]):
		c.report(Compatible, "", "the %s is new", noun)
	case c.before == nil:
		c.report(Safety, "", "the tool is new, and is neither readonly nor approve")
	default:
		c.compareOptions()
		c.compareText("", "description", c.before.description, c.after.description)
		c.compareText("", "title", c.before.title, c.after.title)
		if err := c.compareSchemas(); err != nil {
			return err
		}
		c.compareHidden()
	}
	return nil
}

// flagChanges says how much it matters that a tool gains or loses each flag.
var flagChanges = []struct {
	field        string
	gained, lost Kind
}{
	{"Approve", Compatible, Safety},
	{"Destructive", Compatible, Safety},
	{"ReadOnly", Safety, Safety}, // Policies and clients let a read-only tool run unasked.
	{"Idempotent", Compatible, Compatible},
	{"Parallel", Compatible, Compatible},
}

func (c *comparison) compareOptions() {
	for _, flag := range flagChanges {
		switch had, has := c.before.flags[flag.field], c.after.flags[flag.field]; {
		case has && !had:
			c.report(flag.gained, "", "the flag %s is new", strings.ToLower(flag.field))
		case had && !has:
			c.report(flag.lost, "", "the flag %s is gone", strings.ToLower(flag.field))
		}
	}
	if c.before.timeout != c.after.timeout {
		c.report(Compatible, "", "%s", describeChange("timeout", c.before.timeout, c.after.timeout))
	}
}

func (c *comparison) compareText(path, what, before, after string) {
	if before != after {
		before, after = excerpts(before, after)
		c.report(Wording, path, "%s", describeChange(what, before, after))
	}
}

// describeChange says how a value changed. One that is absent is "".
func describeChange(what, before, after string) string {
	switch {
	case before == "":
		return fmt.Sprintf("the %s %s is new", what, after)
	case after == "":
		return fmt.Sprintf("the %s %s is gone", what, before)
	}
	return fmt.Sprintf("the %s changed from %s to %s", what, before, after)
}
