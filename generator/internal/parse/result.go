package parse

import (
	"cmp"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/annotation"
	"github.com/toolgen/toolgen/generator/internal/gotype"
	"github.com/toolgen/toolgen/generator/internal/library"
	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/generator/internal/resolve"
)

const dropResult = "to do without the result, drop it with - in results="

// results reads what a tool returns. The option results= is at namesPos, if it is given.
func (p *parser) results(tool *model.Tool, source toolSource, namesPos token.Pos) {
	results := slices.Collect(source.obj.Signature().Results().Variables())
	if n := len(results); n > 0 && gotype.IsError(results[n-1].Type()) {
		tool.ReturnsError, results = true, results[:n-1]
	} else if n > 0 && gotype.ImplementsError(results[n-1].Type()) {
		p.Warnf(source.posOf(results[n-1]), "%s is a result, so the model takes it for a success; "+
			"return error to report a failure", p.TypeString(results[n-1].Type()))
	}
	if !p.nameResults(tool, results, cmp.Or(namesPos, source.pos)) {
		return
	}
	if i := slices.IndexFunc(results, func(v *types.Var) bool { return library.IsReply(v.Type()) }); i >= 0 {
		p.replyResult(tool, source, results[i])
		return
	}
	var kept []*types.Var
	var names []string
	for i, name := range tool.ResultNames {
		if name != model.Dropped {
			kept, names = append(kept, results[i]), append(names, name)
		}
	}
	annotations := p.resultAnnotations(tool, source, names)
	switch {
	case slices.ContainsFunc(kept, func(v *types.Var) bool { return gotype.IsError(v.Type()) }):
		p.Errorf(source.pos, "%s has an error that is not its last result; return it last, or drop it with - in results=",
			tool.GoName())
	case len(kept) == 1:
		u := resolve.Site{Pos: source.posOf(kept[0]), Chain: "the result of " + tool.GoName()}
		if tool.IsUsed {
			u.LeaveOut = dropResult
		}
		p.singleResult(tool, kept[0].Type(), u.Choosing(annotations[0], tool.Name))
		if len(annotations[0]) > 0 && (tool.Returns == model.Dynamic || tool.Returns == model.MCPContent) {
			p.Errorf(annotations[0][0].Pos, "the form of this result is only known at run time, so %s has no effect; remove it",
				annotations[0][0].Key)
		}
	case len(kept) > 1:
		object := new(model.Object)
		for i, result := range kept {
			u := resolve.Site{Pos: source.posOf(result), Chain: "the result " + names[i] + " of " + tool.GoName()}
			u.Name, u.LeaveOut = names[i], dropResult
			u = u.Choosing(annotations[i], tool.Name)
			if isMedia(result.Type()) || library.IsEnvelope(result.Type()) {
				p.resolver.Unsupported(result.Type(), u, "cannot be part of an object", "return it alone")
				continue
			}
			field := p.resolver.Results.Field(result.Type(), nil, "", u, annotation.JSONTag{})
			p.checkHasContent(field.Type, u)
			object.Fields = append(object.Fields, field)
		}
		tool.Returns, tool.Result = model.JSON, &model.Type{Kind: model.Struct, Object: object}
	}
}

// nameResults gives the tool a name for each result, from results= or else from the
// function's own, and reports whether it could.
func (p *parser) nameResults(tool *model.Tool, results []*types.Var, pos token.Pos) bool {
	if given := tool.ResultNames; given != nil {
		if len(given) != len(results) {
			p.Errorf(pos, "results= names %d, but %s returns %s; name each but a final error, with - to drop one",
				len(given), tool.GoName(), p.listResults(results, tool.ReturnsError))
		}
		return len(given) == len(results)
	}
	// An HTTP response beside other results is dropped. A response that is the only result is not dropped, since
	// nothing else would tell of a failure.
	shown := slices.DeleteFunc(slices.Clone(results), func(v *types.Var) bool { return resolve.IsHTTP(v.Type()) })
	for _, result := range results {
		name := model.Snake(result.Name())
		if len(shown) > 0 && !slices.Contains(shown, result) {
			name = model.Dropped
		} else if len(shown) > 1 && (name == "" || slices.Contains(tool.ResultNames, name)) {
			p.Errorf(pos, "%s returns %s, so its results need names; name each but a final error, as in results=value%s, "+
				"where - drops one", tool.GoName(), p.listResults(results, tool.ReturnsError), strings.Repeat(",-", len(results)-1))
			return false
		}
		tool.ResultNames = append(tool.ResultNames, name)
	}
	return true
}

