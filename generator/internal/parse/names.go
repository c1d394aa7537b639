package parse

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/load"
	"github.com/toolgen/toolgen/generator/internal/model"
)

// This file is about the names that generated code declares, and those it can write.

// builtins are the predeclared names that generated code cannot do without.
var builtins = strings.Fields("bool error float32 float64 int int64 len new nil string true uint64")

func (p *parser) checkNames(pkg *model.Package) {
	first := map[[2]string]*model.Tool{}
	for _, tool := range pkg.Tools {
		key := [2]string{tool.Set, tool.Name}
		if other := first[key]; other != nil {
			p.errorAt(tool.Pos, "the tool name %q is taken by %s; rename one with name=, or move one to another set with set=",
				tool.Name, other.GoName())
		} else {
			first[key] = tool
		}
		if pos := pkg.Declared[model.Constructor(tool.Set)]; pos.IsValid() {
			p.errorf(pos, "the package declares %s, which toolgen generates; "+
				"rename it, or put the tools in another set with set=", model.Constructor(tool.Set))
		}
	}
	p.checkAnswerNames(pkg)
	for _, name := range builtins {
		if pos := pkg.Declared[name]; pos.IsValid() && len(pkg.ToolsAndAnswers()) > 0 {
			p.errorf(pos, "this hides the predeclared %s, which generated code needs; rename it", name)
		}
	}
}

// topLevelNames returns what the files of the named package declare, with methods
// as Type.Method.
func topLevelNames(pkg string, files []*ast.File) map[string]token.Pos {
	names := map[string]token.Pos{}
	for _, file := range files {
		if file.Name.Name != pkg {
			continue
		}
		ast.Inspect(file, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.File, *ast.GenDecl:
				return true
			case *ast.FuncDecl:
				names[funcName(node)] = node.Name.Pos()
			case *ast.TypeSpec:
				names[node.Name.Name] = node.Name.Pos()
			case *ast.ValueSpec:
				for _, name := range node.Names {
					names[name.Name] = name.Pos()
				}
			}
			return false
		})
	}
	return names
}

func funcName(decl *ast.FuncDecl) string {
	return strings.TrimPrefix(receiverName(decl)+"."+decl.Name.Name, ".")
}

func receiverName(decl *ast.FuncDecl) string {
	if decl.Recv.NumFields() == 0 {
		return ""
	}
	return load.BaseName(decl.Recv.List[0].Type).String()
}

// importedNames returns the names that the files' imports take.
func importedNames(source *load.Source, others []*ast.File) map[string]bool {
	names := map[string]bool{}
	for fileScope := range source.Types.Scope().Children() {
		for _, name := range fileScope.Names() {
			names[name] = true
		}
	}
	for _, file := range others {
		for _, spec := range file.Imports {
			if spec.Name != nil {
				names[spec.Name.Name] = true
			}
		}
	}
	return names
}

// canSelect reports whether generated code can write the name of a field.
func (p *parser) canSelect(obj types.Object) bool {
	return obj.Pkg() == nil || obj.Exported() || obj.Pkg().Path() == p.pkg.Path()
}

// canName reports whether generated code can write t.
func (p *parser) canName(t types.Type) bool {
	switch t := t.(type) {
	case model.Declared:
		return p.canRefer(t.Obj()) && p.canNameAll(slices.Collect(t.TypeArgs().Types())) || p.findAlias(t)
	case *types.Map:
		return p.canName(t.Key()) && p.canName(t.Elem())
	case *types.Chan, *types.Signature:
		return false
	case interface{ Elem() types.Type }:
		return p.canName(t.Elem())
	case *types.Struct:
		isHidden := func(f *types.Var) bool { return !p.canSelect(f) || !p.canName(f.Type()) }
		return !slices.ContainsFunc(slices.Collect(t.Fields()), isHidden)
	case *types.Interface:
		return t.Empty()
	}
	return true
}

func (p *parser) canNameAll(all []types.Type) bool {
	return !slices.ContainsFunc(all, func(t types.Type) bool { return !p.canName(t) })
}

// canRefer reports whether generated code can write the name of a top-level declaration.
func (p *parser) canRefer(obj types.Object) bool { return p.canSelect(obj) && p.canImport(obj.Pkg()) }

// canImport reports whether the rule for internal packages lets this one import pkg.
func (p *parser) canImport(pkg *types.Package) bool {
	if pkg == nil {
		return true
	}
	path := "/" + pkg.Path() + "/"
	end := strings.LastIndex(path, "/internal/")
	return end < 0 || end > 0 && strings.HasPrefix("/"+p.pkg.Path()+"/", path[:end+1])
}

// findAlias reports whether an exported alias stands for a type that generated code
// cannot name, as in `type Order = internal.Order`, and records it for that code.
func (p *parser) findAlias(t model.Declared) bool {
	key := t.String()
	if _, searched := p.aliases[key]; !searched {
		p.aliases[key] = p.publicAlias(t)
	}
	return p.aliases[key] != nil
}

// publicAlias looks for an alias of t in the import graph, nearest to t's package first.
func (p *parser) publicAlias(t model.Declared) *types.Alias {
	home := p.program.Package(t.Obj())
	for _, pkg := range p.pkg.ImportGraph() {
		if pkg == p.pkg || pkg != home && !slices.Contains(pkg.Imports(), home) {
			continue
		}
		imported, err := pkg.Types()
		if err != nil {
			continue
		}
		for _, name := range imported.Scope().Names() {
			obj := imported.Scope().Lookup(name)
			alias, ok := obj.Type().(*types.Alias)
			if ok && alias.Obj() == obj && alias.TypeParams().Len() == 0 && p.canRefer(obj) && load.SameType(alias, t) {
				return alias
			}
		}
	}
	return nil
}

// requireNameable returns t if generated code can write its Go type, as it must to allocate
// or convert a value. Otherwise that is an error.
func (p *parser) requireNameable(t *model.Type, u useSite) *model.Type {
	if u.result || t.Unwrapped().Kind == model.Invalid || p.canName(t.Go) {
		return t
	}
	if _, isDeclared := t.Go.(model.Declared); isDeclared {
		return p.unsupported(t.Go, u, "cannot be named from package "+p.pkg.Name(), "export it, or mark the field skip")
	}
	return p.unsupported(t.Go, u, "cannot be spelled by generated code", "declare a type for it")
}
