package parse

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/model"
)

// parameter is one of a function's parameters, with what comments say of it.
type parameter struct {
	*types.Var
	annotations annotations
	comments    []*ast.CommentGroup
	isVariadic  bool
	site        useSite
}

// parameters reads what a tool takes: one struct, or plain parameters.
func (p *parser) parameters(tool *model.Tool, source toolSource) {
	params := p.readParameters(tool, source)
	if len(params) == 1 && (p.takesRequest(tool, params[0]) || p.takesStruct(tool, params[0])) {
		return
	}
	if len(params) > 0 && params[len(params)-1].isVariadic {
		tool.Passing = model.Variadic
	}
	object, taken := new(model.Object), map[string]bool{}
	var shown []parameter
	for _, param := range params {
		argument := model.Argument{Field: model.Exported(param.Name()), Go: param.Type()}
		for taken[argument.Field] {
			argument.Field += "_"
		}
		taken[argument.Field] = true
		selector := model.Selector{{Name: argument.Field}}
		if param.annotations.has("from") || param.annotations.has("skip") {
			p.addHiddenParameter(object, param, selector)
		} else if field := p.parameterField(param, selector); addField(object, field) {
			argument.Member, shown = field, append(shown, param)
		}
		tool.Arguments = append(tool.Arguments, argument)
	}
	tool.Args = &model.Type{Kind: model.Struct, Object: object}
	if len(object.Filled) > 0 && len(shown) == 1 && isArgumentStruct(object.Fields[0].Type) {
		// All that is left for the model is one struct, so its fields are the arguments.
		p.checkNoKeywords(shown[0])
		field := object.Fields[0]
		tool.Wrapper, tool.Args, field.Name = tool.Args, field.Type.Unwrapped(), ""
		field.Type.OrNull, tool.Args.OrNull = false, false
		return
	}
	for i, param := range shown {
		if name := param.site.name; name == "" {
			p.errorf(param.site.pos, "a parameter of %s has no name; name it, since the model needs one", tool.GoName())
		} else if slices.ContainsFunc(shown[:i], func(other parameter) bool { return other.site.name == name }) {
			p.errorf(param.site.pos, "two parameters of %s are named %q in snake_case; rename one", tool.GoName(), name)
		}
	}
}

// readParameters returns the parameters after any context, less any call options.
func (p *parser) readParameters(tool *model.Tool, source toolSource) []parameter {
	signature := source.obj.Signature()
	comments := p.parameterComments(source.declaration)
	var params []parameter
	for i, v := range slices.Collect(signature.Params().Variables()) {
		if i == 0 && tool.TakesContext {
			continue
		}
		params = append(params, parameter{
			Var:        v,
			comments:   comments[v.Name()],
			isVariadic: signature.Variadic() && i == signature.Params().Len()-1,
			site:       useSite{pos: source.posOf(v), chain: tool.GoName() + "(" + v.Name() + ")", name: model.Snake(v.Name())},
		})
	}
	params = slices.DeleteFunc(params, isCallOptions)
	own := p.parameterSettings(source, params, source.declaration.comments...)
	given := p.parameterSettings(source, params, source.useComment)
	for i := range params {
		params[i].annotations = p.override(p.checkKeywords(own[i], model.OnParam), given[i], model.OnParam)
	}
	return params
}

// addHiddenParameter adds a parameter that the model does not give. The host fills it,
// or else it is always zero.
func (p *parser) addHiddenParameter(object *model.Object, param parameter, selector model.Selector) {
	p.requireNameable(&model.Type{Kind: model.Any, Go: param.Type()}, param.site)
	hidden := model.Hidden{Name: param.site.name, Reason: "skip"}
	if from, ok := param.annotations.find("from"); ok {
		hidden.Reason = "from=" + from.value
		if function := p.hostFunc(from, param.Type()); function != nil {
			object.Filled = append(object.Filled, model.Filled{Selector: selector, From: function})
		}
	}
	object.Hidden = append(object.Hidden, hidden)
}

// parameterField resolves a parameter that the model gives.
func (p *parser) parameterField(param parameter, selector model.Selector) *model.Field {
	u := param.site
	if u.name == "" {
		u.name = "_" // It needs a name only if it turns out not to be the struct of the arguments.
	}
	description := Description(param.Name(), u.name, param.comments...)
	field := p.field(param.Type(), param.annotations, description, u, jsonTag{omitEmpty: param.isVariadic})
	field.Type, field.Selector = p.requireNameable(field.Type, u), selector
	return field
}

// takesStruct makes the one parameter the tool's arguments, if it is a struct
// that is an object on the wire, or a pointer to one.
func (p *parser) takesStruct(tool *model.Tool, param parameter) bool {
	t, isPointer := deref(param.Type())
	_, isStruct := t.Underlying().(*types.Struct)
	if !isStruct || wellKnown[qualifiedName(t)] != model.Invalid ||
		hasAnyOf(param.annotations, []string{"as", "from", "skip"}) {
		return false
	}
	u := param.site
	u.name = ""
	args := p.requireNameable(p.resolve(t, u), u)
	if args.Underlying().Kind != model.Invalid && !isArgumentStruct(args) {
		return false
	}
	p.checkNoKeywords(param)
	args.OrNull = false // The arguments are always an object.
	if tool.Args, tool.Passing = args, model.Value; isPointer {
		tool.Passing = model.Address
	}
	return true
}

// isArgumentStruct reports whether t is a plain struct or message, or a pointer to one.
func isArgumentStruct(t *model.Type) bool {
	if t.Kind == model.Pointer {
		t = t.Elem
	}
	if t.Kind == model.Message {
		t = t.Elem
	}
	return t == t.Unwrapped() && t.Underlying().Kind == model.Struct
}

// checkNoKeywords reports a keyword on the struct whose fields are the arguments.
func (p *parser) checkNoKeywords(param parameter) {
	if len(param.annotations) > 0 {
		p.errorf(param.annotations[0].pos, "the arguments are the fields of the struct %s, so this has no effect; "+
			"use //toolgen:schema on a field, or //toolgen:field", param.Name())
	}
}

// parameterSettings returns what the //toolgen:param directives in comments say of each
// parameter, by its index.
func (p *parser) parameterSettings(source toolSource, params []parameter, comments ...*ast.CommentGroup) [][]setting {
	found := make([][]setting, len(params))
	var names []string
	for _, param := range params {
		names = append(names, param.Name())
	}
	for _, d := range directives("param", comments...) {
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
			p.errorf(settings[0].pos, "%s has no parameter %q; %s", source.obj.Name(), name, suggest(name, names, fallback))
		case len(settings) == 1:
			p.errorf(d.pos, "//toolgen:param %s has no keywords; add some, or remove it", name)
		default:
			found[i] = append(found[i], settings[1:]...)
		}
	}
	return found
}
