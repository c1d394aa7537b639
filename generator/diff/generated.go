package diff

import (
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"regexp"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/generator"
	"github.com/toolgen/toolgen/generator/internal/contract"
	"github.com/toolgen/toolgen/generator/internal/load"
	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/generator/internal/schema"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/codec"
)

// This file reads the tools out of a generated file. The file may be from any release, so it relies only on what they
// all have: a runtime.Definition literal for each tool, and a constructor for each set.

// toolPackage is what one generated file defines.
type toolPackage struct {
	dir   string // From the root of the repository.
	tools []*tool
	// listsHidden is false for a file from before the list of hidden fields.
	listsHidden bool
	// hiddenInAny has the Go fields that are hidden wherever a result holds them.
	hiddenInAny []string
	hasAny      bool // Some result may hold a value of any type.

	values map[string]ast.Expr // The constants and variables.
	funcs  map[string]*ast.FuncDecl
}

// tool is a tool or an answer.
type tool struct {
	pkg                 *toolPackage
	set                 string
	name                string // For an answer, that of its variable.
	isAnswer            bool
	title, description  string
	flags               map[string]bool // By the fields of runtime.Definition.
	timeout             string
	parameters, results string // The schemas as JSON; results may be empty.
	hidden              []model.HiddenPath
	binding             ast.Node // The code that binds a call, from which its decoders can be reached.
}

var (
	constructorName    = regexp.MustCompile(`^New(.*)Tools$`)
	writesByReflection = regexp.MustCompile(`\.(Any|JSON|Result)\([^)]`)
)

// readGenerated reads the file of the package in dir. It returns nil if the file is empty or is not toolgen's.
func readGenerated(dir string, content []byte) (*toolPackage, error) {
	if len(content) == 0 || !load.IsGenerated(content) {
		return nil, nil
	}
	file, err := parser.ParseFile(token.NewFileSet(), "", content, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return nil, fmt.Errorf("it is not valid Go: %w", err)
	}
	p := &toolPackage{dir: dir, values: map[string]ast.Expr{}, funcs: map[string]*ast.FuncDecl{}}
	for _, name := range p.indexDeclarations(file) {
		call, _ := p.values[name].(*ast.CallExpr)
		switch match := constructorName.FindStringSubmatch(name); {
		case match != nil && p.funcs[name] != nil:
			p.readSet(match[1], p.funcs[name])
		case calleeName(call) == "NewAnswer":
			for _, t := range p.addDefinitions(call) {
				t.name, t.isAnswer, t.binding = name, true, call
			}
		case calleeName(call) == "NewHidden":
			for _, argument := range call.Args {
				p.hiddenInAny = append(p.hiddenInAny, p.text(argument))
			}
		}
	}
	if len(p.tools) == 0 {
		return nil, errors.New("it defines no tool in a form that this toolgen knows")
	}
	for _, t := range p.tools {
		if !json.Valid([]byte(t.parameters)) {
			return nil, fmt.Errorf("the schema of %q is not JSON", t.name)
		}
	}
	p.readHidden(file.Comments)
	p.hasAny = writesByReflection.Match(content)
	return p, nil
}

// indexDeclarations records a file's functions, constants and variables, and returns their names in its order.
func (p *toolPackage) indexDeclarations(file *ast.File) (names []string) {
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			p.funcs[decl.Name.Name] = decl
			names = append(names, decl.Name.Name)
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				if spec, ok := spec.(*ast.ValueSpec); ok && len(spec.Values) == 1 {
					p.values[spec.Names[0].Name] = spec.Values[0]
					names = append(names, spec.Names[0].Name)
				}
			}
		}
	}
	return names
}

// calleeName returns the name of the function or method that a call is to, if that is a selector.
func calleeName(call *ast.CallExpr) string {
	if call != nil {
		if selector, ok := call.Fun.(*ast.SelectorExpr); ok {
			return selector.Sel.Name
		}
	}
	return ""
}

