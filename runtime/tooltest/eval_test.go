package tooltest_test

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/testtools/tracker"
	"github.com/toolgen/toolgen/runtime/internal/testtools/watched"
	"github.com/toolgen/toolgen/runtime/toolsearch"
	"github.com/toolgen/toolgen/runtime/tooltest"
)

var question = []runtime.Message{runtime.User("File a ticket.")}

func file(arguments string) tooltest.Turn { return tooltest.Call("file", arguments) }

// ticket returns valid arguments for file, with more members.
func ticket(members string) string { return `{"title":"Jam","sprint":null` + members + `}` }

// evalOnce runs one trial of one case.
func evalOnce(t *testing.T, loop runtime.Loop, want tooltest.Turn) tooltest.Report {
	t.Helper()
	report, err := tooltest.Eval(t.Context(), loop, 1, tooltest.Case{Messages: question, Want: want})
	require.NoError(t, err)
	require.Equal(t, 1, report.Passed+report.Failed)
	return report
}

// forbidden is a call to a tool that was not generated. It fails the test if it runs.
type forbidden struct{ t *testing.T }

func (forbidden) Args() any { return nil }

func (h forbidden) Run(context.Context) (string, []runtime.Media, error) {
	h.t.Error("the tool ran")
	return "", nil, nil
}

func handWrittenTool(t *testing.T, name, schema string) *runtime.Toolset {
	tools, err := runtime.NewToolset([]runtime.Definition{{Name: name, Parameters: []byte(schema)}},
		func(_, _ string) (runtime.Binding, []runtime.Remark, []runtime.Remark) { return forbidden{t}, nil, nil })
	require.NoError(t, err)
	return tools
}

func TestWhatPasses(t *testing.T) {
	const links = `,"links":[{"project":"a","number":9007199254740993},{"project":"b"}]`
	const team = `,"assignee":{"type":"team","name":"a"}`
	plain, high := ticket(""), ticket(`,"priority":"HIGH"`)
	for name, c := range map[string]struct {
		turn, want tooltest.Turn
		failure    string // Empty if the trial passes.
	}{
		"no arguments given":  {file(plain), file(""), ""},
		"a default":           {file(plain), file(`{"project":"inbox"}`), ""},
		"a repair":            {file(high), file(`{"priority":"high"}`), ""},
		"a repaired name":     {tooltest.Call("functions.file", plain), file(`{}`), ""},
		"null":                {file(plain), file(`{"sprint":null}`), ""},
		"null is not absent":  {file(plain), file(`{"labels":null}`), "labels: want null, got nothing"},
		"part of a struct":    {file(ticket(links)), file(`{"links":[{"project":"a"},{}]}`), ""},
		"part of a list":      {file(ticket(links)), file(`{"links":[{}]}`), "links: want [{}], got [{"},
		"a number's spelling": {file(ticket(links)), file(`{"links":[{"number":9007199254740993.0},{}]}`), ""},
		"the next large id":   {file(ticket(links)), file(`{"links":[{"number":9007199254740992},{}]}`), "links[0].number"},
		"a variant":           {file(ticket(team)), file(`{"assignee":{"name":"a"}}`), ""},
		"another type":        {file(plain), file(`{"title":["Jam"]}`), `title: want ["Jam"], got "Jam"`},
		"an invalid call":     {file(`{"sprint":null}`), file(`{}`), "- title: "},
		"an unknown tool":     {tooltest.Call("shred", `{}`), file(`{}`), `unknown tool "shred"`},
		"a call twice":        {file(plain).AndCall("file", plain), file(`{}`), " and file "},
		"one call for two":    {file(plain), file(`{}`).AndCall("file", `{}`), "1× file "},
		"text for a call":     {tooltest.Say("Which?"), file(`{}`), `no call: "Which?"`},
		"any text":            {tooltest.Say("Which?"), tooltest.Say("Hello."), ""},
		"a loose want gives way": {
			file(high).AndCall("file", plain), file(`{}`).AndCall("file", `{"priority":"high"}`), "",
		},
	} {
		t.Run(name, func(t *testing.T) {
			report := evalOnce(t, runtime.Loop{Model: tooltest.Script(c.turn), Tools: tracker.NewTools()}, c.want)
			assert.Equal(t, c.failure == "", report.Passed == 1, report)
			assert.Contains(t, report.String(), c.failure)
		})
	}
}

func TestAMapIsComparedWhole(t *testing.T) {
	tools := handWrittenTool(t, "count", `{"properties":{"by":{"additionalProperties":{"type":"integer"}},"note":{}}}`)
	loop := runtime.Loop{Model: tooltest.Script(tooltest.Call("count", `{"by":{"a":1,"b":2},"note":1}`)), Tools: tools}
	assert.Equal(t, 1, evalOnce(t, loop, tooltest.Call("count", `{"by":{"b":2,"a":1}}`)).Passed)
	assert.Equal(t, 1, evalOnce(t, loop, tooltest.Call("count", `{"by":{"a":1}}`)).Failed)
}

