package parse

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"time"

	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/internal/toolname"
	"github.com/toolgen/toolgen/runtime"
)

var toolOptions = []option[model.Tool]{
	{"name", "TEXT", setText(func(t *model.Tool) *string { return &t.Name }),
		"The tool's name, in place of the snake_case Go name."},
	{"title", "TEXT", setText(func(t *model.Tool) *string { return &t.Title }), "A name for people."},
	{"set", "NAME", setSet, "Puts the tool in NewNAMETools, in place of NewTools."},
	{"timeout", "DURATION", setTimeout, "A deadline on the tool's context, such as 30s."},
	{"results", "NAME,NAME", setResults, "Names each result but a final error; - drops one."},
	{"items", "COUNT", setItems, "The most items to take from an iterator that it returns; 100 by default."},
	{"readonly", "", setFlag(func(t *model.Tool) *bool { return &t.ReadOnly }), "The tool changes nothing."},
	{"idempotent", "", setFlag(func(t *model.Tool) *bool { return &t.Idempotent }),
		"A repeated call has no further effect."},
	{"destructive", "", setFlag(func(t *model.Tool) *bool { return &t.Destructive }),
		"The tool may overwrite or delete."},
	{"approve", "", setFlag(func(t *model.Tool) *bool { return &t.Approve }), "Each call needs an explicit yes."},
	{"parallel", "", setFlag(func(t *model.Tool) *bool { return &t.Parallel }),
		"Calls may run beside those of other parallel tools."},
	{"nolint", "RULES", setNoLint, "Turns off rules of toolgen lint for the tool; commas separate them."},
}

func setText(field func(*model.Tool) *string) func(*model.Tool, string) error {
	return func(tool *model.Tool, value string) error {
		*field(tool) = value
		return nil
	}
}

func setFlag(field func(*model.Tool) *bool) func(*model.Tool, string) error {
	return func(tool *model.Tool, _ string) error {
		*field(tool) = true
		return nil
	}
}

func setNoLint(tool *model.Tool, rules string) error {
	tool.NoLint = strings.Split(rules, ",")
	return nil
}

func setSet(tool *model.Tool, value string) error {
	if tool.Set = model.Capital(value); !token.IsIdentifier(tool.Set) {
		return fmt.Errorf("set=%s cannot be part of a function's name; use a Go identifier, such as Admin", value)
	}
	return nil
}

func setTimeout(tool *model.Tool, value string) (err error) {
	if tool.Timeout, err = time.ParseDuration(value); err != nil || tool.Timeout <= 0 {
		return fmt.Errorf("timeout=%s is not a positive duration; give one with its unit, such as 30s", value)
	}
	if !tool.TakesContext {
		return errors.New("timeout= is a deadline on a context, and the function takes none; " +
			"add ctx context.Context as its first parameter")
	}
	return nil
}

// toolSource is a function that is to be a tool, with the comments on it.
type toolSource struct {
	obj         *types.Func
	receiver    *types.TypeName // Nil for a function.
	declaration function
	pos         token.Pos // Of the function's name, in its declaration or in //toolgen:use.

	// These are set for //toolgen:use, and win over what the declaration says.
	useComment *ast.CommentGroup
	useOptions []setting
}

// posOf returns where the user can act on a mistake in a parameter or a result.
func (s toolSource) posOf(v *types.Var) token.Pos {
	if s.useComment != nil {
		return s.pos
	}
	return v.Pos()
}

// annotatedTool reads a function that has //toolgen:tool. It returns nil if that
// cannot be a tool at all.
func (p *parser) annotatedTool(function function) *model.Tool {
	source := toolSource{declaration: function, pos: function.name.Pos()}
	source.obj, _ = p.pkg.Source().Info.Defs[function.name].(*types.Func)
	if name := function.name.Name; source.obj == nil || name == "_" || function.declares == "init" {
		p.errorf(source.pos, "%s cannot be called; give it a name of its own", name)
		return nil
	}
	if receiver := source.obj.Signature().Recv(); receiver != nil {
		pointee, _ := deref(receiver.Type())
		named, ok := types.Unalias(pointee).(*types.Named)
		if !ok {
			p.errorf(source.pos, "the receiver of %s is not a defined type; declare one for it", source.obj.Name())
			return nil
		}
		source.receiver = named.Obj()
	}
	p.needDeclaration(function.declares, source.pos)
	return p.tool(source)
}

