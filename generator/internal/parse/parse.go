// Package parse reads directives, tags and Go types, and builds the model. It
// reports every mistake that it finds, and goes on.
package parse

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"github.com/toolgen/toolgen/generator/internal/load"
	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/internal/spell"
)

// parser reads one package's tools.
type parser struct {
	program     *load.Program
	pkg         *load.Package
	diagnostics []model.Diagnostic
	// reportedForeign has the places that a mistake in another module was reported at.
	reportedForeign map[token.Pos]bool
	// deferred has the checks that need every type to be complete.
	deferred []func()

	options         packageOptions
	optionPositions map[string]token.Pos // Where each of the package's options is given.
	overrides       overrides

	validator    *model.Validator // Nil unless validator= names one.
	fieldRules   map[*model.Field]fieldRules
	libraryTagAt map[token.Position]bool // Where other libraries' tags have been read as keywords.

	functions map[functionKey]function // Of the packages that //toolgen:use names.
	importers map[*load.Package]bool   // Whether each of those imports this one.
	hostFuncs map[string]string        // The full names of from= functions, by their short ones.

	constraints constraints // Those that the generated file needs.
	otherBuilds map[*load.Package]*otherBuilds

	decls    map[declKey]*model.Decl
	cycles   cycles
	searches searches
	aliases  map[string]*types.Alias // See [model.Package].
	// unknownEnums has the values whose type has a constant that cannot be evaluated.
	unknownEnums map[*model.Type]bool
	// expansions counts how often each struct has been resolved in place, within the
	// current tool or declaration.
	expansions map[*types.Struct]int
	tooLarge   bool // A type has passed a limit on its size, so no more are resolved.
}

func newParser(program *load.Program, pkg *load.Package) *parser {
	p := &parser{
		program: program, pkg: pkg,
		reportedForeign: map[token.Pos]bool{},
		otherBuilds:     map[*load.Package]*otherBuilds{},
		functions:       map[functionKey]function{},
		importers:       map[*load.Package]bool{},
		fieldRules:      map[*model.Field]fieldRules{},
		libraryTagAt:    map[token.Position]bool{},
		hostFuncs:       map[string]string{},
		decls:           map[declKey]*model.Decl{},
		aliases:         map[string]*types.Alias{},
		unknownEnums:    map[*model.Type]bool{},
		expansions:      map[*types.Struct]int{},
	}
	p.searches = p.newSearches()
	return p
}

// Package returns the tools of pkg. The model is fit for use only if every
// diagnostic is a warning. A diagnostic may be repeated.
func Package(program *load.Program, pkg *load.Package) (*model.Package, []model.Diagnostic) {
	p := newParser(program, pkg)
	source := pkg.Source()
	result := &model.Package{Name: source.Types.Name(), Path: pkg.Path(), Aliases: p.aliases}
	if !p.checkSyntax(pkg) {
		return result, p.diagnostics
	}
	here := topLevelNames(result.Name, source.Files)
	result.HasOtherTools = p.warnOfOtherTools(here)
	p.readPackageDirectives(source.Files)
	for _, file := range source.Files {
		result.Tools = append(result.Tools, p.toolsOf(file)...)
		result.Answers = append(result.Answers, p.answersOf(file)...)
	}
	if len(result.ToolsAndAnswers()) == 0 && !result.HasOtherTools && len(p.diagnostics) == 0 {
		p.reportIdleOverrides(source.Files)
	}
	p.markFilled()
	p.finishRules(result)
	for _, check := range p.deferred {
		check()
	}
	result.Constraint = p.constraints.String()
	result.HiddenFields = p.listHiddenFields(result.Tools)
	others := p.otherBuildsOf(pkg).all
	result.Declared, result.Imported = topLevelNames(result.Name, others), importedNames(source, others)
	maps.Copy(result.Declared, here)
	p.checkNames(result)
	return result, p.diagnostics
}

// toolsOf returns the tools of a file, in the order of its lines.
func (p *parser) toolsOf(file *ast.File) []*model.Tool {
	var tools []*model.Tool
	uses := p.uses(file)
	addUsesBefore := func(pos token.Pos) {
		for ; len(uses) > 0 && uses[0].pos < pos; uses = uses[1:] {
			tools = append(tools, p.usedTool(uses[0]))
		}
	}
	for _, function := range p.annotatedFunctions(file) {
		addUsesBefore(function.name.Pos())
		tools = append(tools, p.annotatedTool(function))
	}
	addUsesBefore(file.FileEnd)
	return slices.DeleteFunc(tools, func(tool *model.Tool) bool { return tool == nil })
}

// checkSyntax reports a package's syntax errors, and returns true if it has none. Otherwise
// its types cannot be trusted, since they might have lost some of their fields.
func (p *parser) checkSyntax(pkg *load.Package) bool {
	if pkg == nil || pkg.IsStandard() {
		return true
	}
	for _, problem := range pkg.Source().SyntaxErrors {
		p.errorAt(problem.Pos, "%s; fix the syntax first", problem.Msg)
	}
	return len(pkg.Source().SyntaxErrors) == 0
}

func (p *parser) position(pos token.Pos) token.Position { return p.program.Fset.Position(pos) }

func (p *parser) errorf(pos token.Pos, format string, args ...any) {
	p.errorAt(p.position(pos), format, args...)
}

func (p *parser) errorAt(pos token.Position, format string, args ...any) {
	if p.libraryTagAt[pos] {
		format += libraryTagHint
	}
	p.diagnostics = append(p.diagnostics, model.Diagnostic{Pos: pos, Message: fmt.Sprintf(format, args...)})
}

// warnf adds a warning, unless it is about another module's source, which the user cannot change.
func (p *parser) warnf(pos token.Pos, format string, args ...any) {
	if pkg := p.program.PackageAt(pos); pkg == nil || pkg.InModuleOf(p.pkg) {
		warning := model.Diagnostic{Pos: p.position(pos), Message: fmt.Sprintf(format, args...), Warning: true}
		p.diagnostics = append(p.diagnostics, warning)
	}
}

// suggest returns the end of a message about an unknown word: the known word that it
// probably misspells, or else fallback.
func suggest(word string, known []string, fallback string) string {
	if nearest := spell.Nearest(word, known); nearest != "" {
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	return fallback
}

// typeString spells a type as the user would in the package.
func (p *parser) typeString(t types.Type) string {
	return types.TypeString(t, func(pkg *types.Package) string {
		if pkg.Path() == p.pkg.Path() {
			return ""
		}
		return pkg.Name()
	})
}
