package parse

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/toolgen/toolgen/generator/internal/annotation"
	"github.com/toolgen/toolgen/generator/internal/gotype"
	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/generator/internal/prose"
	"github.com/toolgen/toolgen/generator/internal/scope"
	"github.com/toolgen/toolgen/internal/toolname"
	"github.com/toolgen/toolgen/runtime"
)

// toolSource is a function that is to be a tool, with the comments on it.
type toolSource struct {
	obj         *types.Func
	receiver    *types.TypeName // Nil for a function.
	declaration annotation.Function
	pos         token.Pos // Of the function's name, in its declaration or in //toolgen:use.

	// These are set for //toolgen:use, and win over what the declaration says.
	useComment *ast.CommentGroup
	useOptions []annotation.Setting
}

// posOf returns where the user can act on a mistake in a parameter or a result.
func (s toolSource) posOf(v *types.Var) token.Pos {
	if s.useComment != nil {
		return s.pos
	}
	return v.Pos()
}

// annotatedTool reads a function that has //toolgen:tool. It returns nil if the function cannot be a tool at all.
func (p *parser) annotatedTool(function annotation.Function) *model.Tool {
	source := toolSource{declaration: function, pos: function.Name.Pos()}
	source.obj, _ = p.Pkg.Source().Info.Defs[function.Name].(*types.Func)
	if name := function.Name.Name; source.obj == nil || name == "_" || function.Declares == "init" {
		p.Errorf(source.pos, "%s cannot be called; give it a name of its own", name)
		return nil
	}
	if receiver := source.obj.Signature().Recv(); receiver != nil {
		pointee, _ := gotype.Deref(receiver.Type())
		named, ok := types.Unalias(pointee).(*types.Named)
		if !ok {
			p.Errorf(source.pos, "the receiver of %s is not a defined type; declare one for it", source.obj.Name())
			return nil
		}
		source.receiver = named.Obj()
	}
	p.NeedDeclaration(function.Declares, source.pos)
	return p.tool(source)
}

// tool reads a function's signature and comments. It returns nil if the function cannot be called.
func (p *parser) tool(source toolSource) *model.Tool {
	name, signature := source.obj.Name(), source.obj.Signature()
	tool := &model.Tool{
		Definition:   runtime.Definition{Name: model.Snake(name)},
		Pos:          p.Position(source.pos),
		Func:         name,
		Receiver:     source.receiver,
		IsUsed:       source.useComment != nil,
		TakesContext: signature.Params().Len() > 0 && gotype.IsContext(signature.Params().At(0).Type()),
	}
	home := source.obj.Pkg()
	if source.receiver != nil {
		home = source.receiver.Pkg()
		_, hasPointerReceiver := gotype.Deref(signature.Recv().Type())
		_, namesPointer := gotype.Deref(source.receiver.Type())
		tool.ByPointer = hasPointerReceiver && !namesPointer
	}
	if home.Path() != p.Pkg.Path() {
		tool.Package = home
	}
	if !p.checkCallable(tool, source) {
		return nil
	}
	given := p.applyOptions(tool, source)
	tool.Description = cmp.Or(
		prose.Description(name, tool.Name, source.useComment),
		prose.Description(name, tool.Name, source.declaration.Comments...))
	if tool.Description == "" {
		p.Errorf(source.pos, "%s has no description; "+
			"write a doc comment that tells the model what it does and when to use it",
			tool.GoName())
	}
	p.signatures = append(p.signatures, signature)
	p.resolver.StartTool()
	p.parameters(tool, source)
	p.results(tool, source, given["results"])
	if tool.Iterator != nil && tool.Iterator.Item == nil {
		p.Errorf(given["items"], "items= limits an iterator, and %s returns none; remove it", tool.GoName())
	}
	return tool
}

// checkCallable reports whether generated code knows enough to call a tool's function.
func (p *parser) checkCallable(tool *model.Tool, source toolSource) bool {
	isGeneric := source.obj.Signature().TypeParams().Len() > 0
	remedy := "annotate a function that calls it with concrete types"
	if source.receiver != nil {
		t := source.receiver.Type()
		if methods, ok := t.Underlying().(*types.Interface); ok && !methods.IsMethodSet() {
			p.Errorf(source.pos, "%s is a constraint, so no value has this method; annotate that of a concrete type",
				source.receiver.Name())
			return false
		}
		generic, ok := t.(interface{ TypeParams() *types.TypeParamList })
		if !isGeneric && ok && generic.TypeParams().Len() > 0 {
			isGeneric, remedy = true, remedy+", or "+scope.AliasRemedy
		}
	}
	if isGeneric {
		p.Errorf(source.pos, "%s is generic, so its types are not known; %s", tool.GoName(), remedy)
	}
	return !isGeneric
}

// optionsOf returns the options that a tool is given. A function that //toolgen:use names keeps the options of its own
// //toolgen:tool, such as approve, except set=.
func (p *parser) optionsOf(source toolSource) []annotation.Setting {
	var own []annotation.Setting
	for _, d := range annotation.Directives("tool", source.declaration.Comments...) {
		settings, _ := d.Settings(p.Log)
		own = append(own, settings...)
	}
	if source.useComment != nil {
		own = slices.DeleteFunc(own, func(s annotation.Setting) bool {
			return s.Key == "set" || annotation.List(source.useOptions).Has(s.Key)
		})
	}
	return append(own, source.useOptions...)
}

// applyOptions sets a tool's options, and returns their positions.
func (p *parser) applyOptions(tool *model.Tool, source toolSource) map[string]token.Pos {
	var settings []annotation.Setting
	for _, s := range p.optionsOf(source) {
		switch {
		case s.Key == "description":
			p.Errorf(s.Pos, "a tool's description is its doc comment; move the text there")
		case s.Key == "keep":
			p.Errorf(s.Pos, "keep is not an option of a tool; put it in //toolgen:result, or in //toolgen:param NAME")
		case model.FindKeyword(s.Key) != nil && s.Key != "name" && s.Key != "title" && s.Key != "readOnly":
			p.Errorf(s.Pos, "%s is a keyword for a value, not an option of a tool; put it in //toolgen:param NAME", s.Key)
		default:
			settings = append(settings, s)
		}
	}
	given := annotation.SetOptions(p.Log, annotation.ToolOptions, tool, settings)
	if tool.ReadOnly && tool.Destructive {
		p.Errorf(given["destructive"], "destructive contradicts readonly; remove one")
	}
	if err := toolname.Check([]string{tool.Name}); err != nil {
		p.Errorf(cmp.Or(given["name"], source.pos), "%v; choose one that does with name=", err)
	}
	return given
}
