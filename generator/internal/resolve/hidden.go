package resolve

import (
	"cmp"
	"go/types"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/annotation"
	"github.com/toolgen/toolgen/generator/internal/gotype"
	"github.com/toolgen/toolgen/generator/internal/model"
)

// This file stops generation where a marshaler, or encoding/json behind as=, would
// let the model read or set a field that is hidden from it.

// hiding says which fields are hidden in one direction.
type hiding struct {
	keywords []string
	verb     string // What a method would do to such a field, for messages.
	// search finds a hidden field. It follows unexported fields too, since a type's own methods can. A field that is
	// out of the JSON is no match: only code that names it can read or set it.
	search *gotype.Search
}

func (r *Resolver) newHiding(keywords []string, verb string) hiding {
	partsOf := func(t types.Type) []gotype.Part { return r.partsWith(t, keywords, gotype.Field.IsInJSON) }
	return hiding{keywords, verb, &gotype.Search{PartsOf: partsOf}}
}

// reason returns the keyword that hides a field with these annotations, or "".
func (h hiding) reason(a annotation.List) string {
	for _, keyword := range h.keywords {
		if s, ok := a.Find(keyword); ok {
			return strings.TrimSuffix(s.Key+"="+s.Value, "=")
		}
	}
	return ""
}

// fieldSettings returns the keywords on any struct's field. It reports no mistakes,
// since the field may be deep in a module that knows nothing of toolgen.
func (r *Resolver) fieldSettings(field gotype.Field) []annotation.Setting {
	return withImplied(r.writtenSettings(field), r.impliedHiding(field))
}

// fieldHas reports whether one of the keywords is on a field, and turned on.
func (r *Resolver) fieldHas(field gotype.Field, keywords []string) bool {
	return annotation.HasAnyOf(r.fieldSettings(field), keywords)
}

// writtenSettings is [Resolver.fieldSettings] without the keywords that are only implied.
func (r *Resolver) writtenSettings(field gotype.Field) []annotation.Setting {
	settings := annotation.SplitTag(field.Tag.Get("jsonschema"))
	if pkg := r.Program.Package(field); pkg != nil && pkg.HasSchemaDirectives() {
		settings = append(settings, annotation.QuietSettings(r.Program.Site(field.Var).Comments...)...)
	}
	return append(settings, r.fieldOverrides(field.Var)...)
}

// checkMethodHides reports whether t's marshaler or unmarshaler, the named method,
// has no hidden field within its reach. If it has, that is an error.
func (w *Walker) checkMethodHides(t types.Type, name string, u Site) bool {
	path, found := w.hiddenWithinReach(t, name)
	if found {
		w.Unsupported(t, u,
			"has the method "+name+", which could "+w.hiding.verb+" the hidden field "+strings.TrimPrefix(path, "."),
			`use a type without the method, or make sure that it leaves the field alone and tag that json:"-"`)
	}
	return !found
}

// hiddenWithinReach returns the path of a hidden field that a method of t can get at.
// A promoted method has only the embedded field that it comes from.
func (w *Walker) hiddenWithinReach(t types.Type, name string) (path string, found bool) {
	through, declarer := gotype.Promotion(t, name)
	for _, embedded := range through {
		if path += embedded.Part().Path; w.fieldHas(embedded, w.hiding.keywords) {
			return path, true
		}
	}
	hidden, found := w.hiding.search.Find(declarer)
	return path + hidden.Path, found
}

// guardsInterface reports whether the struct t has a lock, a marshaler of its own, and an interface at some depth. The
// runtime fails such a result, since it cannot read that value safely to look for hidden fields.
func (w results) guardsInterface(t types.Type, marshaler string) bool {
	hasLock := slices.ContainsFunc(gotype.Fields(t), func(field gotype.Field) bool {
		pointee, _ := gotype.Deref(field.Type())
		return strings.HasPrefix(gotype.QualifiedName(pointee), "sync.")
	})
	if promotedFrom, _ := gotype.Method(t, marshaler); !hasLock || len(promotedFrom) > 0 {
		return false
	}
	_, found := w.searches.anyType.Find(t)
	return found
}

// checkAsHides reports a hidden field that the model could set through the as= of t.
func (w arguments) checkAsHides(t *model.Type, u Site) {
	if path, found := w.settableBehind(t.Go, t.Elem, map[asPair]bool{}); found {
		w.Unsupported(t.Go, u,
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
func (w arguments) settableBehind(t types.Type, wire *model.Type, visited map[asPair]bool) (path string, found bool) {
	wire = wire.Underlying()
	pair := asPair{t.String(), wire}
	if _, found = w.hiding.search.Find(t); !found || visited[pair] {
		return "", false
	}
	visited[pair] = true
	if gotype.QualifiedName(t) == gotype.NullableName {
		return w.settableBehind(types.Unalias(t).(*types.Named).TypeArgs().At(0), wire, visited)
	}
	if name := gotype.FirstMethod(t, "UnmarshalJSONFrom", "UnmarshalJSON", "UnmarshalText"); name != "" {
		return w.hiddenWithinReach(t, name)
	}
	inside := func(part gotype.Part, values []*model.Type) bool {
		return slices.ContainsFunc(values, func(value *model.Type) bool {
			path, found = w.settableBehind(part.Type, value, visited)
			path = part.Path + path
			return found
		})
	}
	for _, part := range gotype.Elements(t) {
		values := wireValues(wire, "")
		if part.Path == "" { // A pointer takes the same JSON.
			values = []*model.Type{wire}
		}
		if inside(part, values) {
			return path, true
		}
	}
	for _, field := range gotype.Fields(t) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		values := wireValues(wire, cmp.Or(name, field.Name()))
		if name == "" && (field.EmbedsStruct() || field.HasEmbedOption()) {
			values = []*model.Type{wire}
		}
		switch {
		case !field.IsInJSON() || len(values) == 0:
		case w.fieldHas(field, annotation.HidesFromArguments):
			return field.Part().Path, true
		case inside(field.Part(), values):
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
