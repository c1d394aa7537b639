package parse

import (
	"go/types"
	"slices"

	"github.com/toolgen/toolgen/generator/internal/annotation"
	"github.com/toolgen/toolgen/generator/internal/gotype"
	"github.com/toolgen/toolgen/generator/internal/library"
	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/generator/internal/resolve"
)

// replyResult reads a result that is the response of a generated REST client.
func (p *parser) replyResult(tool *model.Tool, source toolSource, response *types.Var) {
	u := resolve.Site{Pos: source.posOf(response), Chain: "the result of " + tool.GoName()}
	if len(tool.ResultNames) > 1 || tool.ResultNames[0] == model.Dropped {
		p.resolver.Unsupported(response.Type(), u, "has the status that says whether the call failed",
			"make it the one result, and do not drop it")
		return
	}
	successes, others := library.ReplyValues(response.Type())
	// To //toolgen:result, the values of one type are one result, which has the name of the first.
	var kinds []types.Type
	var names []string
	kindOf := func(value gotype.Field) int {
		return slices.IndexFunc(kinds, func(t types.Type) bool { return types.Identical(t, value.Type()) })
	}
	for _, value := range successes {
		if kindOf(value) < 0 {
			kinds, names = append(kinds, value.Type()), append(names, value.Name())
		}
	}
	annotations, object := p.resultAnnotations(tool, source, names), new(model.Object)
	for _, value := range successes {
		chosen := annotations[kindOf(value)]
		at := u.Into("."+value.Name()).Choosing(chosen, tool.Name)
		at.Name = value.Name()
		field := p.resolver.Results.Field(value.Type(), nil, "", at, annotation.JSONTag{OmitZero: true})
		field.Selector = model.Selector{{Name: value.Name()}}
		object.Fields = append(object.Fields, field)
		tool.Reply.HidesValue = tool.Reply.HidesValue || chosen.Has("keep") || p.resolver.Results.LeavesOutField(value.Type())
	}
	tool.Reply.HidesError = slices.ContainsFunc(others, func(value gotype.Field) bool {
		return p.resolver.Results.LeavesOutField(value.Type())
	})
	// The value for OpenAPI's default may be that of a success.
	tool.Reply.HidesValue = tool.Reply.HidesValue || tool.Reply.HidesError
	tool.Returns, tool.Result = model.HTTPReply, &model.Type{Kind: model.Struct, Go: response.Type(), Object: object}
}