func TestNothingOfTheApplicationRuns(t *testing.T) {
	// The name of the search tool does not make a tool a search.
	tools := handWrittenTool(t, toolsearch.ToolName, `{}`).
		WithPolicy(func(context.Context, runtime.BoundCall) runtime.Decision {
			t.Error("a policy ran")
			return runtime.Allow()
		}).
		WithMiddleware(func(context.Context, runtime.BoundCall, runtime.Next) runtime.Result {
			t.Error("middleware ran")
			return runtime.Result{}
		})
	call := tooltest.Call(toolsearch.ToolName, `{"query":"a"}`)
	loop := runtime.Loop{Model: tooltest.Script(call), Tools: tools}
	assert.Equal(t, 1, evalOnce(t, loop, call).Passed)
	assert.Equal(t, 1, evalOnce(t, loop, tooltest.Turn{}).Failed)
}

func TestTheHostFillsInAndChecksNothing(t *testing.T) {
	call := tooltest.Call(watched.ToolCloseAccount, `{"account":7}`)
	loop := runtime.Loop{Model: tooltest.Script(call), Tools: watched.NewTools()}
	watched.Calls.Store(0)
	assert.Equal(t, 1, evalOnce(t, loop, call).Passed)
	assert.Zero(t, watched.Calls.Load())

	loop.Tools.Dispatch(t.Context(), call.Calls[0])
	assert.EqualValues(t, 3, watched.Calls.Load(), "outside an eval, all three run")
}

func TestABadCaseIsAnErrorBeforeAnyRequest(t *testing.T) {
	answered := []runtime.Message{question[0], {Role: runtime.RoleAssistant, Text: "Done."}}
	for message, c := range map[string]tooltest.Case{
		`unknown tool "fiel"`:                       {Messages: question, Want: tooltest.Call("fiel", `{}`)},
		`no argument "titel"; did you mean "title"`: {Messages: question, Want: file(`{"titel":"a"}`)},
		`no argument "links[0].parent.id"`:          {Messages: question, Want: file(`{"links":[{"parent":{"id":1}}]}`)},
		`no argument "assignee.email"`:              {Messages: question, Want: file(`{"assignee":{"email":"a"}}`)},
		"not JSON":                                  {Messages: question, Want: file(`{title}`)},
		"not a JSON object":                         {Messages: question, Want: file(`[]`)},
		"no messages":                               {},
		"no next turn":                              {Messages: answered},
		"invalid history":                           {Messages: []runtime.Message{{Role: "robot"}}},
	} {
		model := tooltest.Script(tooltest.Say("Hello."))
		loop := runtime.Loop{Model: model, Tools: tracker.NewTools()}
		_, err := tooltest.Eval(t.Context(), loop, 1, tooltest.Case{Messages: question}, c)
		require.ErrorContains(t, err, message)
		require.ErrorContains(t, err, "case 2")
		assert.Empty(t, model.Requests())
	}
	_, err := tooltest.Eval(t.Context(), runtime.Loop{}, 0, tooltest.Case{Messages: question})
	require.ErrorContains(t, err, "would test nothing")
	_, err = tooltest.Eval(t.Context(), runtime.Loop{}, 1)
	require.ErrorContains(t, err, "would test nothing")
}

func TestATrialHasTheModelAndTheToolsOfPrepare(t *testing.T) {
	prepared := func(tools *runtime.Toolset) func(context.Context, *runtime.NextStep) error {
		return func(_ context.Context, step *runtime.NextStep) error {
			step.Model, step.Tools = tooltest.Script(file(ticket(""))), tools
			return nil
		}
	}
	assert.Equal(t, 1, evalOnce(t, runtime.Loop{Prepare: prepared(tracker.NewTools())}, file(`{}`)).Passed)
	withheld := evalOnce(t, runtime.Loop{Tools: tracker.NewTools(), Prepare: prepared(nil)}, file(`{}`))
	assert.Contains(t, withheld.String(), `unknown tool "file"`)
}

func TestSearchesAreAnswered(t *testing.T) {
	deferred, err := toolsearch.Defer(tracker.NewTools())
	require.NoError(t, err)
	tools, err := deferred.Prefix("my_")
	require.NoError(t, err)
	search := tooltest.Call("my_search_tools", `{"query":"file a ticket"}`)
	call := tooltest.Call("my_file", ticket(""))
	eval := func(want tooltest.Turn, turns ...tooltest.Turn) tooltest.Report {
		return evalOnce(t, runtime.Loop{Model: tooltest.Script(turns...), Tools: tools, MaxSteps: 3}, want)
	}
	assert.Equal(t, 1, eval(call, tooltest.Call("my_search_tools", `{}`), search, call).Passed)
	assert.Equal(t, 1, eval(call, tooltest.Turn{Text: "Wait.", Unfinished: true}, search, call).Passed)
	assert.Equal(t, 1, eval(search, search).Passed)
	assert.Equal(t, 1, eval(call, search.AndCall("my_file", ticket(""))).Failed)
	assert.Contains(t, eval(call, search, search, search).String(), "1× step limit reached")
}

