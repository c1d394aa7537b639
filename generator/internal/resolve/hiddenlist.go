package resolve

import (
	"go/ast"
	"go/types"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/annotation"
	"github.com/toolgen/toolgen/generator/internal/gotype"
	"github.com/toolgen/toolgen/generator/internal/library"
	"github.com/toolgen/toolgen/generator/internal/load"
	"github.com/toolgen/toolgen/generator/internal/model"
)

// This file lists the fields that a directive hides from results, for the values
// that are written by reflection. An interface can hold a type of any package in the
// program, even one that is declared in a function, so it goes by syntax alone.

// listHiddenFields returns the list that codec.NewHidden takes, or nil if the tools'
// results have no use for one.
func (r *Resolver) listHiddenFields(tools []*model.Tool) []string {
	hasMessage, mayHide := false, false
	var open *model.Tool // The first tool whose result can hold a value of any type.
	for _, tool := range tools {
		model.Walk(func(t *model.Type) bool {
			switch {
			case t.Kind == model.Message:
				hasMessage = true
			case t.IsReflected():
				_, found := r.searches.mayHide.Find(t.Go)
				mayHide = mayHide || found
			default:
				return true
			}
			if _, found := r.searches.anyType.Find(t.Go); found && open == nil {
				open = tool
			}
			return false
		}, tool.Result)
	}
	if !mayHide && !hasMessage {
		return nil
	}
	packages := r.Pkg.ImportGraph()
	if open != nil {
		neighbours, err := r.Pkg.Neighbours()
		if err != nil {
			r.ErrorAt(open.Pos, "the result can hold a value of any package, and the module's cannot be listed: %v", err)
		}
		packages = append(packages, neighbours...)
	}
	list := hiddenList{
		overrides: r.overrides, entries: map[string]bool{}, declared: map[string]map[string][]hiddenStruct{},
	}
	for _, pkg := range packages {
		if mayHide || library.DeclaresMessages(pkg) { // A message holds nothing but other messages.
			list.addPackage(pkg)
		}
	}
	if open != nil {
		for _, alias := range list.keptAliases {
			r.Errorf(alias.Pos(), "keep= on the alias %s cannot hold inside an interface, which the tool %s can return; "+
				"remove the = to define a type, or put keep= on the alias's target or where it is used", alias, open.Name)
		}
	}
	return slices.Sorted(maps.Keys(list.entries))
}

// partsOfAnyType matches an interface, a sync.Map, and the message that packs any other.
func (r *Resolver) partsOfAnyType(t types.Type) []gotype.Part {
	if types.IsInterface(t) || gotype.QualifiedName(t) == "sync.Map" || library.IsProtoAny(t) {
		return []gotype.Part{{IsMatch: true}}
	}
	return slices.DeleteFunc(r.Results.hiding.search.PartsOf(t), func(hidden gotype.Part) bool { return hidden.IsMatch })
}

// partsThatMayHide matches a hidden field, and an interface, which may hold one.
func (r *Resolver) partsThatMayHide(t types.Type) []gotype.Part {
	parts := gotype.Elements(t)
	if types.IsInterface(t) || gotype.QualifiedName(t) == "sync.Map" {
		parts = append(parts, gotype.Part{IsMatch: true})
	}
	for _, field := range gotype.Fields(t) {
		part := field.Part()
		part.IsMatch = r.fieldHas(field, annotation.HidesFromResults)
		parts = append(parts, part)
	}
	return parts
}

// keepMark stands in place of a field's name for a type that has keep=, itself or on a field. Reflection cannot follow
// that keyword, so it refuses the type.
const keepMark = "*"

func hasKeep(settings ...[]annotation.Setting) bool {
	return annotation.List(slices.Concat(settings...)).Has("keep")
}

// hiddenList collects the hidden fields of one package after another.
type hiddenList struct {
	overrides overrides
	entries   map[string]bool
	// declared has the types with hidden fields, by their import paths and names. Those
	// in functions may share a name.
	declared map[string]map[string][]hiddenStruct
	// keptAliases has the aliases with keep=. They cannot be listed, since an alias is gone at run time.
	keptAliases []*ast.Ident
}

// hiddenStruct is the names of a struct's fields, and of those that are hidden.
type hiddenStruct struct {
	fields, hidden []string
}

func (s hiddenStruct) equals(other hiddenStruct) bool {
	return slices.Equal(s.fields, other.fields) && slices.Equal(s.hidden, other.hidden)
}

// typeDeclaration is a type's declaration, with where it stands.
type typeDeclaration struct {
	*ast.TypeSpec
	file    *ast.File
	isLocal bool
}

// addPackage adds the types of a package whose imports have been added.
func (l *hiddenList) addPackage(pkg *load.Package) {
	hasHidden := func(pkg *load.Package) bool { return len(l.declared[pkg.Path()]) > 0 }
	hasDirectives := pkg.HasSchemaDirectives() || l.overrides.packages[pkg.Path()]
	if !hasDirectives && !hasHidden(pkg) && !slices.ContainsFunc(pkg.Imports(), hasHidden) {
		return
	}
	// A type that is defined from another has its fields, and may come before it.
	for pending := l.scanFiles(pkg); ; {
		before := len(pending)
		pending = slices.DeleteFunc(pending, func(declaration typeDeclaration) bool {
			origins := l.originsOf(pkg, declaration.file, declaration.Type)
			for _, origin := range origins {
				l.addDeclared(pkg, declaration, origin)
			}
			return len(origins) > 0
		})
		if len(pending) == before {
			return
		}
	}
}

