package recipes

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/toolgen/toolgen/examples/weather/forecast"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/tooltest"
)

var (
	plan = tooltest.Call(ToolSubmitPlan, `{"steps":["Refund it."]}`)
	ask  = tooltest.Call(ToolAskBilling, `{"question":"Refund order 12."}`)
)

func approve(run *runtime.Run, call runtime.Pending) error { return run.Approve(call.Call.Key) }

func TestSubAgentPausesItsCallerAndResumes(t *testing.T) {
	billing := Billing{runtime.Loop{Model: tooltest.Script(plan, plan, tooltest.Say("Paid.")), Tools: NewPlanningTools()}}
	loop := runtime.Loop{Model: tooltest.Script(ask, tooltest.Say("Done.")), Tools: NewTools(billing)}
	paused, err := loop.Run(t.Context(), runtime.User("I want my money back."))
	require.ErrorIs(t, err, runtime.ErrPaused)
	saved, err := json.Marshal(paused)
	require.NoError(t, err)
	var run runtime.Run
	require.NoError(t, json.Unmarshal(saved, &run))

	yes := func(inner *runtime.Run) error { return approve(inner, billing.Loop.Pending(inner)[0]) }
	require.NoError(t, billing.Resume(t.Context(), &run, loop.Pending(&run)[0], yes))
	require.ErrorIs(t, billing.Resume(t.Context(), paused, loop.Pending(paused)[0], yes), runtime.ErrClaimed)
	require.ErrorIs(t, loop.Continue(t.Context(), &run), runtime.ErrPaused, "the agent needs a second yes")
	require.NoError(t, billing.Resume(t.Context(), &run, loop.Pending(&run)[0], yes))
	require.NoError(t, loop.Continue(t.Context(), &run))
	assert.Equal(t, "Paid.", run.Messages[2].Results[0].Content)
}

func TestSubAgentThatFailsMayHaveActed(t *testing.T) {
	billing := Billing{runtime.Loop{Model: tooltest.Script(tooltest.Turn{Err: io.EOF})}}
	assert.Equal(t, runtime.Interrupted, NewTools(billing).Dispatch(t.Context(), ask.Calls[0]).Outcome)
}

func TestOldResultsLeaveTheRequestAndStayInTheRun(t *testing.T) {
	long := strings.Repeat("word ", 100)
	billing := Billing{runtime.Loop{Model: tooltest.Script(tooltest.Say(long))}}
	model := tooltest.Script(append(slices.Repeat([]tooltest.Turn{ask}, 6), tooltest.Say("Done."))...)
	loop := runtime.Loop{Model: model, Tools: NewTools(billing), Prepare: DropOldResults(4)}
	run, err := loop.Run(t.Context(), runtime.User("Go on."))
	require.NoError(t, err)

	var sent []int
	for _, request := range model.Requests() {
		sent = append(sent, strings.Count(fmt.Sprint(request.Messages), long))
	}
	assert.Equal(t, []int{0, 1, 2, 3, 3, 4, 3}, sent)
	assert.Equal(t, 6, strings.Count(fmt.Sprint(run.Messages), long))
}

func TestNothingChangesBeforeThePlanIsApproved(t *testing.T) {
	billing := Billing{runtime.Loop{Model: tooltest.Script(tooltest.Say("Paid."))}}
	tools, err := runtime.Merge(forecast.NewTools(), NewTools(billing))
	require.NoError(t, err)
	look := tooltest.Call(forecast.ToolGetWeather, `{"city":"Prague"}`)
	loop := runtime.Loop{Model: tooltest.Script(look, ask, plan, ask, tooltest.Say("Done.")), Tools: tools}
	loop.Prepare = PlanFirst
	run, err := loop.Run(t.Context(), runtime.User("Refund me if it rains."))
	require.ErrorIs(t, err, runtime.ErrPaused)
	require.NoError(t, loop.Pending(run)[0].Err)
	require.NoError(t, approve(run, loop.Pending(run)[0]))
	require.NoError(t, loop.Continue(t.Context(), run))

	var outcomes []runtime.Outcome
	for _, message := range run.Messages {
		for _, result := range message.Results {
			outcomes = append(outcomes, result.Outcome)
		}
	}
	assert.Equal(t, []runtime.Outcome{runtime.Succeeded, runtime.NotRun, runtime.Succeeded, runtime.Succeeded}, outcomes)
}

func TestAnswerThroughStructuredOutput(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		assert.NoError(t, err)
		format := gjson.GetBytes(body, "response_format.json_schema")
		assert.True(t, format.Get("strict").Bool())
		assert.Equal(t, `["publish","reason"]`, format.Get("schema.required").Raw)
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"choices":[{"finish_reason":"stop","message":{"content":%q}}]}`, `{"publish":true,"reason":null}`)
	}))
	defer server.Close()
	client := openai.NewClient(option.WithBaseURL(server.URL), option.WithAPIKey("test"))
	verdict, err := Moderate(t.Context(), client, "test", "A fine kettle.")
	require.NoError(t, err)
	assert.Equal(t, Verdict{Publish: true}, verdict)
}
