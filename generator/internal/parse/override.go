package parse

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/model"
)

// overrides has the keywords that //toolgen:type and //toolgen:field give to
// declarations that cannot be edited.
type overrides struct {
	types map[string][]setting // By import path and name.
	// fields is keyed by the position in the source, which a field keeps in every
	// instance of a generic type and in every type defined from its struct.
	fields map[token.Pos][]setting
	// packages has the paths of those that declare the fields.
	packages map[string]bool
}

func declarationKey(obj types.Object) string { return obj.Pkg().Path() + "." + obj.Name() }

func (p *parser) readOverrides(comments []*ast.CommentGroup) {
	p.overrides = overrides{map[string][]setting{}, map[token.Pos][]setting{}, map[string]bool{}}
	for _, d := range directives("type", comments...) {
		if target, keywords, ok := p.overrideTarget(d, "TYPE"); ok {
			p.overrideType(target, keywords)
		}
	}
	for _, d := range directives("field", comments...) {
		if target, keywords, ok := p.overrideTarget(d, "TYPE.FIELD"); ok {
			p.overrideField(target, keywords)
		}
	}
}

// target is the declaration that a directive names.
type target struct {
	name    string // As written.
	pos     token.Pos
	obj     types.Object
	members []string // The names that follow that of obj.
}

// target resolves the first word of a directive, and returns the settings after it.
// The placeholder stands for that word in a message.
func (p *parser) target(d directive, placeholder string) (t target, rest []setting, ok bool) {
	settings, whole := p.settings(d)
	if len(settings) == 0 || settings[0].hasValue {
		if whole {
			p.errorf(d.pos, "//toolgen:%s names nothing; write //toolgen:%[1]s %s first", d.name, placeholder)
		}
		return t, nil, false
	}
	t = target{name: settings[0].key, pos: settings[0].pos}
	if strings.Contains(t.name, "[") {
		remedy := "leave them out, since keywords hold for every instance"
		if d.name == "use" {
			remedy = "for a method, " + aliasRemedy
		}
		p.errorf(t.pos, "%s has type arguments; %s", t.name, remedy)
		return t, nil, false
	}
	var err error
	// Go's own way to name a method, as in pkg.(*T).M, means the same.
	name := strings.NewReplacer("(", "", ")", "", "*", "").Replace(t.name)
	if t.obj, t.members, err = p.pkg.Lookup(name, t.pos); err != nil {
		p.errorf(t.pos, "%s matches nothing: %v", t.name, err)
	}
	return t, settings[1:], err == nil && whole
}

func (p *parser) overrideTarget(d directive, placeholder string) (target, []setting, bool) {
	t, keywords, ok := p.target(d, placeholder)
	if _, isType := t.obj.(*types.TypeName); ok && !isType {
		p.errorf(t.pos, "%s is not a type; write //toolgen:%s %s", t.obj.Name(), d.name, placeholder)
		return t, nil, false
	}
	if ok && len(keywords) == 0 {
		p.errorf(d.pos, "//toolgen:%s %s has no keywords; add some, or remove it", d.name, t.name)
		return t, nil, false
	}
	return t, keywords, ok
}

func (p *parser) overrideType(t target, keywords []setting) {
	if len(t.members) > 0 {
		p.errorf(t.pos, "%s is not a type; for a field write //toolgen:field", t.name)
		return
	}
	obj := t.obj
	// An alias that publishes a hidden type is the only name that the user has for it.
	if named, ok := types.Unalias(obj.Type()).(*types.Named); ok && !p.canRefer(named.Obj()) {
		obj = named.Obj()
	}
	key := declarationKey(obj)
	p.overrides.types[key] = append(p.overrides.types[key], keywords...)
	p.checkKeywords(p.overrides.types[key], model.OnType) // Even if no tool reaches it.
}

