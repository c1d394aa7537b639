// Package diff says what a change to the source means to a model and to the clients of its tools. It is the command
// toolgen diff as a library. Use it to apply rules of your own to the changes, or to report them in another form.
//
// [Compare] parses the generated files that git has at a base revision, generates today's in memory, and compares the
// flags, schemas, decoders and hidden fields of each tool.
package diff

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"

	"github.com/toolgen/toolgen/generator"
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
}

// Compare compares the generated files that git has at the base revision with what
// today's source generates. It builds nothing old and writes nothing.
func Compare(ctx context.Context, base string, config generator.Config) (Report, error) {
	repo, err := openRepository(ctx, config.Dir, base)
	if err != nil {
		return Report{}, err
	}
	matched, patterns, err := repo.selectFiles(ctx, config)
	if err != nil {
		return Report{}, err
	}
	var result generator.Result
	if len(patterns) > 0 {
		config.Patterns = patterns
		if result, err = generator.Generate(ctx, config); err != nil {
			return Report{}, err
		}
	}
	report := Report{Diagnostics: result.Diagnostics}
	if result.Failed() {
		return report, errors.New("there are mistakes, so nothing was compared")
	}
	today := map[string][]byte{}
	for _, file := range result.Files {
		name, err := repo.name(file.Path)
		if err != nil {
			return Report{}, err
		}
		today[name] = file.Content
	}
	contents, err := repo.read(ctx, report.selectBase(ctx, repo, matched, today))
	if err != nil {
		return Report{}, err
	}
	before, err := readPackages(contents)
	if err != nil {
		return Report{}, fmt.Errorf("at %s: %w", base, err)
	}
	after, err := readPackages(today)
	if err != nil {
		return Report{}, err
	}
	if len(before)+len(after)+len(report.Notes) == 0 {
		report.note("These packages have no tools, at the base or today.")
	}
	err = report.compare(before, after)
	return report, err
}

// selectBase returns the names of the base's files to compare with today's, given those that the patterns match. It
// adds a note for each file that cannot be compared.
func (r *Report) selectBase(ctx context.Context, repo *repository, matched []string, today map[string][]byte) []string {
	var names, uncommitted []string
	for _, name := range slices.Sorted(maps.Keys(today)) {
		if repo.has(name) {
			names = append(names, name)
		} else {
			uncommitted = append(uncommitted, name)
		}
	}
	for _, name := range repo.ignored(ctx, uncommitted) {
		r.note("Git ignores %q, so the base lacks it and all its tools count as new; commit it.", name)
	}
	slices.Sort(matched)
	for _, name := range slices.Compact(matched) {
		switch _, isGeneratedToday := today[name]; {
		case isGeneratedToday:
		case isGeneratedFile(filepath.Join(repo.root, name)):
			// Generation neither writes nor removes a file whose tools are for another build.
			r.note("%q was not compared, since this build leaves its tools out; pass -tags.", name)
		default:
			names = append(names, name)
		}
	}
	return names
}

// readPackages reads generated files, by their paths in the repository.
func readPackages(contents map[string][]byte) ([]*toolPackage, error) {
	var packages []*toolPackage
	for _, name := range slices.Sorted(maps.Keys(contents)) {
		pkg, err := readGenerated(path.Dir(name), contents[name])
		if err != nil {
			return nil, fmt.Errorf("%s cannot be read: %w", name, err)
		}
		if pkg != nil {
			packages = append(packages, pkg)
		}
	}
	return packages, nil
}

func (r *Report) note(format string, args ...any) {
	r.Notes = append(r.Notes, fmt.Sprintf(format, args...))
}
