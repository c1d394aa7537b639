package parse

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/model"
)

// This file stops generation where a marshaler, or encoding/json behind as=, would
// let the model read or set a field that is hidden from it.

// The keywords that keep the model from reading a field, and from setting one.
var (
	hidesFromResults   = []string{"from", "skip", "writeOnly"}
	hidesFromArguments = []string{"from", "skip", "readOnly"}
)

// goField is a field of a Go struct, as encoding/json and the keywords see it.
type goField struct {
	*types.Var
	tag reflect.StructTag
}

// goFields returns the fields of t, or none if it is not a struct.
func goFields(t types.Type) []goField {
	fields, ok := t.Underlying().(*types.Struct)
	if !ok {
		return nil
	}
	all := make([]goField, fields.NumFields())
	for i := range all {
		all[i] = goField{fields.Field(i), reflect.StructTag(fields.Tag(i))}
	}
	return all
}

// part returns the field as a part of its struct.
func (f goField) part() typePart { return typePart{path: "." + f.Name(), goType: f.Type()} }

// embedsStruct reports whether the field is an embedded struct, or a pointer to one.
func (f goField) embedsStruct() bool {
	pointee, _ := deref(f.Type())
	_, isStruct := pointee.Underlying().(*types.Struct)
	return f.Embedded() && isStruct
}

// isInJSON reports whether encoding/json reads and writes the field.
func (f goField) isInJSON() bool {
	return f.tag.Get("json") != "-" && (f.Exported() || f.embedsStruct())
}

// fieldSettings returns the keywords on any struct's field. It reports no mistakes,
// since the field may be deep in a module that knows nothing of toolgen.
func (p *parser) fieldSettings(field goField) []setting {
	settings := splitTag(field.tag.Get("jsonschema"))
	if pkg := p.program.Package(field); pkg != nil && pkg.HasSchemaDirectives() {
		settings = append(settings, quietSettings(p.program.Site(field.Var).Comments...)...)
	}
	return append(settings, p.fieldOverrides(field.Var)...)
}

// quietSettings is [parser.schemaSettings] without its diagnostics.
func quietSettings(comments ...*ast.CommentGroup) []setting {
	var settings []setting
	for _, d := range directives("schema", comments...) {
		more, _, _ := splitDirective(d.args, token.NoPos)
		settings = append(settings, more...)
	}
	return settings
}

// hasAnyOf reports whether one of the keywords is among the settings, and turned on.
func hasAnyOf(settings []setting, keywords []string) bool {
	return slices.ContainsFunc(settings, func(s setting) bool {
		return slices.Contains(keywords, s.key) && s.value != "false"
	})
}

// hiddenFieldSearch returns a search for a field that one of the keywords hides. It
// follows unexported fields too, since a type's own methods can. A field that is out
// of the JSON is no match: only code that names it can read or set it.
func (p *parser) hiddenFieldSearch(keywords []string) *typeSearch {
	return &typeSearch{partsOf: func(t types.Type) []typePart {
		parts := elements(t)
		for _, field := range goFields(t) {
			part := field.part()
			if part.isMatch = hasAnyOf(p.fieldSettings(field), keywords); !part.isMatch || field.isInJSON() {
				parts = append(parts, part)
			}
		}
		return parts
	}}
}

// checkMethodHides reports whether t's marshaler or unmarshaler, the named method,
// has no hidden field within its reach. If it has, that is an error.
func (p *parser) checkMethodHides(t types.Type, name string, u useSite) bool {
	verb := "set"
	if u.result {
		verb = "write"
	}
	path, found := p.hiddenWithinReach(t, name, u.result)
	if found {
		p.unsupported(t, u,
			"has the method "+name+", which could "+verb+" the hidden field "+strings.TrimPrefix(path, "."),
			`use a type without the method, or make sure that it leaves the field alone and tag that json:"-"`)
	}
	return !found
}

