package diff

import (
	"cmp"
	"slices"
)

// This file has the verdicts on the facts that a tool or a value either has or lacks.

// verdict is the kind of a change, and the format of its message, which takes the fact.
type verdict struct {
	kind   Kind
	format string
}

// rule judges the facts of one sort. A fact that has changed is one that is gone and one that is new.
type rule struct {
	show          func(fact string) string
	ifNew, ifGone verdict
}

// Only the program knows what a method, a check or a validator's rule does, so any new one may refuse more.
var (
	methodRule = rule{
		quoteUnlessWord,
		verdict{Breaking, "it must now pass its type's %s method"},
		verdict{Compatible, "it need no longer pass its type's %s method"},
	}
	validatorRule = rule{
		quote,
		verdict{Breaking, "the validator's rule %s is new"},
		verdict{Compatible, "the validator's rule %s is gone"},
	}
	checkRule = rule{
		func(name string) string { return quote("check=" + name) },
		verdict{Breaking, "%s is new, and may refuse calls"},
		verdict{Safety, "%s is gone"},
	}
	hostValueRule = rule{
		quote,
		verdict{Breaking, "the host's value must now pass the rule %s"},
		verdict{Safety, "the host's value need no longer pass the rule %s"},
	}
	bodyRule = rule{
		quoteUnlessWord,
		verdict{Compatible, "the body of a %s is now withheld"},
		verdict{Safety, "the model may now read the whole body of a %s"},
	}
)

// flagKinds has the kinds of change when a flag is new, and when it is gone. Policies and clients ask less about a
// tool that is readonly, destructive=false or openWorld=false, and one that is no longer readonly may now write.
var flagKinds = map[string]struct{ ifNew, ifGone Kind }{
	"approve":           {Compatible, Safety},
	"destructive":       {Compatible, Safety},
	"readonly":          {Safety, Safety},
	"destructive=false": {Safety, Compatible},
	"openWorld=false":   {Safety, Compatible},
	"idempotent":        {Compatible, Compatible},
	"parallel":          {Compatible, Compatible},
}

// compareFlags takes a flag that it does not know for a matter of safety.
func (c *comparison) compareFlags() {
	for _, flag := range without(c.before.Flags, c.after.Flags) {
		c.report(cmp.Or(flagKinds[flag].ifGone, Safety), "", "the flag %s is gone", quoteUnlessWord(flag))
	}
	for _, flag := range without(c.after.Flags, c.before.Flags) {
		c.report(cmp.Or(flagKinds[flag].ifNew, Safety), "", "the flag %s is new", quoteUnlessWord(flag))
	}
}

// compareFacts reports the facts that are gone, and those that are new.
func (c *comparison) compareFacts(path string, r rule, before, after []string) {
	for _, fact := range without(before, after) {
		c.report(r.ifGone.kind, path, r.ifGone.format, r.show(fact))
	}
	for _, fact := range without(after, before) {
		c.report(r.ifNew.kind, path, r.ifNew.format, r.show(fact))
	}
}

// without returns the items of a list that are not among the others.
func without(list, others []string) []string {
	return slices.DeleteFunc(slices.Clone(list), func(item string) bool { return slices.Contains(others, item) })
}
