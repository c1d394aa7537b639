// Package diff says what a change to the source means to a model and to the clients of its tools. It is the command
// toolgen diff as a library. Use it to apply rules of your own to the changes, or to report them in another form.
//
// [Compare] reads the contracts, tools_gen.json, that git has at a base revision, makes today's in memory, and compares
// each tool's flags, arguments and result.
package diff

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/toolgen/toolgen/generator"
	"github.com/toolgen/toolgen/generator/internal/contract"
	"github.com/toolgen/toolgen/generator/internal/load"
	"github.com/toolgen/toolgen/generator/internal/model"
)

// Kind says how much a [Change] matters.
type Kind string

// The kinds of change.
const (
	Safety     Kind = "safety"     // The model can do or see more, or with fewer checks.
	Breaking   Kind = "breaking"   // A valid call is now refused or means something else, or a result lacks a field.
	Compatible Kind = "compatible" // Every valid call still is.
	Wording    Kind = "wording"    // Only a description, a title or an example differs.
)

// Kinds returns every kind, the most serious first.
func Kinds() []Kind { return []Kind{Safety, Breaking, Compatible, Wording} }

// Change is one difference in one tool.
type Change struct {
	Tool    string `json:"tool"` // For an answer, the name of its variable.
	Path    string `json:"path"` // As in "lines[].sku" or "result.total"; empty for the tool itself.
	Kind    Kind   `json:"kind"`
	Message string `json:"message"`
}

// Report is what [Compare] found.
type Report struct {
	Changes []Change // In the order of [Kinds], and then of the source.
	Notes   []string // What could not be compared.
	// The estimated tokens of all the tools' definitions.
	TokensBefore, TokensAfter int
	// Diagnostics are those of today's source. They are also set if a mistake made Compare fail.
	Diagnostics []generator.Diagnostic

	isIncomplete bool
}

// ErrIncomplete is the error of [Compare] if some package has tools that could not be compared, such as when the base
// has no contract for it. The report then has the changes in the other packages, and a note on each cause.
var ErrIncomplete = errors.New("some tools could not be compared")

// Compare compares the contracts that git has at the base revision with those of today's source. It builds nothing old
// and writes nothing. A base such as "main..." stands for the merge base of that revision and HEAD, as in git diff.
func Compare(ctx context.Context, base string, config generator.Config) (Report, error) {
	repo, err := openRepository(ctx, config.Dir, base)
	if err != nil {
		return Report{}, err
	}
	selected, err := repo.selectPackages(ctx, config.Patterns)
	if err != nil {
		return Report{}, err
	}
	var result generator.Result
	if config.Patterns = selected.patterns; len(config.Patterns) > 0 {
		if result, err = generator.Generate(ctx, config); err != nil {
			return Report{}, err
		}
	}
	report := Report{Diagnostics: result.Diagnostics}
	if result.Failed() {
		return report, errors.New("there are mistakes, so nothing was compared")
	}
	today, err := todaysPackages(repo, result.Files)
	if err != nil {
		return report, err
	}
	before, after, err := report.readBase(ctx, repo, selected, today)
	if err != nil {
		return report, err
	}
	if len(before)+len(after)+len(report.Notes) == 0 {
		report.note("These packages have no tools, at the base or today.")
	}
	if report.compare(before, after); report.isIncomplete {
		return report, ErrIncomplete
	}
	return report, nil
}

// todaysPackages returns the contracts among the generated files, by their directories. That of a package whose last
// tool is gone is nil.
func todaysPackages(repo *repository, files []generator.File) (map[string]*toolPackage, error) {
	packages := map[string]*toolPackage{}
	for _, file := range files {
		dir, err := repo.name(filepath.Dir(file.Path))
		if err != nil {
			return nil, err
		}
		if file.Content == nil {
			packages[dir] = nil
		} else if filepath.Base(file.Path) == contract.FileName {
			if packages[dir], err = readPackage(dir, file.Content, "as it is generated now"); err != nil {
				return nil, fmt.Errorf("toolgen is at fault for %s: %w", dir, err)
			}
		}
	}
	return packages, nil
}

// readBase returns both versions of the packages that can be compared. It adds a note for each of the others.
func (r *Report) readBase(
	ctx context.Context, repo *repository, selected selection, today map[string]*toolPackage,
) (before, after []*toolPackage, err error) {
	dirs := slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(selected.dirs, maps.Keys(today)))))
	files, err := repo.read(ctx, dirs)
	if err != nil {
		return nil, nil, err
	}
	obstacles, err := repo.obstacles(ctx, selected, dirs)
	if err != nil {
		return nil, nil, err
	}
	for _, dir := range dirs {
		now, isGenerated := today[dir]
		if obstacles[dir] != "" {
			continue
		}
		old, err := basePackage(dir, files)
		// Generation neither writes nor removes the files of tools that are for another build.
		if err == nil && !isGenerated && isGeneratedFile(filepath.Join(repo.root, dir, model.OutputFile)) {
			r.note("%q was compared by its %s as it stands, since this build leaves its tools out; pass -tags.",
				dir, contract.FileName)
			content, _ := os.ReadFile(filepath.Join(repo.root, dir, contract.FileName)) // A missing file is no valid JSON.
			now, err = readPackage(dir, content, "in the working tree")
		}
		if err != nil {
			obstacles[dir] = err.Error()
			continue
		}
		before, after = append(before, old), append(after, now)
	}
	for _, dir := range slices.Sorted(maps.Keys(obstacles)) {
		r.isIncomplete = true
		r.note("%q was not compared: %s.", dir, obstacles[dir])
	}
	isNil := func(p *toolPackage) bool { return p == nil }
	return slices.DeleteFunc(before, isNil), slices.DeleteFunc(after, isNil), nil
}

// basePackage returns the contract of a directory among the base's files, or nil if it had no tools.
func basePackage(dir string, files map[string][]byte) (*toolPackage, error) {
	code, hasCode := files[path.Join(dir, model.OutputFile)]
	hasTools := len(bytes.TrimSpace(code)) > 0 && load.IsGenerated(code)
	content, exists := files[path.Join(dir, contract.FileName)]
	switch {
	case exists && content == nil, !exists && hasCode && code == nil:
		return nil, errors.New("git cannot read its generated files at the base")
	case !exists && hasTools:
		return nil, errors.New("the base has generated tools and no contract, " + contract.FileName +
			"; run go generate, and commit that file, so that later changes can be compared")
	case !exists, !hasTools && json.Valid(content) && !contract.IsGenerated(content):
		return nil, nil
	}
	return readPackage(dir, content, "at the base")
}

// readPackage reads a contract. For an error, version says which one it is.
func readPackage(dir string, content []byte, version string) (*toolPackage, error) {
	c, err := contract.Read(content)
	if err != nil {
		return nil, fmt.Errorf("its %s %s cannot be read, since %w", contract.FileName, version, err)
	}
	return &toolPackage{*c, dir}, nil
}

func (r *Report) note(format string, args ...any) {
	r.Notes = append(r.Notes, fmt.Sprintf(format, args...))
}
