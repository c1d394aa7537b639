package runtime_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/testtools/tracker"
)

func narrow(t testing.TB, tools *runtime.Toolset, tool, path string, values ...string) *runtime.Toolset {
	narrowed, err := tools.Narrow(tool, path, values...)
	require.NoError(t, err)
	return narrowed
}

func TestNarrowHoldsInTheSchemaAndOnWhatTheToolGets(t *testing.T) {
	for _, c := range []struct{ path, enumAt, allowed, refused, fault string }{
		{"project", "properties.project", `"project":"web"`, `"Project":"ops"`, "project"},
		{"project", "properties.project", `"project":"api"`, `"labels":[]`, "project"}, // By its default.
		{"labels", "properties.labels.items", `"labels":["web","api"]`, `"labels":"[\"web\",\"ops\"]"`, "labels[1]"},
		{
			"links.project", "properties.links.items.properties.project",
			`"links":[{"project":"web","parent":{"project":"ops"}}]`, `"links":[{"project":"ops"}]`, "links[0].project",
		},
		{
			"links.parent.project", "properties.links.items.properties.parent.properties.project",
			`"links":[]`, `"links":[{"project":"ops","parent":{"project":""}}]`, "links[0].parent.project",
		},
		{
			"assignee.name", "properties.assignee.anyOf.0.properties.name",
			`"assignee":{"type":"nobody"}`, `"assignee":{"name":"ops","type":"team"}`, "assignee.name",
		},
	} {
		t.Run(c.path, func(t *testing.T) {
			original := tracker.NewTools()
			tools := narrow(t, original, "file", c.path, "web", "api", "web")
			schema := tools.Definitions()[0].Parameters
			assert.Equal(t, `["web","api"]`, gjson.GetBytes(schema, c.enumAt+".enum").Raw, string(schema))

			file := func(tools *runtime.Toolset, members string) runtime.Result {
				return tools.Dispatch(t.Context(), runtime.Call{Name: "file", Arguments: `{"title":"a",` + members + `}`})
			}
			require.NoError(t, file(tools, c.allowed).Err)
			require.NoError(t, file(original, c.refused).Err)
			refusal := file(tools, c.refused)
			assert.True(t, refusal.Invalid)
			assert.Contains(t, refusal.Content, "- "+c.fault+`: must be one of "web", "api"; got `)
			assert.NotContains(t, string(original.Definitions()[0].Parameters), "web")
		})
	}
}

func TestNarrowKeepsOnlyADefaultThatIsAllowed(t *testing.T) {
	schema := func(values ...string) gjson.Result {
		return gjson.ParseBytes(narrow(t, tracker.NewTools(), "file", "project", values...).Definitions()[0].Parameters)
	}
	kept, dropped := schema("inbox", "web"), schema("web")
	assert.Equal(t, "inbox", kept.Get("properties.project.default").Str)
	assert.Equal(t, `["title"]`, kept.Get("required").Raw)
	assert.False(t, dropped.Get("properties.project.default").Exists())
	assert.Equal(t, `["title","project"]`, dropped.Get("required").Raw)
}

func TestNarrowIsNotEscapedByLeavingOut(t *testing.T) {
	for _, c := range []struct {
		path, required   string
		allowed, refused []string
	}{
		{"sprint", `["title","sprint"]`, []string{`,"sprint":"one"`}, []string{``, `,"sprint":null`}},
		{"labels", `["title","labels"]`, []string{`,"labels":["one"]`}, []string{``, `,"labels":[]`, `,"labels":null`}},
		{
			"assignee.name", `["title","assignee"]`, []string{`,"assignee":{"type":"nobody"}`},
			[]string{``, `,"assignee":null`, `,"assignee":{"type":"team"}`},
		},
		{
			"links.parent.project", `["title"]`,
			[]string{``, `,"links":[]`, `,"links":[{"project":"x","parent":{"project":"one"}}]`},
			[]string{`,"links":[{"project":"x"}]`, `,"links":[{"project":"x","parent":null}]`},
		},
	} {
		tools := narrow(t, tracker.NewTools(), "file", c.path, "one")
		schema := gjson.ParseBytes(tools.Definitions()[0].Parameters)
		assert.Equal(t, c.required, schema.Get("required").Raw, c.path)
		assert.NotContains(t, schema.Get("properties."+c.path).Raw, "null")
		for outcome, cases := range map[runtime.Outcome][]string{succeeded: c.allowed, notRun: c.refused} {
			for _, members := range cases {
				result := tools.Dispatch(t.Context(), runtime.Call{Name: "file", Arguments: `{"title":"a"` + members + `}`})
				assert.Equal(t, outcome, result.Outcome, "%s with %s: %s", c.path, members, result.Content)
			}
		}
	}
}

