package load

import (
	"cmp"
	"errors"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
)

// Declarations returns all that the package of obj declares, in the order of its
// source. Export data would leave out some.
func (p *Program) Declarations(obj types.Object) []types.Object {
	pkg := p.Package(obj)
	if pkg == nil {
		return nil
	}
	source := pkg.Source()
	if source.declarations == nil {
		for _, name := range source.Types.Scope().Names() {
			source.declarations = append(source.declarations, source.Types.Scope().Lookup(name))
		}
		slices.SortFunc(source.declarations, func(a, b types.Object) int { return cmp.Compare(a.Pos(), b.Pos()) })
	}
	return source.declarations
}

// Constants returns the constants of a named type that its own package declares.
func (p *Program) Constants(name *types.TypeName) []*types.Const {
	pkg := p.Package(name)
	if pkg == nil {
		return nil
	}
	source := pkg.Source()
	if source.constants == nil {
		source.constants = map[string][]*types.Const{}
		for _, obj := range p.Declarations(name) {
			c, isConst := obj.(*types.Const)
			named, isNamed := types.Unalias(obj.Type()).(*types.Named)
			if isConst && isNamed && named.Obj().Pkg() == source.Types && c.Val().Kind() != constant.Unknown {
				source.constants[named.Obj().Name()] = append(source.constants[named.Obj().Name()], c)
			}
		}
	}
	return source.constants[name.Name()]
}

// Eval returns the type that expr means in the source file that holds pos.
func (p *Program) Eval(expr string, pos token.Pos) (types.Type, error) {
	for _, pkg := range p.byPath {
		if pkg.source == nil || pkg.source.Types.Scope().Innermost(pos) == nil {
			continue
		}
		value, err := types.Eval(p.Fset, pkg.source.Types, pos, expr)
		if typeError, ok := errors.AsType[types.Error](err); ok {
			return nil, errors.New(typeError.Msg)
		} else if err != nil || !value.IsType() {
			break
		}
		return value.Type, nil
	}
	return nil, errors.New("it is not a Go type")
}
