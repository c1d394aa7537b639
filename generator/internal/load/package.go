package load

import (
	"errors"
	"go/ast"
	"go/scanner"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/types/objectpath"
)

// Package is one package of a [Program].
type Package struct {
	program   *Program
	listed    *packages.Package
	source    *Source
	isMatched bool // One of the patterns names it.

	named         []string           // The packages that its directives name.
	paths         objectpath.Encoder // For the objects of its export data.
	hasDirectives *bool              // Nil until its files have been searched.
}

// Source is a package as read from its files, without the file that toolgen wrote.
type Source struct {
	Files        []*ast.File // Sorted by name.
	Types        *types.Package
	Info         *types.Info
	SyntaxErrors scanner.ErrorList // They include the files that cannot be read at all.

	sites map[token.Pos]Site
	scope scope
}

// Path returns the import path.
func (p *Package) Path() string { return p.listed.PkgPath }

// Dir returns the directory.
func (p *Package) Dir() string { return filepath.Dir(p.listed.GoFiles[0]) }

// InModuleOf reports whether the package is in the same module as other. Whether the
// two share a workspace does not count, since a go.work file is often on one machine only.
func (p *Package) InModuleOf(other *Package) bool {
	if p.listed.Module == nil || other.listed.Module == nil {
		return p == other
	}
	return p.listed.Module.Path == other.listed.Module.Path
}

// IsStandard reports whether the package is in the standard library.
func (p *Package) IsStandard() bool { return p.listed.Module == nil && !p.isMatched }

// unusable returns an error if the package has no source files. Its other errors do not
// matter, since it may not compile until its tools are generated.
func (p *Package) unusable() error {
	if len(p.listed.GoFiles) == 0 && len(p.listed.Errors) > 0 {
		return errors.New(p.listed.Errors[0].Msg)
	}
	return nil
}

// parsed returns the package's source, which may not have its types yet.
func (p *Package) parsed() *Source {
	if p.source == nil {
		p.source = new(Source)
		p.source.Files, p.source.SyntaxErrors = p.parse(p.listed.GoFiles)
		p.source.SyntaxErrors = slices.Concat(p.source.SyntaxErrors, p.rejectedFiles(), p.strayFiles(p.source.Files))
	}
	return p.source
}

// Source parses and type-checks the package, once.
func (p *Package) Source() *Source {
	source := p.parsed()
	if source.Types != nil {
		return source
	}
	source.Types = types.NewPackage(p.Path(), "")
	source.Info = &types.Info{Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}}
	config := &types.Config{
		Importer:         p,
		IgnoreFuncBodies: true,
		FakeImportC:      true,
		Sizes:            p.program.sizes,
		Error: func(err error) {
			if typeError, ok := errors.AsType[types.Error](err); ok {
				p.program.typeErrors = append(p.program.typeErrors, typeError)
			}
		},
	}
	// The errors have gone to config.Error.
	_ = types.NewChecker(config, p.program.Fset, source.Types, source.Info).Files(source.Files)
	source.sites, source.scope = indexSites(source.Files), indexScope(source.Types)
	return source
}

// FileAt returns the file of the package that holds pos, or nil.
func (p *Package) FileAt(pos token.Pos) *ast.File {
	i := slices.IndexFunc(p.Files(), func(file *ast.File) bool { return file.FileStart <= pos && pos <= file.FileEnd })
	if i < 0 {
		return nil
	}
	return p.Files()[i]
}

// OtherFiles parses the files of the package that this build leaves out: tests,
// and those for other platforms or tags.
func (p *Package) OtherFiles() []*ast.File {
	files, _ := p.parse(p.otherPaths()) // Their errors are not this build's.
	name := p.Source().Types.Name()
	return slices.DeleteFunc(files, func(file *ast.File) bool {
		return name != "" && strings.TrimSuffix(file.Name.Name, "_test") != name
	})
}
