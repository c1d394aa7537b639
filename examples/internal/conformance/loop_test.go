package conformance

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/examples/internal/scripted"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/openaitools"
	"github.com/toolgen/toolgen/runtime/profile"
)

func TestSeveralCallsThenAnAnswer(t *testing.T) {
	everywhere(t, func(t *testing.T, s *scene) {
		first := thoughtful(call("a", "echo", `{"zebra":"Иркутск"}`), call("b", "echo", `{"apple":9007199254740993}`))
		run, err := s.play(first)
		require.NoError(t, err)
		assert.Equal(t, "Done.", run.Text())
		assert.Equal(t, first.Text, run.Messages[1].Text)
		assert.Equal(t, []string{first.Calls[0].Arguments, first.Calls[1].Arguments}, s.ran)
		assert.Equal(t, first.Calls, s.last().Calls)
		assert.Equal(t, []scripted.Result{{ID: "a", Text: s.ran[0]}, {ID: "b", Text: s.ran[1]}}, s.last().Results)
		assert.Contains(t, s.last().Body.Raw, signature)
		assert.Contains(t, s.last().Body.Raw, first.Reasoning)
		step := runtime.Usage{
			Input:     scripted.InputTokens,
			Output:    scripted.OutputTokens,
			Cached:    scripted.CachedTokens,
			Reasoning: scripted.ReasoningTokens,
		}
		assert.Equal(t, []runtime.Usage{step, step}, run.Steps)
		if s.stream {
			assert.Equal(t, first.Text+"Done.", s.deltas(runtime.TextDelta, 0))
			assert.Equal(t, first.Reasoning, s.deltas(runtime.ReasoningDelta, 0))
			assert.Equal(t, first.Calls[1].Arguments, s.deltas(runtime.ArgumentsDelta, 1))
		}
	})
}

func TestRequestsKeepTheUsersParametersAndTheirPrefix(t *testing.T) {
	everywhere(t, func(t *testing.T, s *scene) {
		s.script(thoughtful(call("", "echo", `{}`)), calling(call("same", "echo", `{}`)), calling(call("same", "echo", `{}`)))
		run := new(runtime.Run)
		require.NoError(t, s.resume(run, runtime.System("Use tools."), runtime.User("Go.")))
		require.NoError(t, s.resume(run, runtime.User("Again.")))
		require.Len(t, s.sent(), 5)
		for i, request := range s.sent() {
			for _, text := range []string{instructions, "Use tools.", "web_search", properties, bound} {
				assert.Contains(t, request.Body.Raw, text)
			}
			assert.JSONEq(
				t,
				map[bool]string{true: s.forced, false: s.free}[i == 0 || i == 4],
				request.Body.Get(s.choice).Raw,
				"request %d",
				i,
			)
			if i > 0 {
				before := s.sent()[i-1].Body
				assert.Equal(t, before.Get("tools").Raw, request.Body.Get("tools").Raw)
				assert.True(
					t,
					strings.HasPrefix(request.Body.Get(s.history).Raw, strings.TrimSuffix(before.Get(s.history).Raw, "]")),
				)
			}
		}
	})
}

func TestMissingAndRepeatedIDs(t *testing.T) {
	everywhere(t, func(t *testing.T, s *scene) {
		run, err := s.play(
			calling(call("", "echo", `{"apple":1}`), call("x", "echo", `{"apple":2}`), call("x", "echo", `{"apple":3}`)),
		)
		require.NoError(t, err)
		assert.Equal(t, "x", run.Messages[1].Calls[2].ID, "the state keeps what was sent")
		sent := s.last()
		require.Len(t, sent.Results, 3)
		for i, call := range sent.Calls {
			assert.Equal(t, scripted.Result{ID: call.ID, Text: fmt.Sprintf(`{"apple":%d}`, i+1)}, sent.Results[i])
		}
		if s.name != "gemini" { // It pairs by position.
			assert.Regexp(t, `^[A-Za-z0-9]{9} x [A-Za-z0-9]{9}$`, sent.Calls[0].ID+" "+sent.Calls[1].ID+" "+sent.Calls[2].ID)
			assert.NotEqual(t, sent.Calls[0].ID, sent.Calls[2].ID)
		}
	})
}

