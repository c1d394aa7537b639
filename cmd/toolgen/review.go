package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/generator"
	"github.com/toolgen/toolgen/generator/diff"
	"github.com/toolgen/toolgen/generator/importer"
)

// comparisonError means that diff compared nothing. It has its own exit status, so that CI can tell it from a
// breaking change.
type comparisonError struct{ error }

// compare is the command diff.
func compare(ctx context.Context, inv *invocation) error {
	report, err := diff.Compare(ctx, inv.base, inv.config())
	printDiagnostics(inv.stderr, report.Diagnostics)
	if err != nil {
		return comparisonError{err}
	}
	switch inv.format {
	case "json":
		for _, note := range report.Notes {
			fmt.Fprintln(inv.stderr, "toolgen:", note)
		}
		err = printJSON(inv.stdout, report.Changes)
	case "markdown":
		_, err = io.WriteString(inv.stdout, report.Markdown())
	default:
		_, err = io.WriteString(inv.stdout, report.Text())
	}
	var failing []string
	for _, kind := range diff.Kinds() {
		isOfKind := func(c diff.Change) bool { return c.Kind == kind }
		if slices.Contains(inv.failOn, kind) && slices.ContainsFunc(report.Changes, isOfKind) {
			failing = append(failing, string(kind))
		}
	}
	if len(failing) > 0 {
		return fmt.Errorf("there are %s changes; if they are intended, pass -fail-on none", strings.Join(failing, " and "))
	}
	return err
}

func lint(ctx context.Context, inv *invocation) error {
	result, err := generator.Generate(ctx, inv.config())
	if err != nil {
		return err
	}
	if result.Failed() {
		return cmp.Or(inv.report(inv.stderr, result.Diagnostics), errMistakes)
	}
	printDiagnostics(inv.stderr, result.Diagnostics)
	if len(result.Files) == 0 {
		fmt.Fprintln(inv.stderr, noToolsFound)
	}
	findings := result.Lint()
	if err := inv.report(inv.stdout, findings); err != nil || len(findings) == 0 {
		return err
	}
	return errors.New("there are findings; fix each, or turn its rule off for the tool with nolint=RULE")
}

func importTools(_ context.Context, inv *invocation) error {
	name, list, err := readInput(inv.operands[0])
	if err != nil {
		return err
	}
	source, losses, err := importer.Import(list, inv.pkg)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	for _, loss := range losses {
		fmt.Fprintln(inv.stderr, "toolgen: warning:", loss)
	}
	_, err = inv.stdout.Write(source)
	return err
}

// readInput reads a file, or standard input for "-". It also returns what to call that in a message.
func readInput(path string) (name string, content []byte, err error) {
	if path == "-" {
		content, err = io.ReadAll(os.Stdin)
		return "standard input", content, err
	}
	content, err = os.ReadFile(path)
	return path, content, err
}
