package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/examples/internal/demo"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/tooltest"
)

// model cancels order 12, and then repeats the result.
var model = tooltest.Reply(func(request runtime.Request) tooltest.Turn {
	if results := request.Messages[len(request.Messages)-1].Results; len(results) > 0 {
		return tooltest.Say(results[0].Content)
	}
	return tooltest.Call(ToolCancelOrder, `{"order":12}`)
})

const cancelled = "Order 12 of ada is cancelled."

// site is a running server, as one user sees it.
type site struct {
	t              *testing.T
	url, dir, user string
	ran            *atomic.Int64 // How often the tool has run.
}

// start serves the chats in dir. Unless it is nil, during is called just before the tool runs.
func start(t *testing.T, dir string, model runtime.Model, during func()) site {
	ran := new(atomic.Int64)
	tools := NewTools().WithMiddleware(func(ctx context.Context, _ runtime.BoundCall, next runtime.Next) runtime.Result {
		if during != nil {
			during()
		}
		result := next(ctx)
		if result.Outcome == runtime.Succeeded {
			ran.Add(1)
		}
		return result
	})
	web := httptest.NewServer(newHandler(dir, model, tools))
	t.Cleanup(web.Close)
	return site{t, web.URL, dir, "ada", ran}
}

func (s site) request(method, body string) *http.Response {
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.url+"/chats/1", strings.NewReader(body))
	require.NoError(s.t, err)
	request.Header.Set("X-User", s.user)
	response, err := http.DefaultClient.Do(request)
	require.NoError(s.t, err)
	return response
}

func (s site) fetch(method, body string) (status int, text string) {
	response := s.request(method, body)
	data, err := io.ReadAll(response.Body)
	require.NoError(s.t, err)
	require.NoError(s.t, response.Body.Close())
	return response.StatusCode, string(data)
}

func (s site) get() (v view) {
	_, text := s.fetch(http.MethodGet, "")
	require.NoError(s.t, json.Unmarshal([]byte(text), &v), text)
	return v
}

// post returns the events of an action, and the chat that they end with.
func (s site) post(body string) (events string, v view) {
	status, text := s.fetch(http.MethodPost, body)
	require.Equal(s.t, http.StatusOK, status, text)
	events, last, _ := strings.Cut(text, "event: chat\ndata: ")
	require.NoError(s.t, json.Unmarshal([]byte(last), &v), text)
	return events, v
}

// pause starts a chat, and returns the action that approves its call.
func (s site) pause() string {
	_, v := s.post(`{"version": 0, "text": "Cancel order 12."}`)
	require.Equal(s.t, waiting, v.State)
	require.JSONEq(s.t, `{"order":12}`, string(v.Pending[0].Arguments))
	return fmt.Sprintf(`{"version": %d, "approve": %q}`, v.Version, v.Pending[0].Key)
}

func (v view) lastText() string { return v.Lines[len(v.Lines)-1].Text }

func TestTheCommandServesAChatAcrossARestart(t *testing.T) {
	for _, variable := range demo.OpenAIVariables {
		t.Setenv(variable, "")
	}
	dir := t.TempDir()
	serve := func(use func(site)) {
		ctx, stop := context.WithCancel(t.Context())
		output, out := io.Pipe()
		ended := make(chan error, 1)
		go func() {
			ended <- run(ctx, []string{"-listen", "127.0.0.1:0", "-dir", dir}, out)
			_ = out.Close()
		}()
		for lines := bufio.NewScanner(output); lines.Scan(); {
			if url, ok := strings.CutPrefix(lines.Text(), "Serving on "); ok {
				use(site{t: t, url: url, user: "ada"})
				break
			}
		}
		stop()
		require.NoError(t, <-ended)
	}
	var approval string
	serve(func(s site) { approval = s.pause() })
	serve(func(s site) {
		events, v := s.post(approval)
		assert.Regexp(t, `^event: call\ndata: "cancel_order"\n\nevent: outcome\n.*"succeeded".*\n\nevent: text\n`, events)
		assert.Equal(t, view{2, ready, []line{{"user", "Cancel order 12."}, {"assistant", cancelled}}, nil}, v)
	})
}

func TestAYesUnderAnotherSignInLeavesTheCallWaiting(t *testing.T) {
	s := start(t, t.TempDir(), model, nil)
	approval, chats := s.pause(), store{dir: s.dir}
	require.NoError(t, os.Rename(chats.path(chatKey{"ada", "1"}), chats.path(chatKey{"bob", "1"})))
	s.user = "bob"
	status, _ := s.fetch(http.MethodPost, approval)
	assert.Equal(t, http.StatusConflict, status)
	assert.Equal(t, waiting, s.get().State)

	_, v := s.post(strings.Replace(approval, "approve", "decline", 1))
	assert.Equal(t, ready, v.State)
	assert.Zero(t, s.ran.Load())
}

func TestADeclinedCallDoesNotRun(t *testing.T) {
	s := start(t, t.TempDir(), model, nil)
	_, v := s.post(strings.Replace(s.pause(), "approve", "decline", 1))
	assert.Contains(t, v.lastText(), "the user said no")
	assert.Zero(t, s.ran.Load())
}

