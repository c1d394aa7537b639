package annotation

import (
	"fmt"
	"go/ast"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/generator/internal/prose"
	"github.com/toolgen/toolgen/generator/internal/report"
	"github.com/toolgen/toolgen/internal/spell"
)

// AnnotatedFunctions returns a file's tools. It reports every directive that
// would have no effect, since a tool or a limit would otherwise vanish silently.
func AnnotatedFunctions(log *report.Log, file *ast.File) []Function {
	placed := map[token.Pos]bool{}
	var tools []Function
	for _, function := range Functions(file) {
		if found := Directives("tool", function.Comments...); len(found) > 0 {
			tools = append(tools, function)
			for _, d := range append(found, besideTool(function.Comments...)...) {
				placed[d.Pos] = true
			}
		}
	}
	for _, answer := range AnswerTypes(file) {
		for _, d := range answer.Directives {
			placed[d.Pos] = true
		}
	}
	for _, d := range TopLevelDirectives(file) {
		placed[d.Pos] = true
	}
	for _, group := range TopLevelComments(file) {
		if len(Directives("use", group)) > 0 {
			for _, d := range besideTool(group) {
				placed[d.Pos] = true
			}
		}
	}
	placeSchema := func(where model.Place, comments ...*ast.CommentGroup) {
		for _, d := range Directives("schema", comments...) {
			placed[d.Pos] = true
		}
		CheckKeywords(log, SchemaSettings(log, comments), where) // Even if no tool reaches it.
	}
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.BlockStmt:
			for _, d := range localHidingDirectives(node) {
				placed[d.Pos] = true
			}
			return false
		case *ast.GenDecl:
			if node.Tok == token.TYPE && !node.Lparen.IsValid() {
				placeSchema(model.OnType, node.Doc)
			}
		case *ast.TypeSpec:
			placeSchema(model.OnType, node.Doc, node.Comment)
			reportTrailing(log, node.Comment)
		case *ast.StructType:
			for _, field := range node.Fields.List {
				placeSchema(model.OnField, field.Doc, field.Comment)
				reportTrailing(log, field.Comment)
			}
		}
		return true
	})
	for _, group := range file.Comments {
		for _, comment := range group.List {
			if placed[comment.Pos()] {
				continue
			}
			if problem := strayProblem(comment); problem != "" {
				log.Errorf(comment.Pos(), "%s", problem)
			}
		}
	}
	return tools
}

// besideTool returns the directives that belong to a //toolgen:tool or a //toolgen:use in the same comment.
func besideTool(comments ...*ast.CommentGroup) []Directive {
	return append(Directives("param", comments...), Directives("result", comments...)...)
}

// directiveSpec describes a directive.
type directiveSpec struct {
	name, takes, place string
}

const (
	atTopLevel = "in a comment of its own, at the top level of a file"
	atTool     = "in the doc comment of a function that has //toolgen:tool, or beside //toolgen:use"
)

var directiveSpecs = []directiveSpec{
	{"tool", "OPTIONS", "in the doc comment of a function, a method or an interface method"},
	{"param", "NAME KEYWORDS", atTool},
	{"result", "[NAME] KEYWORDS", atTool},
	{"schema", "KEYWORDS", "in the comment of a struct field or of a top-level type"},
	{"answer", "", "in the comment of a top-level struct type"},
	{"package", "OPTIONS", atTopLevel},
	{"use", "FUNCTION OPTIONS", atTopLevel},
	{"type", "TYPE KEYWORDS", atTopLevel},
	{"field", "TYPE.FIELD KEYWORDS", atTopLevel},
}

// nearDirective matches a comment that may be meant as a directive. It does not match an indented line, which is an
// example in a doc comment.
var nearDirective = regexp.MustCompile(`(?i)^(?:/{2,3}\p{Zs}?|/\*\s*)(?:go:|[+@])?toolgen\s*[:：](\s*)(\w*)(.*)`)

