package parse

import (
	"cmp"
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/model"
)

func setResults(tool *model.Tool, value string) error {
	tool.ResultNames = strings.Split(value, ",")
	for i, name := range tool.ResultNames {
		if name == "" || strings.TrimSpace(name) != name {
			return fmt.Errorf("results=%s is not a list of names; write them with commas between, and - to drop one", value)
		}
		if name != model.Dropped && slices.Contains(tool.ResultNames[:i], name) {
			return fmt.Errorf("results=%s has %s twice; rename one", value, name)
		}
	}
	return nil
}

var errorType = types.Universe.Lookup("error").Type()

func isError(t types.Type) bool { return types.Identical(t, errorType) }

func implementsError(t types.Type) bool {
	return t.Underlying() != types.Typ[types.Invalid] && types.AssignableTo(t, errorType)
}

const dropResult = "to do without the result, drop it with - in results="

// results reads what a tool returns. The option results= is at namesPos, if it is given.
func (p *parser) results(tool *model.Tool, source toolSource, namesPos token.Pos) {
	results := slices.Collect(source.obj.Signature().Results().Variables())
	if n := len(results); n > 0 && isError(results[n-1].Type()) {
		tool.ReturnsError, results = true, results[:n-1]
	} else if n > 0 && implementsError(results[n-1].Type()) {
		p.warnf(source.posOf(results[n-1]), "%s is a result, so the model takes it for a success; "+
			"return error to report a failure", p.typeString(results[n-1].Type()))
	}
	if !p.nameResults(tool, results, cmp.Or(namesPos, source.pos)) {
		return
	}
	var kept []*types.Var
	var names []string
	for i, name := range tool.ResultNames {
		if name != model.Dropped {
			kept, names = append(kept, results[i]), append(names, name)
		}
	}
	switch {
	case slices.ContainsFunc(kept, func(v *types.Var) bool { return isError(v.Type()) }):
		p.errorf(source.pos, "%s has an error that is not its last result; return it last, or drop it with - in results=",
			tool.GoName())
	case len(kept) == 1:
		u := useSite{pos: source.posOf(kept[0]), chain: "the result of " + tool.GoName(), result: true}
		if tool.IsUsed {
			u.leaveOut = dropResult
		}
		p.singleResult(tool, kept[0].Type(), u)
	case len(kept) > 1:
		object := new(model.Object)
		for i, result := range kept {
			u := useSite{pos: source.posOf(result), chain: "the result " + names[i] + " of " + tool.GoName(), result: true}
			u.name, u.leaveOut = names[i], dropResult
			if isMedia(result.Type()) || isEnvelope(result.Type()) {
				p.unsupported(result.Type(), u, "cannot be part of an object", "return it alone")
				continue
			}
			object.Fields = append(object.Fields, p.field(result.Type(), nil, "", u, jsonTag{}))
		}
		tool.Returns, tool.Result = model.JSON, &model.Type{Kind: model.Struct, Object: object}
	}
}

// nameResults gives the tool a name for each result, from results= or else from the
// function's own, and reports whether it could.
func (p *parser) nameResults(tool *model.Tool, results []*types.Var, pos token.Pos) bool {
	if given := tool.ResultNames; given != nil {
		if len(given) != len(results) {
			p.errorf(pos, "results= names %d, but %s returns %s; name each but a final error, with - to drop one",
				len(given), tool.GoName(), p.listResults(results, tool.ReturnsError))
		}
		return len(given) == len(results)
	}
	for _, result := range results {
		name := model.Snake(result.Name())
		if len(results) > 1 && (name == "" || slices.Contains(tool.ResultNames, name)) {
			p.errorf(pos, "%s returns %s, so its results need names; name each but a final error, as in results=value%s, "+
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
		spelled = append(spelled, p.typeString(result.Type()))
	}
	if withError {
		spelled = append(spelled, "error")
	}
	return "(" + strings.Join(spelled, ", ") + ")"
}

// singleResult reads the one result that the model gets.
func (p *parser) singleResult(tool *model.Tool, t types.Type, u useSite) {
	if isMedia(t) {
		tool.Returns, tool.Result = model.Dynamic, &model.Type{Kind: model.Any, Go: t}
		return
	}
	if item, yieldsErrors := iteratorItem(t); item != nil {
		p.iteratorResult(tool, item, yieldsErrors, u)
		return
	}
	if p.unwrapResult(tool, t, u) {
		return
	}
	tool.Result = p.resolve(t, u)
	switch tool.Result.Kind {
	case model.String:
		tool.Returns = model.PlainText
	case model.Any:
		tool.Returns = model.Dynamic
	default:
		tool.Returns = model.JSON
	}
}

// isMedia reports whether t is runtime.Output or runtime.Media, a pointer to
// either, or a slice of Media.
func isMedia(t types.Type) bool {
	if slice, ok := types.Unalias(t).(*types.Slice); ok {
		return qualifiedName(slice.Elem()) == model.RuntimePath+".Media"
	}
	t, _ = deref(t)
	return qualifiedName(t) == model.RuntimePath+".Media" || qualifiedName(t) == model.RuntimePath+".Output"
}