func TestFailuresReachTheModel(t *testing.T) {
	everywhere(t, func(t *testing.T, s *scene) {
		_, err := s.play(calling(call("a", "fail", `{}`), call("b", "no such.tool", `[1]`), call("c", "silent", `{}`)))
		require.NoError(t, err)
		sent := s.last()
		assert.Equal(t, scripted.Result{ID: "a", Text: "Error: out of stock", IsError: s.flagsErrors}, sent.Results[0])
		assert.Equal(t, call("b", "no_such_tool", `{}`), sent.Calls[1])
		assert.Contains(t, sent.Results[1].Text, "unknown tool")
		assert.Equal(t, scripted.Result{ID: "c", Text: "(no output)"}, sent.Results[2])
	})
}

func TestMedia(t *testing.T) {
	everywhere(t, func(t *testing.T, s *scene) {
		s.script(calling(call("a", "draw", `{}`)))
		require.NoError(
			t,
			s.resume(
				new(runtime.Run),
				runtime.User("Like this.", runtime.Media{MIMEType: "image/jpeg", Data: []byte("sketch")}),
			),
		)
		for _, data := range []string{"sketch", "picture", "document"} {
			assert.Contains(t, s.last().Body.Raw, base64.StdEncoding.EncodeToString([]byte(data)))
		}
		assert.Contains(t, s.last().Results[0].Text, "a,b")
		assert.Contains(t, s.last().Results[0].Text, "application/zip, 7 bytes, which this API cannot show you")

		err := s.resume(new(runtime.Run), runtime.User("And this?", runtime.Media{Data: []byte("?")}))
		require.ErrorContains(t, err, "does not take media of type")
		assert.Len(t, s.sent(), 2)
	})
}

func TestABlankMessageDoesNotSpoilTheHistory(t *testing.T) {
	everywhere(t, func(t *testing.T, s *scene) {
		for _, blank := range []string{"", " \n"} {
			run := &runtime.Run{Messages: []runtime.Message{runtime.User(blank)}}
			require.NoError(t, s.resume(run))
			assert.Equal(t, "(empty message)", s.last().Question)
			assert.Equal(t, blank, run.Messages[0].Text)
		}
	})
}

func TestImproperTurnsRunNothing(t *testing.T) {
	everywhere(t, func(t *testing.T, s *scene) {
		for end, want := range map[scripted.End]error{
			scripted.CutOff: runtime.ErrCutOff, scripted.Refused: runtime.ErrRefused, scripted.Dropped: runtime.ErrBrokenTurn,
		} {
			turn := thoughtful(call("a", "echo", `{}`))
			turn.End = end
			run, err := s.play(turn)
			require.ErrorIs(t, err, want)
			var failure *runtime.TurnError
			if require.ErrorAs(t, err, &failure); s.stream || end != scripted.Dropped {
				assert.Equal(t, turn.Text, failure.Text)
			}
			if end != scripted.Dropped {
				assert.EqualValues(t, scripted.OutputTokens, run.Usage().Output)
			}
			require.NoError(t, s.resume(run), "the history can be sent again")
		}
		_, err := s.play(scripted.Turn{Reasoning: "Hm.", Signature: signature})
		require.ErrorIs(t, err, runtime.ErrEmptyTurn)
		assert.Empty(t, s.ran)
	})
}

