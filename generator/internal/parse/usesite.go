package parse

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"golang.org/x/tools/go/ast/astutil"

	"github.com/toolgen/toolgen/generator/internal/model"
)

// useSite is one place where a tool uses a type: a parameter, a result, a field or an element.
type useSite struct {
	pos       token.Pos
	chain     string      // The fields that lead here from the tool, for messages.
	depth     int         // How many types are around it.
	name      string      // Its key in JSON, which a type's description may mention.
	result    bool        // It is part of a result, not of the arguments.
	quoted    bool        // The field has the string option.
	skipped   skippedTags // The validator tags that a field around it has turned off.
	inMessage bool        // It is a field of a protobuf message.
	// leaveOut says how to be rid of the whole parameter or result, where there is a way
	// that needs no change to the function.
	leaveOut string
	// isForeign means that the use is inside another module's type. Then pos is that of the
	// user's own field or parameter, where they can act, and entered is the foreign field.
	isForeign bool
	entered   types.Object
}

// into returns the use of a part of the type, which step adds to the chain.
func (u useSite) into(step string) useSite {
	u.chain, u.depth = u.chain+step, u.depth+1
	u.name, u.quoted, u.inMessage = "", false, false
	return u
}

// enter returns the use of a field or a variant, which obj declares.
func (p *parser) enter(u useSite, step string, obj types.Object) useSite {
	u = u.into(step)
	u.isForeign, u.entered = !p.isUserCode(obj), obj
	if !u.isForeign {
		u.pos = p.program.Site(obj).Pos
	}
	return u
}

// unsupported reports a type that has no form in JSON at this use, and returns an Invalid one.
func (p *parser) unsupported(t types.Type, u useSite, problem, remedy string) *model.Type {
	p.errorIn(u, p.typeString(t)+" "+problem, remedy)
	return &model.Type{Go: t}
}

// errorIn reports a mistake in a type, with the fields that lead to it from a tool. The user
// cannot edit another module, so there only the first mistake is reported, with another remedy.
func (p *parser) errorIn(u useSite, problem, remedy string) {
	if u.isForeign {
		if p.reportedForeign[u.pos] {
			return
		}
		p.reportedForeign[u.pos] = true
		remedy = "that is in another module, so use a type of your own here, or change it with //toolgen:type"
		if field := p.directiveName(u.entered); field != "" {
			remedy = "that is in another module, so write //toolgen:field " + field + " skip, " +
				"give a type as= with //toolgen:type, or use a type of your own here"
		}
	}
	if u.leaveOut != "" && (u.isForeign || u.entered == nil) {
		remedy += "; " + u.leaveOut
	}
	diagnostic := model.Diagnostic{Pos: p.position(u.pos), Chain: u.chain, Message: problem + "; " + remedy}
	p.diagnostics = append(p.diagnostics, diagnostic)
}

// directiveName returns what //toolgen:field calls a field, or "" if obj is not one.
func (p *parser) directiveName(obj types.Object) string {
	if _, isField := obj.(*types.Var); !isField {
		return ""
	}
	pos := p.program.Site(obj).Pos
	pkg := p.program.PackageAt(pos)
	if pkg == nil {
		return ""
	}
	name := strings.TrimPrefix(obj.Name(), opaquePrefix)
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
