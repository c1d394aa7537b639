package resolve

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/annotation"
	"github.com/toolgen/toolgen/generator/internal/gotype"
	"github.com/toolgen/toolgen/generator/internal/library"
	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/generator/internal/report"
	"github.com/toolgen/toolgen/generator/internal/scope"
)

// overrides has the keywords that //toolgen:type and //toolgen:field give to
// declarations that cannot be edited.
type overrides struct {
	types map[string][]annotation.Setting // By import path and name.
	// fields is keyed by the position in the source, which a field keeps in every
	// instance of a generic type and in every type defined from its struct.
	fields map[token.Pos][]annotation.Setting
	// packages has the paths of the packages that declare one of those fields, or a type that gets keep=.
	packages map[string]bool
}

const onReply = "keywords on %s have no effect, since the model gets only the value in a REST client's response; " +
	"put them on that value's type, or write //toolgen:result"

func (r *Resolver) readOverrides(comments []*ast.CommentGroup) {
	r.overrides = overrides{map[string][]annotation.Setting{}, map[token.Pos][]annotation.Setting{}, map[string]bool{}}
	for _, d := range annotation.Directives("type", comments...) {
		if target, keywords, ok := r.overrideTarget(d, "TYPE"); ok {
			r.overrideType(target, keywords)
		}
	}
	for _, d := range annotation.Directives("field", comments...) {
		if target, keywords, ok := r.overrideTarget(d, "TYPE.FIELD"); ok {
			r.overrideField(target, keywords)
		}
	}
}

func (r *Resolver) overrideTarget(d annotation.Directive, placeholder string) (scope.Target, annotation.List, bool) {
	t, keywords, ok := r.TargetOf(d, placeholder)
	if _, isType := t.Obj.(*types.TypeName); ok && !isType {
		r.Errorf(t.Pos, "%s is not a type; write //toolgen:%s %s", t.Obj.Name(), d.Name, placeholder)
		return t, nil, false
	}
	if ok && len(keywords) == 0 {
		r.Errorf(d.Pos, "//toolgen:%s %s has no keywords; add some, or remove it", d.Name, t.Name)
		return t, nil, false
	}
	return t, keywords, ok
}

func (r *Resolver) overrideType(t scope.Target, keywords []annotation.Setting) {
	if len(t.Members) > 0 {
		r.Errorf(t.Pos, "%s is not a type; for a field write //toolgen:field", t.Name)
		return
	}
	obj := t.Obj
	if library.IsReply(obj.Type()) {
		r.Errorf(t.Pos, onReply, t.Name)
		return
	}
	// An alias that publishes a hidden type is the only name that the user has for it.
	if named, ok := types.Unalias(obj.Type()).(*types.Named); ok && !r.CanRefer(named.Obj()) {
		obj = named.Obj()
	}
	key := gotype.DeclarationKey(obj)
	r.overrides.types[key] = append(r.overrides.types[key], keywords...)
	if hasKeep(keywords) {
		r.overrides.packages[obj.Pkg().Path()] = true
	}
	annotation.CheckKeywords(r.Log, r.overrides.types[key], model.OnType) // Even if no tool reaches it.
}

func (r *Resolver) overrideField(t scope.Target, keywords []annotation.Setting) {
	if len(t.Members) == 0 {
		r.Errorf(t.Pos, "%s is a type; add the name of its field, or write //toolgen:type", t.Name)
		return
	}
	var field *types.Var
	holder, holderName := t.Obj.Type(), t.Obj.Name()
	for _, name := range t.Members {
		if field != nil {
			holder, holderName = gotype.Innermost(field.Type()), holderName+"."+field.Name()
			if _, isNamed := types.Unalias(holder).(*types.Named); isNamed && !field.Embedded() {
				r.Errorf(t.Pos, "%s is declared in %s, which other fields may share; write %[2]s.%[1]s",
					name, r.TypeString(holder))
				return
			}
		}
		found, _, _ := types.LookupFieldOrMethod(holder, true, t.Obj.Pkg(), name)
		field, _ = found.(*types.Var)
		if field = cmp.Or(library.MessageFieldNamed(r.Program, holder, name), field); field == nil {
			r.Errorf(t.Pos, "%s matches nothing: %s has no field %s; %s", t.Name, holderName, name, suggestField(holder, name))
			return
		}
	}
	if library.IsReply(holder) {
		r.Errorf(t.Pos, onReply, t.Name)
		return
	}
	pos := r.Program.Site(field).Pos
	r.overrides.fields[pos] = append(r.overrides.fields[pos], keywords...)
	r.overrides.packages[field.Pkg().Path()] = true
	annotation.CheckKeywords(r.Log, r.overrides.fields[pos], model.OnField)
}

// suggestField says what to write in place of a name that is not a field of t.
func suggestField(t types.Type, name string) string {
	var names []string
	for _, field := range gotype.Fields(t) {
		if wire, _, _ := strings.Cut(field.Tag.Get("json"), ","); wire == name {
			return "write its Go name, " + field.Name()
		}
		if field.Exported() {
			names = append(names, field.Name())
		}
	}
	const mostListed = 20
	if len(names) == 0 || len(names) > mostListed {
		return report.Suggest(name, names, "write the Go name of one of its fields")
	}
	return report.Suggest(name, names, "its fields are "+strings.Join(names, ", "))
}

// typeOverrides returns what //toolgen:type says of a type, and marks those keywords as reached.
func (r *Resolver) typeOverrides(obj types.Object) []annotation.Setting {
	return r.markReached(r.overrides.types[gotype.DeclarationKey(obj)], false)
}

// fieldOverrides returns what //toolgen:field says of a field, and marks those keywords as reached.
func (r *Resolver) fieldOverrides(field *types.Var) []annotation.Setting {
	if field.Pkg() == nil || !r.overrides.packages[field.Pkg().Path()] {
		return nil
	}
	return r.markReached(r.overrides.fields[r.Program.Site(field).Pos], false)
}

// withTypeOverrides applies //toolgen:type to a type that toolgen knows by name, and
// whose own declaration it therefore does not read.
func (w *Walker) withTypeOverrides(t *types.Named, known *model.Type, u Site) *model.Type {
	a := annotation.Override(w.Log, nil, w.typeOverrides(t.Obj()), model.OnType)
	known = cmp.Or(w.direction.substitute(t, a, u), known)
	w.direction.annotate(known, a)
	return known
}