var (
	// colonless matches a directive that has lost its colon.
	colonless = regexp.MustCompile(`^//toolgen[ ._-](tool|param|result|schema|answer|package|use|type|field)\b`)
	// trailing matches a directive that follows other text on its line.
	trailing = regexp.MustCompile(`\s//\s?toolgen:schema\s`)
	// joined matches a directive that an editor's rewrapping has joined to the sentence before it.
	joined = regexp.MustCompile(`^// ?\S.*[.!?]\s+(?://\s?)?toolgen:(schema|tool|param|result|use)(?:\s|$)`)
)

const afterText = "//toolgen:%s has no effect after other text; give it a line of its own"

func reportTrailing(log *report.Log, group *ast.CommentGroup) {
	if group == nil {
		return
	}
	comment := group.List[0]
	if !strings.HasPrefix(comment.Text, "//"+directivePrefix) && trailing.MatchString(comment.Text) {
		log.Errorf(comment.Pos(), afterText, "schema")
	}
}

// strayProblem says what is wrong with a comment that looks like a directive, but has no effect where it is. It returns
// "" for any other comment.
func strayProblem(comment *ast.Comment) string {
	match := nearDirective.FindStringSubmatch(colonless.ReplaceAllString(comment.Text, "//toolgen:$1"))
	if match == nil {
		if match = joined.FindStringSubmatch(comment.Text); match != nil {
			return fmt.Sprintf(afterText, match[1])
		}
		return ""
	}
	var names []string
	for _, spec := range directiveSpecs {
		names = append(names, spec.name)
	}
	d, exact := AsDirective(comment)
	nearest := spell.Nearest(match[2], names)
	isProse := match[1] != "" && !exact && strings.Count(match[3], " ") > 2 && !strings.Contains(match[3], "=")
	switch i := slices.Index(names, d.Name); {
	case exact && i >= 0 && directiveSpecs[i].place == atTopLevel:
		return fmt.Sprintf("//toolgen:%s has no effect inside a declaration; put it %s", d.Name, atTopLevel)
	case exact && i >= 0:
		return fmt.Sprintf("//toolgen:%s has no effect here; put it %s, with no blank line in between",
			d.Name, directiveSpecs[i].place)
	case exact && slices.Contains(names, match[2]) && match[1] == "":
		return fmt.Sprintf("this is not a directive; put a space after //toolgen:%s", match[2])
	case nearest != "" && !isProse:
		return fmt.Sprintf("this is not a directive; did you mean //toolgen:%s, in lower case and without spaces?",
			nearest)
	case exact:
		return fmt.Sprintf("unknown directive //toolgen:%s; the directives are %s", d.Name, strings.Join(names, ", "))
	}
	return ""
}

// localHidingDirectives returns the directives in a function's body that only hide a
// field from results. Such a struct can reach the model inside an interface.
func localHidingDirectives(body *ast.BlockStmt) []Directive {
	var found []Directive
	for node := range ast.Preorder(body) {
		if syntax, ok := node.(*ast.StructType); ok {
			for _, field := range syntax.Fields.List {
				found = append(found, Directives("schema", field.Doc, field.Comment)...)
			}
		}
	}
	return slices.DeleteFunc(found, func(d Directive) bool {
		settings, _, err := splitDirective(d.args, d.argsPos)
		return err != nil || len(settings) != 1 || !HasAnyOf(settings, HidesFromResults)
	})
}

// ReadComment returns the description that these lines of a comment give to a declaration. isText is false if any line
// resembles a directive.
func ReadComment(lines []string, goName string) (description string, isText bool) {
	group, isText := new(ast.CommentGroup), true
	for _, line := range lines {
		comment := &ast.Comment{Text: line}
		isText = isText && strayProblem(comment) == ""
		group.List = append(group.List, comment)
	}
	return prose.Description(goName, model.Snake(goName), group), isText
}
