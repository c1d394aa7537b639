package parse

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/annotation"
	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/generator/internal/resolve"
	"github.com/toolgen/toolgen/runtime"
)

// answerInstruction comes before the type's description, since nothing forces the model to call the tool.
const answerInstruction = "Gives your final answer. Once you have all that you need, call this in place of a reply."

// answersOf returns the answers of a file.
func (p *parser) answersOf(file *ast.File) []*model.Tool {
	var answers []*model.Tool
	for _, declared := range annotation.AnswerTypes(file) {
		if answer := p.answer(declared); answer != nil {
			answers = append(answers, answer)
		}
	}
	return answers
}

// answer reads an answer's type as the arguments of the tool that the model answers with. It returns nil if the type
// cannot be an answer at all.
func (p *parser) answer(declared annotation.AnswerType) *model.Tool {
	name, pos := declared.Name.Name, declared.Name.Pos()
	for _, d := range declared.Directives {
		if settings, _ := d.Settings(p.Log); len(settings) > 0 {
			p.Errorf(settings[0].Pos, "//toolgen:answer takes nothing; put keywords in a //toolgen:schema line")
		}
	}
	obj := p.Pkg.Source().Info.Defs[declared.Name]
	if obj == nil || name == "_" {
		p.Errorf(pos, "%s cannot be referred to; give it a name of its own", name)
		return nil
	}
	if generic, ok := obj.Type().(interface{ TypeParams() *types.TypeParamList }); ok && generic.TypeParams().Len() > 0 {
		p.Errorf(pos, "%s is generic, so its fields' types are not known; put //toolgen:answer on an alias such as "+
			"type Text%[1]s = %[1]s[string]", name)
		return nil
	}
	const remedy = "declare a struct with a field of this type, and put //toolgen:answer on that"
	if _, isStruct := obj.Type().Underlying().(*types.Struct); !isStruct {
		p.Errorf(pos, "%s is not a struct, and providers need an answer to be an object; %s", name, remedy)
		return nil
	}
	p.NeedDeclaration(name, pos)
	p.resolver.StartTool()
	u := resolve.Site{Pos: pos, Chain: name}
	args := p.resolver.Arguments.RequireNameable(p.resolver.Arguments.Type(obj.Type(), u), u)
	if kind := args.Underlying().Kind; args.Kind == model.As || kind != model.Struct && kind != model.Invalid {
		p.Errorf(pos, "%s is not written as an object of its fields, which an answer must; %s", name, remedy)
		return nil
	}
	args.OrNull = false // An answer is always an object.
	p.resolver.Later(func() {
		if args.HasFilled() {
			p.Errorf(pos, "%s holds a field with from=, but an answer is only the model's; "+
				"mark the field skip, and set it once you have the answer", name)
		}
		if args.HasChecks() {
			p.Errorf(pos, "%s holds a value with check=, which is not called for an answer; "+
				"use a type without it, and check the value once you have the answer", name)
		}
	})
	description := strings.TrimSpace(answerInstruction + "\n\n" + args.Description)
	return &model.Tool{
		Definition: runtime.Definition{Name: runtime.AnswerTool, Description: description},
		Pos:        p.Position(pos),
		IsAnswer:   true,
		Func:       name,
		Args:       args,
	}
}

// warnOfOtherAnswers warns of the answers in a file that this build leaves out. It returns whether another build has
// answers.
func (p *parser) warnOfOtherAnswers(file *ast.File, visible map[string]token.Pos) (found bool) {
	for _, declared := range annotation.AnswerTypes(file) {
		name, pos := declared.Name.Name, declared.Directives[0].Pos
		if p.IsTestFile(file) {
			p.Errorf(pos, "an answer cannot be in a test file, since the generated file is not one; move %s", name)
		} else if !visible[name].IsValid() {
			p.Warnf(pos, "%s is not generated, since build constraints exclude its file; pass -tags, or set GOOS",
				model.AnswerVariable(name))
			found = true
		}
	}
	return found
}

// checkAnswerNames reports each answer whose generated variable would clash with a name that the package declares.
func (p *parser) checkAnswerNames(pkg *model.Package) {
	for _, answer := range pkg.Answers {
		variable := model.AnswerVariable(answer.Func)
		if pos := pkg.Declared[variable]; pos.IsValid() {
			p.Errorf(pos, "the package declares %s, which toolgen generates for %s; rename one of them", variable, answer.Func)
		} else if pkg.Imported[variable] {
			p.ErrorAt(answer.Pos, "an import is named %s, which toolgen generates for %s; rename it", variable, answer.Func)
		}
	}
}
