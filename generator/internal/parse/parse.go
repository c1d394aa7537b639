// Package parse reads a package's annotated functions and answers, and builds the model of its tools. It reports
// every mistake that it finds, and goes on.
package parse

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"github.com/toolgen/toolgen/generator/internal/annotation"
	"github.com/toolgen/toolgen/generator/internal/load"
	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/generator/internal/resolve"
	"github.com/toolgen/toolgen/generator/internal/scope"
)

// parser reads one package's tools.
type parser struct {
	*scope.Scope
	resolver   *resolve.Resolver
	signatures []*types.Signature                  // Of the tools so far.
	functions  map[functionKey]annotation.Function // Of the packages that //toolgen:use names.
}

// Package returns the tools of pkg. The model is fit for use only if every
// diagnostic is a warning. A diagnostic may be repeated.
func Package(program *load.Program, pkg *load.Package) (*model.Package, []model.Diagnostic) {
	p := &parser{Scope: scope.New(program, pkg), functions: map[functionKey]annotation.Function{}}
	source := pkg.Source()
	result := &model.Package{Name: source.Types.Name(), Path: pkg.Path(), Aliases: p.Aliases}
	if !p.CheckSyntax(pkg) {
		return result, p.Diagnostics
	}
	here := scope.TopLevelNames(result.Name, source.Files)
	result.HasOtherTools = p.warnOfOtherTools(here)
	comments := topLevelComments(pkg)
	p.resolver = resolve.New(p.Scope, comments)
	p.inheritDirectives(comments)
	for _, file := range source.Files {
		result.Tools = append(result.Tools, p.toolsOf(file)...)
		result.Answers = append(result.Answers, p.answersOf(file)...)
	}
	p.resolver.Finish(result)
	resolve.LimitFieldMasks(result.Tools)
	// After a mistake, a tool may not have been followed to its end.
	if !result.HasOtherTools && !slices.ContainsFunc(p.Diagnostics, func(d model.Diagnostic) bool { return !d.Warning }) {
		p.resolver.ReportUnreached(result, comments, p.signatures)
	}
	result.Constraint = p.BuildConstraint()
	others := p.OtherBuildsOf(pkg).All
	result.Declared, result.Imported = scope.TopLevelNames(result.Name, others), importedNames(source, others)
	maps.Copy(result.Declared, here)
	p.checkNames(result)
	return result, p.Diagnostics
}

// toolsOf returns the tools of a file, in the order of its lines.
func (p *parser) toolsOf(file *ast.File) []*model.Tool {
	var tools []*model.Tool
	uses := p.uses(file)
	addUsesBefore := func(pos token.Pos) {
		for ; len(uses) > 0 && uses[0].Pos < pos; uses = uses[1:] {
			tools = append(tools, p.usedTool(uses[0]))
		}
	}
	for _, function := range annotation.AnnotatedFunctions(p.Log, file) {
		addUsesBefore(function.Name.Pos())
		tools = append(tools, p.annotatedTool(function))
	}
	addUsesBefore(file.FileEnd)
	return slices.DeleteFunc(tools, func(tool *model.Tool) bool { return tool == nil })
}
