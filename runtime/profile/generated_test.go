// The tests check each profile against its vendor's published rules, on generated tools and on seeded random schemas.
// They also write seeded values from each rewritten schema: the decoder must accept each one, or refuse it only where a
// constraint was moved. These values always have valid base64, since no keyword could hold a model to that.

package profile_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/profile"
	"github.com/toolgen/toolgen/runtime/profile/internal/sample"
)

func TestGeneratedToolsMeetTheRules(t *testing.T) {
	notStrict := map[profile.Profile][]string{
		profile.OpenAIStrict:    {"label", "store", "update"},
		profile.AnthropicStrict: {"label", "search", "store"},
	}
	for _, p := range profile.All() {
		tools, err := p.Apply(sample.NewTools().Definitions())
		require.NoError(t, err)
		var left []string
		for _, tool := range tools {
			checkRules(t, p, tool)
			if tool.Reason != "" {
				left = append(left, tool.Name)
			}
			if tool.Name == "create_order" {
				const order = `"id":.*"currency":.*"items":.*"sku":.*"quantity":.*"tags":.*"ship_to":.*"gift":`
				assert.Regexp(t, order, string(tool.Parameters))
			}
		}
		assert.ElementsMatch(t, notStrict[p], left, p)
	}
}

func TestPortableKeepsGeneratedSchemas(t *testing.T) {
	definitions := sample.NewTools().Definitions()
	tools, err := profile.Portable.Apply(definitions)
	require.NoError(t, err)
	for i, tool := range tools {
		if !slices.Contains([]string{"search", "label", "store"}, tool.Name) { // These have references, or any value.
			assert.JSONEq(t, string(definitions[i].Parameters), string(tool.Parameters))
		}
	}
}

func TestInvitedValuesAreAcceptedOrBreakAMovedConstraint(t *testing.T) {
	toolset := sample.NewTools()
	for _, p := range profile.All() {
		tools, err := p.Apply(toolset.Definitions())
		require.NoError(t, err)
		for _, tool := range tools {
			t.Run(string(p)+"/"+tool.Name, func(t *testing.T) { checkInvited(t, toolset, tool) })
		}
	}
}

func checkInvited(t *testing.T, toolset *runtime.Toolset, tool profile.Tool) {
	m := model{random: rand.New(rand.NewPCG(3, 4)), root: parse(t, tool.Parameters).(schema)}
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	require.NoError(t, compiler.AddResource("urn:tool", m.root))
	validator, err := compiler.Compile("urn:tool")
	require.NoError(t, err)

	accepted := 0
	for range 400 {
		m.moved = nil
		arguments, err := json.Marshal(m.value(m.root, "", 0))
		require.NoError(t, err)
		if validator.Validate(parse(t, arguments)) != nil {
			continue
		}
		result := toolset.Dispatch(t.Context(), runtime.Call{Name: tool.Name, Arguments: string(arguments)})
		if result.Err == nil {
			accepted++
			continue
		}
		var refusal *runtime.ArgumentsError
		require.ErrorAs(t, result.Err, &refusal)
		for _, fault := range refusal.Faults {
			explains := func(moved *regexp.Regexp) bool { return moved.MatchString(fault.Path) }
			require.True(t, slices.ContainsFunc(m.moved, explains), "%s\n%s\n%s", fault, arguments, tool.Parameters)
		}
	}
	assert.GreaterOrEqual(t, accepted, 3, "the test must reach the tool")
}

// model writes values from a schema's keywords, and often ignores its descriptions.
type model struct {
	random *rand.Rand
	root   schema
	moved  []*regexp.Regexp // Match the paths that a moved constraint is about.
}

var movedKeyword = regexp.MustCompile(`(?:\(|; )(\w[\w ]*): (\w*)`)

func (m *model) noteMoved(s schema, path string) {
	for _, note := range movedKeyword.FindAllStringSubmatch(member[string](s, "description"), -1) {
		below := `$`
		switch note[1] {
		case "default", "examples":
			continue
		case "required":
			below = `\.` + note[2] + `$`
		case "same schema as", "additionalProperties", "propertyNames", "uniqueItems":
			below = `($|[.\[])`
		}
		m.moved = append(m.moved, regexp.MustCompile("^"+regexp.QuoteMeta(path)+below))
	}
}

func (m *model) value(s schema, path string, depth int) any {
	m.noteMoved(s, path)
	r := m.random
	switch {
	case s["$ref"] != nil:
		return m.value(target(m.root, s), path, depth)
	case s["anyOf"] != nil:
		alternatives := s["anyOf"].([]any)
		if depth > 4 {
			alternatives = alternatives[len(alternatives)-1:]
		}
		return m.value(pick(r, alternatives...).(schema), path, depth)
	case s["enum"] != nil:
		return pick(r, s["enum"].([]any)...)
	}
	switch s["type"] {
	case "object":
		return m.object(s, path, depth)
	case "array":
		items := []any{}
		for i := range pick(r, 0, 1, 1, 2, 2, 4) {
			if depth < 4 {
				items = append(items, m.value(s["items"].(schema), fmt.Sprintf("%s[%d]", path, i), depth+1))
			}
		}
		return items
	case "string":
		for hint, text := range examples {
			// No keyword that validators enforce describes base64.
			if strings.Contains(fmt.Sprint(s), hint) && (hint == "base64" || r.IntN(4) > 0) {
				return text
			}
		}
		return pick(r, "", "ab", "abcd", "žluť", "12345", "a long sentence")
	case "integer":
		return json.Number(pick(r, "-1", "0", "1", "2", "3", "100", "300", "9007199254740993"))
	case "number":
		return json.Number(pick(r, "0", "0.3", "1.5", "2", "1e3"))
	case "boolean":
		return r.IntN(2) == 0
	case "null":
		return nil
	}
	return pick[any](r, nil, "text", json.Number("1"), schema{"key": []any{true}})
}

// examples has a fitting string for each schema whose text has the key.
var examples = map[string]string{
	"date-time": "2030-01-02T03:04:05Z", "duration": "1h30m", "email": "a@example.com",
	"uri": "https://example.com/", "base64": "aGk=", "{5}": "12345",
}

func (m *model) object(s schema, path string, depth int) schema {
	out, properties := schema{}, member[schema](s, "properties")
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		if slices.Contains(member[[]any](s, "required"), any(name)) || depth < 4 && m.random.IntN(2) == 0 {
			out[name] = m.value(properties[name].(schema), strings.TrimPrefix(path+"."+name, "."), depth+1)
		}
	}
	if values := member[schema](s, "additionalProperties"); values != nil && m.random.IntN(2) == 0 {
		key := pick(m.random, "7", "key")
		out[key] = m.value(values, path+"."+key, depth+1)
	}
	return out
}
