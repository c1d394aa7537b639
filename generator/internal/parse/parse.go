// Package parse reads directives, tags and Go types, and builds the model. It
// reports every mistake that it finds, and goes on.
package parse

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/load"
	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/runtime/codec"
)

// parser reads one package's tools.
type parser struct {
	program     *load.Program
	pkg         *load.Package
	diagnostics []model.Diagnostic
	decls       map[declKey]*model.Decl
	endless     bool // A type has proved to have no end, so no more are resolved.
	// later has the checks that need every type to be complete.
	later []func()
}

// Package returns the tools of pkg. The model is fit for use only if every
// diagnostic is a warning. A diagnostic may be repeated.
func Package(program *load.Program, pkg *load.Package) (*model.Package, []model.Diagnostic) {
	p := &parser{program: program, pkg: pkg, decls: map[declKey]*model.Decl{}}
	source := pkg.Source()
	result := &model.Package{Name: source.Types.Name(), Path: pkg.Path()}
	for _, problem := range source.SyntaxErrors {
		p.diagnostics = append(p.diagnostics, model.Diagnostic{Pos: problem.Pos, Message: problem.Msg + "; fix the syntax first"})
	}
	if len(p.diagnostics) > 0 {
		return result, p.diagnostics
	}
	others := pkg.OtherFiles()
	result.Declared, result.Imported = declaredNames(source, others)
	result.HasOtherTools = p.warnOfOtherTools(others)
	var needs constraints
	for _, file := range source.Files {
		for _, function := range p.annotatedFunctions(file) {
			if tool := p.tool(function); tool != nil {
				result.Tools = append(result.Tools, tool)
				needs.add(program.Fset, file, function, others)
			}
		}
	}
	result.Constraint = needs.String()
	for _, check := range p.later {
		check()
	}
	p.checkNames(result)
	return result, p.diagnostics
}

func (p *parser) position(pos token.Pos) token.Position { return p.program.Fset.Position(pos) }

func (p *parser) errorf(pos token.Pos, format string, args ...any) {
	p.errorAt(p.position(pos), format, args...)
}

func (p *parser) errorAt(pos token.Position, format string, args ...any) {
	p.diagnostics = append(p.diagnostics, model.Diagnostic{Pos: pos, Message: fmt.Sprintf(format, args...)})
}

func (p *parser) warnf(pos token.Pos, format string, args ...any) {
	p.errorf(pos, format, args...)
	p.diagnostics[len(p.diagnostics)-1].Warning = true
}

// suggest ends a message about an unknown word with the nearest known one, or
// else with fallback.
func suggest(word string, known []string, fallback string) string {
	if nearest := codec.Nearest(word, known); nearest != "" {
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

// builtins are the predeclared names that generated code may use.
var builtins = strings.Fields("any bool error float32 float64 int int64 len new nil string true uint64")

func (p *parser) checkNames(pkg *model.Package) {
	scope := p.pkg.Source().Types.Scope()
	first := map[[2]string]*model.Tool{}
	for _, tool := range pkg.Tools {
		key := [2]string{tool.Set, tool.Name}
		if other := first[key]; other != nil {
			p.errorAt(tool.Pos, "the tool name %q is taken by %s; rename one with name=, or move one to another set with set=", tool.Name, goName(other))
		} else {
			first[key] = tool
		}
		if constructor := model.Constructor(tool.Set); pkg.Declared[constructor] {
			pos := tool.Pos
			if obj := scope.Lookup(constructor); obj != nil {
				pos = p.position(obj.Pos())
			}
			p.errorAt(pos, "the package declares %s, which toolgen generates; rename it, or put the tools in another set with set=", constructor)
		}
	}
	for _, name := range builtins {
		if obj := scope.Lookup(name); obj != nil && len(pkg.Tools) > 0 {
			p.errorf(obj.Pos(), "this hides the predeclared %s, which generated code needs; rename it", name)
		}
	}
}

func goName(tool *model.Tool) string {
	if tool.Receiver != nil {
		return tool.Receiver.Name() + "." + tool.Func
	}
	return tool.Func
}

// declaredNames returns the names that generated code must leave alone.
func declaredNames(source *load.Source, others []*ast.File) (declared, imported map[string]bool) {
	declared, imported = map[string]bool{}, map[string]bool{}
	for _, name := range source.Types.Scope().Names() {
		declared[name] = true
	}
	for fileScope := range source.Types.Scope().Children() {
		for _, name := range fileScope.Names() {
			imported[name] = true
		}
	}
	for _, file := range others {
		if file.Name.Name != source.Types.Name() {
			continue
		}
		for _, name := range topLevelNames(file) {
			declared[name] = true
		}
	}
	return declared, imported
}

// topLevelNames returns what a file declares, with methods as Type.Method.
func topLevelNames(file *ast.File) []string {
	var names []string
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			names = append(names, funcName(decl))
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				switch spec := spec.(type) {
				case *ast.TypeSpec:
					names = append(names, spec.Name.Name)
				case *ast.ValueSpec:
					for _, name := range spec.Names {
						names = append(names, name.Name)
					}
				}
			}
		}
	}
	return names
}

func funcName(decl *ast.FuncDecl) string {
	if decl.Recv.NumFields() == 0 {
		return decl.Name.Name
	}
	return load.BaseName(decl.Recv.List[0].Type).String() + "." + decl.Name.Name
}