// scanFiles adds a package's unnamed structs, and returns its declarations of types.
func (l *hiddenList) scanFiles(pkg *load.Package) []typeDeclaration {
	var declarations []typeDeclaration
	for _, file := range pkg.FilesOfAllBuilds() {
		ast.PreorderStack(file, nil, func(node ast.Node, stack []ast.Node) bool {
			switch node := node.(type) {
			case *ast.TypeSpec:
				const topLevel = 2 // The file and the declaration are around it.
				declaration := typeDeclaration{node, file, len(stack) > topLevel}
				declarations = append(declarations, declaration)
				own := annotation.QuietSettings(stack[len(stack)-1].(*ast.GenDecl).Doc, node.Doc, node.Comment)
				switch {
				case declaration.isLocal || !hasKeep(own, l.overrides.types[pkg.Path()+"."+node.Name.Name]):
				case node.Assign.IsValid():
					l.keptAliases = append(l.keptAliases, node.Name)
				default:
					l.addDeclared(pkg, declaration, hiddenStruct{hidden: []string{keepMark}})
				}
			case *ast.StructType:
				if spec, ok := stack[len(stack)-1].(*ast.TypeSpec); !ok || spec.Assign.IsValid() {
					l.add("struct", l.readStruct(node), true)
				}
			}
			return true
		})
	}
	return declarations
}

// originsOf returns the structs with hidden fields that a declared type may be, or
// be defined from.
func (l *hiddenList) originsOf(pkg *load.Package, file *ast.File, expr ast.Expr) []hiddenStruct {
	expr = ast.Unparen(expr)
	switch instance := expr.(type) {
	case *ast.IndexExpr:
		expr = instance.X
	case *ast.IndexListExpr:
		expr = instance.X
	}
	qualifier, name := ".", ""
	switch expr := expr.(type) {
	case *ast.StructType:
		if s := l.readStruct(expr); len(s.hidden) > 0 {
			return []hiddenStruct{s}
		}
	case *ast.SelectorExpr:
		qualifier, name = types.ExprString(expr.X), expr.Sel.Name
	case *ast.Ident:
		if own, ok := l.declared[pkg.Path()][expr.Name]; ok {
			return own
		}
		name = expr.Name
	}
	for _, imported := range pkg.Imports() {
		if origin, ok := l.declared[imported.Path()][name]; ok && importsAs(file, imported, qualifier) {
			return origin
		}
	}
	return nil
}

// importsAs reports whether a file imports pkg under this name.
func importsAs(file *ast.File, pkg *load.Package, name string) bool {
	return slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool {
		path, _ := strconv.Unquote(spec.Path.Value)
		return path == pkg.Path() && (spec.Name == nil && pkg.Name() == name || spec.Name != nil && spec.Name.Name == name)
	})
}

func (l *hiddenList) readStruct(syntax *ast.StructType) hiddenStruct {
	var s hiddenStruct
	for _, field := range syntax.Fields.List {
		own := annotation.QuietSettings(field.Doc, field.Comment)
		isHidden := annotation.HasAnyOf(own, annotation.HidesFromResults)
		for _, name := range load.FieldNames(field) {
			s.fields = append(s.fields, name.Name)
			if isHidden || annotation.HasAnyOf(l.overrides.fields[name.Pos()], annotation.HidesFromResults) {
				s.hidden = append(s.hidden, name.Name)
			} else if hasKeep(own, l.overrides.fields[name.Pos()]) {
				s.hidden = append(s.hidden, keepMark)
			}
		}
	}
	return s
}

func (l *hiddenList) addDeclared(pkg *load.Package, declaration typeDeclaration, s hiddenStruct) {
	name := declaration.Name.Name
	if l.declared[pkg.Path()] == nil {
		l.declared[pkg.Path()] = map[string][]hiddenStruct{}
	}
	if !slices.ContainsFunc(l.declared[pkg.Path()][name], s.equals) {
		l.declared[pkg.Path()][name] = append(l.declared[pkg.Path()][name], s)
	}
	if declaration.Assign.IsValid() {
		return // An alias is gone at run time.
	}
	l.add(pkg.Path()+"."+name, s, declaration.isLocal)
	if pkg.Name() == "main" { // That is also its path at run time, except in its tests.
		l.add("main."+name, s, declaration.isLocal)
	}
}

// add adds a struct's hidden fields. If its name is ambiguous, its fields tell it
// from its namesakes.
func (l *hiddenList) add(name string, s hiddenStruct, isAmbiguous bool) {
	if isAmbiguous {
		name += "{" + strings.Join(s.fields, " ") + "}"
	}
	for _, field := range s.hidden {
		l.entries[name+"."+field] = true
	}
}
