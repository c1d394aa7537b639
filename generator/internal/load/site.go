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

// sites is a package's declarations.
type sites struct {
	byPos  map[token.Pos]Site
	byLine map[lineKey]Site
}

// lineKey has what an object from export data shares with its source.
type lineKey struct {
	file    string
	line    int
	name    string
	isField bool
}

func keyAt(fset *token.FileSet, pos token.Pos, name string, isField bool) lineKey {
	position := fset.Position(pos)
	return lineKey{filepath.Base(position.Filename), position.Line, name, isField}
}

// Site returns where obj is declared. Only Pos is set if that cannot be found.
func (p *Program) Site(obj types.Object) Site {
	if pkg := p.Package(obj); pkg != nil {
		index := pkg.Source().sites
		if site, ok := index.byPos[obj.Pos()]; ok {
			return site
		}
		_, isField := obj.(*types.Var)
		if site, ok := index.byLine[keyAt(p.Fset, obj.Pos(), obj.Name(), isField)]; ok {
			return site
		}
	}
	return Site{Pos: obj.Pos()}
}

func indexSites(fset *token.FileSet, files []*ast.File) sites {
	index := sites{map[token.Pos]Site{}, map[lineKey]Site{}}
	add := func(names []*ast.Ident, isField bool, site Site, comments ...*ast.CommentGroup) {
		site.Comments = slices.DeleteFunc(comments, func(group *ast.CommentGroup) bool { return group == nil })
		for _, name := range names {
			site.Pos = name.Pos()
			index.byPos[site.Pos] = site
			// Of namesakes on one line, only the outermost can have a comment.
			if key := keyAt(fset, site.Pos, name.Name, isField); !index.byLine[key].Pos.IsValid() {
				index.byLine[key] = site
			}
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
					add([]*ast.Ident{spec.Name}, false, Site{Type: spec.Type}, shared, spec.Doc, spec.Comment)
				case *ast.ValueSpec:
					add(spec.Names, false, Site{}, shared, spec.Doc, spec.Comment)
				}
			}
		case *ast.StructType:
			for _, field := range node.Fields.List {
				var site Site
				if field.Tag != nil {
					site.Tag = field.Tag.Pos()
				}
				names := field.Names
				if embedded := BaseName(field.Type); len(names) == 0 && embedded != nil {
					names = []*ast.Ident{embedded}
				}
				add(names, true, site, field.Doc, field.Comment)
			}
		}
		return true
	}
	for _, file := range files {
		ast.Inspect(file, visit)
	}
	return index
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
