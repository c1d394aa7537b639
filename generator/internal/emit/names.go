package emit

import (
	"go/token"
	"go/types"
	"strconv"
	"strings"
	"unicode"

	"github.com/dave/jennifer/jen"

	"github.com/toolgen/toolgen/generator/internal/model"
)

// names hands out identifiers that collide neither with the user's identifiers nor with each other. jennifer knows
// nothing of the package around the file.
type names struct {
	pkg     *model.Package
	file    *jen.File
	taken   map[string]bool // At the top level of the file, imports included.
	locals  map[string]bool
	imports map[string]bool // By path.
}

// localNames has every variable that generated functions declare. They are reserved first, so that no import takes such
// a name. A nested form, such as subItem, has a capital, which no import's name has.
var localNames = strings.Fields(`args check collected ctx d data e err f item key name obj result text v value
	variant wire`)

func newNames(pkg *model.Package, file *jen.File) names {
	n := names{pkg: pkg, file: file, taken: map[string]bool{}, locals: map[string]bool{}, imports: map[string]bool{}}
	for _, name := range localNames {
		n.local(name)
	}
	return n
}

func (n *names) reserve(name string) { n.taken[name] = true }

// isFree reports whether a name can be declared without colliding with or hiding another.
func (n *names) isFree(name string) bool {
	return !n.taken[name] && !n.locals[name] && !n.pkg.Declared[name].IsValid() &&
		!token.IsKeyword(name) && types.Universe.Lookup(name) == nil
}

// global returns the first of the candidates that is free at the top level.
func (n *names) global(candidates ...string) string {
	for i := 0; ; i++ {
		if i == len(candidates) {
			candidates = append(candidates, candidates[i-1]+"_")
		}
		if name := candidates[i]; n.isFree(name) && !n.pkg.Imported[name] {
			n.reserve(name)
			return name
		}
	}
}

// local returns the name of a variable, which hides nothing that generated code
// may refer to.
func (n *names) local(name string) string {
	for !n.locals[name] && !n.isFree(name) {
		name += "_"
	}
	n.locals[name] = true
	return name
}

func (n *names) id(name string) *jen.Statement { return jen.Id(n.local(name)) }

// nested returns the name of a variable that is nested in depth others with the same purpose, such as subItem for item.
func (n *names) nested(name string, depth int) string {
	if depth > 0 {
		name = strings.Repeat("sub", depth) + model.Capital(name)
	}
	return n.local(name)
}

// qualified returns name from the package at path, which it imports.
func (n *names) qualified(path, pkgName, name string) *jen.Statement {
	if path != n.pkg.Path && !n.imports[path] {
		n.imports[path] = true
		alias := pkgName
		if elements := strings.Split(path, "/"); !n.isFree(alias) && len(elements) > 1 {
			alias = letters(elements[len(elements)-2]) + pkgName
		}
		for !n.isFree(alias) || jen.IsReservedWord(alias) {
			alias += "pkg"
		}
		if n.reserve(alias); alias == pkgName {
			n.file.ImportName(path, alias)
		} else {
			n.file.ImportAlias(path, alias)
		}
	}
	return jen.Qual(path, name)
}

// letters returns a text's letters and digits, from its first letter.
func letters(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, strings.TrimLeftFunc(text, func(r rune) bool { return !unicode.IsLetter(r) }))
}

func (n *names) std(path, name string) *jen.Statement { return n.qualified(path, path, name) }

func (n *names) codec(name string) *jen.Statement {
	return n.qualified(model.CodecPath, "codec", name)
}

func (n *names) runtime(name string) *jen.Statement {
	return n.qualified(model.RuntimePath, "runtime", name)
}

// object returns the name of a top-level declaration of any package.
func (n *names) object(obj types.Object) *jen.Statement {
	if obj.Pkg() == nil {
		return jen.Id(obj.Name())
	}
	return n.qualified(obj.Pkg().Path(), obj.Pkg().Name(), obj.Name())
}

// goType returns the expression for a type. The parser has checked that generated code can name the type.
func (n *names) goType(t types.Type) *jen.Statement {
	if len(n.pkg.Aliases) > 0 && n.pkg.Aliases[t.String()] != nil {
		t = n.pkg.Aliases[t.String()]
	} else if t == types.Universe.Lookup("any").Type() {
		t = t.Underlying()
	}
	switch t := t.(type) {
	case model.Declared:
		code := n.object(t.Obj())
		if t.TypeArgs().Len() > 0 {
			code.TypesFunc(func(list *jen.Group) {
				for arg := range t.TypeArgs().Types() {
					list.Add(n.goType(arg))
				}
			})
		}
		return code
	case *types.Pointer:
		return jen.Op("*").Add(n.goType(t.Elem()))
	case *types.Slice:
		return jen.Index().Add(n.goType(t.Elem()))
	case *types.Array:
		return jen.Index(jen.Op(strconv.FormatInt(t.Len(), 10))).Add(n.goType(t.Elem()))
	case *types.Map:
		return jen.Map(n.goType(t.Key())).Add(n.goType(t.Elem()))
	case *types.Struct:
		return jen.StructFunc(func(fields *jen.Group) {
			for i := range t.NumFields() {
				field := fields.Null()
				if !t.Field(i).Embedded() {
					field.Id(t.Field(i).Name())
				}
				if field.Add(n.goType(t.Field(i).Type())); t.Tag(i) != "" {
					field.Add(text(t.Tag(i)))
				}
			}
		})
	case *types.Interface:
		if n.pkg.Declared["any"].IsValid() {
			return jen.Interface()
		}
		return jen.Any()
	}
	return jen.Id(t.String())
}

// convert returns value, which has the type from, as the type to.
func (n *names) convert(to, from types.Type, value jen.Code) *jen.Statement {
	if types.Identical(to, from) {
		return jen.Add(value)
	}
	return n.goType(to).Call(value)
}
