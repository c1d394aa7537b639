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
	// For //toolgen:result, all values of one type count as one result, named after the first such field.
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
	// A failure's value may have the type of a success, as with 409 Conflict. It then takes that success's keywords.
	keywordsOf := func(value gotype.Field) annotation.List {
		if kind := kindOf(value); kind >= 0 {
			return annotations[kind]
		}
		return nil
	}
	losesFields := func(value gotype.Field) bool {
		return keywordsOf(value).Has("keep") || p.resolver.Results.LeavesOutField(value.Type())
	}
	values := successes
	tool.Reply = model.Reply{Successes: len(successes), HidesError: slices.ContainsFunc(others, losesFields)}
	if tool.Reply.HidesError {
		values = slices.Concat(successes, others)
	}
	// Failures count too, since the client may parse a success into the field for OpenAPI's default response.
	tool.Reply.HidesValue = slices.ContainsFunc(values, losesFields)
	for _, value := range values {
		at := u.Into("."+value.Name()).Choosing(keywordsOf(value), tool.Name)
		at.Name = value.Name()
		field := p.resolver.Results.Field(value.Type(), nil, "", at, annotation.JSONTag{OmitZero: true})
		field.Selector = model.Selector{{Name: value.Name()}}
		object.Fields = append(object.Fields, field)
	}
	tool.Returns, tool.Result = model.HTTPReply, &model.Type{Kind: model.Struct, Go: response.Type(), Object: object}
}