func TestServiceErrorsKeepTheHistory(t *testing.T) {
	everywhere(t, func(t *testing.T, s *scene) {
		for end, status := range map[scripted.End]int{scripted.Rejected: 400, scripted.Failed: 200} {
			s.ran = nil
			run, err := s.play(
				calling(call("a", "echo", `{}`)),
				scripted.Turn{Calls: []scripted.Call{call("b", "echo", `{}`)}, End: end},
			)
			var failure *runtime.ServiceError
			require.ErrorAs(t, err, &failure)
			assert.Equal(
				t,
				[]any{status, scripted.ErrorCode, scripted.ErrorMessage},
				[]any{failure.Status, failure.Code, failure.Message},
			)
			assert.Equal(t, status == 400, failure.Err != nil, "the SDK's own error is kept")
			assert.Len(t, run.Messages, 3)
			require.NoError(t, s.resume(run))
			assert.Len(t, s.ran, 1)
		}
	})
}

func TestASavedRunResumesWithItsSignatures(t *testing.T) {
	everywhere(t, func(t *testing.T, s *scene) {
		paused, err := s.play(thoughtful(call("a", "refund", `{"apple":9007199254740993}`)))
		require.ErrorIs(t, err, runtime.ErrPaused)
		saved, err := json.Marshal(paused)
		require.NoError(t, err)
		run := new(runtime.Run)
		require.NoError(t, json.Unmarshal(saved, run))
		s.loop.Model = s.model(t, s.url)
		require.NoError(t, s.resume(run, runtime.User("Never mind.")))
		assert.Empty(t, s.ran)
		assert.Contains(t, s.last().Body.Raw, signature)
		assert.Equal(t, paused.Messages[0], run.Messages[0])
		assert.Equal(t, []scripted.Call{call("a", "refund", `{"apple":9007199254740993}`)}, s.last().Calls)
	})
}

func TestAHistoryMovesToAnyOtherProvider(t *testing.T) {
	everywhere(t, func(t *testing.T, from *scene) {
		run, err := from.play(thoughtful(call("functions.echo:0", "echo", `{"apple":1}`), call("", "fail", `{}`)))
		require.NoError(t, err)
		for _, api := range apis { // Among them the same API at another address.
			to := newScene(t, api, from.stream)
			require.NoError(t, to.resume(new(*run), runtime.User("Go on.")))
			sent := to.last()
			assert.NotContains(t, sent.Body.Raw, signature)
			assert.NotContains(t, sent.Body.Raw, thoughtful().Reasoning)
			assert.Contains(t, sent.Body.Raw, thoughtful().Text)
			assert.Equal(t, api.name == "gemini", strings.Contains(sent.Body.Raw, encoded("skip_thought_signature_validator")))
			require.Len(t, sent.Calls, 2)
			assert.Regexp(t, map[bool]string{true: `^$`, false: `^[A-Za-z0-9]{9}$`}[api.name == "gemini"], sent.Calls[0].ID)
			assert.Equal(t, scripted.Result{ID: sent.Calls[0].ID, Text: `{"apple":1}`}, sent.Results[0])
			assert.Equal(t, api.flagsErrors, sent.Results[1].IsError)
		}
	})
}

func TestAnEditedMessageIsSentAsEdited(t *testing.T) {
	everywhere(t, func(t *testing.T, s *scene) {
		run, err := s.play(scripted.Turn{Text: "The code is 4711."})
		require.NoError(t, err)
		run.Messages[1].Text = "The code is hidden."
		require.NoError(t, s.resume(run, runtime.User("Go on.")))
		assert.Contains(t, s.last().Body.Raw, "The code is hidden.")
		assert.NotContains(t, s.last().Body.Raw, "4711")
	})
}

