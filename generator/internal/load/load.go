// Package load finds packages with go/packages, and gives their types and
// comments.
//
// One run of the go command lists everything. Imports are then read from export
// data, which is quick but has no comments and leaves out what is unexported, so
// a package is read from source when a tool reaches one of its declarations.
package load

import (
	"context"
	"errors"
	"fmt"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/gcexportdata"
	"golang.org/x/tools/go/packages"
)

// Program is the packages that some patterns match, and all that they import.
type Program struct {
	Fset  *token.FileSet
	Roots []*Package // Sorted by path.

	byPath     map[string]*Package
	byFile     map[*token.File]*Package // Of the files parsed so far.
	exported   map[string]*types.Package
	typeErrors []types.Error
}

// Load lists the packages that patterns match, seen from dir with the build tags.
func Load(ctx context.Context, dir string, patterns, tags []string) (*Program, error) {
	config := &packages.Config{
		Context: ctx,
		Dir:     dir,
		Mode: packages.NeedName | packages.NeedFiles | packages.NeedImports | packages.NeedDeps |
			packages.NeedExportFile | packages.NeedModule | packages.NeedTypesSizes,
	}
	if len(tags) > 0 {
		config.BuildFlags = []string{"-tags=" + strings.Join(tags, ",")}
	}
	roots, err := packages.Load(config, wholePackages(dir, patterns)...)
	if err != nil {
		return nil, err
	}
	if len(roots) == 0 {
		return nil, fmt.Errorf("no packages match %s; run toolgen inside a Go module", strings.Join(patterns, " "))
	}
	program := &Program{
		Fset:   token.NewFileSet(),
		byPath: map[string]*Package{}, byFile: map[*token.File]*Package{}, exported: map[string]*types.Package{},
	}
	for listed := range packages.Postorder(roots) {
		program.byPath[listed.PkgPath] = &Package{program: program, listed: listed}
	}
	var unusable []error
	for _, root := range roots {
		// Other errors are expected: the package may not compile until it is generated.
		if len(root.GoFiles) == 0 && len(root.Errors) > 0 {
			unusable = append(unusable, errors.New(root.Errors[0].Msg))
		} else if len(root.GoFiles) > 0 {
			pkg := program.byPath[root.PkgPath]
			pkg.isRoot, program.Roots = true, append(program.Roots, pkg)
		}
	}
	slices.SortFunc(program.Roots, func(a, b *Package) int { return strings.Compare(a.Path(), b.Path()) })
	return program, errors.Join(unusable...)
}

// wholePackages replaces each Go file among the patterns with its directory. The
// go command would make a package of the file alone, without its other tools.
func wholePackages(dir string, patterns []string) []string {
	patterns = slices.Clone(patterns)
	for i, pattern := range patterns {
		path, folder := pattern, filepath.Dir(pattern)
		if !filepath.IsAbs(pattern) {
			path, folder = filepath.Join(dir, pattern), "./"+filepath.ToSlash(folder)
		}
		if info, err := os.Stat(path); err == nil && !info.IsDir() && strings.HasSuffix(pattern, ".go") {
			patterns[i] = folder
		}
	}
	return patterns
}

// PackageAt returns the package whose source holds pos, or nil.
func (p *Program) PackageAt(pos token.Pos) *Package { return p.byFile[p.Fset.File(pos)] }

// Package returns the package that declares obj, or nil for a predeclared one.
func (p *Program) Package(obj types.Object) *Package {
	if obj.Pkg() == nil {
		return nil
	}
	return p.byPath[obj.Pkg().Path()]
}

// Import returns the types of a package that this one imports.
func (p *Package) Import(path string) (*types.Package, error) {
	listed := p.listed.Imports[path]
	switch {
	case path == "unsafe":
		return types.Unsafe, nil
	case listed == nil:
		return nil, errors.New("the go command did not find it")
	case len(listed.GoFiles) == 0 && len(listed.Errors) > 0:
		return nil, errors.New(listed.Errors[0].Msg)
	}
	imported := p.program.byPath[listed.PkgPath]
	if found := p.program.exported[listed.PkgPath]; found != nil && found.Complete() {
		return found, nil
	}
	// A package has no export data if it does not compile, as when its own tools
	// are not generated yet.
	if found, err := imported.readExportData(); err == nil {
		return found, nil
	}
	return imported.Source().Types, nil
}

func (p *Package) readExportData() (*types.Package, error) {
	file, err := os.Open(p.listed.ExportFile)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	reader, err := gcexportdata.NewReader(file) //nolint:staticcheck // It is the only reader of the go command's archives.
	if err != nil {
		return nil, err
	}
	return gcexportdata.Read(reader, p.program.Fset, p.program.exported, p.Path())
}

// TypeErrors returns the type errors of the packages read from source so far.
func (p *Program) TypeErrors() []types.Error { return p.typeErrors }
