// Package generator is the toolgen command as a library. Use it to generate tools from a program of your own, such as a
// build tool or an editor's plugin; most projects only need the command.
//
// [Generate] reads the annotated functions of Go packages, and returns the files to generate for each, with any
// mistakes that it found. It writes nothing.
package generator

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/toolgen/toolgen/generator/internal/annotation"
	"github.com/toolgen/toolgen/generator/internal/contract"
	"github.com/toolgen/toolgen/generator/internal/emit"
	"github.com/toolgen/toolgen/generator/internal/load"
	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/generator/internal/parse"
	"github.com/toolgen/toolgen/generator/internal/schema"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/codec"
)

// Config says which packages to read.
type Config struct {
	Dir      string   // Where the go command runs; the current directory if empty.
	Patterns []string // As the go command takes them; "." if there are none.
	Tags     []string // Build tags.
}

// Result is what [Generate] made.
type Result struct {
	Files       []File       // None if any diagnostic is an error.
	Diagnostics []Diagnostic // In the order of their positions.
}

// Failed reports whether any diagnostic is an error.
func (r Result) Failed() bool {
	return slices.ContainsFunc(r.Diagnostics, func(d Diagnostic) bool { return !d.Warning })
}

// File is a generated file. A package with tools has two: tools_gen.go, and then its contract, tools_gen.json.
type File struct {
	Path     string
	Content  []byte // Nil if the package's last tool is gone, and the file should go too.
	Existing []byte // What the file holds now; nil if it does not exist.
	Tools    []Tool // Those that a Go file defines; none for a contract.
}

// Tool is a tool as a [File] defines it.
type Tool struct {
	runtime.Definition
	Set      string   // Empty for the tools of NewTools.
	Options  []string // Its flags, timeout and set, as a directive has them.
	Answer   string   // For the tool of a typed answer, which is in no set, the name of its type.
	Position token.Position

	model *model.Tool
}

// Size returns how many bytes the tool's definition adds to each request, less
// the few that the provider's format puts around it.
func (t Tool) Size() int { return len(t.Name) + len(t.Description) + len(t.Parameters) }

// Tokens estimates the tokens of the tool's definition, at four bytes each. That is a
// rule of thumb for English and JSON; tokenizers differ.
func (t Tool) Tokens() int { return t.Size() / 4 }

// Diagnostic is a mistake in the packages, a warning, or a finding of [Result.Lint].
type Diagnostic struct {
	Position token.Position
	Message  string // What is wrong; what to do.
	Warning  bool
	Rule     string // The lint rule that found it, if any.
}

// String returns the diagnostic as a compiler would print it.
func (d Diagnostic) String() string {
	if d.Rule != "" {
		return fmt.Sprintf("%s: %s (%s)", d.Position, d.Message, d.Rule)
	}
	if d.Warning {
		return fmt.Sprintf("%s: warning: %s", d.Position, d.Message)
	}
	return fmt.Sprintf("%s: %s", d.Position, d.Message)
}

// Reference returns the directives, options and keywords, as text for a terminal.
func Reference() string { return annotation.Reference() }

// Generate reads the packages. Mistakes in them are diagnostics; an error means
// that they could not be read at all. The same input gives the same bytes. Once ctx
// is done, Generate returns its error without delay.
func Generate(ctx context.Context, config Config) (Result, error) {
	if len(config.Patterns) == 0 {
		config.Patterns = []string{"."}
	}
	program, err := load.Load(ctx, config.Dir, config.Patterns, config.Tags)
	if err != nil {
		return Result{}, err
	}
	// Type-checking and formatting cannot be interrupted, so they are not waited for.
	var result Result
	done := make(chan struct{})
	go func() {
		defer close(done)
		result, err = generate(ctx, program)
	}()
	select {
	case <-ctx.Done():
		return Result{}, ctx.Err()
	case <-done:
		return result, err
	}
}

// generate does the work that follows loading.
func generate(ctx context.Context, program *load.Program) (Result, error) {
	var result Result
	reported := map[model.Diagnostic]bool{}
	for _, pkg := range program.Roots {
		tools, diagnostics := parse.Package(program, pkg)
		for _, d := range diagnostics {
			result.report(d, reported)
		}
		if err := ctx.Err(); err != nil {
			return Result{}, err
		}
		if err := result.add(pkg.Dir(), tools); err != nil {
			return Result{}, err
		}
	}
	sortByPosition(result.Diagnostics)
	if result.Failed() {
		result.Files = nil
	}
	return result, nil
}

