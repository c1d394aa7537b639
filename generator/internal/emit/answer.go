package emit

import (
	"fmt"

	"github.com/dave/jennifer/jen"

	"github.com/toolgen/toolgen/generator/internal/model"
)

// answer writes the variable of a typed answer, with its definition. The decoder is the one that a tool would have.
func (e *emitter) answer(answer *model.Tool, schemas Schemas) {
	variable := model.AnswerVariable(answer.Func)
	definition := e.global(model.Unexported(variable) + "Definition")
	decode := e.rootDecoder(model.Capital(answer.Func), func() jen.Code { return jen.Id(answer.Func) }, answer.Args)
	e.declare(fmt.Sprintf("%s gets a [%s] from a model.", variable, answer.Func)).
		Var().Id(variable).Op("=").Add(e.codec("NewAnswer")).Call(jen.Id(definition), jen.Id(decode))
	e.declare().Var().Id(definition).Op("=").Add(e.runtime("Definition"), onePerLine("{", "}",
		jen.Id("Name").Op(":").Add(e.runtime("AnswerTool")),
		jen.Id("Description").Op(":").Add(wrapped(answer.Description)),
		jen.Id("Parameters").Op(":").Add(e.codec("Schema")).Call(rawJSON(schemas.Parameters, 1)),
	))
}