func TestABadTurnFailsItsTrial(t *testing.T) {
	for _, err := range []error{
		&runtime.TurnError{Err: runtime.ErrCutOff},
		&runtime.TurnError{Err: runtime.ErrRefused},
	} {
		loop := runtime.Loop{Model: tooltest.Script(tooltest.Turn{Err: err})}
		assert.Contains(t, evalOnce(t, loop, tooltest.Turn{}).String(), "1× "+err.Error())
	}
	assert.Equal(t, 1, evalOnce(t, runtime.Loop{Model: tooltest.Script(tooltest.Turn{})}, tooltest.Turn{}).Failed)
}

func TestMalformedCallsAreCountedTogether(t *testing.T) {
	var asked atomic.Int64
	model := tooltest.Reply(func(runtime.Request) tooltest.Turn {
		message := fmt.Sprint("cannot parse ", asked.Add(1))
		return tooltest.Turn{Err: &runtime.ServiceError{Status: 500, Message: message, Err: runtime.ErrMalformedCall}}
	})
	report, err := tooltest.Eval(t.Context(), runtime.Loop{Model: model}, 4, tooltest.Case{Messages: question})
	require.NoError(t, err)
	assert.Contains(t, report.String(), "4× the model wrote a malformed call: model service: 500: cannot parse ")
}

func TestAnErrorOfTheServiceStopsTheEval(t *testing.T) {
	broken := &runtime.TurnError{Err: fmt.Errorf("%w: %w", runtime.ErrBrokenTurn, io.ErrUnexpectedEOF)}
	asked := 0
	model := tooltest.Reply(func(runtime.Request) tooltest.Turn {
		if asked++; asked > 2 {
			return tooltest.Turn{Err: broken, Usage: runtime.Usage{Input: 1}}
		}
		return tooltest.Turn{Text: "Hello.", Usage: runtime.Usage{Input: 10}}
	})
	c := tooltest.Case{Messages: question}
	report, err := tooltest.Eval(t.Context(), runtime.Loop{Model: model, MaxParallel: 1}, 50, c, c)
	require.ErrorIs(t, err, broken)
	assert.Equal(t, 3, asked)
	assert.Equal(t, "2 of 2 trials passed, with 21 input and 0 output tokens.", report.String())
}

func TestACancelledEvalIsAnError(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	model := tooltest.Reply(func(runtime.Request) tooltest.Turn {
		cancel()
		return tooltest.Turn{Err: &runtime.TurnError{Err: runtime.ErrCutOff}}
	})
	report, err := tooltest.Eval(ctx, runtime.Loop{Model: model}, 20, tooltest.Case{Messages: question})
	require.ErrorIs(t, err, context.Canceled)
	assert.Zero(t, report.Failed)
}

func TestTrialsRunSideBySideWithinTheLimit(t *testing.T) {
	for limit, rounds := range map[int]time.Duration{0: 3, 1: 24, 5: 5, -1: 1} {
		synctest.Test(t, func(t *testing.T) {
			model := tooltest.Reply(func(runtime.Request) tooltest.Turn {
				time.Sleep(time.Second)
				return tooltest.Say("Hello.")
			})
			var log strings.Builder
			loop := runtime.Loop{Model: model, MaxParallel: limit, Logger: slog.New(slog.NewTextHandler(&log, nil))}
			c, start := tooltest.Case{Messages: question}, time.Now()
			report, err := tooltest.Eval(t.Context(), loop, 12, c, c)
			require.NoError(t, err)
			assert.Equal(t, 24, report.Passed)
			assert.Equal(t, rounds*time.Second, time.Since(start))
			assert.Equal(t, 24, strings.Count(log.String(), "\n"))
			assert.Contains(t, log.String(), "msg=trial finished=24 of=24")
		})
	}
}

func TestAReportStaysShortAndPlain(t *testing.T) {
	var asked atomic.Int64
	model := tooltest.Reply(func(runtime.Request) tooltest.Turn {
		n := asked.Add(1)
		if n > 40 {
			return tooltest.Say(fmt.Sprint("Reply ", n))
		}
		name := fmt.Sprint("\x1b[2J\n\xff", n, strings.Repeat("x", 1000))
		return tooltest.Call(name, "{\n}").AndCall("file", `{"a":1,"b":2,"c":3}`)
	})
	loop := runtime.Loop{Model: model, Tools: tracker.NewTools(), MaxParallel: 1}
	report, err := tooltest.Eval(t.Context(), loop, 100, tooltest.Case{Messages: question, Want: file(`{}`)})
	require.NoError(t, err)

	lines := strings.Split(report.String(), "\n")
	require.Len(t, lines, 16, report)
	assert.Equal(t, `  60× no call: "Reply 41"`, lines[4])
	assert.Equal(t, "  38× something else", lines[15])
	for _, line := range lines {
		assert.Regexp(t, `^\PC{0,210}$`, line)
	}
}