func sortByPosition(diagnostics []Diagnostic) {
	slices.SortStableFunc(diagnostics, func(a, b Diagnostic) int {
		x, y := a.Position, b.Position
		return cmp.Or(cmp.Compare(x.Filename, y.Filename), x.Line-y.Line, x.Column-y.Column)
	})
}

// report adds a diagnostic once, even if several tools lead to the same mistake.
func (r *Result) report(d model.Diagnostic, reported map[model.Diagnostic]bool) {
	message := d.Message
	if d.Chain != "" {
		message, d.Chain = d.Chain+": "+message, ""
	}
	if !reported[d] {
		reported[d] = true
		r.Diagnostics = append(r.Diagnostics, Diagnostic{Position: d.Pos, Message: message, Warning: d.Warning})
	}
}

// add generates the files of the package in dir, or marks them for removal if it has no tools.
func (r *Result) add(dir string, tools *model.Package) error {
	hasTools := len(tools.ToolsAndAnswers()) > 0
	code, codeErr := r.claim(filepath.Join(dir, model.OutputFile), load.IsGenerated, hasTools)
	record, recordErr := r.claim(filepath.Join(dir, contract.FileName), contract.IsGenerated, hasTools)
	if err := cmp.Or(codeErr, recordErr); err != nil {
		return err
	}
	if !hasTools {
		for _, file := range []File{code, record} {
			if file.Existing != nil && !tools.HasOtherTools {
				r.Files = append(r.Files, file)
			}
		}
	}
	if !hasTools || r.Failed() {
		return nil
	}
	schemas, tokens := map[*model.Tool]emit.Schemas{}, map[*model.Tool]int{}
	for _, tool := range tools.ToolsAndAnswers() {
		schemas[tool] = emit.Schemas{Parameters: schema.Parameters(tool), Output: schema.Output(tool)}
		described := describe(tool, schemas[tool])
		code.Tools, tokens[tool] = append(code.Tools, described), described.Tokens()
	}
	r.warnOfLargeSets(code.Tools[:len(tools.Tools)])
	code.Content, codeErr = emit.File(tools, schemas)
	record.Content, recordErr = contract.New(tools, tokens).Marshal()
	r.Files = append(r.Files, code, record)
	return cmp.Or(codeErr, recordErr)
}

// claim returns the file to generate at a path, with what toolgen wrote there before. A file from elsewhere is never
// returned as existing, and is a mistake if the path is needed.
func (r *Result) claim(path string, isGenerated func([]byte) bool, isNeeded bool) (File, error) {
	existing, err := os.ReadFile(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil || isGenerated(existing):
		return File{Path: path, Existing: existing}, err
	case isNeeded:
		r.Diagnostics = append(r.Diagnostics, Diagnostic{
			Position: token.Position{Filename: path, Line: 1, Column: 1},
			Message:  "toolgen did not generate this file, and will not overwrite it; rename it",
		})
	}
	return File{Path: path}, nil
}

// describe returns a tool as the generated file will define it.
func describe(tool *model.Tool, schemas emit.Schemas) Tool {
	definition := tool.Definition
	definition.Parameters = codec.Schema(schemas.Parameters)
	if schemas.Output != "" {
		definition.Output = codec.Schema(schemas.Output)
	}
	options := contract.Flags(tool)
	if tool.Timeout > 0 {
		options = append(options, "timeout="+tool.Timeout.String())
	}
	if tool.Set != "" {
		options = append(options, "set="+tool.Set)
	}
	described := Tool{Definition: definition, Set: tool.Set, Options: options, Position: tool.Pos, model: tool}
	if tool.IsAnswer {
		described.Answer = tool.Func
	}
	return described
}

// These are the most that providers take in one request. A set may hold more, since it can be
// searched or filtered.
const (
	maxTools = 128
	maxBytes = 256 << 10
)

// warnOfLargeSets points at the tool with which a set outgrows one request.
func (r *Result) warnOfLargeSets(tools []Tool) {
	counts, sizes := map[string]int{}, map[string]int{}
	fits := func(set string) bool { return counts[set] <= maxTools && sizes[set] <= maxBytes }
	for _, tool := range tools {
		if !fits(tool.Set) {
			continue
		}
		counts[tool.Set]++
		if sizes[tool.Set] += tool.Size(); !fits(tool.Set) {
			r.Diagnostics = append(r.Diagnostics, Diagnostic{Position: tool.Position, Warning: true, Message: fmt.Sprintf(
				"with this tool %s has more than %d tools or %d KB of definitions, too much for one request; "+
					"let the model search it with toolsearch.Defer, or split it with set=",
				model.Constructor(tool.Set), maxTools, maxBytes>>10)})
		}
	}
}
