package supportdesk

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	// So that a change in what the commands use discards a cached pass.
	_ "github.com/toolgen/toolgen/examples/supportdesk/assistant"
	_ "github.com/toolgen/toolgen/runtime/openaitools"
	_ "github.com/toolgen/toolgen/runtime/tooltest"
)

var binaries string

func TestMain(m *testing.M) {
	var err error
	if binaries, err = os.MkdirTemp("", "supportdesk"); err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(binaries) }()
	build := exec.Command("go", "build", "-o", binaries, "./cmd/chat", "./cmd/approvals")
	if output, err := build.CombinedOutput(); err != nil {
		panic(fmt.Sprintf("%v\n%s", err, output))
	}
	m.Run()
}

// shop runs commands on one database, with no key or endpoint from the environment.
type shop struct {
	t  *testing.T
	db string
}

func newShop(t *testing.T) shop {
	_, err := filepath.Glob("cmd/*/*") // So that a change in the commands discards a cached pass.
	require.NoError(t, err)
	t.Setenv("OPENAI_API_KEY", "")
	t.Setenv("OPENAI_BASE_URL", "")
	return shop{t, filepath.Join(t.TempDir(), "desk.db")}
}

func (s shop) command(name string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(s.t.Context(), 2*time.Minute)
	s.t.Cleanup(cancel)
	return exec.CommandContext(ctx, filepath.Join(binaries, name), append([]string{"-db", s.db}, args...)...)
}

func (s shop) run(input, name string, args ...string) string {
	s.t.Helper()
	cmd := s.command(name, args...)
	cmd.Stdin = strings.NewReader(input)
	output, err := cmd.CombinedOutput()
	require.NoError(s.t, err, string(output))
	return string(output)
}

// chat is a chat process that is still running.
type chat struct {
	t      *testing.T
	cmd    *exec.Cmd
	output *bufio.Reader
}

func (s shop) startChat(input string, args ...string) chat {
	cmd := s.command("chat", args...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), os.Stderr
	output, err := cmd.StdoutPipe()
	require.NoError(s.t, err)
	require.NoError(s.t, cmd.Start())
	return chat{s.t, cmd, bufio.NewReader(output)}
}

// expect reads up to and including text.
func (c chat) expect(text string) {
	c.t.Helper()
	var seen []byte
	for !strings.HasSuffix(string(seen), text) {
		b, err := c.output.ReadByte()
		require.NoError(c.t, err, "waiting for %q after:\n%s", text, seen)
		seen = append(seen, b)
	}
}

func (c chat) end() {
	_, err := io.Copy(io.Discard, c.output)
	require.NoError(c.t, err)
	require.NoError(c.t, c.cmd.Wait())
}

// askForRefund returns a chat that waits for a supervisor, and its call's key.
func (s shop) askForRefund() (chat, string) {
	c := s.startChat("refund 2505 cents of order 9007199254740993\n")
	c.expect(`held:   refund {"order_id":9007199254740993,`)
	c.expect("Waiting for a supervisor")
	_, row, _ := strings.Cut(s.run("", "approvals"), "\n")
	key, rest, _ := strings.Cut(row, " ")
	require.Equal(s.t, `1 refund {"order_id":9007199254740993,"cents":2505,"reason":"The customer asked for it."}`,
		strings.Join(strings.Fields(rest), " "))
	return c, key
}

func TestEverySentenceOfTheScriptWorks(t *testing.T) {
	s := newShop(t)
	greeting := s.run("", "chat")
	assert.Contains(t, greeting, "a scripted model stands in")
	var sentences []string
	for line := range strings.Lines(greeting) {
		if strings.HasPrefix(line, "  ") && !strings.Contains(line, "refund") && !strings.Contains(line, "/TOOL") {
			sentences = append(sentences, strings.TrimSpace(line))
		}
	}
	output := s.run(strings.Join(sentences, "\r\n\r\n"), "chat")
	assert.Equal(t, 6, strings.Count(output, "That went through"), output)
	assert.Contains(t, output, "What is it about?\n")
	assert.Contains(t, output, "(resolved: true; the customer is content)")
	assert.Contains(t, output, "call:   update_contact {\"phone\":null}\n  result: {\"phone\":null,")
}

func TestTheChatActsForItsCustomer(t *testing.T) {
	output := newShop(t).run("show order 9007199254740993\nshow my orders\n", "chat", "-customer", "2")
	assert.Contains(t, output, "order 9007199254740993: not found")
	assert.Contains(t, output, `result: [{"id":9007199254740992,`)
}

