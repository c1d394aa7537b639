package annotation

import (
	"go/token"
	"os"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/internal/format"
)

func TestTablesAreDocumented(t *testing.T) {
	page, err := os.ReadFile("../../../docs/annotations.md")
	require.NoError(t, err)
	var usages []string
	for _, d := range directiveSpecs {
		usages = append(usages, strings.TrimSpace("//"+directivePrefix+d.name+" "+d.takes))
	}
	for _, o := range ToolOptions {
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
func checkValues(settings []Setting) {
	for _, s := range settings {
		if k := model.FindKeyword(s.Key); k == nil {
			suggestKeyword(s)
		} else {
			CheckValue(s, k.Takes, "")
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
			require.NotEmpty(t, s.Key)
			require.True(t, strings.HasPrefix(text[s.Pos:], s.Key), "the position is wrong")
			if s.HasValue {
				s.Key += "=" + strconv.Quote(s.Value)
			}
			rewritten = append(rewritten, s.Key)
		}
		if err != nil {
			return
		}
		again, _, err := splitDirective(strings.Join(rewritten, " "), token.NoPos)
		require.NoError(t, err)
		require.Len(t, again, len(settings))
		for i, s := range again {
			s.Pos = settings[i].Pos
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
		settings := SplitTag(text)
		checkValues(settings)
		if text == "-" || !utf8.ValidString(text) {
			return
		}
		if isProse(text) {
			require.Equal(t, []Setting{{Key: "description", Value: text, HasValue: true}}, settings)
			return
		}
		// Nothing but separators may be lost.
		kept := ""
		for _, s := range settings {
			kept += s.Key + s.Value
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
		for _, s := range SplitTag(text) {
			got = append(got, s.Key+":"+s.Value)
		}
		assert.Equal(t, want, strings.Join(got, " "), text)
	}
}
