package load

import (
	"cmp"
	"errors"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/astutil"
)

// scope indexes a package's declarations, in the order of its source. It is built from
// source, since export data leaves out what is unexported.
type scope struct {
	constants map[string][]*types.Const // By the name of their type.
	receivers map[string][]*types.Named // By the names of their own methods.
	untyped   []*types.Const            // Those whose type was lost with their value.
}

func indexScope(pkg *types.Package) scope {
	var objects []types.Object
	for _, name := range pkg.Scope().Names() {
		objects = append(objects, pkg.Scope().Lookup(name))
	}
	slices.SortFunc(objects, func(a, b types.Object) int { return cmp.Compare(a.Pos(), b.Pos()) })
	index := scope{constants: map[string][]*types.Const{}, receivers: map[string][]*types.Named{}}
	for _, obj := range objects {
		named, isNamed := types.Unalias(obj.Type()).(*types.Named)
		switch obj := obj.(type) {
		case *types.Const:
			if isNamed && named.Obj().Pkg() == pkg {
				index.constants[named.Obj().Name()] = append(index.constants[named.Obj().Name()], obj)
			} else if obj.Type() == types.Typ[types.Invalid] {
				index.untyped = append(index.untyped, obj)
			}
		case *types.TypeName:
			if isNamed && !obj.IsAlias() {
				for method := range named.Methods() {
					index.receivers[method.Name()] = append(index.receivers[method.Name()], named)
				}
			}
		}
	}
	return index
}

// scopeOf returns the scope of obj's package, which is empty for a predeclared one.
func (p *Program) scopeOf(obj types.Object) scope {
	if pkg := p.Package(obj); pkg != nil {
		return pkg.Source().scope
	}
	return scope{}
}

// Constants returns the constants of a named type that its own package declares. The
// value of one is unknown if it comes from C, or from code that is yet to be generated.
func (p *Program) Constants(t *types.Named) []*types.Const {
	scope := p.scopeOf(t.Obj())
	var found []*types.Const
	for _, c := range scope.constants[t.Obj().Name()] {
		if SameType(c.Type(), t) { // Each instance of a generic type has its own.
			found = append(found, c)
		}
	}
	for _, c := range scope.untyped {
		if p.Package(c).isComputedFrom(c, t) {
			found = append(found, c)
		}
	}
	return found
}

// isComputedFrom reports whether a constant's expression has a part of type t, as
// T(C.X) has.
func (p *Package) isComputedFrom(c *types.Const, t types.Type) bool {
	path, _ := astutil.PathEnclosingInterval(p.FileAt(c.Pos()), c.Pos(), c.Pos())
	for node := range ast.Preorder(path[1]) { // The name comes first, and then its ValueSpec.
		if expr, ok := node.(ast.Expr); ok {
			if part := p.Source().Info.Types[expr].Type; part != nil && SameType(part, t) {
				return true
			}
		}
	}
	return false
}

// Receivers returns the types in a method's package that declare a method of its name.
func (p *Program) Receivers(method *types.Func) []*types.Named {
	return p.scopeOf(method).receivers[method.Name()]
}

// FromSource returns t as its package's source has it. To go/types, that is not
// the same type as the one from export data.
func (p *Program) FromSource(t *types.Named) types.Type {
	obj := p.Package(t.Obj()).Source().Types.Scope().Lookup(t.Obj().Name())
	if obj == nil {
		return t
	}
	if t.TypeArgs().Len() == 0 {
		return obj.Type()
	}
	// Without validation, Instantiate cannot fail.
	instance, _ := types.Instantiate(nil, obj.Type(), slices.Collect(t.TypeArgs().Types()), false)
	return instance
}

// Eval returns the type that expr means in a directive at pos: a type expression of that
// file, or a name that [Package.Lookup] resolves.
func (p *Package) Eval(expr string, pos token.Pos) (types.Type, error) {
	err := errors.New("it is not a Go type")
	owner := p.program.PackageAt(pos)
	if owner == nil {
		return nil, err
	}
	value, evalErr := types.Eval(p.program.Fset, owner.Source().Types, pos, expr)
	if evalErr == nil && value.IsType() {
		return value.Type, nil
	}
	if typeError, ok := errors.AsType[types.Error](evalErr); ok {
		err = errors.New(typeError.Msg)
	}
	if strings.Contains(expr, ".") && !strings.ContainsAny(expr, "[]*{( ") {
		obj, members, _ := p.Lookup(expr, pos)
		if _, isType := obj.(*types.TypeName); isType && len(members) == 0 {
			return obj.Type(), nil
		}
	}
	return nil, err
}