// readSet adds the tools of a constructor such as NewTools, whose switch has a case for each.
func (p *toolPackage) readSet(set string, constructor *ast.FuncDecl) {
	cases := map[string]ast.Node{}
	for node := range ast.Preorder(constructor) {
		if clause, ok := node.(*ast.CaseClause); ok && len(clause.List) == 1 {
			cases[p.text(clause.List[0])] = clause
		}
	}
	for _, t := range p.addDefinitions(constructor) {
		t.set, t.binding = set, cases[t.name]
	}
}

// addDefinitions adds a tool for each definition that the code passes to a function, and returns those tools.
func (p *toolPackage) addDefinitions(code ast.Node) []*tool {
	first := len(p.tools)
	for node := range ast.Preorder(code) {
		call, ok := node.(*ast.CallExpr)
		if !ok {
			continue
		}
		for _, argument := range call.Args {
			literal, _ := p.values[types.ExprString(argument)].(*ast.CompositeLit)
			if literal != nil && strings.HasSuffix(types.ExprString(literal.Type), ".Definition") {
				p.tools = append(p.tools, p.readDefinition(literal))
			}
		}
	}
	return p.tools[first:]
}

func (p *toolPackage) readDefinition(literal *ast.CompositeLit) *tool {
	t := &tool{pkg: p, flags: map[string]bool{}}
	for _, element := range literal.Elts {
		field, ok := element.(*ast.KeyValueExpr)
		if !ok {
			continue
		}
		switch name := types.ExprString(field.Key); name {
		case "Name":
			t.name = p.text(field.Value)
		case "Title":
			t.title = p.text(field.Value)
		case "Description":
			t.description = p.text(field.Value)
		case "Parameters":
			t.parameters = p.text(field.Value)
		case "Output":
			t.results = p.text(field.Value)
		case "Timeout":
			t.timeout = types.ExprString(field.Value)
		default:
			t.flags[name] = types.ExprString(field.Value) == "true"
		}
	}
	return t
}

// text returns the value of a constant string, or of the one that a call such as
// codec.Schema is given.
func (p *toolPackage) text(expr ast.Expr) string {
	var text strings.Builder
	followed := map[string]bool{}
	var visit func(ast.Node) bool
	visit = func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.SelectorExpr:
			return false
		case *ast.BasicLit:
			piece, _ := strconv.Unquote(node.Value) // A number adds nothing.
			text.WriteString(piece)
		case *ast.Ident:
			if value := p.values[node.Name]; value != nil && !followed[node.Name] {
				followed[node.Name] = true
				ast.Inspect(value, visit)
			}
		}
		return true
	}
	ast.Inspect(expr, visit)
	return text.String()
}

// readHidden gives each tool its entries in the list of hidden fields, which is one of the comments.
func (p *toolPackage) readHidden(comments []*ast.CommentGroup) {
	byLabel := map[string]*tool{}
	for _, t := range p.tools {
		byLabel[model.ToolLabel(t.set, t.name)] = t
	}
	for _, group := range comments {
		paths, ok := model.ParseHiddenList(group.Text())
		p.listsHidden = p.listsHidden || ok
		for _, hidden := range paths {
			if t := byLabel[hidden.Tool]; t != nil {
				t.hidden = append(t.hidden, hidden)
			}
		}
	}
}

// tokens returns the estimated cost of a tool's definition, or zero for nil.
func (t *tool) tokens() int {
	if t == nil {
		return 0
	}
	definition := runtime.Definition{Name: t.name, Description: t.description, Parameters: codec.Schema(t.parameters)}
	return generator.Tool{Definition: definition}.Tokens()
}

// version is one version of a tool's arguments or result.
type version struct {
	root     *contract.Schema
	repeats  schema.Repeats
	decoding // It is empty for a result.
}

// readSchema reads one of a tool's schemas. The path of its arguments is "".
func readSchema(text, path string) (v version, err error) {
	document, err := jsontree.Parse([]byte(text))
	if err != nil {
		return v, err
	}
	markSecondTypes(document)
	if v.root, _, err = contract.Read(document, path); err != nil {
		return v, err
	}
	v.repeats, err = schema.ReadRepeats(text)
	return v, err
}
