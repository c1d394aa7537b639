package generator

import (
	"fmt"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/lint"
)

// Lint reports what makes models choose or fill the tools badly, in the order of the
// positions. Each finding is a warning with a [Diagnostic.Rule].
func (r Result) Lint() []Diagnostic {
	var tools []lint.Tool
	for _, file := range r.Files {
		for _, tool := range file.Tools {
			tools = append(tools, lint.Tool{Tool: tool.model, Package: file.Path, Tokens: tool.Tokens()})
		}
	}
	var findings []Diagnostic
	for _, found := range lint.Check(tools) {
		findings = append(findings, Diagnostic{Position: found.Pos, Message: found.Message, Warning: true, Rule: found.Rule})
	}
	sortByPosition(findings)
	return findings
}

// LintReference returns the rules of [Result.Lint], as text for a terminal.
func LintReference() string {
	var text strings.Builder
	for _, rule := range lint.Rules {
		fmt.Fprintf(&text, "  %-13s %s\n", rule.Name, rule.Help)
	}
	return text.String()
}
