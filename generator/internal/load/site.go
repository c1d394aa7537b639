package load

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/objectpath"
)

// Site is the declaration of a type, a constant or a struct field.
type Site struct {
	Comments []*ast.CommentGroup // The doc comment, then the line comment.
	Pos      token.Pos           // In the package's source, even if the object is from export data.
	Tag      token.Pos           // Of a field's tag.
	Type     ast.Expr            // The right-hand side of a type declaration.
	Value    ast.Expr            // That of a constant or a variable. A constant may repeat an earlier one.
}

// Site returns where obj is declared. Only Pos is set if that cannot be found.
func (p *Program) Site(obj types.Object) Site {
	if pkg := p.Package(obj); pkg != nil {
		if site, ok := pkg.Source().sites[pkg.objectInSource(obj).Pos()]; ok {
			return site
		}
	}
	return Site{Pos: obj.Pos()}
}

// objectInSource returns the object of the package's source that corresponds to
// one from its export data. Their positions cannot be compared, since cgo and
// //line directives change them.
func (p *Package) objectInSource(obj types.Object) types.Object {
	source := p.Source().Types
	if obj.Pkg() == source {
		return obj
	}
	if field, ok := obj.(*types.Var); ok {
		obj = field.Origin()
	}
	path, err := p.paths.For(obj)
	if err != nil {
		// Export data is read in parts, so the package may have grown since it was indexed.
		p.paths = objectpath.Encoder{}
		path, _ = p.paths.For(obj)
	}
	if found, err := objectpath.Object(source, path); err == nil && found.Name() == obj.Name() {
		return found
	}
	return obj
}

// indexSites returns the declarations in files, by the positions of their names.
func indexSites(files []*ast.File) map[token.Pos]Site {
	index := map[token.Pos]Site{}
	add := func(names []*ast.Ident, site Site, comments ...*ast.CommentGroup) {
		site.Comments = slices.DeleteFunc(comments, func(group *ast.CommentGroup) bool { return group == nil })
		for _, name := range names {
			site.Pos = name.Pos()
			index[site.Pos] = site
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
			var values []ast.Expr
			for _, spec := range node.Specs {
				switch spec := spec.(type) {
				case *ast.TypeSpec:
					add([]*ast.Ident{spec.Name}, Site{Type: spec.Type}, shared, spec.Doc, spec.Comment)
				case *ast.ValueSpec:
					if len(spec.Values) > 0 || node.Tok != token.CONST {
						values = spec.Values
					}
					for i := range spec.Names {
						var site Site
						if i < len(values) {
							site.Value = values[i]
						}
						add(spec.Names[i:i+1], site, shared, spec.Doc, spec.Comment)
					}
				}
			}
		case *ast.StructType:
			for _, field := range node.Fields.List {
				var site Site
				if field.Tag != nil {
					site.Tag = field.Tag.Pos()
				}
				add(FieldNames(field), site, field.Doc, field.Comment)
			}
		}
		return true
	}
	for _, file := range files {
		ast.Inspect(file, visit)
	}
	return index
}

// FieldNames returns the names that a struct's field declares, embedded or not.
func FieldNames(field *ast.Field) []*ast.Ident {
	if embedded := BaseName(field.Type); len(field.Names) == 0 && embedded != nil {
		return []*ast.Ident{embedded}
	}
	return field.Names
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
