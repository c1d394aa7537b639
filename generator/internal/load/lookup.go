package load

import (
	"errors"
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/toolgen/toolgen/internal/spell"
)

// Lookup resolves a name in a directive at pos, for this package's tools. The name
// starts with what the directive's file calls a declaration, such as db.User, or with
// an import path. Lookup returns that declaration, and the names that follow it.
func (p *Package) Lookup(name string, pos token.Pos) (obj types.Object, members []string, err error) {
	owner := p.program.PackageAt(pos)
	if owner == nil {
		return nil, nil, errors.New("the source of its file was not found")
	}
	first, rest, _ := strings.Cut(name, ".")
	path := ""
	if !strings.Contains(name, "/") {
		_, found := owner.Source().Types.Scope().Innermost(pos).LookupParent(first, token.NoPos)
		if imported, isPackage := found.(*types.PkgName); isPackage {
			path = imported.Imported().Path()
		} else if found != nil && found.Pkg() != nil {
			return found, strings.Split(name, ".")[1:], nil
		} else {
			path = owner.blankImport(first, pos)
		}
	}
	if path == "" {
		if path, rest = p.program.cutImportPath(name); path == "" {
			return nil, nil, notDeclared(owner.Source().Types, first)
		}
	}
	pkg, err := p.importNamed(path)
	if err != nil {
		return nil, nil, notImported(path, err)
	}
	names := strings.Split(rest, ".")
	if obj = pkg.Scope().Lookup(names[0]); obj == nil {
		// Export data leaves out what is unexported.
		obj = p.program.byPath[pkg.Path()].Source().Types.Scope().Lookup(names[0])
	}
	if obj == nil {
		return nil, nil, notDeclared(pkg, names[0])
	}
	return obj, names[1:], nil
}

func notImported(path string, cause error) error {
	if !strings.Contains(path, "/") {
		return fmt.Errorf("this file imports no package %s; import it, if only as _, or write its import path", path)
	}
	oneLine := strings.Join(strings.Fields(cause.Error()), " ")
	return fmt.Errorf("%s; check the path, or add its module with go get", oneLine)
}

func notDeclared(pkg *types.Package, name string) error {
	hint := "check its spelling, and that this build includes its file"
	if nearest := spell.Nearest(name, pkg.Scope().Names()); nearest != "" {
		hint = fmt.Sprintf("did you mean %q?", nearest)
	}
	return fmt.Errorf("package %s does not declare %q; %s", pkg.Name(), name, hint)
}

// blankImport returns the path of the package with this name that the file at pos
// imports as _, or "".
func (p *Package) blankImport(name string, pos token.Pos) string {
	for _, spec := range p.FileAt(pos).Imports {
		path, _ := strconv.Unquote(spec.Path.Value)
		if pkg := p.program.byPath[path]; spec.Name.String() == "_" && pkg != nil && pkg.Name() == name {
			return path
		}
	}
	return ""
}

// cutImportPath splits a name that starts with an import path. The path's last element
// may have dots, as in gopkg.in/yaml.v3.Node, so the path ends before the first exported
// name, or else where it is that of a known package. It is "" if the name has none.
func (p *Program) cutImportPath(name string) (path, rest string) {
	lastSlash := strings.LastIndex(name, "/")
	if lastSlash < 0 && token.IsExported(name) {
		return "", name
	}
	for i := lastSlash + 1; i < len(name); i++ {
		if name[i] != '.' {
			continue
		}
		isKnown := p.byPath[name[:i]] != nil
		if path == "" || isKnown || token.IsExported(name[i+1:]) && p.byPath[path] == nil {
			path, rest = name[:i], name[i+1:]
		}
		if token.IsExported(name[i+1:]) {
			break
		}
	}
	return path, rest
}

// importNamed returns the types of a package that a directive names. No file need
// import it, so the go command may have to run again.
func (p *Package) importNamed(path string) (*types.Package, error) {
	if path == p.Path() {
		return p.Source().Types, nil
	}
	if !p.program.requested[path] {
		if err := p.program.listWithImports([]string{path}); err != nil {
			return nil, err
		}
	}
	if !slices.Contains(p.named, path) {
		p.named = append(p.named, path)
	}
	return p.Import(path)
}

// SourcePos returns the position of a top-level declaration in its package's source.
func (p *Program) SourcePos(obj types.Object) token.Pos {
	if declared := p.Package(obj).Source().Types.Scope().Lookup(obj.Name()); declared != nil {
		return declared.Pos()
	}
	return token.NoPos
}

// DependsOn reports whether the package's files import other, directly or not.
func (p *Package) DependsOn(other *Package) bool {
	for listed := range packages.Postorder([]*packages.Package{p.listed}) {
		if listed.PkgPath == other.Path() {
			return true
		}
	}
	return false
}
