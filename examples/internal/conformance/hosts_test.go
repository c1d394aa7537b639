package conformance

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/openai/openai-go/v3/responses"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/examples/internal/scripted"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/openaitools"
	"github.com/toolgen/toolgen/runtime/provider"
	"github.com/toolgen/toolgen/runtime/provider/providertest"
)

func TestTheAdaptersKeepTheLoopsPromises(t *testing.T) {
	server := scripted.Serve(func(request scripted.Request) scripted.Turn {
		asked := providertest.Request{Tools: namesIn(request.Body.Get("tools"))}
		for _, text := range request.Body.Get("[system.#.text,systemInstruction.parts.#.text]|@flatten").Array() {
			asked.Texts = append(asked.Texts, text.Str)
		}
		for _, e := range entriesOf(request.Body) {
			if e.kind != "call" && e.kind != "result" {
				asked.Texts = append(asked.Texts, e.text)
			}
		}
		for _, call := range request.Calls {
			asked.Calls = append(asked.Calls, providertest.Call(call))
		}
		for _, result := range request.Results {
			asked.Results = append(asked.Results, providertest.Result{ID: result.ID, Text: result.Text})
		}
		turn := providertest.Respond(asked)
		reply := scripted.Turn{Text: turn.Text, End: map[providertest.End]scripted.End{
			providertest.CutOff: scripted.CutOff, providertest.Refused: scripted.Refused,
			providertest.Dropped: scripted.Dropped, providertest.Unavailable: scripted.Unavailable,
		}[turn.End]}
		for _, call := range turn.Calls {
			reply.Calls = append(reply.Calls, scripted.Call(call))
		}
		return reply
	})
	defer server.Close()
	for _, api := range apis {
		assert.NoError(t, providertest.Check(t.Context(), api.model(t, server.URL)), api.name)
	}
}

// serveWith gives the scene a model whose service is a handler.
func (s *scene) serveWith(handler http.HandlerFunc, options ...provider.Option) {
	server := httptest.NewServer(handler)
	s.t.Cleanup(server.Close)
	s.loop.Model = s.model(s.t, server.URL, options...)
}

// refusing puts a proxy before the service that refuses each request with some data in it. It counts the refusals.
func (s *scene) refusing(data string, status int, message string) *atomic.Int32 {
	service, err := url.Parse(s.url)
	require.NoError(s.t, err)
	refusals := new(atomic.Int32)
	s.serveWith(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if bytes.Contains(body, []byte(encoded(data))) {
			refusals.Add(1)
			http.Error(w, fmt.Sprintf(`{"error":{"message":%q}}`, message), status)
			return
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
		httputil.NewSingleHostReverseProxy(service).ServeHTTP(w, r)
	})
	return refusals
}

func encoded(data string) string { return base64.StdEncoding.EncodeToString([]byte(data)) }

func image(data string) runtime.Media {
	return runtime.Media{MIMEType: "image/png", Data: []byte(data)}
}

func TestAHostWithoutVision(t *testing.T) {
	everywhere(t, func(t *testing.T, s *scene) {
		refusals := s.refusing("picture", 500, "image input is not supported")
		run, err := s.play(calling(call("a", "draw", `{}`)), calling(call("b", "draw", `{}`)))
		require.NoError(t, err)
		assert.Len(t, s.ran, 2)
		assert.EqualValues(t, 1, refusals.Load(), "the refusal is remembered")
		assert.Contains(t, s.last().Results[1].Text, "image/png, 7 bytes, which this API cannot show you")
		assert.Contains(t, s.last().Body.Raw, encoded("document"), "other media still go")
		assert.Len(t, run.Messages[2].Results[0].Media, 4, "the history keeps the image")

		require.NoError(t, s.resume(run, runtime.User("And this?", image("picture"))))
		assert.Contains(t, s.last().Body.Raw, "The user also attached a file of type image/png")
	})
}

