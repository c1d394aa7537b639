package parse

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/toolgen/toolgen/generator/internal/annotation"
	"github.com/toolgen/toolgen/generator/internal/gotype"
	"github.com/toolgen/toolgen/generator/internal/load"
	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/generator/internal/prose"
	"github.com/toolgen/toolgen/generator/internal/report"
	"github.com/toolgen/toolgen/generator/internal/scope"
)

// use is a //toolgen:use directive, which makes a tool of a function that is declared
// elsewhere.
type use struct {
	annotation.Directive
	// comment has the directive's own lines: its description, //toolgen:param and //toolgen:result.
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
	for _, group := range annotation.TopLevelComments(file) {
		inGroup := splitUses(group)
		if len(inGroup) > 0 && docs[group] {
			p.Errorf(inGroup[0].Pos, "//toolgen:use is in the doc comment of what follows, whose text would describe "+
				"the tool; give it a comment of its own, with a blank line after it")
		}
		if len(inGroup) > 1 && prose.Text(inGroup[0].comment) != "" && prose.Text(inGroup[1].comment) == "" {
			p.Warnf(inGroup[1].Pos, "the text of this comment describes only its first tool; "+
				"put a blank line between the two, or after the text if it is a heading")
		}
		found = append(found, inGroup...)
	}
	return found
}

// splitUses shares out the lines of a comment among its //toolgen:use directives. Text belongs to the next
// //toolgen:use, and a //toolgen:param or //toolgen:result belongs to the previous one.
func splitUses(group *ast.CommentGroup) []use {
	var found []use
	var pending []*ast.Comment
	for _, line := range group.List {
		switch d, isDirective := annotation.AsDirective(line); {
		case isDirective && d.Name == "use":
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

// usedTool reads a //toolgen:use. It returns nil if the named function cannot be a tool at all.
func (p *parser) usedTool(u use) *model.Tool {
	t, options, ok := p.TargetOf(u.Directive, "FUNCTION")
	if !ok {
		return nil
	}
	source := toolSource{pos: t.Pos, useComment: u.comment, useOptions: options}
	if source.obj, source.receiver = p.usedFunction(t); source.obj == nil {
		return nil
	}
	if !p.CheckReferable(t.Obj, t.Pos) || !p.CheckSyntax(p.Program.Package(source.obj)) {
		return nil
	}
	if !p.CanSelect(source.obj) {
		p.Errorf(t.Pos, "%s is not exported, so generated code cannot call it; name an exported method", t.Name)
		return nil
	}
	p.NeedFile(u.Pos)
	if source.declaration = p.declarationOf(source.obj); source.declaration.Name != nil {
		p.NeedDeclaration(source.declaration.Declares, source.declaration.Name.Pos())
	}
	return p.tool(source)
}

// usedFunction returns the function that a //toolgen:use names, and for a method the
// type that it is named through. It returns nil after a mistake.
func (p *parser) usedFunction(t scope.Target) (*types.Func, *types.TypeName) {
	if function, ok := t.Obj.(*types.Func); ok && len(t.Members) == 0 {
		return function, nil
	}
	receiver, isType := t.Obj.(*types.TypeName)
	if !isType || len(t.Members) == 0 {
		p.Errorf(t.Pos, "%s is not a function; name a function, or a method as Type.Method", t.Name)
		return nil, nil
	}
	found, _, _ := types.LookupFieldOrMethod(receiver.Type(), true, receiver.Pkg(), t.Members[0])
	if field, isField := found.(*types.Var); isField && len(t.Members) == 2 {
		pointee, _ := gotype.Deref(field.Type())
		p.Errorf(t.Pos, "%s is a field; name the method by its type, as %s.%s",
			field.Name(), p.TypeString(pointee), t.Members[1])
		return nil, nil
	}
	if method, ok := found.(*types.Func); ok && len(t.Members) == 1 {
		return method, receiver
	}
	p.Errorf(t.Pos, "%s matches nothing: %s has no method %s; %s", t.Name, receiver.Name(), t.Members[0],
		report.Suggest(t.Members[0], gotype.MethodNames(receiver.Type()), "name one that it has"))
	return nil, nil
}

// functionKey tells a package's functions apart.
type functionKey struct {
	pkg            *load.Package
	receiver, name string
}

// declarationOf returns the syntax of a function or a method. It is the zero value for
// a method of an interface without a name.
func (p *parser) declarationOf(obj *types.Func) annotation.Function {
	pkg := p.Program.Package(obj)
	if pkg == nil {
		return annotation.Function{} // It is the Error method of error.
	}
	if _, isIndexed := p.functions[functionKey{pkg: pkg}]; !isIndexed {
		p.functions[functionKey{pkg: pkg}] = annotation.Function{}
		for _, file := range pkg.Files() {
			for _, f := range annotation.Functions(file) {
				p.functions[functionKey{pkg, f.Receiver, f.Name.Name}] = f
			}
		}
	}
	key := functionKey{pkg: pkg, name: obj.Name()}
	if receiver := obj.Signature().Recv(); receiver != nil {
		pointee, _ := gotype.Deref(receiver.Type())
		named, ok := types.Unalias(pointee).(*types.Named)
		if !ok {
			return annotation.Function{}
		}
		key.receiver = named.Obj().Name()
	}
	return p.functions[key]
}