func (p *parser) overrideField(t target, keywords []setting) {
	if len(t.members) == 0 {
		p.errorf(t.pos, "%s is a type; add the name of its field, or write //toolgen:type", t.name)
		return
	}
	var field *types.Var
	holder, holderName := t.obj.Type(), t.obj.Name()
	for _, name := range t.members {
		if field != nil {
			holder, holderName = structInside(field.Type()), holderName+"."+field.Name()
			if _, isNamed := types.Unalias(holder).(*types.Named); isNamed && !field.Embedded() {
				p.errorf(t.pos, "%s is declared in %s, which other fields may share; write %[2]s.%[1]s",
					name, p.typeString(holder))
				return
			}
		}
		found, _, _ := types.LookupFieldOrMethod(holder, true, t.obj.Pkg(), name)
		field, _ = found.(*types.Var)
		if field = cmp.Or(p.messageFieldNamed(holder, name), field); field == nil {
			p.errorf(t.pos, "%s matches nothing: %s has no field %s; %s", t.name, holderName, name, suggestField(holder, name))
			return
		}
	}
	pos := p.program.Site(field).Pos
	p.overrides.fields[pos] = append(p.overrides.fields[pos], keywords...)
	p.overrides.packages[field.Pkg().Path()] = true
	p.checkKeywords(p.overrides.fields[pos], model.OnField)
}

// structInside returns the type inside any pointers, lists and maps that have no name.
func structInside(t types.Type) types.Type {
	if container, ok := types.Unalias(t).(interface{ Elem() types.Type }); ok {
		return structInside(container.Elem())
	}
	return t
}

// suggestField says what to write in place of a name that is not a field of t.
func suggestField(t types.Type, name string) string {
	var names []string
	for _, field := range goFields(t) {
		if wire, _, _ := strings.Cut(field.tag.Get("json"), ","); wire == name {
			return "write its Go name, " + field.Name()
		}
		if field.Exported() {
			names = append(names, field.Name())
		}
	}
	const mostListed = 20
	if len(names) == 0 || len(names) > mostListed {
		return suggest(name, names, "write the Go name of one of its fields")
	}
	return suggest(name, names, "its fields are "+strings.Join(names, ", "))
}

// fieldOverrides returns what //toolgen:field says of a field.
func (p *parser) fieldOverrides(field *types.Var) []setting {
	if field.Pkg() == nil || !p.overrides.packages[field.Pkg().Path()] {
		return nil
	}
	return p.overrides.fields[p.program.Site(field).Pos]
}

// override returns a declaration's own annotations with the given keywords in place
// of those that they repeat or contradict. Only skip stays, whatever is given.
func (p *parser) override(own annotations, given []setting, where model.Place) annotations {
	if len(given) == 0 {
		return own
	}
	winners := p.checkKeywords(given, where)
	kept := slices.DeleteFunc(slices.Clone(own), func(s setting) bool {
		i := slices.IndexFunc(given, func(other setting) bool { return replaces(other, s) })
		if i >= 0 && s.key == "skip" && !winners.has("skip") {
			p.errorf(given[i].pos, "this would undo the skip of the declaration, which hides it from every model; remove it")
			return false
		}
		return i >= 0
	})
	return append(kept, winners...)
}

// replaces reports whether one keyword takes the place of another.
func replaces(given, own setting) bool {
	k := model.FindKeyword(given.key)
	if given.key == own.key || k == nil || given.value == "false" {
		return given.key == own.key
	}
	return k.Contradicts == own.key || model.FindKeyword(own.key).Contradicts == given.key
}

// withTypeOverrides applies //toolgen:type to a type that toolgen knows by name, and
// whose own declaration it therefore does not read.
func (p *parser) withTypeOverrides(t *types.Named, known *model.Type, u useSite) *model.Type {
	a := p.override(nil, p.overrides.types[declarationKey(t.Obj())], model.OnType)
	if as, ok := a.find("as"); ok && !u.result {
		known = p.resolveAs(t, as, u)
	}
	p.annotate(known, a, u)
	return known
}
