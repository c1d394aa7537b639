package diff

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/toolgen/toolgen/generator/internal/contract"
	"github.com/toolgen/toolgen/generator/internal/model"
)

// toolPackage is one version of a package's contract.
type toolPackage struct {
	contract.Contract
	dir string // From the root of the repository.
}

// tool is one version of a tool or an answer.
type tool struct {
	*contract.Tool
	pkg *toolPackage
}

var formNames = map[contract.Returns]string{
	"": "JSON with a schema", contract.PlainText: "text", contract.Media: "media", contract.MCPContent: "MCP content",
	contract.HTTPReply: "the value of an HTTP reply",
}

// form names the form of the tool's result.
func (t *tool) form() string {
	if t.Result == nil {
		return "nothing"
	}
	return cmp.Or(formNames[t.Returns], "any value")
}

// side returns the result or the arguments, with their shared types. A tool that does not exist has neither.
func (t *tool) side(isResult bool) (*contract.Value, contract.Types) {
	switch {
	case t == nil:
		return nil, nil
	case isResult:
		return t.Result, t.pkg.ResultTypes
	}
	return t.Arguments, t.pkg.ArgumentTypes
}

// comparison compares two versions of one tool.
type comparison struct {
	before, after *tool  // One is nil if the tool is new or gone.
	place         string // Its package and set, where its name alone is not clear.
	changes       []Change
}

// compare fills in the report from two versions of the packages.
func (r *Report) compare(before, after []*toolPackage) {
	var comparisons []*comparison
	for _, pair := range pairPackages(before, after) {
		comparisons = append(comparisons, pairTools(pair.old, pair.now)...)
		r.compareHiddenInAny(pair.old, pair.now)
		if from, to := pair.old.Validator, pair.now.Validator; from != to && from != "" && to != "" {
			message := describeChange("validator of "+quote(pair.now.dir), quote(from), quote(to))
			r.Changes = append(r.Changes, Change{Kind: Breaking, Message: message})
		}
	}
	tellNamesakesApart(comparisons)
	for _, c := range comparisons {
		c.run()
		r.Changes = append(r.Changes, c.changes...)
		if c.before != nil {
			r.TokensBefore += c.before.Tokens
		}
		if c.after != nil {
			r.TokensAfter += c.after.Tokens
		}
	}
	slices.SortStableFunc(r.Changes, func(a, b Change) int {
		return slices.Index(Kinds(), a.Kind) - slices.Index(Kinds(), b.Kind)
	})
}

// tellNamesakesApart sets the place of each tool that shares its name with another.
func tellNamesakesApart(comparisons []*comparison) {
	counts := map[string]int{}
	for _, c := range comparisons {
		counts[c.tool().Name]++
	}
	for _, c := range comparisons {
		switch t := c.tool(); {
		case counts[t.Name] == 1:
		case t.IsAnswer:
			c.place = fmt.Sprintf(" (in %q)", t.pkg.dir)
		default:
			c.place = fmt.Sprintf(" (in %s of %q)", model.Constructor(t.Set), t.pkg.dir)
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
	return 2*shared > len(old.Tools)
}

// pairTools pairs tools by their sets and names.
func pairTools(old, now *toolPackage) (comparisons []*comparison) {
	type label struct {
		set, name string
		isAnswer  bool
	}
	byLabel := map[label]*comparison{}
	for _, t := range now.Tools {
		c := &comparison{after: &tool{t, now}}
		byLabel[label{t.Set, t.Name, t.IsAnswer}] = c
		comparisons = append(comparisons, c)
	}
	for _, t := range old.Tools {
		if c := byLabel[label{t.Set, t.Name, t.IsAnswer}]; c != nil {
			c.before = &tool{t, old}
		} else {
			comparisons = append(comparisons, &comparison{before: &tool{t, old}})
		}
	}
	return comparisons
}

// tool returns the later version, or the earlier one if the tool is gone.
func (c *comparison) tool() *tool { return cmp.Or(c.after, c.before) }

func (c *comparison) report(kind Kind, path, format string, args ...any) {
	c.changes = append(c.changes, Change{c.tool().Name, path, kind, fmt.Sprintf(format, args...) + c.place})
}

func (c *comparison) run() {
	noun := "tool"
	if c.tool().IsAnswer {
		noun = "answer"
	}
	switch t := c.tool(); {
	case c.after == nil:
		c.report(Breaking, "", "the %s is gone", noun)
	case c.before == nil:
		if t.IsAnswer || slices.Contains(t.Flags, "readonly") || slices.Contains(t.Flags, "approve") {
			c.report(Compatible, "", "the %s is new", noun)
		} else {
			c.report(Safety, "", "the tool is new, and is neither readonly nor approve")
		}
		c.walk(true).reviewNewValue(model.ResultPath, t.Result)
	default:
		c.compareOptions()
		c.walk(false).compare("", c.before.Arguments, c.after.Arguments)
		c.compareResults()
	}
}

func (c *comparison) compareOptions() {
	before, after := c.before, c.after
	c.compareFlags()
	if before.Timeout != after.Timeout {
		c.reportChange(Compatible, "", "timeout", quoteUnlessWord(before.Timeout), quoteUnlessWord(after.Timeout))
	}
	if before.Func != after.Func {
		c.reportChange(Compatible, "", "Go function", quote(before.Func), quote(after.Func))
	}
	c.compareText("", "description", before.Description, after.Description)
	c.compareText("", "title", before.Title, after.Title)
}

func (c *comparison) compareText(path, what, before, after string) {
	if before != after {
		before, after = excerpts(before, after)
		c.reportChange(Wording, path, what, before, after)
	}
}

// reportChange reports a fact that has another value. Both values are as a message shows them.
func (c *comparison) reportChange(kind Kind, path, what, before, after string) {
	c.report(kind, path, "%s", describeChange(what, before, after))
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
