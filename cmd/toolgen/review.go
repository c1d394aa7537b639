package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/generator"
	"github.com/toolgen/toolgen/generator/diff"
	"github.com/toolgen/toolgen/generator/importer"
)

// comparisonError means that diff could not compare everything. It has its own exit status, so that CI can tell it
// from a breaking change.
type comparisonError struct{ error }

// compare is the command diff.
func compare(ctx context.Context, inv *invocation) error {
	report, err := diff.Compare(ctx, inv.base, inv.config())
	printDiagnostics(inv.stderr, report.Diagnostics)
	isIncomplete := errors.Is(err, diff.ErrIncomplete)
	if err != nil && !isIncomplete {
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
	if isIncomplete && len(inv.failOn) > 0 {
		return comparisonError{fmt.Errorf("%w; to go on without them, pass -fail-on none", diff.ErrIncomplete)}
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
	if inv.output != "" {
		return create(inv.output, source)
	}
	_, err = inv.stdout.Write(source)
	return err
}

// create writes a new file. Imported code is edited by hand afterwards, so a file that exists is never replaced.
func create(path string, content []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists, and may hold your own changes; remove it, or name another file", path)
	} else if err != nil {
		return err
	}
	_, err = file.Write(content)
	if err = cmp.Or(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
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
