package parse

import (
	"cmp"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/load"
	"github.com/toolgen/toolgen/generator/internal/model"
)

// member is a struct field, found directly or through embedded structs.
type member struct {
	path        []*types.Var // The embedded fields that lead to it, then the field.
	index       []int        // The same, by position.
	site        load.Site
	tag         reflect.StructTag
	json        jsonTag
	annotations annotations
	hiddenBy    string      // The keyword or tag, on it or on an embedded field around it, that hides it.
	skipped     skippedTags // The rules that it, or a field around it, has turned off.
}

func (m member) field() *types.Var { return m.path[len(m.path)-1] }

func (m member) goField() goField { return goField{m.field(), m.tag} }

func (m member) name() string { return cmp.Or(m.json.name, m.field().Name()) }

// members returns the fields that encoding/json sees in a struct, in its order,
// and the embedded structs that they come through, innermost first. It also returns
// the exported fields that are hidden.
func (p *parser) members(fields *types.Struct, u useSite) (visible, embedded []member, hidden []model.Hidden) {
	var all []member
	depths := embeddingDepths{}
	var collect func(fields *types.Struct, outer member)
	collect = func(fields *types.Struct, outer member) {
		for i := range fields.NumFields() {
			m, ok := p.member(fields, i, outer, u)
			if !ok && m.hiddenBy != "" || m.json.ignored && m.field().Exported() {
				hidden = append(hidden, model.Hidden{Name: m.field().Name(), Reason: cmp.Or(m.hiddenBy, `json:"-"`)})
			}
			if !ok {
				continue
			}
			pointee, _ := deref(m.field().Type())
			inner, isStruct := pointee.Underlying().(*types.Struct)
			if !m.field().Embedded() || !isStruct || m.json.name != "" {
				all = append(all, m)
			} else if depths.add(inner, len(m.path)) {
				collect(inner, m)
				embedded = append(embedded, m)
			}
		}
	}
	depths.add(fields, 0)
	collect(fields, member{skipped: u.skipped})
	byName := map[string][]member{}
	for _, m := range all {
		byName[m.name()] = append(byName[m.name()], m)
	}
	for _, m := range all {
		switch {
		case !p.dominates(m, byName[m.name()]):
		case m.hiddenBy == "":
			visible = append(visible, m)
		default:
			hidden = append(hidden, model.Hidden{Name: m.name(), Reason: m.hiddenBy})
		}
	}
	return visible, slices.DeleteFunc(embedded, func(m member) bool { return m.hiddenBy != "" }), hidden
}

// embeddingDepths has the depths at which each struct has been found embedded.
type embeddingDepths map[*types.Struct][]int

// add records one more depth, and reports whether the struct's fields can matter
// there. They cannot if it is also less deeply embedded, or is already ambiguous at
// this depth, so a struct that is embedded by many ways is read only a few times.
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
func (p *parser) member(fields *types.Struct, i int, outer member, u useSite) (member, bool) {
	field := fields.Field(i)
	m := member{
		path:  append(slices.Clip(outer.path), field),
		index: append(slices.Clip(outer.index), i),
		site:  p.program.Site(field),
		tag:   reflect.StructTag(fields.Tag(i)),
	}
	if !p.checkSyntax(p.program.Package(field)) {
		return m, false
	}
	m.json = p.nameTag(m.tag, cmp.Or(m.site.Tag, m.site.Pos))
	if m.json.ignored || !field.Exported() && !m.goField().embedsStruct() {
		settings := annotations(slices.Concat(p.schemaSettings(m.site.Comments), p.fieldOverrides(field)))
		if from, ok := settings.find("from"); ok {
			m.hiddenBy = "from=" + from.value
		} else if len(settings) > 0 && !settings.has("skip") {
			p.errorf(settings[0].pos, `%s is not in the JSON, so this has no effect; `+
				`export the field and remove any json:"-", or remove the directive`, field.Name())
		}
		return m, false
	}
	m.annotations = p.fieldAnnotations(m.goField(), u)
	if !u.result && !m.annotations.has("default") && !hasAnyOf(m.annotations, hidesFromArguments) {
		m.annotations = append(m.annotations, m.json.defaults...)
	}
	m.hiddenBy = outer.hiddenBy
	if !u.result && p.options.validator != noValidator {
		m.skipped = outer.skipped.with(m.tag)
	}
	hiding := hidesFromArguments
	if u.result {
		hiding = hidesFromResults
	}
	for _, keyword := range slices.Backward(hiding) {
		if s, ok := m.annotations.find(keyword); ok {
			m.hiddenBy = strings.TrimSuffix(s.key+"="+s.value, "=")
		}
	}
	return m, true
}

// fieldAnnotations returns the keywords on a field: those of its tags and its comments,
// and those that //toolgen:field gives it.
func (p *parser) fieldAnnotations(field goField, u useSite) annotations {
	given := p.fieldOverrides(field.Var)
	if hasAnyOf(given, []string{"from"}) || hasAnyOf(given, []string{"skip"}) && !p.isFromHost(field) {
		// Its own keywords no longer matter, and the user could not fix a mistake in them.
		return p.checkKeywords(given, model.OnField)
	}
	site := p.program.Site(field.Var)
	fromTag := p.tagSettings(field.tag, cmp.Or(site.Tag, site.Pos))
	if u.result {
		// Limits do not apply to results, so their tags may say what toolgen does not know.
		fromTag = slices.DeleteFunc(fromTag, func(s setting) bool {
			return s.key != "description" && s.key != "byName" && !slices.Contains(hidesFromResults, s.key)
		})
	}
	own := p.checkKeywords(append(fromTag, p.schemaSettings(site.Comments)...), model.OnField)
	own = p.override(own, given, model.OnField)
	return append(own, p.checkKeywords(p.librarySettings(field, own, u), model.OnField)...)
}

// dominates reports whether m wins over the other fields of its name, as in encoding/json:
// by being the least deeply embedded or, at one depth, the only one that a tag names.
func (p *parser) dominates(m member, sameName []member) bool {
	rank := func(m member) int {
		if m.json.name != "" {
			return 2 * len(m.path)
		}
		return 2*len(m.path) + 1
	}
	if slices.ContainsFunc(sameName, func(other member) bool { return rank(other) < rank(m) }) {
		return false
	}
	ties := func(other member) bool { return rank(other) == rank(m) && !slices.Equal(other.index, m.index) }
	if slices.ContainsFunc(sameName, ties) {
		p.warnf(m.site.Pos, "two fields at one depth are named %q, so both are left out, as encoding/json does; rename one",
			m.name())
		return false
	}
	return true
}
