package parse

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/toolgen/toolgen/generator/internal/load"
	"github.com/toolgen/toolgen/generator/internal/model"
)

// use is a //toolgen:use directive, which makes a tool of a function that is declared
// elsewhere.
type use struct {
	directive
	// comment has the lines that belong to it: its description and its //toolgen:param.
	comment *ast.CommentGroup
}

// uses returns the //toolgen:use directives of a file.
func (p *parser) uses(file *ast.File) []use {
	docs := map[*ast.CommentGroup]bool{file.Doc: true}
	for _, decl := range file.Decls {
		if function, ok := decl.(*ast.FuncDecl); ok {
			docs[function.Doc] = true
		} else if general, ok := decl.(*ast.GenDecl); ok && general.Tok == token.TYPE {
			docs[general.Doc] = true
		}
	}
	var found []use
	for _, group := range topLevelComments(file) {
		inGroup := splitUses(group)
		if len(inGroup) > 0 && docs[group] {
			p.errorf(inGroup[0].pos, "//toolgen:use is in the doc comment of what follows, whose text would describe "+
				"the tool; give it a comment of its own, with a blank line after it")
		}
		if len(inGroup) > 1 && prose(inGroup[0].comment) != "" && prose(inGroup[1].comment) == "" {
			p.warnf(inGroup[1].pos, "the text of this comment describes only its first tool; "+
				"put a blank line between the two, or after the text if it is a heading")
		}
		found = append(found, inGroup...)
	}
	return found
}

// splitUses shares out the lines of a comment among its //toolgen:use directives. Text
// belongs to the one that follows it, and a //toolgen:param to the one before it.
func splitUses(group *ast.CommentGroup) []use {
	var found []use
	var pending []*ast.Comment
	for _, line := range group.List {
		switch d, isDirective := asDirective(line); {
		case isDirective && d.name == "use":
			found, pending = append(found, use{d, &ast.CommentGroup{List: append(pending, line)}}), nil
		case isDirective && len(found) > 0:
			last := found[len(found)-1].comment
			last.List = append(last.List, line)
		default:
			pending = append(pending, line)
		}
	}
	if len(found) > 0 {
		last := found[len(found)-1].comment
		last.List = append(last.List, pending...)
	}
	return found
}

// usedTool reads a //toolgen:use. It returns nil if that cannot be a tool at all.
func (p *parser) usedTool(u use) *model.Tool {
	t, options, ok := p.target(u.directive, "FUNCTION")
	if !ok {
		return nil
	}
	source := toolSource{pos: t.pos, useComment: u.comment, useOptions: options}
	if source.obj, source.receiver = p.usedFunction(t); source.obj == nil {
		return nil
	}
	if !p.checkReferable(t.obj, t.pos) || !p.checkSyntax(p.program.Package(source.obj)) {
		return nil
	}
	if !p.canSelect(source.obj) {
		p.errorf(t.pos, "%s is not exported, so generated code cannot call it; name an exported method", t.name)
		return nil
	}
	p.constraints.add(fileConstraints(p.program.Fset, p.pkg.FileAt(u.pos)))
	if source.declaration = p.declarationOf(source.obj); source.declaration.name != nil {
		p.needDeclaration(source.declaration.declares, source.declaration.name.Pos())
	}
	return p.tool(source)
}

// usedFunction returns the function that a //toolgen:use names, and for a method the
// type that it is named through. It returns nil after a mistake.
func (p *parser) usedFunction(t target) (*types.Func, *types.TypeName) {
	if function, ok := t.obj.(*types.Func); ok && len(t.members) == 0 {
		return function, nil
	}
	receiver, isType := t.obj.(*types.TypeName)
	if !isType || len(t.members) == 0 {
		p.errorf(t.pos, "%s is not a function; name a function, or a method as Type.Method", t.name)
		return nil, nil
	}
	found, _, _ := types.LookupFieldOrMethod(receiver.Type(), true, receiver.Pkg(), t.members[0])
	if field, isField := found.(*types.Var); isField && len(t.members) == 2 {
		pointee, _ := deref(field.Type())
		p.errorf(t.pos, "%s is a field; name the method by its type, as %s.%s",
			field.Name(), p.typeString(pointee), t.members[1])
		return nil, nil
	}
	if method, ok := found.(*types.Func); ok && len(t.members) == 1 {
		return method, receiver
	}
	var names []string
	for _, methods := range []types.Type{receiver.Type(), types.NewPointer(receiver.Type())} {
		for method := range types.NewMethodSet(methods).Methods() {
			names = append(names, method.Obj().Name())
		}
	}
	p.errorf(t.pos, "%s matches nothing: %s has no method %s; %s", t.name, receiver.Name(), t.members[0],
		suggest(t.members[0], slices.Compact(slices.Sorted(slices.Values(names))), "name one that it has"))
	return nil, nil
}

// checkReferable reports whether generated code can refer to a top-level declaration
// that a directive at pos names. If it cannot, that is an error.
func (p *parser) checkReferable(obj types.Object, pos token.Pos) bool {
	pkg := p.program.Package(obj)
	switch {
	case pkg == p.pkg:
		return true
	case !obj.Exported():
		p.errorf(pos, "%s is not exported, so generated code in package %s cannot name it; export it",
			obj.Name(), p.pkg.Name())
	case !p.canImport(obj.Pkg()) || pkg.Name() == "main":
		p.errorf(pos, "package %s cannot import %s; name a declaration that it can", p.pkg.Name(), pkg.Path())
	case p.importsThisPackage(pkg):
		p.errorf(pos, "%s imports package %s, so generated code cannot import it in turn; move the tools to a package "+
			"of their own", pkg.Path(), p.pkg.Name())
	default:
		return true
	}
	return false
}

func (p *parser) importsThisPackage(pkg *load.Package) bool {
	if _, known := p.importers[pkg]; !known {
		p.importers[pkg] = pkg.DependsOn(p.pkg)
	}
	return p.importers[pkg]
}

// functionKey tells a package's functions apart.
type functionKey struct {
	pkg            *load.Package
	receiver, name string
}

// declarationOf returns the syntax of a function or a method. It is the zero value for
// a method of an interface without a name.
func (p *parser) declarationOf(obj *types.Func) function {
	pkg := p.program.Package(obj)
	if pkg == nil {
		return function{} // It is the Error method of error.
	}
	if _, isIndexed := p.functions[functionKey{pkg: pkg}]; !isIndexed {
		p.functions[functionKey{pkg: pkg}] = function{}
		for _, file := range pkg.Files() {
			for _, f := range functions(file) {
				p.functions[functionKey{pkg, f.receiver, f.name.Name}] = f
			}
		}
	}
	key := functionKey{pkg: pkg, name: obj.Name()}
	if receiver := obj.Signature().Recv(); receiver != nil {
		pointee, _ := deref(receiver.Type())
		named, ok := types.Unalias(pointee).(*types.Named)
		if !ok {
			return function{}
		}
		key.receiver = named.Obj().Name()
	}
	return p.functions[key]
}
