package parse

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/annotation"
	"github.com/toolgen/toolgen/generator/internal/gotype"
	"github.com/toolgen/toolgen/generator/internal/library"
	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/generator/internal/prose"
	"github.com/toolgen/toolgen/generator/internal/report"
	"github.com/toolgen/toolgen/generator/internal/resolve"
)

// parameter is one of a function's parameters, with what comments say of it.
type parameter struct {
	*types.Var
	annotations annotation.List
	comments    []*ast.CommentGroup
	isVariadic  bool
	site        resolve.Site
	// connect is the package of the request that the function takes the value in, if any.
	connect *types.Package
}

const wholeArguments = "the whole of a tool's arguments"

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
		if param.annotations.Has("from") || param.annotations.Has("skip") {
			p.addHiddenParameter(object, param, &argument)
		} else if field := p.parameterField(param, argument); resolve.AddField(object, field) {
			argument.Member, shown = field, append(shown, param)
		}
		tool.Arguments = append(tool.Arguments, argument)
	}
	tool.Args = &model.Type{Kind: model.Struct, Object: object}
	if len(shown) == 1 && standsAlone(shown[0], object, source) {
		p.checkNoKeywords(shown[0])
		field := object.Fields[0]
		tool.Wrapper, tool.Args, field.Name = tool.Args, field.Type.Unwrapped(), ""
		field.Type.OrNull, tool.Args.OrNull = false, false
		p.resolver.CheckNoDefault(tool.Args, wholeArguments)
		return
	}
	var named []parameter
	for i, param := range shown {
		field := object.Fields[i]
		if param.annotations.Has("inline") {
			p.inline(object, field, param)
			continue
		}
		p.resolver.Later(func() { p.resolver.DefaultToFilled(field, param.site.Pos) })
		if name := param.site.Name; name == "" {
			remedy := "name it, since the model needs one"
			if !p.IsUserCode(source.obj) {
				remedy = "annotate a function of your own that names it and calls this one"
			}
			p.Errorf(param.site.Pos, "a parameter of %s has no name; %s", tool.GoName(), remedy)
		} else if slices.ContainsFunc(named, func(other parameter) bool { return other.site.Name == name }) {
			p.Errorf(param.site.Pos, "two parameters of %s are named %q in snake_case; rename one", tool.GoName(), name)
		}
		named = append(named, param)
	}
}

// standsAlone reports whether the one parameter that the model gives is a struct whose fields are the arguments.
func standsAlone(param parameter, object *model.Object, source toolSource) bool {
	// If a //toolgen:tool only skips the other parameters, the struct stays under its name, which callers rely on.
	isUsual := len(object.Hidden) > 0 && (len(object.Filled) > 0 || source.useComment != nil)
	return (isUsual || param.annotations.Has("inline")) && !param.annotations.Has("name") &&
		resolve.IsArgumentStruct(object.Fields[0].Type)
}

// readParameters returns the parameters after any context, less any call options.
func (p *parser) readParameters(tool *model.Tool, source toolSource) []parameter {
	signature := source.obj.Signature()
	var comments map[string][]*ast.CommentGroup
	if declared := source.declaration; declared.Syntax != nil {
		comments = prose.ParameterComments(p.Program.Fset, declared.File, declared.Syntax.Params)
	}
	var params []parameter
	for i, v := range slices.Collect(signature.Params().Variables()) {
		if i == 0 && tool.TakesContext {
			continue
		}
		chain := tool.GoName() + "(" + v.Name() + ")"
		params = append(params, parameter{
			Var:        v,
			comments:   comments[v.Name()],
			isVariadic: signature.Variadic() && i == signature.Params().Len()-1,
			site:       resolve.Site{Pos: source.posOf(v), Chain: chain, Name: model.Snake(v.Name())},
		})
	}
	own := p.parameterSettings(source, params, source.declaration.Comments...)
	given := p.parameterSettings(source, params, source.useComment)
	for i := range params {
		declared := annotation.CheckKeywords(p.Log, own[i], model.OnParam)
		params[i].annotations = annotation.Override(p.Log, declared, given[i], model.OnParam)
		params[i].unwrapRequest()
		params[i].site = params[i].site.Choosing(params[i].annotations, tool.Name)
		if name, ok := params[i].annotations.Find("name"); ok {
			params[i].site.Name = name.Value
		}
		if name := params[i].Name(); source.useComment != nil && model.Snake(name) != "" {
			params[i].site.LeaveOut = "to do without the parameter, write //toolgen:param " + name + " skip"
		}
	}
	return slices.DeleteFunc(params, isCallOptions)
}