func TestOneDamagedImageCostsOnlyItself(t *testing.T) {
	everywhere(t, func(t *testing.T, s *scene) {
		refusals := s.refusing("picture", 400, "Could not process image")
		s.script(calling(call("a", "draw", `{}`)))
		run := new(runtime.Run)
		require.NoError(t, s.resume(run, runtime.User("Like this.", image("before"))))
		require.NoError(t, s.resume(run, runtime.User("Or this.", image("afterwards"))))
		assert.Contains(t, s.last().Body.Raw, encoded("before"))
		assert.Contains(t, s.last().Body.Raw, encoded("afterwards"))
		assert.EqualValues(t, 1, refusals.Load())
	})
}

func TestOtherRefusalsLeaveMediaAlone(t *testing.T) {
	everywhere(t, func(t *testing.T, s *scene) {
		for status, message := range map[int]string{400: "The model is retired.", 503: "The image service is busy."} {
			refusals := s.refusing("picture", status, message)
			require.ErrorContains(t, s.resume(new(runtime.Run), runtime.User("Look.", image("picture"))), message)
			assert.EqualValues(t, 1, refusals.Load())
		}
	})
}

func requireTemporary(t *testing.T, err error) {
	var failure *runtime.ServiceError
	require.ErrorAs(t, err, &failure)
	require.True(t, failure.Temporary, err)
}

// startReply reads a request and sends the start of a reply.
func startReply(w http.ResponseWriter, r *http.Request, status int, start string) {
	_, _ = io.Copy(io.Discard, r.Body)
	w.WriteHeader(status)
	fmt.Fprint(w, start)
	_ = http.NewResponseController(w).Flush()
}

func TestABrokenConnectionIsTemporary(t *testing.T) {
	everywhere(t, func(t *testing.T, s *scene) {
		for _, start := range []string{"", `{"id":`, "data: {}\n\n"} {
			s.serveWith(func(w http.ResponseWriter, r *http.Request) {
				if start != "" {
					startReply(w, r, http.StatusOK, start)
				}
				panic(http.ErrAbortHandler)
			})
			_, err := s.play()
			requireTemporary(t, err)
		}
		s.loop.Model = s.model(t, s.url)
		_, err := s.play(scripted.Turn{Text: "One mo", End: scripted.Dropped})
		requireTemporary(t, err)
	})
}

func TestErrorsHoldNoCredentials(t *testing.T) {
	everywhere(t, func(t *testing.T, s *scene) {
		server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
			panic(http.ErrAbortHandler)
		}))
		defer server.Close()
		host := strings.TrimPrefix(server.URL, "http://")
		for _, address := range []string{"http://me:hunter2@" + host, server.URL + "/?key=hunter2"} {
			s.loop.Model = s.model(t, address)
			_, err := s.play()
			require.Error(t, err)
			assert.NotContains(t, err.Error(), "hunter2")
		}
	})
}

func TestAReplyWithoutEndIsRefused(t *testing.T) {
	everywhere(t, func(t *testing.T, s *scene) {
		for _, status := range []int{http.StatusOK, http.StatusBadRequest} {
			s.serveWith(func(w http.ResponseWriter, r *http.Request) {
				startReply(w, r, status, `{"id":"`)
				for err := error(nil); err == nil; {
					_, err = w.Write(bytes.Repeat([]byte("x"), 1<<10))
				}
			}, provider.WithReplyLimits(8<<10, 0))
			if _, err := s.play(); status == http.StatusOK {
				require.ErrorIs(t, err, runtime.ErrReplyLimit)
			} else {
				require.ErrorContains(t, err, "model service: 400")
			}
		}
	})
}

func TestAStalledReplyIsRefused(t *testing.T) {
	everywhere(t, func(t *testing.T, s *scene) {
		s.serveWith(func(w http.ResponseWriter, r *http.Request) {
			startReply(w, r, http.StatusOK, "data: {}\n\n")
			<-r.Context().Done()
		}, provider.WithReplyLimits(0, 10*time.Millisecond))
		_, err := s.play()
		require.ErrorIs(t, err, runtime.ErrReplyLimit)
		requireTemporary(t, err)
	})
}

// A gateway may start over after any event. Whatever came before, the turn is that of the second try.
func TestARestartedStreamRunsEachCallOnce(t *testing.T) {
	for _, api := range apis {
		testRestarts(t, api, strings.NewReplacer("reply_", "first_", `"second"`, `"first"`))
		if api.name == "anthropic" || api.name == "responses" { // Their streams mark a start, so the id may stay.
			testRestarts(t, api, strings.NewReplacer(`"second"`, `"first"`))
		}
	}
}

