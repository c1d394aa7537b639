package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/toolgen/toolgen/generator/internal/model"
)

// reply returns the statements that turn a REST client's response into a result: its parsed value, or else its status
// and body. Every path through the statements ends in a return.
func (e *emitter) reply(t *tool) []jen.Code {
	response := place{code: e.id("result")}
	redirects := e.qualified(model.CodecPath+"/redirect", "redirect", "Check").Call(response.field("HTTPResponse").value())
	code := []jen.Code{
		jen.If(e.id("err").Op(":=").Add(redirects), e.id("err").Op("!=").Nil()).Block(jen.Return(e.id("err"))),
	}
	for i, field := range t.Result.Fields {
		at := response.field(field.Selector[0].Name)
		isSet := at.value().Op("!=").Nil()
		if field.Type.NotNil() != field.Type {
			at = at.pointee(field.Type.Go)
		}
		write := e.encode(field.Type.NotNil(), at, e.id("e"))
		if i < t.Reply.Successes {
			write = append(write, jen.Return(jen.Nil()))
		}
		code = append(code, jen.If(isSet).Block(write...))
	}
	fields := []jen.Code{
		jen.Id("Status").Op(":").Add(e.id("result")).Dot("StatusCode").Call(),
		jen.Id("Body").Op(":").Add(e.id("result")).Dot("Body"),
	}
	if t.Reply.HidesValue {
		fields = append(fields, jen.Id("HidesValue").Op(":").True())
	}
	if t.Reply.HidesError {
		fields = append(fields, jen.Id("HidesError").Op(":").True())
	}
	return append(code, jen.Return(e.id("e").Dot("Reply").Call(e.codec("Reply").Values(fields...))))
}
