package scope

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/annotation"
	"github.com/toolgen/toolgen/generator/internal/gotype"
	"github.com/toolgen/toolgen/generator/internal/load"
	"github.com/toolgen/toolgen/generator/internal/model"
)

// TopLevelNames returns what the files of the named package declare, with methods
// as Type.Method.
func TopLevelNames(pkg string, files []*ast.File) map[string]token.Pos {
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
				names[annotation.FuncName(node)] = node.Name.Pos()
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

// CanSelect reports whether generated code can write the name of a field.
func (s *Scope) CanSelect(obj types.Object) bool {
	return obj.Pkg() == nil || obj.Exported() || obj.Pkg().Path() == s.Pkg.Path()
}

// CanName reports whether generated code can write t. It adds any alias that the code will need to [Scope.Aliases].
func (s *Scope) CanName(t types.Type) bool {
	switch t := t.(type) {
	case model.Declared:
		return s.CanRefer(t.Obj()) && s.canNameAll(slices.Collect(t.TypeArgs().Types())) || s.findAlias(t)
	case *types.Map:
		return s.CanName(t.Key()) && s.CanName(t.Elem())
	case *types.Chan, *types.Signature:
		return false
	case interface{ Elem() types.Type }:
		return s.CanName(t.Elem())
	case *types.Struct:
		isHidden := func(f *types.Var) bool { return !s.CanSelect(f) || !s.CanName(f.Type()) }
		return !slices.ContainsFunc(slices.Collect(t.Fields()), isHidden)
	case *types.Interface:
		return t.Empty()
	}
	return true
}

func (s *Scope) canNameAll(all []types.Type) bool {
	return !slices.ContainsFunc(all, func(t types.Type) bool { return !s.CanName(t) })
}

// CanRefer reports whether generated code can write the name of a top-level declaration.
func (s *Scope) CanRefer(obj types.Object) bool { return s.CanSelect(obj) && s.canImport(obj.Pkg()) }

// canImport reports whether the rule for internal packages lets this one import pkg.
func (s *Scope) canImport(pkg *types.Package) bool {
	if pkg == nil {
		return true
	}
	path := "/" + pkg.Path() + "/"
	end := strings.LastIndex(path, "/internal/")
	return end < 0 || end > 0 && strings.HasPrefix("/"+s.Pkg.Path()+"/", path[:end+1])
}

// findAlias reports whether an exported alias stands for a type that generated code cannot name, as in `type Order =
// internal.Order`, and records the alias in [Scope.Aliases].
func (s *Scope) findAlias(t model.Declared) bool {
	key := t.String()
	if _, searched := s.Aliases[key]; !searched {
		s.Aliases[key] = s.publicAlias(t)
	}
	return s.Aliases[key] != nil
}

// publicAlias looks for an alias of t in the import graph, nearest to t's package first.
func (s *Scope) publicAlias(t model.Declared) *types.Alias {
	home := s.Program.Package(t.Obj())
	for _, pkg := range s.Pkg.ImportGraph() {
		if pkg == s.Pkg || pkg != home && !slices.Contains(pkg.Imports(), home) {
			continue
		}
		imported, err := pkg.Types()
		if err != nil {
			continue
		}
		for _, name := range imported.Scope().Names() {
			obj := imported.Scope().Lookup(name)
			alias, ok := obj.Type().(*types.Alias)
			if !ok || alias.Obj() != obj || !s.CanRefer(obj) {
				continue
			}
			if alias = instanceLike(alias, t); alias != nil && load.SameType(alias, t) &&
				s.canNameAll(slices.Collect(alias.TypeArgs().Types())) {
				return alias
			}
		}
	}
	return nil
}

// instanceLike gives a generic alias the type arguments that t has in the places of the alias's parameters. It returns
// nil if a parameter has no such place. An alias that is not generic is returned as it is.
func instanceLike(alias *types.Alias, t types.Type) *types.Alias {
	if alias.TypeParams().Len() == 0 {
		return alias
	}
	generic, isGeneric := types.Unalias(alias).(*types.Named)
	instance, isInstance := types.Unalias(t).(*types.Named)
	if !isGeneric || !isInstance || gotype.QualifiedName(generic) != gotype.QualifiedName(instance) {
		return nil
	}
	var arguments []types.Type
	for parameter := range alias.TypeParams().TypeParams() {
		place := slices.Index(slices.Collect(generic.TypeArgs().Types()), types.Type(parameter))
		if place < 0 {
			return nil
		}
		arguments = append(arguments, instance.TypeArgs().At(place))
	}
	// An alias may have narrower constraints than its type.
	instantiated, _ := types.Instantiate(nil, alias, arguments, true)
	alias, _ = instantiated.(*types.Alias)
	return alias
}

// CheckReferable reports whether generated code can refer to a top-level declaration
// that a directive at pos names. If it cannot, that is an error.
func (s *Scope) CheckReferable(obj types.Object, pos token.Pos) bool {
	pkg := s.Program.Package(obj)
	switch {
	case pkg == s.Pkg:
		return true
	case !obj.Exported():
		s.Errorf(pos, "%s is not exported, so generated code in package %s cannot name it; export it",
			obj.Name(), s.Pkg.Name())
	case !s.canImport(obj.Pkg()) || pkg.Name() == "main":
		s.Errorf(pos, "package %s cannot import %s; name a declaration that it can", s.Pkg.Name(), pkg.Path())
	case s.importsThisPackage(pkg):
		s.Errorf(pos, "%s imports package %s, so generated code cannot import it in turn; move the tools to a package "+
			"of their own", pkg.Path(), s.Pkg.Name())
	default:
		return true
	}
	return false
}

func (s *Scope) importsThisPackage(pkg *load.Package) bool {
	if _, known := s.importers[pkg]; !known {
		s.importers[pkg] = pkg.DependsOn(s.Pkg)
	}
	return s.importers[pkg]
}
