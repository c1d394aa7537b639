package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/toolgen/toolgen/generator"
)

var errMistakes = errors.New("there are mistakes")

const noToolsFound = "toolgen: no tools found; put //toolgen:tool under a function's doc comment"

// load generates in memory, for the commands that only look at the tools.
func (inv *invocation) load(ctx context.Context) (generator.Result, error) {
	result, err := generator.Generate(ctx, inv.config())
	printDiagnostics(inv.stderr, result.Diagnostics)
	if result.Failed() {
		return result, errMistakes
	}
	return result, err
}

// report prints the diagnostics that are a command's output: as JSON on standard output if that was asked for, and
// otherwise as lines to the writer text.
func (inv *invocation) report(text io.Writer, diagnostics []generator.Diagnostic) error {
	if inv.format != "json" {
		printDiagnostics(text, diagnostics)
		return nil
	}
	type entry struct {
		File     string `json:"file"`
		Line     int    `json:"line"`
		Column   int    `json:"column"`
		Severity string `json:"severity"`
		Rule     string `json:"rule,omitempty"`
		Message  string `json:"message"`
	}
	var entries []entry
	for _, d := range diagnostics {
		severity := "error"
		if d.Warning {
			severity = "warning"
		}
		file := filepath.ToSlash(relative(d.Position.Filename))
		entries = append(entries, entry{file, d.Position.Line, d.Position.Column, severity, d.Rule, d.Message})
	}
	return printJSON(inv.stdout, entries)
}

func printDiagnostics(w io.Writer, diagnostics []generator.Diagnostic) {
	for _, diagnostic := range diagnostics {
		diagnostic.Position.Filename = relative(diagnostic.Position.Filename)
		fmt.Fprintln(w, diagnostic)
	}
}

func printJSON[T any](w io.Writer, list []T) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(append([]T{}, list...)) // An empty list is not null.
}

// relative returns a path as the go command would print it.
func relative(path string) string {
	dir, _ := os.Getwd() // Without it, the path stays as it is.
	if short, err := filepath.Rel(dir, path); err == nil && len(short) < len(path) {
		return short
	}
	return path
}