// tool reads a function's signature and comments. It returns nil if it cannot be called.
func (p *parser) tool(source toolSource) *model.Tool {
	name, signature := source.obj.Name(), source.obj.Signature()
	tool := &model.Tool{
		Definition:   runtime.Definition{Name: model.Snake(name)},
		Pos:          p.position(source.pos),
		Func:         name,
		Receiver:     source.receiver,
		IsUsed:       source.useComment != nil,
		TakesContext: signature.Params().Len() > 0 && isContext(signature.Params().At(0).Type()),
	}
	home := source.obj.Pkg()
	if source.receiver != nil {
		home = source.receiver.Pkg()
		_, hasPointerReceiver := deref(signature.Recv().Type())
		_, namesPointer := deref(source.receiver.Type())
		tool.ByPointer = hasPointerReceiver && !namesPointer
	}
	if home.Path() != p.pkg.Path() {
		tool.Package = home
	}
	if !p.checkCallable(tool, source) {
		return nil
	}
	given := p.applyOptions(tool, source)
	tool.Description = cmp.Or(
		Description(name, tool.Name, source.useComment), Description(name, tool.Name, source.declaration.comments...))
	if tool.Description == "" {
		p.errorf(source.pos, "%s has no description; "+
			"write a doc comment that tells the model what it does and when to use it",
			tool.GoName())
	}
	clear(p.expansions)
	p.parameters(tool, source)
	p.results(tool, source, given["results"])
	if tool.Iterator != nil && tool.Iterator.Item == nil {
		p.errorf(given["items"], "items= limits an iterator, and %s returns none; remove it", tool.GoName())
	}
	return tool
}

// aliasRemedy says how a method of a generic type becomes a tool.
const aliasRemedy = "declare an alias such as type Users = Store[User], and write //toolgen:use Users.Method"

// checkCallable reports whether generated code knows enough to call a tool's function.
func (p *parser) checkCallable(tool *model.Tool, source toolSource) bool {
	isGeneric := source.obj.Signature().TypeParams().Len() > 0
	remedy := "annotate a function that calls it with concrete types"
	if source.receiver != nil {
		t := source.receiver.Type()
		if methods, ok := t.Underlying().(*types.Interface); ok && !methods.IsMethodSet() {
			p.errorf(source.pos, "%s is a constraint, so no value has this method; annotate that of a concrete type",
				source.receiver.Name())
			return false
		}
		generic, ok := t.(interface{ TypeParams() *types.TypeParamList })
		if !isGeneric && ok && generic.TypeParams().Len() > 0 {
			isGeneric, remedy = true, remedy+", or "+aliasRemedy
		}
	}
	if isGeneric {
		p.errorf(source.pos, "%s is generic, so its types are not known; %s", tool.GoName(), remedy)
	}
	return !isGeneric
}

// optionsOf returns the options that a tool is given. One that is used from elsewhere
// keeps those of its own //toolgen:tool, such as approve, but not that package's set.
func (p *parser) optionsOf(source toolSource) []setting {
	var own []setting
	for _, d := range directives("tool", source.declaration.comments...) {
		settings, _ := p.settings(d)
		own = append(own, settings...)
	}
	if source.useComment != nil {
		own = slices.DeleteFunc(own, func(s setting) bool {
			return s.key == "set" || annotations(source.useOptions).has(s.key)
		})
	}
	return append(own, source.useOptions...)
}

// applyOptions sets a tool's options, and returns their positions.
func (p *parser) applyOptions(tool *model.Tool, source toolSource) map[string]token.Pos {
	var settings []setting
	for _, s := range p.optionsOf(source) {
		switch {
		case s.key == "description":
			p.errorf(s.pos, "a tool's description is its doc comment; move the text there")
		case model.FindKeyword(s.key) != nil && s.key != "title" && s.key != "readOnly":
			p.errorf(s.pos, "%s is a keyword for a value, not an option of a tool; put it in //toolgen:param NAME", s.key)
		default:
			settings = append(settings, s)
		}
	}
	given := setOptions(p, toolOptions, tool, settings)
	if tool.ReadOnly && tool.Destructive {
		p.errorf(given["destructive"], "destructive contradicts readonly; remove one")
	}
	if err := toolname.Check([]string{tool.Name}); err != nil {
		p.errorf(cmp.Or(given["name"], source.pos), "%v; choose one that does with name=", err)
	}
	return given
}