// hiddenWithinReach returns the path of a hidden field that a method of t can get at.
// A promoted method has only the embedded field that it comes from.
func (p *parser) hiddenWithinReach(t types.Type, name string, inResult bool) (path string, found bool) {
	search, keywords := p.searches.unsettable, hidesFromArguments
	if inResult {
		search, keywords = p.searches.unreadable, hidesFromResults
	}
	indexes, _ := method(t, name)
	for _, index := range indexes {
		embedded := goFields(t)[index]
		if path += embedded.part().path; hasAnyOf(p.fieldSettings(embedded), keywords) {
			return path, true
		}
		t, _ = deref(embedded.Type())
	}
	hidden, found := search.find(t)
	return path + hidden.path, found
}

// checkAsHides reports a hidden field that the model could set through the as= of t.
func (p *parser) checkAsHides(t *model.Type, u useSite) {
	if path, found := p.settableBehind(t.Go, t.Elem, map[asPair]bool{}); found {
		p.unsupported(t.Go, u,
			"is unmarshaled because of as=, which would let the model set the hidden field "+strings.TrimPrefix(path, "."),
			`remove as=, or tag the field json:"-" and make sure that no unmarshaler sets it`)
	}
}

// asPair is a Go type, and the type that its JSON is checked as.
type asPair struct {
	goType string
	wire   *model.Type
}

// settableBehind returns the path of a hidden field that encoding/json could set in
// t, given JSON that is valid for wire.
func (p *parser) settableBehind(t types.Type, wire *model.Type, visited map[asPair]bool) (path string, found bool) {
	wire = wire.Underlying()
	pair := asPair{t.String(), wire}
	if _, found = p.searches.unsettable.find(t); !found || visited[pair] {
		return "", false
	}
	visited[pair] = true
	if qualifiedName(t) == nullableName {
		return p.settableBehind(types.Unalias(t).(*types.Named).TypeArgs().At(0), wire, visited)
	}
	if name := firstMethod(t, "UnmarshalJSONFrom", "UnmarshalJSON", "UnmarshalText"); name != "" {
		return p.hiddenWithinReach(t, name, false)
	}
	inside := func(part typePart, values []*model.Type) bool {
		return slices.ContainsFunc(values, func(value *model.Type) bool {
			path, found = p.settableBehind(part.goType, value, visited)
			path = part.path + path
			return found
		})
	}
	for _, part := range elements(t) {
		values := wireValues(wire, "")
		if part.path == "" { // A pointer takes the same JSON.
			values = []*model.Type{wire}
		}
		if inside(part, values) {
			return path, true
		}
	}
	for _, field := range goFields(t) {
		name, _, _ := strings.Cut(field.tag.Get("json"), ",")
		values := wireValues(wire, cmp.Or(name, field.Name()))
		if name == "" && field.embedsStruct() {
			values = []*model.Type{wire}
		}
		switch {
		case !field.isInJSON() || len(values) == 0:
		case hasAnyOf(p.fieldSettings(field), hidesFromArguments):
			return field.part().path, true
		case inside(field.part(), values):
			return path, true
		}
	}
	return "", false
}

// wireValues returns the types of the values inside wire that encoding/json would
// give to a field of this name, or of all its values if the name is empty.
func wireValues(wire *model.Type, name string) []*model.Type {
	var values []*model.Type
	switch wire = wire.Underlying(); wire.Kind {
	case model.Any, model.Raw:
		values = append(values, wire)
	case model.List, model.Array, model.Map:
		values = append(values, wire.Elem)
	case model.Struct:
		for _, field := range wire.Fields {
			if name == "" || strings.EqualFold(field.Name, name) {
				values = append(values, field.Type)
			}
		}
	case model.Union:
		if strings.EqualFold(wire.Tag, name) {
			values = append(values, &model.Type{Kind: model.String})
		}
		for _, variant := range wire.Variants {
			values = append(values, wireValues(variant.Type, name)...)
		}
	default:
	}
	return values
}
