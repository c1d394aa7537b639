package parse

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/annotation"
	"github.com/toolgen/toolgen/generator/internal/load"
)

// A tool that //toolgen:use takes from another package must be as safe here as it is there. So the other package's
// //toolgen:type and //toolgen:field directives hold here too.

// topLevelComments returns the comments of a package that may hold its directives.
func topLevelComments(pkg *load.Package) (comments []*ast.CommentGroup) {
	for _, file := range pkg.Files() {
		comments = append(comments, annotation.TopLevelComments(file)...)
	}
	return comments
}

// inheritDirectives gives the resolver the directives of each package that a //toolgen:use names.
func (p *parser) inheritDirectives(own []*ast.CommentGroup) {
	done := map[*load.Package]bool{p.Pkg: true, nil: true}
	for _, d := range annotation.Directives("use", own...) {
		t, _, ok := p.TargetOf(d, "FUNCTION")
		if !ok {
			continue
		}
		homes := []*load.Package{p.Program.Package(t.Obj)}
		if function, _ := p.usedFunction(t); function != nil {
			homes = append(homes, p.Program.Package(function)) // A promoted method is declared elsewhere.
		}
		for _, home := range homes {
			if !done[home] && !home.IsStandard() {
				done[home] = true
				comments := topLevelComments(home)
				p.resolver.InheritOverrides(comments)
				p.checkOptionsOf(home, comments, own, t.Pos)
			}
		}
	}
}

// checkOptionsOf reports the //toolgen:package options under which the tools of another package would be less safe here
// than in their own package.
func (p *parser) checkOptionsOf(home *load.Package, comments, own []*ast.CommentGroup, pos token.Pos) {
	hasTools := func(file *ast.File) bool { return len(annotation.Directives("tool", file.Comments...)) > 0 }
	if !slices.ContainsFunc(home.Files(), hasTools) {
		return
	}
	here, there := annotation.ReadPackageOptions(p.Log, own), annotation.ReadPackageOptions(p.Log, comments)
	remedy := ""
	switch {
	case here.IgnoresLibraryTags && !there.IgnoresLibraryTags:
		remedy = "remove tags=none"
	case here.Validator == annotation.NoValidator && there.Validator != annotation.NoValidator:
		remedy = "remove validator=none"
	case !slices.Equal(there.NameTags, []string{"json"}) && !slices.Equal(here.NameTags, there.NameTags):
		remedy = "write names=" + strings.Join(there.NameTags, ",")
	default:
		return
	}
	p.Errorf(pos, "the tools of package %s rely on tags that this package's //toolgen:package would pass over; "+
		"%s here, or merge that package's own toolset", home.Name(), remedy)
}
