package parse

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/model"
)

// parameters reads what a tool takes: one struct, or plain parameters.
func (p *parser) parameters(tool *model.Tool, function function, signature *types.Signature) {
	params := slices.Collect(signature.Params().Variables())
	if tool.TakesContext {
		params = params[1:]
	}
	settings := p.parameterSettings(function, params)
	if len(params) == 1 && !annotations(settings[params[0]]).has("as") && p.takesStruct(tool, params[0]) {
		if given := settings[params[0]]; len(given) > 0 {
			p.errorf(given[0].pos, "the arguments are the fields of the struct %s, so this has no effect; use //toolgen:schema on a field", params[0].Name())
		}
		return
	}
	if signature.Variadic() {
		tool.Passing = model.Variadic
	}
	comments := p.parameterComments(function)
	object, taken := new(model.Object), map[string]bool{}
	for i, param := range params {
		a := p.checkKeywords(settings[param], model.OnParam)
		u := useSite{pos: param.Pos(), chain: tool.GoName() + "(" + param.Name() + ")", name: model.Snake(param.Name())}
		goField := model.Exported(param.Name())
		for taken[goField] {
			goField += "_"
		}
		argument := model.Argument{Field: goField, Go: param.Type()}
		switch taken[goField] = true; {
		case a.has("skip"):
			object.Hidden = append(object.Hidden, model.Hidden{Name: u.name, Reason: "skip"})
			p.requireNameable(&model.Type{Kind: model.Any, Go: param.Type()}, u)
		case u.name == "":
			p.errorf(param.Pos(), "a parameter of %s has no name; name it, since the model needs one", tool.GoName())
		case slices.ContainsFunc(object.Fields, func(f *model.Field) bool { return f.Name == u.name }):
			p.errorf(param.Pos(), "two parameters of %s are named %q in snake_case; rename one", tool.GoName(), u.name)
		default:
			isVariadic := signature.Variadic() && i == len(params)-1
			field := p.field(param.Type(), a, Description(param.Name(), u.name, comments[param.Pos()]...), u, jsonTag{omitEmpty: isVariadic})
			field.Type = p.requireNameable(field.Type, u)
			field.Selector, argument.Member = model.Selector{{Name: goField}}, field
			object.Fields = append(object.Fields, field)
		}
		tool.Arguments = append(tool.Arguments, argument)
	}
	tool.Args = &model.Type{Kind: model.Struct, Object: object}
}

// takesStruct makes the one parameter the tool's arguments, if it is a struct
// that is an object on the wire, or a pointer to one.
func (p *parser) takesStruct(tool *model.Tool, param *types.Var) bool {
	t, isPointer := deref(param.Type())
	if _, isStruct := t.Underlying().(*types.Struct); !isStruct || wellKnown[qualifiedName(t)] != model.Invalid {
		return false
	}
	u := useSite{pos: param.Pos(), chain: tool.GoName() + "(" + param.Name() + ")"}
	args := p.requireNameable(p.resolve(t, u), u)
	if kind := args.Underlying().Kind; args.Kind == model.As || kind != model.Struct && kind != model.Invalid {
		return false
	}
	args.OrNull = false // The arguments are always an object.
	if tool.Args, tool.Passing = args, model.Value; isPointer {
		tool.Passing = model.Address
	}
	return true
}

// parameterSettings returns what the //toolgen:param directives say of each parameter.
func (p *parser) parameterSettings(function function, params []*types.Var) map[*types.Var][]setting {
	found := map[*types.Var][]setting{}
	var names []string
	for _, param := range params {
		names = append(names, param.Name())
	}
	for _, d := range directives("param", function.comments...) {
		settings, whole := p.settings(d)
		if !whole && len(settings) < 2 {
			continue
		}
		if len(settings) == 0 || settings[0].hasValue {
			p.errorf(d.pos, "//toolgen:param does not name a parameter; write //toolgen:param NAME KEYWORDS")
			continue
		}
		name := settings[0].key
		i := slices.IndexFunc(names, func(param string) bool { return param == name || model.Snake(param) == name })
		switch {
		case i < 0:
			fallback := "name one of (" + strings.Join(names, ", ") + "), or use //toolgen:schema for a field of a struct"
			p.errorf(settings[0].pos, "%s has no parameter %q; %s", function.name.Name, name, suggest(name, names, fallback))
		case len(settings) == 1:
			p.errorf(d.pos, "//toolgen:param %s has no keywords; add some, or remove it", name)
		default:
			found[params[i]] = append(found[params[i]], settings[1:]...)
		}
	}
	return found
}

// results reads what a tool returns.
func (p *parser) results(tool *model.Tool, signature *types.Signature, pos token.Pos) {
	results := slices.Collect(signature.Results().Variables())
	errorType := types.Universe.Lookup("error").Type()
	isError := func(v *types.Var) bool { return types.Identical(v.Type(), errorType) }
	if n := len(results); n > 0 && isError(results[n-1]) {
		tool.ReturnsError, results = true, results[:n-1]
	}
	if len(results) == 0 {
		return
	}
	if len(results) > 1 || isError(results[0]) {
		p.errorf(pos, "%s has results that a tool cannot have; return nothing, error, T, or (T, error)", tool.GoName())
		return
	}
	t := results[0].Type()
	if !tool.ReturnsError && t.Underlying() != types.Typ[types.Invalid] && types.AssignableTo(t, errorType) {
		p.warnf(results[0].Pos(), "%s is a result, so the model takes it for a success; return error to report a failure", p.typeString(t))
	}
	if isMedia(t) {
		tool.Returns, tool.Result = model.Dynamic, &model.Type{Kind: model.Any, Go: t}
		return
	}
	tool.Result = p.resolve(t, useSite{pos: results[0].Pos(), chain: "the result of " + tool.GoName(), result: true})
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
