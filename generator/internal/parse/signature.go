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
	// connect is the package of the request that the function takes the value in, if any.
	connect *types.Package
}

// parameters reads what a tool takes: one struct, or plain parameters.
func (p *parser) parameters(tool *model.Tool, source toolSource) {
	params := p.readParameters(tool, source)
	if len(params) == 1 && p.takesStruct(tool, params[0]) {
		return
	}
	if len(params) > 0 && params[len(params)-1].isVariadic {
		tool.Passing = model.Variadic
	}
	object, taken := new(model.Object), map[string]bool{}
	var shown []parameter
	for _, param := range params {
		argument := model.Argument{Field: model.Exported(param.Name()), Go: param.Type(), Connect: param.connect}
		for taken[argument.Field] {
			argument.Field += "_"
		}
		taken[argument.Field] = true
		if param.annotations.has("from") || param.annotations.has("skip") {
			p.addHiddenParameter(object, param, &argument)
		} else if field := p.parameterField(param, argument); addField(object, field) {
			argument.Member, shown = field, append(shown, param)
		}
		tool.Arguments = append(tool.Arguments, argument)
	}
	tool.Args = &model.Type{Kind: model.Struct, Object: object}
	// Where one struct is all that is left for the model, its fields are the arguments.
	// Beside skip alone, //toolgen:tool keeps it under its name, which callers rely on.
	mayFlatten := len(object.Filled) > 0 || source.useComment != nil
	if mayFlatten && len(shown) == 1 && isArgumentStruct(object.Fields[0].Type) && len(object.Hidden) > 0 {
		p.checkNoKeywords(shown[0])
		field := object.Fields[0]
		tool.Wrapper, tool.Args, field.Name = tool.Args, field.Type.Unwrapped(), ""
		field.Type.OrNull, tool.Args.OrNull = false, false
		return
	}
	for i, param := range shown {
		p.deferred = append(p.deferred, func() { p.defaultToFilled(object.Fields[i], param.site.pos) })
		if name := param.site.name; name == "" {
			remedy := "name it, since the model needs one"
			if !p.isUserCode(source.obj) {
				remedy = "annotate a function of your own that names it and calls this one"
			}
			p.errorf(param.site.pos, "a parameter of %s has no name; %s", tool.GoName(), remedy)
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
	own := p.parameterSettings(source, params, source.declaration.comments...)
	given := p.parameterSettings(source, params, source.useComment)
	for i := range params {
		params[i].annotations = p.override(p.checkKeywords(own[i], model.OnParam), given[i], model.OnParam)
		params[i].unwrapRequest()
		if name := params[i].Name(); source.useComment != nil && model.Snake(name) != "" {
			params[i].site.leaveOut = "to do without the parameter, write //toolgen:param " + name + " skip"
		}
	}
	return slices.DeleteFunc(params, isCallOptions)
}

// addHiddenParameter adds a parameter that the model does not give. The host fills it,
// or else it is always zero.
func (p *parser) addHiddenParameter(object *model.Object, param parameter, argument *model.Argument) {
	// Options such as ...func(*Config) can be skipped although generated code cannot write their type.
	argument.IsNil = !param.annotations.has("from") && !p.canName(param.Type()) &&
		types.AssignableTo(types.Typ[types.UntypedNil], param.Type())
	if !argument.IsNil {
		p.requireNameable(&model.Type{Kind: model.Any, Go: param.Type()}, param.site)
	}
	hidden := model.Hidden{Name: param.site.name, Reason: "skip"}
	if from, ok := param.annotations.find("from"); ok {
		hidden.Reason = "from=" + from.value
		if function := p.hostFunc(from, param.Type()); function != nil {
			object.Filled = append(object.Filled, model.Filled{Selector: argument.Selector(), From: function})
		}
	}
	object.Hidden = append(object.Hidden, hidden)
}

// parameterField resolves a parameter that the model gives.
func (p *parser) parameterField(param parameter, argument model.Argument) *model.Field {
	u := param.site
	if u.name == "" {
		u.name = "_" // It needs a name only if it turns out not to be the struct of the arguments.
	}
	description := Description(param.Name(), u.name, param.comments...)
	field := p.field(param.Type(), param.annotations, description, u, jsonTag{omitEmpty: param.isVariadic})
	field.Type, field.Selector = p.requireNameable(field.Type, u), argument.Selector()
	field.Required = field.Required || param.connect != nil // A request always has a message.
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
	switch tool.Args, tool.Connect = args, param.connect; {
	case param.connect != nil:
		tool.Passing = model.InRequest
	case isPointer:
		tool.Passing = model.Address
	default:
		tool.Passing = model.Value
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
