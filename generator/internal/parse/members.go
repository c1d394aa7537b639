package parse

import (
	"cmp"
	"go/types"
	"reflect"
	"slices"

	"github.com/toolgen/toolgen/generator/internal/load"
	"github.com/toolgen/toolgen/generator/internal/model"
)

// member is a struct field, found directly or through embedded structs.
type member struct {
	path        []*types.Var // The embedded fields on the way, then the field.
	index       []int        // The same, by position.
	site        load.Site
	tag         reflect.StructTag
	json        jsonTag
	annotations annotations
	hiddenBy    string // The keyword or tag, on it or on the way, that keeps it from the model.
}

func (m member) field() *types.Var { return m.path[len(m.path)-1] }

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
			if m.json.ignored && m.field().Exported() {
				hidden = append(hidden, model.Hidden{Name: m.field().Name(), Reason: `json:"-"`})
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
	collect(fields, member{})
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
// there. They cannot if it is also nearer the surface, or is already ambiguous at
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
	tagPos := cmp.Or(m.site.Tag, m.site.Pos)
	m.json = p.nameTag(m.tag, tagPos)
	settings := p.schemaSettings(m.site.Comments)
	pointee, _ := deref(field.Type())
	_, isStruct := pointee.Underlying().(*types.Struct)
	if m.json.ignored || !field.Exported() && (!field.Embedded() || !isStruct) {
		if len(settings) > 0 && !annotations(settings).has("skip") {
			p.errorf(settings[0].pos, `%s is not in the JSON, so this has no effect; export the field and remove any json:"-", or remove the directive`, field.Name())
		}
		return m, false
	}
	fromTag := p.tagSettings(m.tag, tagPos)
	if u.result {
		// Limits do not apply to results, so their tags may say what toolgen does not know.
		fromTag = slices.DeleteFunc(fromTag, func(s setting) bool { return !slices.Contains([]string{"description", "skip", "writeOnly"}, s.key) })
	}
	m.annotations = p.checkKeywords(append(fromTag, settings...), model.OnField)
	oneWay := "readOnly"
	if u.result {
		oneWay = "writeOnly"
	}
	m.hiddenBy = outer.hiddenBy
	for _, keyword := range []string{oneWay, "skip"} {
		if m.annotations.has(keyword) {
			m.hiddenBy = keyword
		}
	}
	return m, true
}

// dominates reports whether m hides its namesakes: by being nearer the surface
// or, at one depth, by being the only one that a tag names.
func (p *parser) dominates(m member, namesakes []member) bool {
	rank := func(m member) int {
		if m.json.name != "" {
			return 2 * len(m.path)
		}
		return 2*len(m.path) + 1
	}
	if slices.ContainsFunc(namesakes, func(other member) bool { return rank(other) < rank(m) }) {
		return false
	}
	if slices.ContainsFunc(namesakes, func(other member) bool { return rank(other) == rank(m) && !slices.Equal(other.index, m.index) }) {
		p.warnf(m.site.Pos, "two fields at one depth are named %q, so both are left out, as encoding/json does; rename one", m.name())
		return false
	}
	return true
}
