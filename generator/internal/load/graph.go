package load

import (
	"bytes"
	"go/ast"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
)

// Name returns the name in the package clause.
func (p *Package) Name() string { return p.listed.Name }

// Files returns the package's syntax without the cost of checking its types.
func (p *Package) Files() []*ast.File { return p.parsed().Files }

// FilesOfAllBuilds is [Package.Files] with the files for other platforms and tags.
func (p *Package) FilesOfAllBuilds() []*ast.File {
	others, _ := p.parse(p.pathsOfOtherBuilds()) // Their errors are not this build's.
	others = slices.DeleteFunc(others, func(file *ast.File) bool { return file.Name.Name != p.Name() })
	return slices.Concat(p.Files(), others)
}

func (p *Package) pathsOfOtherBuilds() []string {
	return slices.DeleteFunc(slices.Clone(p.listed.IgnoredFiles), func(path string) bool {
		return !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go")
	})
}

// HasSchemaDirectives reports whether a file of the package, in any build, could hold a
// //toolgen:schema directive. It spares the others from being parsed.
func (p *Package) HasSchemaDirectives() bool {
	if p.hasDirectives == nil {
		paths := slices.Concat(p.listed.GoFiles, p.pathsOfOtherBuilds())
		p.hasDirectives = new(!p.IsStandard() && slices.ContainsFunc(paths, func(path string) bool {
			content, err := os.ReadFile(path)
			return err != nil || bytes.Contains(content, []byte("//toolgen:schema"))
		}))
	}
	return *p.hasDirectives
}

// Imports returns the packages that this one imports, sorted by path, less those
// of the standard library.
func (p *Package) Imports() []*Package {
	paths := slices.Collect(maps.Keys(p.listed.Imports))
	if p.source != nil {
		// The go command is not asked what a root imports.
		for _, file := range p.source.Files {
			for _, spec := range file.Imports {
				path, _ := strconv.Unquote(spec.Path.Value)
				paths = append(paths, path)
			}
		}
	}
	slices.Sort(paths)
	var imports []*Package
	for _, path := range slices.Compact(paths) {
		if imported := p.program.byPath[path]; imported != nil && !imported.IsStandard() {
			imports = append(imports, imported)
		}
	}
	return imports
}

// ImportGraph returns the package and all that it imports or names in a directive, with
// their imports, less the standard library. Each package comes after those that it imports.
func (p *Package) ImportGraph() []*Package {
	var starts []*Package
	for _, path := range slices.Sorted(slices.Values(p.named)) {
		if named := p.program.byPath[path]; named != nil && !named.IsStandard() {
			starts = append(starts, named)
		}
	}
	return withImports(append(starts, p))
}

// withImports returns the packages and all that they import, each after its own imports.
func withImports(starts []*Package) []*Package {
	var graph []*Package
	visited := map[*Package]bool{}
	var visit func(*Package)
	visit = func(pkg *Package) {
		if visited[pkg] {
			return
		}
		visited[pkg] = true
		for _, imported := range pkg.Imports() {
			visit(imported)
		}
		graph = append(graph, pkg)
	}
	for _, pkg := range starts {
		visit(pkg)
	}
	return graph
}
