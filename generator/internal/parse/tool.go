package parse

import (
	"cmp"
	"errors"
	"fmt"
	"go/token"
	"go/types"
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
		return errors.New("timeout= is a deadline on a context, and the function takes none; add ctx context.Context as its first parameter")
	}
	return nil
}

// tool reads an annotated function. It returns nil if that cannot be a tool at all.
func (p *parser) tool(function function) *model.Tool {
	pos := function.name.Pos()
	obj, ok := p.pkg.Source().Info.Defs[function.name].(*types.Func)
	if name := function.name.Name; !ok || name == "_" || function.declares == "init" {
		p.errorf(pos, "%s cannot be called; give it a name of its own", name)
		return nil
	}
	signature := obj.Signature()
	tool := &model.Tool{Definition: runtime.Definition{Name: model.Snake(obj.Name())}, Pos: p.position(pos), Func: obj.Name()}
	isGeneric := signature.TypeParams().Len() > 0
	if receiver := signature.Recv(); receiver != nil {
		var t types.Type
		t, tool.ByPointer = deref(receiver.Type())
		named, ok := types.Unalias(t).(*types.Named)
		if !ok {
			p.errorf(pos, "the receiver of %s is not a defined type; declare one for it", obj.Name())
			return nil
		}
		if methods, ok := named.Underlying().(*types.Interface); ok && !methods.IsMethodSet() {
			p.errorf(pos, "%s is a constraint, so no value has this method; annotate that of a concrete type", named.Obj().Name())
			return nil
		}
		tool.Receiver, isGeneric = named.Obj(), isGeneric || named.TypeParams().Len() > 0
	}
	if isGeneric {
		p.errorf(pos, "%s is generic, so its types are not known; annotate a function that calls it with concrete types", tool.GoName())
		return nil
	}
	tool.TakesContext = signature.Params().Len() > 0 && qualifiedName(signature.Params().At(0).Type()) == "context.Context"
	p.applyOptions(tool, function)
	if tool.Description = Description(obj.Name(), tool.Name, function.comments...); tool.Description == "" {
		p.errorf(pos, "%s has no description; write a doc comment that tells the model what it does and when to use it", tool.GoName())
	}
	clear(p.expansions)
	p.parameters(tool, function, signature)
	p.results(tool, signature, pos)
	return tool
}

func (p *parser) applyOptions(tool *model.Tool, function function) {
	var settings []setting
	for _, d := range directives("tool", function.comments...) {
		all, _ := p.settings(d)
		for _, s := range all {
			switch {
			case s.key == "description":
				p.errorf(s.pos, "a tool's description is its doc comment; move the text there")
			case model.FindKeyword(s.key) != nil && s.key != "title" && s.key != "readOnly":
				p.errorf(s.pos, "%s is a keyword for a value, not an option of a tool; put it in //toolgen:param NAME", s.key)
			default:
				settings = append(settings, s)
			}
		}
	}
	given := setOptions(p, toolOptions, tool, settings)
	if tool.ReadOnly && tool.Destructive {
		p.errorf(given["destructive"], "destructive contradicts readonly; remove one")
	}
	if err := toolname.Check([]string{tool.Name}); err != nil {
		p.errorf(cmp.Or(given["name"], function.name.Pos()), "%v; choose one that does with name=", err)
	}
}