func TestRacingSupervisorsRefundOnce(t *testing.T) {
	s := newShop(t)
	c, key := s.askForRefund()
	var group sync.WaitGroup
	outputs := make([]string, 6)
	for i := range outputs {
		group.Go(func() {
			output, err := s.command("approvals", "approve", key).CombinedOutput()
			if outputs[i] = string(output); err != nil {
				assert.Regexp(t, "answered in this conversation first|may have been answered", outputs[i])
			}
		})
	}
	group.Wait()
	assert.Equal(t, 1, strings.Count(strings.Join(outputs, ""), "Approved:"), outputs)

	c.expect(`"refunded_cents":2505`)
	c.expect("That went through")
	c.end()
	assert.Contains(t, s.run("show order 9007199254740993", "chat"), `"refunded_cents":2505`)
	assert.Equal(t, "Nothing waits for approval.\n", s.run("", "approvals"))
}

func TestAnApprovalOutlivesItsChat(t *testing.T) {
	s := newShop(t)
	c, key := s.askForRefund()
	require.NoError(t, c.cmd.Process.Kill())
	require.Error(t, c.cmd.Wait())

	assert.Equal(t, "Declined.\n", s.run("", "approvals", "decline", key, "send", "a photo"))
	output := s.run("show order 9007199254740993", "chat")
	assert.Contains(t, output, "Sorry, I could not do that (the call was declined: send a photo)")
	assert.Contains(t, output, `"refunded_cents":0`)
}

func TestASupervisorCanLowerARefund(t *testing.T) {
	s := newShop(t)
	c, key := s.askForRefund()
	output, err := s.command("approvals", "approve", key, "0").CombinedOutput()
	require.Error(t, err)
	assert.Contains(t, string(output), "cents: must be at least 1")

	assert.Contains(t, s.run("", "approvals", "approve", key, "1000"), `"refunded_cents":1000`)
	c.expect("An approver changed this call's arguments")
	c.end()
}

func TestAQuestionOutlivesItsChat(t *testing.T) {
	s := newShop(t)
	c := s.startChat("I need help\n")
	c.expect("What is it about?\n")
	c.end()
	assert.Equal(t, "Nothing waits for approval.\n", s.run("", "approvals"))

	output := s.run("My kettle\n", "chat")
	assert.Contains(t, output, "What is it about?\n")
	assert.Contains(t, output, "result: My kettle\nThat went through")
}

func TestApprovalsRefusesAMissingDatabase(t *testing.T) {
	s := newShop(t)
	require.Error(t, s.command("approvals").Run())
	assert.NoFileExists(t, s.db)
}

func TestTheChatStreamsFromAnEndpoint(t *testing.T) {
	shown := make(chan struct{})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		assert.NoError(t, err)
		assert.Contains(t, string(body), `"model":"local"`)
		assert.Contains(t, string(body), `"name":"search_orders"`)
		send := func(delta, finish string) {
			w.Header().Set("Content-Type", "text/event-stream")
			fmt.Fprintf(w, "data: {\"choices\":[{\"index\":0,\"delta\":%s,\"finish_reason\":%s}]}\n\n", delta, finish)
			assert.NoError(t, http.NewResponseController(w).Flush())
		}
		switch {
		case !strings.Contains(string(body), "second try"):
			http.Error(w, `{"error":{"message":"not now"}}`, http.StatusBadRequest)
		case !strings.Contains(string(body), "Kettle"):
			send(
				`{"tool_calls":[{"index":0,"id":"a","type":"function",`+
					`"function":{"name":"get_order","arguments":"{\"order_id\":90071992"}}]}`,
				`null`,
			)
			send(`{"tool_calls":[{"index":0,"function":{"arguments":"54740993}"}}]}`, `"tool_calls"`)
		default:
			send(`{"content":"You bought"}`, `null`)
			select {
			case <-shown:
			case <-r.Context().Done():
			}
			send(`{"content":"\u001b a kettle."}`, `"stop"`)
		}
	}))
	t.Cleanup(server.Close)

	c := newShop(t).startChat("first try\nsecond try\n", "-base-url", server.URL, "-model", "local")
	c.expect(`call:   get_order {"order_id":9007199254740993}`)
	c.expect("You bought") // The server holds the rest back until this is on the screen.
	close(shown)
	rest, err := c.output.ReadString('\n')
	require.NoError(t, err)
	assert.Equal(t, " a kettle.\n", rest)
	c.end()
}
