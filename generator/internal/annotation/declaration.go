package annotation

import (
	"go/ast"
	"go/token"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/load"
)

// Function is the syntax of a function, a method or an interface method.
type Function struct {
	Name     *ast.Ident
	Receiver string // The name of the receiver's type, for a method.
	Declares string // The top-level name: F, Type.Method, or the name of the interface.
	Syntax   *ast.FuncType
	Comments []*ast.CommentGroup
	File     *ast.File
}

// Functions returns a file's functions, methods and interface methods.
func Functions(file *ast.File) []Function {
	var found []Function
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			found = append(found, Function{
				Name: decl.Name, Receiver: receiverName(decl), Declares: FuncName(decl),
				Syntax: decl.Type, Comments: []*ast.CommentGroup{decl.Doc}, File: file,
			})
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				if spec, ok := spec.(*ast.TypeSpec); ok {
					found = append(found, interfaceMethods(file, spec)...)
				}
			}
		}
	}
	return found
}

func interfaceMethods(file *ast.File, spec *ast.TypeSpec) []Function {
	declared, ok := spec.Type.(*ast.InterfaceType)
	if !ok {
		return nil
	}
	var found []Function
	for _, method := range declared.Methods.List {
		if syntax, ok := method.Type.(*ast.FuncType); ok && len(method.Names) == 1 {
			found = append(found, Function{
				Name: method.Names[0], Receiver: spec.Name.Name, Declares: spec.Name.Name,
				Syntax: syntax, Comments: []*ast.CommentGroup{method.Doc, method.Comment}, File: file,
			})
		}
	}
	return found
}

// FuncName returns a function's name, or a method's as Type.Method.
func FuncName(decl *ast.FuncDecl) string {
	return strings.TrimPrefix(receiverName(decl)+"."+decl.Name.Name, ".")
}

func receiverName(decl *ast.FuncDecl) string {
	if decl.Recv.NumFields() == 0 {
		return ""
	}
	return load.BaseName(decl.Recv.List[0].Type).String()
}

// AnswerType is a type with //toolgen:answer in its comment.
type AnswerType struct {
	Name       *ast.Ident
	Directives []Directive
}

// AnswerTypes returns a file's top-level types that have the directive.
func AnswerTypes(file *ast.File) []AnswerType {
	var found []AnswerType
	for _, decl := range file.Decls {
		decl, ok := decl.(*ast.GenDecl)
		if !ok || decl.Tok != token.TYPE {
			continue
		}
		for _, spec := range decl.Specs {
			spec := spec.(*ast.TypeSpec)
			comments := []*ast.CommentGroup{spec.Doc, spec.Comment}
			if !decl.Lparen.IsValid() {
				comments = append(comments, decl.Doc)
			}
			if given := Directives("answer", comments...); len(given) > 0 {
				found = append(found, AnswerType{spec.Name, given})
			}
		}
	}
	return found
}

// TopLevelDirectives returns a file's directives that belong to no declaration.
func TopLevelDirectives(file *ast.File) []Directive {
	var found []Directive
	for _, spec := range directiveSpecs {
		if spec.place == atTopLevel {
			found = append(found, Directives(spec.name, TopLevelComments(file)...)...)
		}
	}
	return found
}

// TopLevelComments returns the comments of a file that are outside its declarations.
func TopLevelComments(file *ast.File) []*ast.CommentGroup {
	var found []*ast.CommentGroup
	decls := file.Decls
	for _, group := range file.Comments {
		for len(decls) > 0 && decls[0].End() <= group.Pos() {
			decls = decls[1:]
		}
		if len(decls) == 0 || group.Pos() < decls[0].Pos() {
			found = append(found, group)
		}
	}
	return found
}