func TestLimitsAreCheckedBeforeSending(t *testing.T) {
	everywhere(t, func(t *testing.T, s *scene) {
		ask := func(count int, description string, options ...openaitools.Option) error {
			var tools []runtime.Definition
			for i := range count {
				tools = append(
					tools,
					runtime.Definition{Name: fmt.Sprint("tool", i), Description: description, Parameters: json.RawMessage(schema)},
				)
			}
			_, _, err := s.model(t, s.url, options...).
				Respond(t.Context(), runtime.Request{Messages: []runtime.Message{runtime.User("Go.")}, Tools: tools})
			return err
		}
		long := strings.Repeat("x", 256<<10)
		require.ErrorContains(
			t,
			ask(128, ""),
			"129 tools are more than the limit of 128",
			"the parameters have one tool more",
		)
		require.ErrorContains(t, ask(1, long), "more than the limit of 262144")
		require.ErrorContains(t, ask(2, "", openaitools.WithLimits(2, 0)), "limit of 2")
		require.ErrorContains(t, ask(1, "", openaitools.WithProfile("tidy")), "tidy")
		assert.Empty(t, s.sent())
		require.NoError(t, ask(127, ""))
		require.NoError(t, ask(200, "", openaitools.WithLimits(201, 0)))
		require.NoError(t, ask(1, long, openaitools.WithLimits(0, -1)))
	})
}

func TestStrictness(t *testing.T) {
	everywhere(t, func(t *testing.T, s *scene) {
		_, err := s.play()
		require.NoError(t, err)
		assert.NotContains(t, s.last().Body.Raw, `"strict":true`)
		assert.Equal(t, s.name == "responses", strings.Contains(s.last().Body.Raw, `"strict":false`))

		s.loop.Model = s.model(t, s.url, openaitools.WithProfile(profile.AnthropicStrict))
		if _, err = s.play(); s.name == "gemini" {
			require.ErrorContains(t, err, "use the function calling mode VALIDATED")
			return
		}
		require.NoError(t, err)
		assert.Equal(t, 6, strings.Count(s.last().Body.Raw, `"strict":true`))
	})
}

func TestLeavingAStreamEarlyRunsNothing(t *testing.T) {
	for _, api := range apis {
		s := newScene(t, api, true)
		s.script(thoughtful(call("a", "echo", `{}`)))
		run := new(runtime.Run)
		for _, err := range s.loop.Stream(t.Context(), run, runtime.User("Go.")) {
			require.NoError(t, err)
			break
		}
		assert.Empty(t, s.ran, api.name)
		require.NoError(t, s.resume(run), api.name)
	}
}

func TestOneModelServesManyRuns(t *testing.T) {
	for _, api := range apis {
		server := scripted.Serve(func(request scripted.Request) scripted.Turn {
			if len(request.Results) == 0 {
				return calling(call("a", "echo", request.Question))
			}
			return scripted.Turn{Text: request.Results[0].Text}
		})
		defer server.Close()
		tools, model := newScene(t, api, false).loop.Tools, api.model(t, server.URL)
		var runs sync.WaitGroup
		for i := range 20 {
			runs.Go(func() {
				question := fmt.Sprintf(`{"apple":%d}`, i)
				subset := tools.Filter(func(d runtime.Definition) bool { return d.Name == "echo" || i%2 == 0 })
				run, err := runtime.Loop{
					Model: model,
					Tools: subset,
				}.Run(
					t.Context(),
					runtime.System(question),
					runtime.User(question),
				)
				assert.NoError(t, err)
				assert.Equal(t, question, run.Text())
			})
		}
		runs.Wait()
	}
}

func TestPackagesLinkOnlyTheirOwnSDK(t *testing.T) {
	const root = "github.com/toolgen/toolgen"
	modules := func(pkg string) string {
		out, err := exec.Command("go", "list", "-deps", "-f", "{{with .Module}}{{.Path}}{{end}}", root+"/"+pkg).
			CombinedOutput()
		require.NoError(t, err, "%s", out)
		return strings.TrimSpace(strings.ReplaceAll(string(out), root, ""))
	}
	for _, pkg := range []string{"runtime", "runtime/codec", "runtime/profile"} {
		assert.Empty(t, modules(pkg), pkg)
	}
	sdks := map[string]string{"openaitools": "openai-go", "anthropictools": "anthropic-sdk-go", "geminitools": "genai"}
	for pkg, own := range sdks {
		linked := modules("runtime/" + pkg)
		for _, sdk := range sdks {
			assert.Equal(t, sdk == own, strings.Contains(linked, sdk), "%s and %s", pkg, sdk)
		}
	}
}
