package parse

import (
	"go/ast"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/internal/spell"
)

// function is the syntax of a function, a method or an interface method.
type function struct {
	name     *ast.Ident
	receiver string // The name of its type, if it is a method.
	declares string // The top-level name that it comes with.
	syntax   *ast.FuncType
	comments []*ast.CommentGroup
	file     *ast.File
}

// functions returns a file's functions, methods and interface methods.
func functions(file *ast.File) []function {
	var found []function
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			found = append(found, function{
				name: decl.Name, receiver: receiverName(decl), declares: funcName(decl),
				syntax: decl.Type, comments: []*ast.CommentGroup{decl.Doc}, file: file,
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

func interfaceMethods(file *ast.File, spec *ast.TypeSpec) []function {
	declared, ok := spec.Type.(*ast.InterfaceType)
	if !ok {
		return nil
	}
	var found []function
	for _, method := range declared.Methods.List {
		if syntax, ok := method.Type.(*ast.FuncType); ok && len(method.Names) == 1 {
			found = append(found, function{
				name: method.Names[0], receiver: spec.Name.Name, declares: spec.Name.Name,
				syntax: syntax, comments: []*ast.CommentGroup{method.Doc, method.Comment}, file: file,
			})
		}
	}
	return found
}

// annotatedFunctions returns a file's tools. It reports every directive that
// would have no effect, since a tool or a limit would otherwise vanish silently.
func (p *parser) annotatedFunctions(file *ast.File) []function {
	placed := map[token.Pos]bool{}
	var tools []function
	for _, function := range functions(file) {
		if found := directives("tool", function.comments...); len(found) > 0 {
			tools = append(tools, function)
			for _, d := range append(found, directives("param", function.comments...)...) {
				placed[d.pos] = true
			}
		}
	}
	for _, answer := range answerTypes(file) {
		for _, d := range answer.directives {
			placed[d.pos] = true
		}
	}
	for _, d := range topLevelDirectives(file) {
		placed[d.pos] = true
	}
	for _, group := range topLevelComments(file) {
		if len(directives("use", group)) > 0 {
			for _, d := range directives("param", group) {
				placed[d.pos] = true
			}
		}
	}
	placeSchema := func(where model.Place, comments ...*ast.CommentGroup) {
		for _, d := range directives("schema", comments...) {
			placed[d.pos] = true
		}
		p.checkKeywords(p.schemaSettings(comments), where) // Even if no tool reaches it.
	}
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.BlockStmt:
			for _, d := range localHidingDirectives(node) {
				placed[d.pos] = true
			}
			return false
		case *ast.GenDecl:
			if node.Tok == token.TYPE && !node.Lparen.IsValid() {
				placeSchema(model.OnType, node.Doc)
			}
		case *ast.TypeSpec:
			placeSchema(model.OnType, node.Doc, node.Comment)
			p.reportTrailing(node.Comment)
		case *ast.StructType:
			for _, field := range node.Fields.List {
				placeSchema(model.OnField, field.Doc, field.Comment)
				p.reportTrailing(field.Comment)
			}
		}
		return true
	})
	for _, group := range file.Comments {
		for _, comment := range group.List {
			if !placed[comment.Pos()] {
				p.reportStray(comment)
			}
		}
	}
	return tools
}

// directiveSpec describes a directive.
type directiveSpec struct {
	name, takes, place string
}

const atTopLevel = "in a comment of its own, at the top level of a file"

var directiveSpecs = []directiveSpec{
	{"tool", "OPTIONS", "in the doc comment of a function, a method or an interface method"},
	{"param", "NAME KEYWORDS", "in the doc comment of a function that has //toolgen:tool, or beside //toolgen:use"},
	{"schema", "KEYWORDS", "in the comment of a struct field or of a top-level type"},
	{"answer", "", "in the comment of a top-level struct type"},
	{"package", "OPTIONS", atTopLevel},
	{"use", "FUNCTION OPTIONS", atTopLevel},
	{"type", "TYPE KEYWORDS", atTopLevel},
	{"field", "TYPE.FIELD KEYWORDS", atTopLevel},
}

// nearDirective matches a comment that may be meant as a directive. An indented
// one is an example in a doc comment.
var nearDirective = regexp.MustCompile(`(?i)^(?:/{2,3}\p{Zs}?|/\*\s*)(?:go:|[+@])?toolgen\s*[:：](\s*)(\w*)(.*)`)

var (
	// colonless matches a directive that has lost its colon.
	colonless = regexp.MustCompile(`^//toolgen[ ._-](tool|param|schema|answer|package|use|type|field)\b`)
	// trailing matches a directive that follows other text on its line.
	trailing = regexp.MustCompile(`\s//\s?toolgen:schema\s`)
)

func (p *parser) reportTrailing(group *ast.CommentGroup) {
	if group == nil {
		return
	}
	comment := group.List[0]
	if !strings.HasPrefix(comment.Text, "//"+directivePrefix) && trailing.MatchString(comment.Text) {
		p.errorf(comment.Pos(), "//toolgen:schema has no effect after other text; give it a line of its own")
	}
}

// reportStray reports a comment that looks like a directive, but has no effect where it is.
func (p *parser) reportStray(comment *ast.Comment) {
	match := nearDirective.FindStringSubmatch(colonless.ReplaceAllString(comment.Text, "//toolgen:$1"))
	if match == nil {
		return
	}
	var names []string
	for _, spec := range directiveSpecs {
		names = append(names, spec.name)
	}
	d, exact := asDirective(comment)
	nearest := spell.Nearest(match[2], names)
	isProse := match[1] != "" && !exact && strings.Count(match[3], " ") > 2 && !strings.Contains(match[3], "=")
	switch i := slices.Index(names, d.name); {
	case exact && i >= 0 && directiveSpecs[i].place == atTopLevel:
		p.errorf(d.pos, "//toolgen:%s has no effect inside a declaration; put it %s", d.name, atTopLevel)
	case exact && i >= 0:
		p.errorf(d.pos, "//toolgen:%s has no effect here; put it %s, with no blank line in between",
			d.name, directiveSpecs[i].place)
	case exact && slices.Contains(names, match[2]) && match[1] == "":
		p.errorf(d.pos, "this is not a directive; put a space after //toolgen:%s", match[2])
	case nearest != "" && !isProse:
		p.errorf(comment.Pos(), "this is not a directive; did you mean //toolgen:%s, in lower case and without spaces?",
			nearest)
	case exact:
		p.errorf(d.pos, "unknown directive //toolgen:%s; the directives are %s", d.name, strings.Join(names, ", "))
	}
}
