package load

import (
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
)

// Site is the declaration of a type, a constant or a struct field.
type Site struct {
	Comments []*ast.CommentGroup // The doc comment, then the line comment.
	Pos      token.Pos           // In the package's source, even if the object is from export data.
	Tag      token.Pos           // Of a field's tag.
	Type     ast.Expr            // The right-hand side of a type declaration.
}

// siteKey has what an object from export data shares with its source.
type siteKey struct {
	file string
	line int
	name string
}

func keyAt(fset *token.FileSet, pos token.Pos, name string) siteKey {
	position := fset.Position(pos)
	return siteKey{filepath.Base(position.Filename), position.Line, name}
}

// Site returns where obj is declared. Only Pos is set if that cannot be found.
func (p *Program) Site(obj types.Object) Site {
	if pkg := p.Package(obj); pkg != nil {
		if site, ok := pkg.Source().sites[keyAt(p.Fset, obj.Pos(), obj.Name())]; ok {
			return site
		}
	}
	return Site{Pos: obj.Pos()}
}

func indexSites(fset *token.FileSet, files []*ast.File) map[siteKey]Site {
	sites := map[siteKey]Site{}
	add := func(names []*ast.Ident, site Site, comments ...*ast.CommentGroup) {
		site.Comments = slices.DeleteFunc(comments, func(group *ast.CommentGroup) bool { return group == nil })
		for _, name := range names {
			site.Pos = name.Pos()
			sites[keyAt(fset, name.Pos(), name.Name)] = site
		}
	}
	visit := func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.BlockStmt:
			return false
		case *ast.GenDecl:
			shared := node.Doc
			if node.Lparen.IsValid() {
				shared = nil // It is about the group.
			}
			for _, spec := range node.Specs {
				switch spec := spec.(type) {
				case *ast.TypeSpec:
					add([]*ast.Ident{spec.Name}, Site{Type: spec.Type}, shared, spec.Doc, spec.Comment)
				case *ast.ValueSpec:
					add(spec.Names, Site{}, shared, spec.Doc, spec.Comment)
				}
			}
		case *ast.StructType:
			for _, field := range node.Fields.List {
				var site Site
				if field.Tag != nil {
					site.Tag = field.Tag.Pos()
				}
				names := field.Names
				if len(names) == 0 {
					names = embeddedName(field.Type)
				}
				add(names, site, field.Doc, field.Comment)
			}
		}
		return true
	}
	for _, file := range files {
		ast.Inspect(file, visit)
	}
	return sites
}

// embeddedName returns the name that an embedded type gives its field.
func embeddedName(expr ast.Expr) []*ast.Ident {
	if name := BaseName(expr); name != nil {
		return []*ast.Ident{name}
	}
	return nil
}

// BaseName returns the T of a type such as *pkg.T[X], or nil if it has none.
func BaseName(expr ast.Expr) *ast.Ident {
	switch expr := ast.Unparen(expr).(type) {
	case *ast.Ident:
		return expr
	case *ast.SelectorExpr:
		return expr.Sel
	case *ast.StarExpr:
		return BaseName(expr.X)
	case *ast.IndexExpr:
		return BaseName(expr.X)
	case *ast.IndexListExpr:
		return BaseName(expr.X)
	}
	return nil
}