// listResults spells the types of results, for a message.
func (p *parser) listResults(results []*types.Var, withError bool) string {
	var spelled []string
	for _, result := range results {
		spelled = append(spelled, p.TypeString(result.Type()))
	}
	if withError {
		spelled = append(spelled, "error")
	}
	return "(" + strings.Join(spelled, ", ") + ")"
}

// singleResult reads the one result that the model gets.
func (p *parser) singleResult(tool *model.Tool, t types.Type, u resolve.Site) {
	if tool.ReturnsMedia = isMedia(t); tool.ReturnsMedia {
		tool.Returns, tool.Result = model.Dynamic, &model.Type{Kind: model.Any, Go: t}
		return
	}
	if item, yieldsErrors := gotype.IteratorItem(t); item != nil {
		p.iteratorResult(tool, item, yieldsErrors, u)
		return
	}
	if p.unwrapResult(tool, t, u) {
		return
	}
	tool.Result = p.resolver.Results.Type(t, u)
	u.LeaveOut = "" // Dropping a builder is no remedy, since the call would still do nothing.
	p.checkHasContent(tool.Result, u)
	switch {
	case tool.Result.Kind == model.String || tool.Result.IsText:
		tool.Returns = model.PlainText
	case tool.Result.Kind == model.Any:
		tool.Returns = model.Dynamic
	default:
		tool.Returns = model.JSON
	}
}

// checkHasContent refuses a struct result that would always be written as {}, or a list of such structs. Such a struct
// is most often a builder, and the function that returns it has done nothing yet.
func (p *parser) checkHasContent(t *model.Type, u resolve.Site) {
	for t = t.Unwrapped(); t.Kind == model.List || t.Kind == model.Array || t.Kind == model.Map; {
		t = t.Elem.Unwrapped()
	}
	isStruct := t.Underlying().Kind == model.Struct || t.Kind == model.Opaque
	if isStruct && t.Go != nil && !library.IsMessage(t.Go) && gotype.HasOnlyUnexportedFields(t.Go) {
		p.resolver.Unsupported(t.Go, u, "has no exported fields, so the model would read {}",
			"if it is a builder, annotate a function that carries it out, and otherwise return a value with content")
	}
}

// isMedia reports whether t is runtime.Output or runtime.Media, a pointer to
// either, or a slice of Media.
func isMedia(t types.Type) bool {
	if slice, ok := types.Unalias(t).(*types.Slice); ok {
		return gotype.QualifiedName(slice.Elem()) == model.RuntimePath+".Media"
	}
	t, _ = gotype.Deref(t)
	return gotype.QualifiedName(t) == model.RuntimePath+".Media" || gotype.QualifiedName(t) == model.RuntimePath+".Output"
}

// unwrapResult reads a result that is a library's envelope, and reports whether t is one.
func (p *parser) unwrapResult(tool *model.Tool, t types.Type, u resolve.Site) bool {
	if library.IsMCPResult(t) {
		tool.Returns, tool.Result = model.MCPContent, &model.Type{Kind: model.Any, Go: t}
		return true
	}
	message, _ := library.ConnectMessage(t, "Response")
	if message != nil {
		tool.Returns, tool.Result, tool.InResponse = model.JSON, p.resolver.Results.Type(types.NewPointer(message), u), true
	}
	return message != nil
}