func TestADoubleClickActsOnce(t *testing.T) {
	s := start(t, t.TempDir(), model, nil)
	click := func(action string) {
		var taken atomic.Int64
		var group sync.WaitGroup
		for range 8 {
			group.Go(func() {
				if status, _ := s.fetch(http.MethodPost, action); status != http.StatusConflict {
					taken.Add(1)
				}
			})
		}
		group.Wait()
		assert.EqualValues(t, 1, taken.Load())
		late, _ := s.fetch(http.MethodPost, action)
		assert.Equal(t, http.StatusConflict, late)
	}
	click(`{"version": 0, "text": "Cancel order 12."}`)
	click(fmt.Sprintf(`{"version": 1, "approve": %q}`, s.get().Pending[0].Key))
	assert.EqualValues(t, 1, s.ran.Load())
	assert.Len(t, s.get().Lines, 2)
}

func TestTheRunOutlivesItsConnection(t *testing.T) {
	release := make(chan struct{})
	s := start(t, t.TempDir(), model, func() { <-release })
	response := s.request(http.MethodPost, s.pause()) // It returns with the first event, while the tool is held up.
	require.NoError(t, response.Body.Close())
	assert.Equal(t, working, s.get().State)
	close(release)

	require.Eventually(t, func() bool { return s.get().State != working }, time.Minute, time.Millisecond)
	assert.Equal(t, cancelled, s.get().lastText())
}

// copyOf returns a folder with what a crash at this moment would leave in dir.
func copyOf(t *testing.T, dir string) string {
	left := t.TempDir()
	assert.NoError(t, os.CopyFS(left, os.DirFS(dir)))
	return left
}

func TestACrashInsideTheToolDoesNotRunItAgain(t *testing.T) {
	dir, left := t.TempDir(), make(chan string, 1)
	s := start(t, dir, model, func() { left <- copyOf(t, dir) })
	s.post(s.pause())

	restarted := start(t, <-left, model, nil)
	assert.Equal(t, stopped, restarted.get().State)
	_, v := restarted.post(`{"version": 2}`)
	assert.Contains(t, v.lastText(), "whether it took effect is unknown")
	assert.Zero(t, restarted.ran.Load())
}

func TestACrashAfterTheClaimDoesNotBlockTheChat(t *testing.T) {
	s := start(t, t.TempDir(), model, nil)
	approval := s.pause()
	left := copyOf(t, s.dir)
	s.post(approval)
	claims := filepath.Join(left, "claims")
	require.NoError(t, os.RemoveAll(claims))
	require.NoError(t, os.CopyFS(claims, os.DirFS(filepath.Join(s.dir, "claims"))))

	restarted := start(t, left, model, nil)
	_, v := restarted.post(approval)
	assert.Equal(t, ready, v.State)
	assert.Contains(t, v.lastText(), "whether it took effect is unknown")
	assert.Zero(t, restarted.ran.Load())
}

func TestACallThatCannotBeSavedDoesNotStart(t *testing.T) {
	s := start(t, t.TempDir(), model, nil)
	approval := s.pause()
	require.NoError(t, os.Mkdir((&store{dir: s.dir}).path(chatKey{"ada", "1"})+".new", 0o700))
	events, _ := s.post(approval)
	assert.Contains(t, events, "event: error")
	assert.Zero(t, s.ran.Load())
}

func TestAChatGoesOnAfterTheModelFails(t *testing.T) {
	failure := tooltest.Turn{Err: &runtime.ServiceError{Status: 503, Message: "account 42 is overloaded"}}
	s := start(t, t.TempDir(), tooltest.Script(failure, tooltest.Say("Hello.\n\nevent: chat")), nil)
	events, v := s.post(`{"version": 0, "text": "Hello."}`)
	assert.Equal(t, "event: error\ndata: \"something went wrong\"\n\n", events)
	assert.Equal(t, stopped, v.State)

	_, v = s.post(`{"version": 1}`)
	assert.Equal(t, []line{{"user", "Hello."}, {"assistant", "Hello.\n\nevent: chat"}}, v.Lines)
}

func TestAChatBelongsToItsUser(t *testing.T) {
	s := start(t, t.TempDir(), model, nil)
	approval := s.pause()
	s.user = "bob"
	assert.Equal(t, view{State: ready}, s.get())
	status, _ := s.fetch(http.MethodPost, approval)
	assert.Equal(t, http.StatusConflict, status)
	s.user = ""
	status, _ = s.fetch(http.MethodPost, approval)
	assert.Equal(t, http.StatusUnauthorized, status)
	assert.Zero(t, s.ran.Load())
}

func TestABadActionChangesNothing(t *testing.T) {
	s := start(t, t.TempDir(), model, nil)
	s.pause()
	before := s.get()
	for body, want := range map[string]int{
		`{"version": 1, "approve": "another"}`: http.StatusConflict,
		`{"version": 1, "txt": "Hello."}`:      http.StatusBadRequest,
		`version=1`:                            http.StatusBadRequest,
	} {
		status, _ := s.fetch(http.MethodPost, body)
		assert.Equal(t, want, status, body)
	}
	assert.Equal(t, before, s.get())
}
