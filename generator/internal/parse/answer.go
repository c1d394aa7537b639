package parse

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/runtime"
)

// answerInstruction comes before the type's description, since nothing forces the model to call the tool.
const answerInstruction = "Gives your final answer. Once you have all that you need, call this in place of a reply."

// answerType is a type with //toolgen:answer in its comment.
type answerType struct {
	name       *ast.Ident
	directives []directive
}

// answerTypes returns a file's top-level types that have the directive.
func answerTypes(file *ast.File) []answerType {
	var found []answerType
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
			if given := directives("answer", comments...); len(given) > 0 {
				found = append(found, answerType{spec.Name, given})
			}
		}
	}
	return found
}

// answersOf returns the answers of a file.
func (p *parser) answersOf(file *ast.File) []*model.Tool {
	var answers []*model.Tool
	for _, declared := range answerTypes(file) {
		if answer := p.answer(declared); answer != nil {
			answers = append(answers, answer)
		}
	}
	return answers
}

// answer reads an answer's type as the arguments of the tool that the model answers with. It returns nil if the type
// cannot be an answer at all.
func (p *parser) answer(declared answerType) *model.Tool {
	name, pos := declared.name.Name, declared.name.Pos()
	for _, d := range declared.directives {
		if settings, _ := p.settings(d); len(settings) > 0 {
			p.errorf(settings[0].pos, "//toolgen:answer takes nothing; put keywords in a //toolgen:schema line")
		}
	}
	obj := p.pkg.Source().Info.Defs[declared.name]
	if obj == nil || name == "_" {
		p.errorf(pos, "%s cannot be referred to; give it a name of its own", name)
		return nil
	}
	if generic, ok := obj.Type().(interface{ TypeParams() *types.TypeParamList }); ok && generic.TypeParams().Len() > 0 {
		p.errorf(pos, "%s is generic, so its fields' types are not known; put //toolgen:answer on an alias such as "+
			"type Text%[1]s = %[1]s[string]", name)
		return nil
	}
	const remedy = "declare a struct with a field of this type, and put //toolgen:answer on that"
	if _, isStruct := obj.Type().Underlying().(*types.Struct); !isStruct {
		p.errorf(pos, "%s is not a struct, and providers need an answer to be an object; %s", name, remedy)
		return nil
	}
	p.needDeclaration(name, pos)
	clear(p.expansions)
	u := useSite{pos: pos, chain: name}
	args := p.requireNameable(p.resolve(obj.Type(), u), u)
	if kind := args.Underlying().Kind; args.Kind == model.As || kind != model.Struct && kind != model.Invalid {
		p.errorf(pos, "%s is not written as an object of its fields, which an answer must; %s", name, remedy)
		return nil
	}
	args.OrNull = false // An answer is always an object.
	p.deferred = append(p.deferred, func() {
		if args.HasFilled() {
			p.errorf(pos, "%s holds a field with from=, but an answer is only the model's; "+
				"mark the field skip, and set it once you have the answer", name)
		}
	})
	description := strings.TrimSpace(answerInstruction + "\n\n" + args.Description)
	return &model.Tool{
		Definition: runtime.Definition{Name: runtime.AnswerTool, Description: description},
		Pos:        p.position(pos),
		IsAnswer:   true,
		Func:       name,
		Args:       args,
	}
}

// warnOfOtherAnswers reports the answers in a file that this build leaves out, and whether another build has them.
func (p *parser) warnOfOtherAnswers(file *ast.File, visible map[string]token.Pos) (found bool) {
	for _, declared := range answerTypes(file) {
		name, pos := declared.name.Name, declared.directives[0].pos
		if p.isTestFile(file) {
			p.errorf(pos, "an answer cannot be in a test file, since the generated file is not one; move %s", name)
		} else if !visible[name].IsValid() {
			p.warnf(pos, "%s is not generated, since build constraints exclude its file; pass -tags, or set GOOS",
				model.AnswerVariable(name))
			found = true
		}
	}
	return found
}

// checkAnswerNames reports the variables for answers that the package's own names are in the way of.
func (p *parser) checkAnswerNames(pkg *model.Package) {
	for _, answer := range pkg.Answers {
		variable := model.AnswerVariable(answer.Func)
		if pos := pkg.Declared[variable]; pos.IsValid() {
			p.errorf(pos, "the package declares %s, which toolgen generates for %s; rename one of them", variable, answer.Func)
		} else if pkg.Imported[variable] {
			p.errorAt(answer.Pos, "an import is named %s, which toolgen generates for %s; rename it", variable, answer.Func)
		}
	}
}
