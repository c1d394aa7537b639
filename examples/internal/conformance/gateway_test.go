package conformance

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/examples/internal/scripted"
	"github.com/toolgen/toolgen/runtime"
)

// behindGateway puts a proxy before the service, which gives each reply a status
// and edits its body.
func (s *scene) behindGateway(status int, edit func(body string) string) {
	service, err := url.Parse(s.url)
	require.NoError(s.t, err)
	proxy := httputil.NewSingleHostReverseProxy(service)
	proxy.ModifyResponse = func(response *http.Response) error {
		defer response.Body.Close() //nolint:errcheck // It was only read.
		body, err := io.ReadAll(response.Body)
		response.StatusCode, response.Body = status, io.NopCloser(strings.NewReader(edit(string(body))))
		response.Header = http.Header{"Content-Type": {"text/plain"}}
		return err
	}
	gateway := httptest.NewServer(proxy)
	s.t.Cleanup(gateway.Close)
	s.loop.Model = s.model(s.t, gateway.URL)
}

// asStream returns a stream as it is, and a whole reply as one event.
func asStream(body string) string {
	if strings.HasPrefix(body, "{") {
		return "data: " + strings.TrimSpace(body) + "\n\n"
	}
	return body
}

func TestUntidyRepliesReadTheSame(t *testing.T) {
	for name, edit := range map[string]func(string) string{
		"BOM and CRLF":  func(body string) string { return "\uFEFF" + strings.ReplaceAll(body, "\n", "\r\n") },
		"no blank line": func(body string) string { return strings.TrimSpace(asStream(body)) },
		"keep-alives":   func(body string) string { return "\n \n: waiting\n\n" + body },
		"pings": func(body string) string {
			return strings.ReplaceAll(asStream(body), "\n\n", "\n\nevent: ping\ndata: 12:00\n\n")
		},
	} {
		t.Run(name, func(t *testing.T) {
			everywhere(t, func(t *testing.T, s *scene) {
				s.behindGateway(http.StatusOK, edit)
				run, err := s.play(thoughtful(call("a", "echo", `{"apple":1}`), call("b", "echo", `{"apple":2}`)))
				require.NoError(t, err)
				assert.Equal(t, []string{`{"apple":1}`, `{"apple":2}`}, s.ran)
				assert.Equal(t, "Done.", run.Text())
			})
		})
	}
}

func TestAGatewaysErrorsNameTheirCause(t *testing.T) {
	for _, test := range []struct {
		status int
		body   string
	}{
		{502, "<html>Try later</html>"},
		{429, `{"error":"Try later"}`},
		{429, `[{"error":{"code":429,"message":"Try later"}}]`},
		{200, `{"code":500,"msg":"Try later","choices":null}`},
		{200, `{"detail":"Try later"}`},
		{200, ": waiting\n\n" + `{"error":{"message":"Try later"}}`},
		{200, "event: error\ndata: Try later\n\n"},
	} {
		everywhere(t, func(t *testing.T, s *scene) {
			s.behindGateway(test.status, func(string) string { return test.body })
			_, err := s.play()
			var failure *runtime.ServiceError
			require.ErrorAs(t, err, &failure, test.body)
			assert.Equal(t, test.status, failure.Status)
			assert.Contains(t, failure.Message, "Try later")
			assert.NotContains(t, failure.Message, "{")
		})
	}
	everywhere(t, func(t *testing.T, s *scene) {
		s.behindGateway(http.StatusOK, func(string) string { return "Try later" })
		_, err := s.play()
		require.ErrorIs(t, err, runtime.ErrBrokenTurn)
		assert.ErrorContains(t, err, "Try later")
	})
}

func TestAnErrorAnywhereInAStreamRunsNothing(t *testing.T) {
	for _, api := range apis {
		for _, failure := range []string{
			`data: {"error":{"message":"Try later"}}`,
			"event: error\n" + `data: {"message":"Try later"}`,
			`error: {"message":"Try later"}`,
		} {
			s, position, more := newScene(t, api, true), 0, make(chan bool, 1)
			s.behindGateway(http.StatusOK, func(body string) string {
				events := strings.SplitAfter(strings.TrimSpace(body), "\n\n")
				events[position] = failure + "\n\n" + events[position]
				position++
				more <- position < len(events)
				return strings.Join(events, "")
			})
			for again := true; again; again = <-more {
				_, err := s.play(scripted.Turn{Text: "Wait.", Calls: []scripted.Call{call("a", "echo", "{}")}})
				require.ErrorContains(t, err, "Try later", api.name)
				require.Empty(t, s.ran)
			}
		}
	}
}

func TestAReplyWithoutATurnIsNoEnd(t *testing.T) {
	everywhere(t, func(t *testing.T, s *scene) {
		s.behindGateway(http.StatusOK, func(body string) string {
			if strings.Contains(body, "Done.") {
				return "{}"
			}
			return body
		})
		_, err := s.play(calling(call("a", "echo", `{}`)))
		require.ErrorIs(t, err, runtime.ErrEmptyTurn)
	})
}
