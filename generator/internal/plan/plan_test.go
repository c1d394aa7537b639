package plan_test

import (
	"go/types"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/generator/internal/plan"
)

// A row whose check is missing, or takes another kind of value, fails here.
func TestEveryConstraintIsEnforced(t *testing.T) {
	text := model.Type{Kind: model.String, Go: types.Typ[types.String]}
	number := model.Type{Kind: model.Float, Go: types.Typ[types.Float64]}
	list := model.Type{Kind: model.List, Elem: &number}
	object := model.Type{Kind: model.Map, Key: &text, Elem: &number}
	cases := map[string]struct {
		on                    model.Type
		value, valid, invalid string
	}{
		"format":           {text, `"ipv4"`, `"10.0.0.1"`, `"10"`},
		"pattern":          {text, `"^a"`, `"ab"`, `"ba"`},
		"minimum":          {number, `1.5`, `1.5`, `1`},
		"exclusiveMinimum": {number, `1.5`, `2`, `1.5`},
		"maximum":          {number, `1e2`, `100`, `101`},
		"exclusiveMaximum": {number, `1e2`, `99`, `100`},
		"multipleOf":       {number, `0.01`, `0.07`, `0.075`},
		"minLength":        {text, `2`, `"žl"`, `"ž"`},
		"maxLength":        {text, `1`, `"ž"`, `"žl"`},
		"minItems":         {list, `1`, `[1]`, `[]`},
		"maxItems":         {list, `1`, `[1]`, `[1,2]`},
		"uniqueItems":      {list, `true`, `[1,2]`, `[1,1]`},
		"minProperties":    {object, `1`, `{"a":1}`, `{}`},
		"maxProperties":    {object, `1`, `{"a":1}`, `{"a":1,"b":2}`},
	}
	for _, keyword := range model.Keywords {
		if !keyword.IsConstraint() {
			continue
		}
		c, ok := cases[keyword.Name]
		require.True(t, ok, "add a case for %s", keyword.Name)
		c.on.Constraints = []model.Constraint{{Keyword: keyword, Literal: model.Literal{JSON: c.value}}}
		assert.Empty(t, plan.Check(&c.on, c.valid), keyword.Name)
		assert.Len(t, plan.Check(&c.on, c.invalid), 1, keyword.Name)
	}
}
