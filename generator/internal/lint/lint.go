// Package lint finds what makes models choose or fill tools badly. A linter that is often
// wrong gets turned off, so each rule would rather miss a fault than guess at one.
//
// The rules that guess from words were tuned on the tools of GitHub's MCP server, of the Berkeley Function Calling
// Leaderboard and of go-github, until each was right in at least nine of ten findings there (model-labelled). For the
// rule secret, the sample was the names of go-github's fields.
package lint

import (
	"fmt"
	"go/token"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/model"
)

// Tool is a tool or an answer to check.
type Tool struct {
	*model.Tool
	Package string // Any text that tells its package from the others.
	Tokens  int    // The estimated cost of its definition.
}

// Finding is a fault that a rule found.
type Finding struct {
	Pos     token.Position
	Rule    string
	Message string // What is wrong; what to do.
}

// Rule is one kind of fault.
type Rule struct {
	Name, Help string
	check      func(*pass)
}

// Rules lists every rule.
var Rules = []Rule{
	{"name-only", "A tool's description only repeats its name.", checkNameOnly},
	{"vague", "An argument with a name such as data has no comment.", checkVague},
	{"prose-enum", "The allowed values are given in a comment alone.", checkProseEnum},
	{"prose-bounds", "A bound is given in a comment alone.", checkProseBounds},
	{"unknown-tool", "A comment sends the model to a tool that does not exist.", checkUnknownTool},
	{"go-name", "A comment calls a tool by its Go name.", checkGoName},
	{"alike", "Two tools of a set have the same description, or nearly.", checkAlike},
	{"destructive", "A tool with a name such as delete_file is not marked destructive.", checkDestructive},
	{"secret", "A result has a field such as password_hash.", checkSecret},
	{"large-result", "A result has over 200 values, and no keep= chooses among them.", checkLargeResult},
	{"size", "A tool costs far more tokens than the others of its set.", checkSize},
}

// pass runs the rules, one after another, over all the tools.
type pass struct {
	tools    []Tool
	rule     string // The name of the rule that is running.
	findings []Finding
	reported map[Finding]bool
}

// Check returns the findings in tools that may be offered together.
func Check(tools []Tool) []Finding {
	p := &pass{tools: tools, reported: map[Finding]bool{}}
	var names []string
	for _, rule := range Rules {
		names = append(names, rule.Name)
		p.rule = rule.Name
		rule.check(p)
	}
	p.rule = "nolint"
	for _, t := range tools {
		for _, name := range t.NoLint {
			if !slices.Contains(names, name) {
				p.report(t, t.Pos, "nolint=%s names no rule; the rules are %s", name, strings.Join(names, ", "))
			}
		}
	}
	return p.findings
}

// report adds a finding, unless the tool silences the rule. One in a shared type is added once.
func (p *pass) report(t Tool, pos token.Position, format string, args ...any) {
	finding := Finding{pos, p.rule, fmt.Sprintf(format, args...)}
	if !slices.Contains(t.NoLint, p.rule) && !p.reported[finding] {
		p.reported[finding] = true
		p.findings = append(p.findings, finding)
	}
}

// sets returns the tools of each constructor, without answers.
func (p *pass) sets() (sets [][]Tool) {
	index := map[[2]string]int{}
	for _, t := range p.callable() {
		key := [2]string{t.Package, t.Set}
		if _, ok := index[key]; !ok {
			index[key] = len(sets)
			sets = append(sets, nil)
		}
		sets[index[key]] = append(sets[index[key]], t)
	}
	return sets
}

// callable returns the tools that are not answers.
func (p *pass) callable() []Tool {
	return slices.DeleteFunc(slices.Clone(p.tools), func(t Tool) bool { return t.IsAnswer })
}

// argument is a field of a tool's arguments, at any depth.
type argument struct {
	*model.Field
	tool     Tool
	siblings []*model.Field // All the fields of its struct.
}

// arguments returns those of every tool, and the fields of every answer.
func (p *pass) arguments() (arguments []argument) {
	for _, t := range p.tools {
		for _, object := range t.Args.Structs("") {
			for _, field := range object.Fields {
				arguments = append(arguments, argument{field, t, object.Fields})
			}
		}
	}
	return arguments
}

func (a argument) description() string { return a.Type.Unwrapped().Description }

// innermost returns a type, or that of its items if it is a list.
func innermost(t *model.Type) *model.Type {
	for t = t.Unwrapped(); t.Kind == model.List || t.Kind == model.Array; {
		t = t.Elem.Unwrapped()
	}
	return t
}
