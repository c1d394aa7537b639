package parse

import (
	"go/token"
	"go/types"
	"os"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/generator/internal/plan"
	"github.com/toolgen/toolgen/internal/format"
)

func TestTablesAreDocumented(t *testing.T) {
	page, err := os.ReadFile("../../../docs/annotations.md")
	require.NoError(t, err)
	var usages []string
	for _, d := range directiveSpecs {
		usages = append(usages, strings.TrimSpace("//"+directivePrefix+d.name+" "+d.takes))
	}
	for _, o := range toolOptions {
		usages = append(usages, usage(o.name, o.takes))
	}
	for _, o := range packageOptionTable {
		usages = append(usages, usage(o.name, o.takes))
	}
	for _, k := range model.Keywords {
		usages = append(usages, usage(k.Name, k.Takes.String()))
	}
	for _, text := range append(usages, format.Names()...) {
		assert.True(t, strings.Contains(string(page), "`"+text+"`"), "the page lacks %s", text)
		assert.Contains(t, Reference(), text)
	}
}

// checkValues has the values of settings checked, as if they were on a field.
func checkValues(settings []setting) {
	for _, s := range settings {
		if k := model.FindKeyword(s.key); k == nil {
			suggestKeyword(s)
		} else if checkValue(s, k.Takes, "") == "" && k.IsConstraint() {
			// What is accepted must not make the decoder panic.
			t := &model.Type{Kind: model.Any, Go: types.NewInterfaceType(nil, nil)}
			t.Constraints = []model.Constraint{{Keyword: k, Literal: model.Literal{JSON: constraintJSON(k, s.value)}}}
			if k.Fits.Has(model.Float) {
				plan.Check(t, `1.5`)
			} else {
				plan.Check(t, `"a"`)
			}
		}
	}
}

func FuzzDirective(f *testing.F) {
	for _, seed := range []string{
		` readonly title="Get weather" timeout=30s // remark`, "pattern=`^\\d{1,3}$` default=\"a\\n\"",
		`minimum=1e-3 multipleOf=0.01 minLength=2 format=uri`, `a = b`, `a="open`, `a="b"c`, `enum=a,b`, `a=“b”`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		settings, offset, err := splitDirective(text, token.NoPos)
		require.LessOrEqual(t, offset, len(text))
		checkValues(settings)
		var rewritten []string
		for _, s := range settings {
			require.NotEmpty(t, s.key)
			require.True(t, strings.HasPrefix(text[s.pos:], s.key), "the position is wrong")
			if s.hasValue {
				s.key += "=" + strconv.Quote(s.value)
			}
			rewritten = append(rewritten, s.key)
		}
		if err != nil {
			return
		}
		again, _, err := splitDirective(strings.Join(rewritten, " "), token.NoPos)
		require.NoError(t, err)
		require.Len(t, again, len(settings))
		for i, s := range again {
			s.pos = settings[i].pos
			require.Equal(t, settings[i], s)
		}
	})
}

func FuzzTag(f *testing.F) {
	for _, seed := range []string{
		`required,minimum=1,maximum=9`, `pattern=^a{1,3}$,minLength=2`, `description=one\, two`, `title=One, two`,
		`plain words, with a comma`, `-`, `,,=`, `default=[1,2],multipleOf=1e-9`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		settings := splitTag(text)
		checkValues(settings)
		if text == "-" || !utf8.ValidString(text) {
			return
		}
		if isProse(text) {
			require.Equal(t, []setting{{key: "description", value: text, hasValue: true}}, settings)
			return
		}
		// Nothing but separators may be lost.
		kept := ""
		for _, s := range settings {
			kept += s.key + s.value
		}
		bare := func(text string) string {
			return strings.NewReplacer(",", "", "=", "", `\`, "").Replace(strings.Join(strings.Fields(text), ""))
		}
		require.Equal(t, bare(text), bare(kept))
	})
}

func TestSplitTag(t *testing.T) {
	for text, want := range map[string]string{
		`pattern=^a{1,3}$,minLength=2`:    `pattern:^a{1,3}$ minLength:2`,
		`pattern=^[(,]$,required`:         `pattern:^[(,]$ required:`,
		`default=[1,2], minItems=1`:       `default:[1,2] minItems:1`,
		`description=One, two,title=a=b`:  `description:One, two title:a=b`,
		`the city, such as Prague`:        `description:the city, such as Prague`,
		`required, the city`:              `required: the city:`,
		`город`:                           `description:город`,
		`reqiured`:                        `reqiured:`,
		`reqiured,description=Some words`: `reqiured: description:Some words`,
	} {
		var got []string
		for _, s := range splitTag(text) {
			got = append(got, s.key+":"+s.value)
		}
		assert.Equal(t, want, strings.Join(got, " "), text)
	}
}
