package profile_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime/profile"
)

// randomSchema mixes keywords with no regard for sense, as remote servers may.
func randomSchema(r *rand.Rand, depth int) string {
	if r.IntN(12) == 0 {
		return pick(r, "true", "false", "null", "5")
	}
	sub := func(int) string { return randomSchema(r, depth-1) }
	keyword := func(int) string {
		if depth == 0 || r.IntN(2) == 0 {
			return pick(r, `"type":"object"`, `"type":"array"`, `"type":"string"`, `"type":["integer","null"]`,
				`"type":["object","array"]`, `"type":7`,
				`"enum":["x",null]`, `"enum":[]`, `"enum":[{}]`, `"const":1`, `"nullable":true`, `"description":"D"`,
				`"description":[]`, `"default":null`,
				`"required":["a"]`, `"required":["b","b",3]`, `"minItems":2`, `"minimum":1`, `"format":"uri"`, `"pattern":"^a$"`,
				`"additionalProperties":false`,
				`"$ref":"#"`, `"$ref":"#/$defs/A"`, `"$ref":"#/$defs/B"`, `"$ref":"#/properties/a"`, `"$ref":"#/missing"`)
		}
		switch r.IntN(3) {
		case 0:
			return fmt.Sprintf(`"properties":{"a":%s,"%s":%s}`, sub(0), pick(r, "b", "c"), sub(0))
		case 1:
			return fmt.Sprintf(`"%s":[%s]`, pick(r, "anyOf", "oneOf", "allOf", "prefixItems", "items"), list(r.IntN(3), sub))
		}
		return fmt.Sprintf(`"%s":%s`, pick(r, "items", "additionalProperties", "not", "propertyNames",
			"unevaluatedProperties"), sub(0))
	}
	return "{" + list(r.IntN(4), keyword) + "}"
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func TestAnySchemaMeetsTheRules(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		text := fmt.Sprintf(`{"type":"object","properties":{"a":%s},"allOf":[%s],"$defs":{"A":%s,"B":%s}}`,
			randomSchema(r, 3), randomSchema(r, 2), randomSchema(r, 2), randomSchema(r, 2))
		for _, p := range profile.All() {
			tools, err := p.Apply(define(text))
			require.NoError(t, err, text)
			checkRules(t, p, tools[0])
			require.False(t, t.Failed(), "%s of %s", p, text)
		}
	}
}
