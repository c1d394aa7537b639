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
	before, after *tool  // One is nil if the tool is new or gone.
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
		if len(pair.old.tools) > 0 && !pair.old.listsHidden && len(pair.now.tools) > 0 {
			unlisted = append(unlisted, model.Quote(pair.old.dir))
		}
		comparisons = append(comparisons, pairTools(pair.old, pair.now)...)
		r.compareHiddenInAny(pair.old, pair.now)
	}
	if unlisted != nil {
		r.note("The base has no list of hidden fields in %s, since an older toolgen generated it. "+
			"A field that was hidden there shows only as a new one.", showValues(unlisted))
	}
	tellNamesakesApart(comparisons)
	for _, c := range comparisons {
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

// tellNamesakesApart sets the place of each tool that shares its name with another.
func tellNamesakesApart(comparisons []*comparison) {
	counts := map[string]int{}
	for _, c := range comparisons {
		counts[c.tool().name]++
	}
	for _, c := range comparisons {
		switch t := c.tool(); {
		case counts[t.name] == 1:
		case t.isAnswer:
			c.place = fmt.Sprintf(" (in %q)", t.pkg.dir)
		default:
			c.place = fmt.Sprintf(" (in %s of %q)", model.Constructor(t.set), t.pkg.dir)
		}
	}
}

// packagePair is the two versions of a package. One has no tools if the package is new or gone.
type packagePair struct{ old, now *toolPackage }

// pairPackages pairs packages by their directories. One that is gone has moved if a new one has most of its tools.
func pairPackages(before, after []*toolPackage) (pairs []packagePair) {
	unpaired, none := map[string]*toolPackage{}, new(toolPackage)
	for _, old := range before {
		unpaired[old.dir] = old
	}
	for _, now := range after {
		pairs = append(pairs, packagePair{cmp.Or(unpaired[now.dir], none), now})
		delete(unpaired, now.dir)
	}
	for _, old := range before {
		if unpaired[old.dir] == nil {
			continue
		}
		isNewHome := func(pair packagePair) bool { return pair.old == none && hasMostToolsOf(pair.now, old) }
		if i := slices.IndexFunc(pairs, isNewHome); i >= 0 {
			pairs[i].old = old
		} else {
			pairs = append(pairs, packagePair{old, none})
		}
	}
	return pairs
}

func hasMostToolsOf(now, old *toolPackage) bool {
	shared := 0
	for _, c := range pairTools(old, now) {
		if c.before != nil && c.after != nil {
			shared++
		}
	}
	return 2*shared > len(old.tools)
}

// pairTools pairs tools by their sets and names.
func pairTools(old, now *toolPackage) (comparisons []*comparison) {
	byLabel := map[string]*comparison{}
	for _, t := range now.tools {
		c := &comparison{after: t}
		byLabel[model.ToolLabel(t.set, t.name)] = c
		comparisons = append(comparisons, c)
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

// tool returns the later version, or the earlier one if the tool is gone.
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
		if err := cmp.Or(c.compareArguments(), c.compareResults()); err != nil {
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