func testRestarts(t *testing.T, api api, firstTry *strings.Replacer) {
	s, cut, more := newScene(t, api, true), 0, make(chan bool, 1)
	s.behindGateway(http.StatusOK, func(body string) string {
		if !strings.Contains(body, `"second"`) {
			return body
		}
		events := strings.SplitAfter(strings.TrimSpace(firstTry.Replace(body)), "\n\n")
		cut++
		more <- cut < len(events)-1
		return strings.Join(events[:cut], "") + body
	})
	for again := true; again; again = <-more {
		s.ran, s.events = nil, nil
		turn := scripted.Turn{Text: "One moment, please.", Calls: []scripted.Call{call("second", "echo", `{"apple":1}`)}}
		run, err := s.play(turn)
		require.NoError(t, err, api.name)
		require.Equal(t, []string{`{"apple":1}`}, s.ran, api.name)
		require.Equal(t, turn.Text, run.Messages[1].Text, api.name)
		require.Equal(t, turn.Text+"Done.", s.deltas(runtime.TextDelta, 0), api.name)
	}
}

func TestAnEmptyTurnAfterResultsIsAnEnd(t *testing.T) {
	everywhere(t, func(t *testing.T, s *scene) {
		for _, empty := range []scripted.Turn{{}, {Text: "\n\n"}, {Reasoning: "All is done.", Signature: signature}} {
			run, err := s.play(calling(call("a", "echo", `{}`)), empty)
			require.NoError(t, err)
			require.NoError(t, s.resume(run, runtime.System("Be kind."), runtime.User("Thanks.")))
			assert.NotContains(t, s.last().Body.Raw, signature)
		}
	})
}

func TestAForcedChoiceHoldsUntilAValidCall(t *testing.T) {
	everywhere(t, func(t *testing.T, s *scene) {
		_, err := s.play(calling(call("a", "ecko", `{}`)), calling(call("b", "echo", `{}`)))
		require.NoError(t, err)
		for i, want := range []string{s.forced, s.forced, s.free} {
			assert.JSONEq(t, want, s.sent()[i].Body.Get(s.choice).Raw)
		}
	})
}

func TestCallsGoBackAsTheyRan(t *testing.T) {
	scenario := func(t *testing.T, s *scene, play func(...scripted.Turn) error) {
		s.loop.Tools = NewTools()
		huge := `{"order":"` + strings.Repeat("9x", 150<<10) + `"}`
		require.NoError(t, play(calling(call("a", ToolGetOrder, `{"order":"7"}`), call("b", ToolGetOrder, huge))))
		assert.Equal(t, []scripted.Call{call("a", ToolGetOrder, `{"order":7}`), call("b", ToolGetOrder, "{}")},
			s.last().Calls)
	}
	byHand(t, scenario)
	for _, api := range apis {
		s := newScene(t, api, false)
		scenario(t, s, func(turns ...scripted.Turn) error {
			_, err := s.play(turns...)
			return err
		})
	}
}

func TestACallToAToolOfTheParametersRunsNothing(t *testing.T) {
	everywhere(t, func(t *testing.T, s *scene) {
		if s.name == "responses" { // Its web search has no name.
			s.loop.Model = openaitools.Responses(openaiClient(s.url), responses.ResponseNewParams{
				Tools: []responses.ToolUnionParam{responses.ToolParamOfFunction("web_search", nil, false)},
			})
		}
		_, err := s.play(calling(call("a", "echo", `{}`), call("b", "web_search", `{}`)))
		require.ErrorContains(t, err, "it calls web_search of the request's parameters")
		assert.Empty(t, s.ran)
	})
}

func TestAHistoryThatIsTooLongCanBeShortened(t *testing.T) {
	everywhere(t, func(t *testing.T, s *scene) {
		s.refusing("long", 400, "prompt is too long")
		run := new(runtime.Run)
		require.ErrorIs(t, s.resume(run, runtime.User(encoded("long")), runtime.User("Go.")), runtime.ErrContextLimit)
		run.Messages = run.Messages[1:]
		require.NoError(t, s.resume(run))
	})
}
