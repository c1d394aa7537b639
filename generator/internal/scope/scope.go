// Package scope knows what a package's generated file can refer to, and in which builds.
package scope

import (
	"cmp"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/annotation"
	"github.com/toolgen/toolgen/generator/internal/gotype"
	"github.com/toolgen/toolgen/generator/internal/load"
	"github.com/toolgen/toolgen/generator/internal/report"
)

// Scope is the package that tools are generated for, with the log of its mistakes.
type Scope struct {
	*report.Log
	Program *load.Program
	Pkg     *load.Package
	// Aliases has the aliases that stand for types which generated code cannot name. See [model.Package].
	Aliases map[string]*types.Alias

	importers   map[*load.Package]bool // Whether each package that a directive names imports this one.
	placed      map[*load.Package]bool // The packages in which the places of directives have been checked.
	constraints constraints            // Those that the generated file needs.
	otherBuilds map[*load.Package]*OtherBuilds
}

// New returns the scope of pkg.
func New(program *load.Program, pkg *load.Package) *Scope {
	isEditable := func(pos token.Pos) bool {
		owner := program.PackageAt(pos)
		return owner == nil || owner.InModuleOf(pkg)
	}
	return &Scope{
		Log: report.New(program.Fset, isEditable), Program: program, Pkg: pkg,
		Aliases:     map[string]*types.Alias{},
		importers:   map[*load.Package]bool{},
		placed:      map[*load.Package]bool{},
		otherBuilds: map[*load.Package]*OtherBuilds{},
	}
}

// IsUserCode reports whether obj is declared in the module of the package that is being read.
func (s *Scope) IsUserCode(obj types.Object) bool {
	pkg := s.Program.Package(obj)
	return pkg != nil && pkg.InModuleOf(s.Pkg)
}

// CheckSyntax reports a package's syntax errors, and returns true if it has none. The types of a package with syntax
// errors cannot be trusted, since they may have lost fields. CheckSyntax also reports the misplaced directives of an
// imported package, since one may be meant to hide a field.
func (s *Scope) CheckSyntax(pkg *load.Package) bool {
	if pkg == nil || pkg.IsStandard() {
		return true
	}
	for _, problem := range pkg.Source().SyntaxErrors {
		s.ErrorAt(problem.Pos, "%s; fix the syntax first", problem.Msg)
	}
	if len(pkg.Source().SyntaxErrors) > 0 {
		return false
	}
	if pkg != s.Pkg && !s.placed[pkg] {
		s.placed[pkg] = true
		for _, file := range pkg.FilesWithDirectives() {
			annotation.AnnotatedFunctions(s.Log, file)
		}
	}
	return true
}

// TypeString spells a type as the user would in the package.
func (s *Scope) TypeString(t types.Type) string {
	return gotype.Spell(t, func(pkg *types.Package) string {
		if pkg.Path() == s.Pkg.Path() {
			return ""
		}
		return pkg.Name()
	})
}

// TagPos returns where one key of a field's tag stands.
func (s *Scope) TagPos(field gotype.Field, key string) token.Pos {
	site := s.Program.Site(field.Var)
	if i := strings.Index(" "+string(field.Tag), " "+key+":"); i >= 0 && site.Tag.IsValid() {
		return site.Tag + token.Pos(len("`")+i)
	}
	return cmp.Or(site.Tag, site.Pos)
}

// CheckTyped refuses a variable for which the compiler found no type, as when its
// package is not yet in go.mod. The setting at pos names obj.
func (s *Scope) CheckTyped(obj types.Object, setting string, pos token.Pos) bool {
	t := obj.Type()
	if pointer, ok := t.(*types.Pointer); ok {
		t = pointer.Elem()
	}
	if _, isVariable := obj.(*types.Var); isVariable && t.Underlying() == types.Typ[types.Invalid] {
		s.Errorf(pos, "%s has no valid type (%s); fix that first", setting, s.TypeError(s.Program.SourcePos(obj)))
		return false
	}
	return true
}

// TypeError returns the compiler's complaint about the line of pos, or else its first complaint about one of the
// package's imports.
func (s *Scope) TypeError(pos token.Pos) string {
	at, message := s.Position(pos), "it does not compile, or is a C type"
	for _, err := range slices.Backward(s.Program.TypeErrors()) {
		if where := s.Position(err.Pos); where.Filename == at.Filename && where.Line == at.Line {
			return strings.Join(strings.Fields(err.Msg), " ")
		} else if where.Filename == at.Filename && strings.HasPrefix(err.Msg, "could not import") {
			message = err.Msg
		}
	}
	return strings.Join(strings.Fields(message), " ")
}
