package load

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/packages"
)

// Neighbours returns the packages outside this one's [Package.ImportGraph] that may be in one program with it: those
// of its module, and all that they import. Each comes after those that it imports. They are not compiled, so only their
// syntax may be read.
func (p *Package) Neighbours() ([]*Package, error) {
	if p.Name() == "main" || p.listed.Module == nil {
		return nil, nil // Nothing imports a command.
	}
	module, err := p.program.listModule(p.listed.Module.Dir)
	if err != nil {
		return nil, err
	}
	starts := slices.DeleteFunc(slices.Clone(module.Roots), func(other *Package) bool {
		return other.Name() == "main" && !other.DependsOn(p)
	})
	imported := map[string]bool{}
	for _, pkg := range p.ImportGraph() {
		imported[pkg.Path()] = true
	}
	return slices.DeleteFunc(withImports(starts), func(pkg *Package) bool { return imported[pkg.Path()] }), nil
}

// listModule returns a program whose roots are all the packages of the module in dir. It shares no package with p, so
// it is the same whatever p's patterns were.
func (p *Program) listModule(dir string) (*Program, error) {
	if module := p.modules[dir]; module != nil {
		return module, nil
	}
	config := p.config
	config.Mode |= packages.NeedImports | packages.NeedDeps
	config.Dir = dir
	matched, err := list(config, []string{"./..."})
	if err != nil {
		return nil, err
	}
	module := &Program{Fset: p.Fset, byPath: map[string]*Package{}, byFile: map[*token.File]*Package{}}
	for listed := range packages.Postorder(matched) {
		module.byPath[listed.PkgPath] = &Package{program: module, listed: listed}
	}
	for _, listed := range matched {
		module.Roots = append(module.Roots, module.byPath[listed.PkgPath])
	}
	p.modules[dir] = module
	return module, nil
}
