package resolve

import (
	"cmp"
	"go/token"
	"go/types"
	"reflect"
	"slices"

	"github.com/toolgen/toolgen/generator/internal/annotation"
	"github.com/toolgen/toolgen/generator/internal/gotype"
	"github.com/toolgen/toolgen/generator/internal/load"
	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/generator/internal/rules"
)

// member is a struct's field, with what its tags and comments say.
type member struct {
	rules.Member
	site        load.Site
	json        annotation.JSONTag
	annotations annotation.List
	hiddenBy    string     // The keyword or tag, on it or on an embedded field around it, that hides it.
	rivals      []member   // The other arguments that have its name.
	isKept      bool       // A keep= names it.
	keep        *selection // What that keep= names inside it, if anything.
}

// name returns the name that the model sees.
func (m member) name() string { return cmp.Or(m.Renamed, m.ownName()) }

// ownName returns the name that m has without name=.
func (m member) ownName() string { return cmp.Or(m.json.Name, m.Field().Name()) }

// members returns the fields that encoding/json sees in a struct, in its order,
// and the embedded structs that they come through, innermost first. It also returns
// the exported fields that are hidden.
func (w *Walker) members(fields *types.Struct, u Site) (visible, embedded []member, hidden []model.HiddenField) {
	var all []member
	depths := embeddingDepths{}
	var collect func(fields *types.Struct, outer member)
	collect = func(fields *types.Struct, outer member) {
		for i := range fields.NumFields() {
			m, ok := w.member(fields, i, outer)
			if !ok && m.hiddenBy != "" || m.json.Ignored && m.Field().Exported() {
				hidden = append(hidden, model.HiddenField{Name: m.Field().Name(), Reason: cmp.Or(m.hiddenBy, `json:"-"`)})
			}
			if !ok {
				continue
			}
			pointee, _ := gotype.Deref(m.Field().Type())
			inner, isStruct := pointee.Underlying().(*types.Struct)
			isNamed := m.json.Name != "" || m.Renamed != ""
			hasOption := m.Field().HasEmbedOption() && !isNamed
			if hasOption && !isStruct && m.hiddenBy == "" {
				w.errorIn(w.enter(u, "."+m.Field().Name(), m.Field().Var), "the json option embed is supported only on a struct",
					"give the field a JSON name in place of embed, or mark it skip")
			}
			if !m.Field().Embedded() && !hasOption || !isStruct || isNamed {
				all = append(all, m)
			} else if depths.add(inner, len(m.Path)) {
				collect(inner, m)
				embedded = append(embedded, m)
			}
		}
	}
	depths.add(fields, 0)
	collect(fields, member{Member: rules.Member{Skipped: u.skipped}})
	byName := map[string][]member{}
	for _, m := range all {
		byName[m.ownName()] = append(byName[m.ownName()], m)
	}
	for _, m := range all {
		switch {
		case !w.direction.claimName(&m, byName[m.ownName()]):
		case m.hiddenBy == "":
			visible = append(visible, m)
		default:
			hidden = append(hidden, model.HiddenField{Name: m.name(), Reason: m.hiddenBy})
		}
	}
	w.checkRenamed(visible)
	return visible, slices.DeleteFunc(embedded, func(m member) bool { return m.hiddenBy != "" }), hidden
}

// embeddingDepths has the depths at which each struct has been found embedded.
type embeddingDepths map[*types.Struct][]int

// add records one more depth, and reports whether the struct's fields can matter at that depth. They cannot if the
// struct is also less deeply embedded, or is already ambiguous at this depth. A struct that is embedded along many
// paths is therefore read only a few times.
func (d embeddingDepths) add(fields *types.Struct, depth int) bool {
	asNear := 0
	for _, earlier := range d[fields] {
		if earlier < depth {
			return false
		} else if earlier == depth {
			asNear++
		}
	}
	if asNear < 2 {
		d[fields] = append(d[fields], depth)
	}
	return asNear < 2
}

// member reads one field. It reports whether encoding/json would look at it.
func (w *Walker) member(fields *types.Struct, i int, outer member) (member, bool) {
	field := fields.Field(i)
	m := member{Member: outer.Into(i, gotype.Field{Var: field, Tag: reflect.StructTag(fields.Tag(i))})}
	m.site = w.Program.Site(field)
	if !w.CheckSyntax(w.Program.Package(field)) {
		return m, false
	}
	m.json = w.options.NameTag(w.Log, m.Tag, cmp.Or(m.site.Tag, m.site.Pos))
	if m.json.Ignored || !field.Exported() && !m.Field().EmbedsStruct() {
		settings := annotation.List(slices.Concat(annotation.SchemaSettings(w.Log, m.site.Comments), w.fieldOverrides(field)))
		if from, ok := settings.Find("from"); ok {
			m.hiddenBy = "from=" + from.Value
		} else if len(settings) > 0 && !settings.Has("skip") {
			w.Errorf(settings[0].Pos, `%s is not in the JSON, so this has no effect; `+
				`export the field and remove any json:"-", or remove the directive`, field.Name())
		}
		return m, false
	}
	m.annotations = w.fieldAnnotations(m.Field())
	if name, ok := m.annotations.Find("name"); ok {
		m.Renamed = name.Value
	}
	m.hiddenBy = cmp.Or(w.hiding.reason(m.annotations), outer.hiddenBy)
	w.direction.finishMember(&m)
	return m, true
}

// fieldAnnotations returns the keywords on a field: those of its tags and its comments,
// and those that //toolgen:field gives it.
func (w *Walker) fieldAnnotations(field gotype.Field) annotation.List {
	given := w.fieldOverrides(field.Var)
	if annotation.HasAnyOf(given, []string{"from"}) ||
		annotation.HasAnyOf(given, []string{"skip"}) && !w.isFromHost(field) {
		// Its own keywords no longer matter, and the user could not fix a mistake in them.
		return annotation.CheckKeywords(w.Log, given, model.OnField)
	}
	site := w.Program.Site(field.Var)
	fromTag := annotation.TagSettings(w.Log, field.Tag, cmp.Or(site.Tag, site.Pos))
	fromTag = slices.DeleteFunc(fromTag, w.direction.ignoresInTag)
	fromComments := annotation.SchemaSettings(w.Log, site.Comments)
	own := annotation.CheckKeywords(w.Log, append(fromTag, fromComments...), model.OnField)
	own = annotation.Override(w.Log, own, given, model.OnField)
	own = w.addImplied(own, field, w.impliedHiding(field))
	if w.options.IgnoresLibraryTags {
		return own
	}
	keyPos := func(key string) token.Pos { return w.TagPos(field, key) }
	tagged := annotation.TaggedField{Tag: field.Tag, KeyPos: keyPos, IsList: field.IsList()}
	others := w.direction.libraryKeywords(tagged, own)
	return append(own, annotation.CheckKeywords(w.Log, others, model.OnField)...)
}