func TestNarrowNeverWidens(t *testing.T) {
	tools := narrow(t, tracker.NewTools(), "file", "priority", "high", "urgent")
	tools = narrow(t, narrow(t, tools, "file", "project", "web", "api"), "file", "project", "api", "ops")
	properties := gjson.GetBytes(tools.Definitions()[0].Parameters, "properties")
	assert.Equal(t, `["high"]`, properties.Get("priority.enum").Raw)
	assert.Equal(t, `["api"]`, properties.Get("project.enum").Raw)

	assert.Equal(t, []string{"close"}, namesOf(narrow(t, tools, "file", "project", "web").Definitions()))
	assert.Equal(t, []string{"file"}, namesOf(narrow(t, tools, "close", "project").Definitions()))
}

func TestNarrowRefusesWhatIsNotAStringArgument(t *testing.T) {
	for path, want := range map[string]string{
		"projekt": "no argument", "links.": "no argument", "title.x": "no argument",
		"links": "not a string", "links.number": "not a string", "assignee": "not a string", "": "not a string",
	} {
		_, err := tracker.NewTools().Narrow("file", path)
		require.ErrorContains(t, err, want, path)
	}
	_, err := tracker.NewTools().Narrow("fil", "project", "web")
	require.ErrorIs(t, err, runtime.ErrUnknownTool)
}

func TestNarrowHoldsForEveryReadingOfAnotherDecoder(t *testing.T) {
	b := newBench(t, named("echo"))
	tools, err := narrow(t, b.Toolset, "echo", "text", "yes").Prefix("my_")
	require.NoError(t, err)
	for _, arguments := range []string{
		`{"text":"yes"}`, `{"TEXT":"no"}`, `{"text":"no","text":null}`, `{"text":"yes","t\u0065xt":"no"}`,
	} {
		tools.Dispatch(t.Context(), runtime.Call{Name: "my_echo", Arguments: arguments})
	}
	assert.Equal(t, []string{"echo yes"}, b.ran())
}

func TestNarrowHoldsAgainstTheDefaultOfAnotherDecoder(t *testing.T) {
	remote := named("echo")
	remote.Parameters = []byte(`{"type":"object","properties":{"text":{"type":"string","default":"all"}}}`)
	b := newBench(t, remote)
	for _, arguments := range []string{``, `{}`, `{"text":null}`, `{"TEXT":"mine"}`} {
		call := runtime.Call{Name: "echo", Arguments: arguments}
		assert.Contains(t, narrow(t, b.Toolset, "echo", "text", "mine").Dispatch(t.Context(), call).Content,
			`must be "mine"`, arguments)
		err := narrow(t, b.Toolset, "echo", "text", "mine", "all").Dispatch(t.Context(), call).Err
		assert.Equal(t, arguments == `{"text":null}`, err != nil, "%s: %v", arguments, err)
	}
	assert.NoError(t, narrow(t, b.Toolset, "echo", "text", "mine").Dispatch(t.Context(), call("echo", "mine")).Err)
}

func TestPausedRunResumesUnderOtherValues(t *testing.T) {
	for value, want := range map[string]runtime.Outcome{"web": succeeded, "ops": notRun} {
		loop := looping(narrow(t, tracker.NewTools(), "close", "project", "web", "api"), closing)
		run, keys := pause(t, loop)
		require.ErrorContains(t, loop.Amend(run, keys[0], `{"project":"ops","number":1}`), "must be one of")
		require.NoError(t, run.Approve(keys[0]))
		loop.Tools = narrow(t, tracker.NewTools(), "close", "project", value)
		require.NoError(t, loop.Continue(t.Context(), run))
		assert.Equal(t, []runtime.Outcome{want}, outcomes(run))
	}
}

func BenchmarkNarrow(b *testing.B) {
	for _, size := range []struct{ tools, values int }{{0, 5}, {100, 5}, {1000, 5}, {0, 1000}} {
		tools, err := runtime.Merge(tracker.NewTools(), constants(b, size.tools))
		require.NoError(b, err)
		values := make([]string, 2*size.values)
		for i := range values {
			values[i] = fmt.Sprint("project-", i)
		}
		b.Run(fmt.Sprintf("%d-tools-%d-values", size.tools+2, size.values), func(b *testing.B) {
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				narrow(b, tools, "file", "links.project", values[i%size.values:][:size.values]...)
			}
		})
	}
}