// addHiddenParameter adds a parameter that the model does not give. The host fills it,
// or else it is always zero.
func (p *parser) addHiddenParameter(object *model.Object, param parameter, argument *model.Argument) {
	// Options such as ...func(*Config) can be skipped although generated code cannot write their type.
	argument.IsNil = !param.annotations.Has("from") && !p.CanName(param.Type()) &&
		types.AssignableTo(types.Typ[types.UntypedNil], param.Type())
	if !argument.IsNil {
		p.resolver.Arguments.RequireNameable(&model.Type{Kind: model.Any, Go: param.Type()}, param.site)
	}
	hidden := model.HiddenField{Name: param.site.Name, Reason: "skip"}
	if from, ok := param.annotations.Find("from"); ok {
		hidden.Reason = "from=" + from.Value
		if function := p.resolver.HostFunc(from, param.Type()); function != nil {
			filled := model.Filled{Selector: argument.Selector(), From: function, Varies: param.annotations.Has("varies")}
			object.Filled = append(object.Filled, filled)
		}
	}
	object.Hidden = append(object.Hidden, hidden)
}

// parameterField resolves a parameter that the model gives.
func (p *parser) parameterField(param parameter, argument model.Argument) *model.Field {
	u := param.site
	if u.Name == "" {
		u.Name = "_" // The parameter needs a name only if it is not the struct of the arguments.
	}
	description := prose.Description(param.Name(), u.Name, param.comments...)
	tag := annotation.JSONTag{OmitEmpty: param.isVariadic}
	field := p.resolver.Arguments.Field(param.Type(), param.annotations, description, u, tag)
	field.Type, field.Selector = p.resolver.Arguments.RequireNameable(field.Type, u), argument.Selector()
	field.Required = field.Required || param.connect != nil // A request always has a message.
	return field
}

// takesStruct makes the one parameter the tool's arguments, if it is a struct
// that is an object on the wire, or a pointer to one.
func (p *parser) takesStruct(tool *model.Tool, param parameter) bool {
	t, isPointer := gotype.Deref(param.Type())
	_, isStruct := t.Underlying().(*types.Struct)
	if !isStruct || gotype.WellKnown[gotype.QualifiedName(t)] != model.Invalid ||
		annotation.HasAnyOf(param.annotations, []string{"as", "from", "name", "skip"}) {
		return false
	}
	u := param.site
	u.Name = ""
	args := p.resolver.Arguments.RequireNameable(p.resolver.Arguments.Type(t, u), u)
	if args.Underlying().Kind != model.Invalid && !resolve.IsArgumentStruct(args) {
		return false
	}
	p.checkNoKeywords(param)
	p.resolver.CheckNoDefault(args, wholeArguments)
	p.resolver.ApplyChecks(args, param.annotations)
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

// checkNoKeywords reports a keyword that has no effect on a struct whose fields are arguments.
func (p *parser) checkNoKeywords(param parameter) {
	for _, s := range param.annotations {
		if s.Key != "keep" && s.Key != "inline" && s.Key != "check" {
			p.Errorf(s.Pos, "the arguments are the fields of the struct %s, so this has no effect; "+
				"use //toolgen:schema on a field, or //toolgen:field", param.Name())
			return
		}
	}
}

// parameterSettings returns what the //toolgen:param directives in comments say of each
// parameter, by its index.
func (p *parser) parameterSettings(
	source toolSource, params []parameter, comments ...*ast.CommentGroup,
) [][]annotation.Setting {
	found := make([][]annotation.Setting, len(params))
	var names []string
	for _, param := range params {
		names = append(names, param.Name())
	}
	for _, d := range annotation.Directives("param", comments...) {
		settings, whole := d.Settings(p.Log)
		if !whole && len(settings) < 2 {
			continue
		}
		if len(settings) == 0 || settings[0].HasValue {
			p.Errorf(d.Pos, "//toolgen:param does not name a parameter; write //toolgen:param NAME KEYWORDS")
			continue
		}
		name := settings[0].Key
		i := slices.IndexFunc(names, func(param string) bool { return param == name || model.Snake(param) == name })
		switch {
		case i < 0:
			fallback := "name one of (" + strings.Join(names, ", ") + "), or use //toolgen:schema for a field of a struct"
			p.Errorf(settings[0].Pos, "%s has no parameter %q; %s",
				source.obj.Name(), name, report.Suggest(name, names, fallback))
		case len(settings) == 1:
			p.Errorf(d.Pos, "//toolgen:param %s has no keywords; add some, or remove it", name)
		default:
			found[i] = append(found[i], settings[1:]...)
		}
	}
	return found
}

// isCallOptions reports whether a parameter is a client's final options. A parameter that has keywords, such as from=,
// never counts as options.
func isCallOptions(param parameter) bool {
	return param.isVariadic && len(param.annotations) == 0 && library.AreCallOptions(param.Type())
}

// unwrapRequest treats a connect request that the model gives as a pointer to the request's message.
func (param *parameter) unwrapRequest() {
	message, pkg := library.ConnectMessage(param.Type(), "Request")
	if message != nil && !annotation.HasAnyOf(param.annotations, []string{"from", "skip"}) {
		param.Var, param.connect = types.NewParam(param.Pos(), param.Pkg(), param.Name(), types.NewPointer(message)), pkg
	}
}
