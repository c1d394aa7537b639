// Package load finds packages with go/packages, and gives their types and
// comments.
//
// The go command runs twice, however many packages there are. The first run finds
// their files. The second compiles the imports of the packages that have a directive
// or a generated file. Asking for both at once would compile every package, with the
// generated code that is to be replaced. The go command runs once more for each
// package that a directive names and no file imports, and once for [Package.Neighbours].
//
// Export data is quick to read, but has no comments and leaves out what is
// unexported, so a package is read from source when a tool reaches one of its
// declarations.
package load

import (
	"context"
	"errors"
	"fmt"
	"go/token"
	"go/types"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/gcexportdata"
	"golang.org/x/tools/go/packages"
)

// Program is the packages that some patterns match, and all that they import.
type Program struct {
	Fset  *token.FileSet
	Roots []*Package // The matched packages that toolgen must read, sorted by path.

	config     packages.Config
	sizes      types.Sizes
	requested  map[string]bool // The paths that have been listed with their imports.
	byPath     map[string]*Package
	byFile     map[*token.File]*Package // It has the files parsed so far.
	exported   map[string]*types.Package
	modules    map[string]*Program // The modules that have been listed whole, by their directories.
	typeErrors []types.Error
}

// Load lists the packages that patterns match, seen from dir with the build tags.
func Load(ctx context.Context, dir string, patterns, tags []string) (*Program, error) {
	mode := packages.NeedName | packages.NeedFiles | packages.NeedModule
	config := packages.Config{Context: ctx, Dir: dir, Mode: mode}
	if len(tags) > 0 {
		config.BuildFlags = []string{"-tags=" + strings.Join(tags, ",")}
	}
	matched, err := list(config, wholePackages(dir, patterns))
	if err != nil {
		return nil, err
	}
	if len(matched) == 0 {
		return nil, fmt.Errorf("no packages match %s", strings.Join(patterns, " "))
	}
	program := &Program{
		Fset: token.NewFileSet(), config: config, requested: map[string]bool{}, modules: map[string]*Program{},
		byPath: map[string]*Package{}, byFile: map[*token.File]*Package{}, exported: map[string]*types.Package{},
	}
	var unusable []error
	for _, listed := range matched {
		pkg := &Package{program: program, listed: listed, isMatched: true}
		program.byPath[listed.PkgPath] = pkg
		if len(listed.GoFiles) > 0 && pkg.isRoot() {
			program.Roots = append(program.Roots, pkg)
		}
		unusable = append(unusable, pkg.unusable())
	}
	if err := errors.Join(unusable...); err != nil {
		return nil, err
	}
	slices.SortFunc(program.Roots, func(a, b *Package) int { return strings.Compare(a.Path(), b.Path()) })
	return program, program.listWithImports(program.importsOfRoots())
}

// list runs the go command. If that fails, the error is what it printed.
func list(config packages.Config, patterns []string) ([]*packages.Package, error) {
	listed, err := packages.Load(&config, patterns...)
	if ended := config.Context.Err(); ended != nil {
		return nil, ended // The error of a killed command says nothing.
	}
	if _, words, ok := strings.Cut(fmt.Sprint(err), "stderr: "); ok && strings.TrimSpace(words) != "" {
		err = errors.New(strings.TrimSpace(words))
	}
	return listed, err
}

// importsOfRoots returns the paths that the roots' files import.
func (p *Program) importsOfRoots() []string {
	paths := map[string]bool{}
	for _, root := range p.Roots {
		paths["unsafe"] = true // Listing any package gives the sizes of types.
		for _, file := range root.parsed().Files {
			for _, spec := range file.Imports {
				if path, _ := strconv.Unquote(spec.Path.Value); path != "C" && path != "" {
					paths[path] = true
				}
			}
		}
	}
	return slices.Sorted(maps.Keys(paths))
}

// listWithImports adds the packages at paths and all that they import, with their
// export data.
func (p *Program) listWithImports(paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	var patterns []string
	for _, path := range paths {
		patterns = append(patterns, "pattern="+path)
	}
	config := p.config
	// Sizes are asked for only here, since they make the go command run cgo on each package that it lists.
	config.Mode |= packages.NeedImports | packages.NeedDeps | packages.NeedExportFile | packages.NeedTypesSizes
	imported, err := list(config, patterns)
	for listed := range packages.Postorder(imported) {
		if pkg := p.byPath[listed.PkgPath]; pkg != nil {
			pkg.listed = listed
		} else {
			p.byPath[listed.PkgPath] = &Package{program: p, listed: listed}
		}
		p.requested[listed.PkgPath], p.sizes = true, listed.TypesSizes
	}
	for _, path := range paths {
		p.requested[path] = true // Even if it was not found.
	}
	return err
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
	if listed := p.listed.Imports[path]; listed != nil {
		path = listed.PkgPath // The standard library vendors some.
	}
	if path == "unsafe" {
		return types.Unsafe, nil
	}
	if imported := p.program.byPath[path]; imported != nil {
		return imported.Types()
	}
	return nil, errors.New("the go command did not find it")
}

// Types returns the package as those that import it see it.
func (p *Package) Types() (*types.Package, error) {
	if err := p.unusable(); err != nil {
		return nil, err
	}
	if found := p.program.exported[p.Path()]; found != nil && found.Complete() {
		return found, nil
	}
	// A package has no export data if it does not compile, as when its own tools
	// are not generated yet.
	if found, err := p.readExportData(); err == nil {
		return found, nil
	}
	return p.Source().Types, nil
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
