package conformance

import (
	"context"
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/examples/internal/scripted"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/profile"
	"github.com/toolgen/toolgen/runtime/provider"
)

const upheldJSON = `{"upheld":true,"reason":"It was lost.","cents":500}`

var upheld = Verdict{Upheld: true, Reason: "It was lost.", Cents: 500}

func answering(arguments string) scripted.Turn {
	return thoughtful(call("z", runtime.AnswerTool, arguments))
}

// decide takes a run to its verdict, on the generated tools.
func (s *scene) decide(run *runtime.Run, messages ...runtime.Message) (Verdict, error) {
	if s.loop.Tools = NewTools(); s.stream {
		for event, err := range VerdictAnswer.Stream(s.t.Context(), s.loop, run, messages...) {
			if err != nil {
				return Verdict{}, err
			}
			s.events = append(s.events, event)
		}
		messages = nil
	}
	return VerdictAnswer.Continue(s.t.Context(), s.loop, run, messages...)
}

func savedAndOpened(t *testing.T, run *runtime.Run) *runtime.Run {
	saved, err := json.Marshal(run)
	require.NoError(t, err)
	opened := new(runtime.Run)
	require.NoError(t, json.Unmarshal(saved, opened))
	return opened
}

func TestAnAnswerAfterOtherToolsAndAPause(t *testing.T) {
	everywhere(t, func(t *testing.T, s *scene) {
		s.script(thoughtful(call("a", ToolGetOrder, `{"order":7}`), call("b", ToolRefund, `{"cents":500}`)),
			answering(upheldJSON))
		run := new(runtime.Run)
		_, err := s.decide(run, runtime.User("Where is order 7?"))
		require.ErrorIs(t, err, runtime.ErrPaused)
		assert.ElementsMatch(t, []string{ToolGetOrder, ToolRefund, ToolAskCustomer, runtime.AnswerTool},
			visibleTools(s.last().Body))

		run, s.events = savedAndOpened(t, run), nil
		require.NoError(t, run.Approve(s.loop.Pending(run)[0].Call.Key))
		verdict, err := s.decide(run)
		require.NoError(t, err)
		assert.Equal(t, upheld, verdict)
		assert.Len(t, s.sent(), 2)
		if s.stream {
			assert.Equal(t, upheld, VerdictAnswer.Partial(s.deltas(runtime.ArgumentsDelta, 0)))
		}
		require.NoError(t, s.resume(run, runtime.User("Thanks.")), "the conversation goes on, without the answer's tool")
	})
}

func TestAnInvalidAnswerGoesBack(t *testing.T) {
	everywhere(t, func(t *testing.T, s *scene) {
		s.script(answering(`{"upheld":true,"reason":"?"}`), scripted.Turn{Text: "Upheld."}, scripted.Turn{Text: upheldJSON})
		verdict, err := s.decide(new(runtime.Run), runtime.User("Decide."))
		require.NoError(t, err)
		assert.Equal(t, upheld, verdict)
		assert.Contains(t, s.last().Results[0].Text, "reason")
		assert.Contains(t, s.last().Question, runtime.AnswerTool)
	})
}

func TestAnAnswerUnderAStrictProfile(t *testing.T) {
	everywhereBut(t, "gemini", func(t *testing.T, s *scene) {
		strict, arguments := profile.OpenAIStrict, `{"upheld":false,"reason":"It came.","cents":null}`
		if s.name == "anthropic" {
			strict, arguments = profile.AnthropicStrict, `{"upheld":false,"reason":"It came."}`
		}
		s.loop.Model = s.model(t, s.url, provider.WithProfile(strict))
		s.script(answering(arguments))
		verdict, err := s.decide(new(runtime.Run), runtime.User("Decide."))
		require.NoError(t, err)
		assert.Equal(t, Verdict{Reason: "It came."}, verdict)
		tool := s.last().Body.Get(`tools|@reverse|0|[function,@this].0`)
		assert.JSONEq(t, `["final_answer",true]`, tool.Get("[name,strict]").Raw)
		assert.NotContains(t, tool.Raw, `"minLength"`)
	})
}

func TestAnImproperAnswerIsAnError(t *testing.T) {
	everywhere(t, func(t *testing.T, s *scene) {
		for end, want := range map[scripted.End]error{
			scripted.CutOff: runtime.ErrCutOff, scripted.Refused: runtime.ErrRefused, scripted.Dropped: runtime.ErrBrokenTurn,
		} {
			for _, turn := range []scripted.Turn{answering(upheldJSON), {Text: upheldJSON}} {
				turn.End = end
				s.script(turn)
				_, err := s.decide(new(runtime.Run), runtime.User("Decide."))
				require.ErrorIs(t, err, want)
			}
		}
		_, err := s.decide(new(runtime.Run), runtime.User("Decide."))
		require.Error(t, err, "a model that only ever says that it is done gives no answer")
	})
}

func TestAmendedAndSuspendedCallsGoBack(t *testing.T) {
	everywhere(t, func(t *testing.T, s *scene) {
		s.loop.Tools = NewTools()
		run, err := s.play(
			thoughtful(call("a", ToolRefund, `{"cents":900}`), call("b", ToolAskCustomer, `{"question":"Why?"}`)),
		)
		require.ErrorIs(t, err, runtime.ErrPaused)
		require.NoError(t, s.loop.Amend(run, s.loop.Pending(run)[0].Call.Key, `{"cents":500}`))
		require.ErrorIs(t, s.resume(run), runtime.ErrPaused)

		run = savedAndOpened(t, run)
		require.NoError(t, run.Supply(s.loop.Pending(run)[0].Call.Key, runtime.Output{Text: "It broke."}, nil))
		require.NoError(t, s.resume(run))
		assert.Equal(t, call("a", ToolRefund, `{"cents":500}`), s.last().Calls[0])
		assert.Contains(t, s.last().Results[0].Text, "Paid 500 cents.")
		assert.Equal(t, "It broke.", s.last().Results[1].Text)
		assert.Contains(t, s.last().Body.Raw, signature)
	})
}

func TestAMessageOvertakesASuspendedCall(t *testing.T) {
	everywhere(t, func(t *testing.T, s *scene) {
		s.loop.Tools = NewTools()
		run, err := s.play(thoughtful(call("a", ToolAskCustomer, `{"question":"Why?"}`)))
		require.ErrorIs(t, err, runtime.ErrPaused)
		require.NoError(t, s.resume(run, runtime.User("Never mind.")))
		assert.Len(t, s.last().Results, 1)
		assert.Equal(t, "Done.", run.Text())
	})
}

func TestPrepareChangesEachStep(t *testing.T) {
	everywhere(t, func(t *testing.T, s *scene) {
		for _, api := range apis {
			other := newScene(t, api, s.stream)
			s.loop.Prepare = func(_ context.Context, step *runtime.NextStep) error {
				if len(step.Messages) > 1 {
					step.Model, step.Tools = other.loop.Model, nil
					step.Messages[2].Results[0].Content = "(shortened)"
					step.Messages = append(step.Messages, runtime.System("Sum up."))
				}
				return nil
			}
			run, err := s.play(thoughtful(call("a", "echo", `{"apple":1}`)))
			require.NoError(t, err)
			assert.Equal(t, `{"apple":1}`, run.Messages[2].Results[0].Content)
			assert.Equal(t, "(shortened)", other.last().Results[0].Text)
			assert.Equal(t, "Sum up.", other.last().Question)
			assert.Empty(t, visibleTools(other.last().Body))
		}
	})
}
