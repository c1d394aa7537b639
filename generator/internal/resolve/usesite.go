package resolve

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"golang.org/x/tools/go/ast/astutil"

	"github.com/toolgen/toolgen/generator/internal/library"
	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/generator/internal/rules"
)

// Site is one place where a tool uses a type: a parameter, a result, a field or an element.
type Site struct {
	Pos       token.Pos
	Chain     string        // The fields that lead here from the tool, for messages.
	depth     int           // How many types are around it.
	Name      string        // Its key in JSON, which a type's description may mention.
	quoted    bool          // The field has the string option.
	skipped   rules.Skipped // The validator tags that a field around it has turned off.
	inMessage bool          // It is a field of a protobuf message.
	// LeaveOut says how to be rid of the whole parameter or result, where there is a way
	// that needs no change to the function.
	LeaveOut string
	// isForeign means that the site is inside another module's type. Pos is then that of the user's own field or
	// parameter, where the user can act, and entered is the foreign field.
	isForeign bool
	entered   types.Object

	choices
	// isInKept means that it is inside a kept field of a result, where generated code writes every module's types.
	isInKept bool
}

// Into returns the site of a part of the type, which step adds to the chain.
func (u Site) Into(step string) Site {
	u.Chain, u.depth = u.Chain+step, u.depth+1
	u.Name, u.quoted, u.inMessage = "", false, false
	return u
}

// enter returns the site of a field or a variant, which obj declares.
func (r *Resolver) enter(u Site, step string, obj types.Object) Site {
	u = u.Into(step).withoutChoices()
	u.isForeign, u.entered = !r.IsUserCode(obj), obj
	if !u.isForeign {
		u.Pos = r.Program.Site(obj).Pos
	}
	return u
}

// Unsupported reports a type that has no form in JSON at this site, and returns an Invalid one.
func (r *Resolver) Unsupported(t types.Type, u Site, problem, remedy string) *model.Type {
	r.errorIn(u, r.TypeString(t)+" "+problem, remedy)
	return &model.Type{Go: t}
}

// errorIn reports a mistake in a type, with the fields that lead to it from a tool. The user
// cannot edit another module, so there only the first mistake is reported, with another remedy.
func (r *Resolver) errorIn(u Site, problem, remedy string) {
	if u.isForeign {
		if r.reportedForeign[u.Pos] {
			return
		}
		r.reportedForeign[u.Pos] = true
		remedy = "that is in another module, so use a type of your own here, or change it with //toolgen:type"
		if field := r.directiveName(u.entered); field != "" {
			remedy = "that is in another module, so write //toolgen:field " + field + " skip, " +
				"give a type as= with //toolgen:type, or use a type of your own here"
		}
	}
	if u.LeaveOut != "" && (u.isForeign || u.entered == nil) {
		remedy += "; " + u.LeaveOut
	}
	diagnostic := model.Diagnostic{Pos: r.Position(u.Pos), Chain: u.Chain, Message: problem + "; " + remedy}
	r.Diagnostics = append(r.Diagnostics, diagnostic)
}

// directiveName returns what //toolgen:field calls a field, or "" if obj is not one.
func (r *Resolver) directiveName(obj types.Object) string {
	if _, isField := obj.(*types.Var); !isField {
		return ""
	}
	pos := r.Program.Site(obj).Pos
	pkg := r.Program.PackageAt(pos)
	if pkg == nil {
		return ""
	}
	name := strings.TrimPrefix(obj.Name(), library.OpaquePrefix)
	enclosing, _ := astutil.PathEnclosingInterval(pkg.FileAt(pos), pos, pos)
	for _, node := range enclosing {
		switch node := node.(type) {
		case *ast.Field: // That of a struct without a name, which holds obj.
			if len(node.Names) > 0 && node.Type.Pos() < pos {
				name = node.Names[0].Name + "." + name
			}
		case *ast.TypeSpec:
			return pkg.Path() + "." + node.Name.Name + "." + name
		}
	}
	return ""
}

// RequireNameable returns t if generated code can write its Go type, as it must to allocate
// or convert a value. Otherwise that is an error.
func (w *Walker) RequireNameable(t *model.Type, u Site) *model.Type {
	if t.Unwrapped().Kind == model.Invalid || w.direction.canMake(t.Go) {
		return t
	}
	if _, isDeclared := t.Go.(model.Declared); isDeclared {
		return w.Unsupported(t.Go, u, "cannot be named from package "+w.Pkg.Name(), "export it, or mark the field skip")
	}
	return w.Unsupported(t.Go, u, "cannot be spelled by generated code", "declare a type for it")
}
