package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/toolgen/toolgen/generator"
	"github.com/toolgen/toolgen/generator/diff"
	"github.com/toolgen/toolgen/generator/importer"
)

// comparisonError means that diff compared nothing, which CI must not take for a verdict.
type comparisonError struct{ error }

func compare(ctx context.Context, inv *invocation) error {
	report, err := diff.Compare(ctx, inv.base, inv.config())
	if printDiagnostics(inv.stderr, report.Diagnostics); err != nil {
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
	if slices.ContainsFunc(report.Changes, func(c diff.Change) bool { return slices.Contains(inv.failOn, c.Kind) }) {
		return errors.New("there are changes of a kind in -fail-on; if they are intended, pass -fail-on none")
	}
	return err
}

func lint(ctx context.Context, inv *invocation) error {
	result, err := generator.Generate(ctx, inv.config())
	if err != nil {
		return err
	} else if result.Failed() {
		return cmp.Or(inv.report(inv.stderr, result.Diagnostics), errMistakes)
	}
	printDiagnostics(inv.stderr, result.Diagnostics)
	findings := result.Lint()
	if err := inv.report(inv.stdout, findings); err != nil || len(findings) == 0 {
		return err
	}
	return errors.New("there are findings; fix each, or turn its rule off for the tool with nolint=RULE")
}

func importTools(_ context.Context, inv *invocation) error {
	name, read := inv.operands[0], os.ReadFile
	if name == "-" {
		name, read = "standard input", func(string) ([]byte, error) { return io.ReadAll(os.Stdin) }
	}
	list, err := read(name)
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
