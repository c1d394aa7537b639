package docs_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/toolgen/toolgen/internal/testmodule"
)

var (
	namedFile    = regexp.MustCompile("`(\\w+\\.go)`:\\s*$")
	localService = regexp.MustCompile(`http://localhost:\d+`)
	testDuration = regexp.MustCompile(`\t\d+\.\d+s\n`)
)

// The test does what a reader does, block by block. A block of Go or a diff is for the file that the text named last.
func TestTutorial(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds and runs programs")
	}
	page := files(t, ".md")[tutorial]
	reader := newReader(t)
	var file string
	var modelRuns int
	for _, block := range blocksOf(page) {
		if match := namedFile.FindStringSubmatch(block.before); match != nil {
			file = match[1]
		}
		switch {
		case block.language == "go" && file == "tools_gen.go":
			assert.Contains(t, testmodule.Read(t, file), block.text)
		case block.language == "go":
			testmodule.Write(t, file, block.text)
		case block.language == "diff":
			edit(t, file, block.text)
		case block.language == "console":
			reader.replay(t, block.text)
		case strings.Contains(block.text, "MODEL="):
			modelRuns++
			assert.Contains(t, reader.run(t, "set -e\n"+block.text), "answer: Sending 2 large to Elm Street 5.\n")
		default:
			reader.run(t, "set -e\n"+block.text)
		}
	}
	assert.Equal(t, 3, modelRuns)
}

// The tutorial's test skips go mod tidy, which needs the network. The tests in internal/installtest run it.
func TestTutorialInstallsAsTheReadmeDoes(t *testing.T) {
	pages := files(t, ".md")
	install := regexp.MustCompile("```sh\n[^`]*-replace[^`]*```").FindString(pages["README.md"])
	require.NotEmpty(t, install)
	assert.Contains(t, pages[tutorial], install)
}

// edit applies a diff that has no headers to a file.
func edit(t *testing.T, file, diff string) {
	var before, after string
	for line := range strings.Lines(diff) {
		if line[0] != '+' {
			before += line[1:]
		}
		if line[0] != '-' {
			after += line[1:]
		}
	}
	source := testmodule.Read(t, file)
	require.Equal(t, 1, strings.Count(source, before), "%s must have this once:\n%s", file, before)
	testmodule.Write(t, file, strings.Replace(source, before, after, 1))
}

// reader runs the tutorial's commands offline, in the current directory.
type reader struct {
	checkout  string
	workspace string // A go.work file with the checkout's modules.
	service   string // The URL of the server that stands in for every model service.
}

// newReader moves the test to an empty directory.
func newReader(t *testing.T) reader {
	for _, program := range []string{"bash", "git"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Skip("the tutorial needs", program)
		}
	}
	checkout, err := filepath.Abs("..")
	require.NoError(t, err)
	service := httptest.NewServer(http.HandlerFunc(serveChat))
	t.Cleanup(service.Close)
	r := reader{filepath.ToSlash(checkout), filepath.Join(t.TempDir(), "go.work"), service.URL}
	for key, value := range map[string]string{
		"GOPROXY": "off", "GOSUMDB": "off", "GOFLAGS": "-buildvcs=false", "GOWORK": filepath.Join(checkout, "go.work"),
		"OPENAI_BASE_URL": service.URL, "OPENAI_API_KEY": "unused", "LC_ALL": "C",
		"GIT_CONFIG_GLOBAL": os.DevNull, "GIT_CONFIG_NOSYSTEM": "1",
		"GIT_AUTHOR_NAME": "Test", "GIT_COMMITTER_NAME": "Test", "EMAIL": "test@example.com",
	} {
		t.Setenv(key, value)
	}
	if err := exec.CommandContext(t.Context(), "go", "list", "-deps", "../runtime/openaitools").Run(); err != nil {
		t.Skip("the OpenAI SDK is not in the module cache; go test ./runtime/openaitools downloads it")
	}
	modules := strings.Split(strings.TrimSpace(testmodule.Run(t, "go", "list", "-m", "-f", "{{.Dir}}")), "\n")
	t.Setenv("GOWORK", r.workspace)
	testmodule.Run(t, "go", append([]string{"work", "init"}, modules...)...)
	testmodule.Write(t, r.workspace+".sum", testmodule.Read(t, filepath.Join(checkout, "go.work.sum")))
	t.Chdir(t.TempDir())
	return r
}

// offline puts the reader's module into the workspace in place of tidying it. The module then builds from the
// dependencies that the other tests have already downloaded and compiled.
const offline = `go() {
	if [ "$*" = "mod tidy" ]; then command go work use . && touch go.sum; else command go "$@"; fi
}
`

// run runs a script, and returns all that it prints.
func (r reader) run(t *testing.T, script string) string {
	script = strings.ReplaceAll(script, "/path/to/toolgen", "'"+r.checkout+"'")
	script = localService.ReplaceAllString(script, r.service)
	output, err := exec.CommandContext(t.Context(), "bash", "-c", offline+script).CombinedOutput()
	require.NoError(t, err, "%s\n%s", script, output)
	return string(output)
}

// replay runs the commands of a transcript, and compares what they print with the rest of it.
func (r reader) replay(t *testing.T, transcript string) {
	var script, want string
	for line := range strings.Lines(transcript) {
		if command, ok := strings.CutPrefix(line, "$ "); ok {
			script += command
		} else {
			want += line
		}
	}
	got := r.run(t, script)
	assert.Equal(t, testDuration.ReplaceAllString(want, "\n"), testDuration.ReplaceAllString(got, "\n"), script)
}

// serveChat is a model on Chat Completions that calls the first tool that it is offered, and repeats the result.
func serveChat(w http.ResponseWriter, r *http.Request) {
	request, err := io.ReadAll(r.Body)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	delta := fmt.Sprintf(`{"tool_calls":[{"index":0,"id":"1","function":{"name":%q,"arguments":%q}}]}`,
		gjson.GetBytes(request, "tools.0.function.name").Str, `{"size":"large","count":2,"address":"Elm Street 5"}`)
	if result := gjson.GetBytes(request, "messages.2.content"); result.Exists() {
		delta = fmt.Sprintf(`{"content":%s}`, result.Raw)
	}
	w.Header().Set("Content-Type", "text/event-stream")
	fmt.Fprintf(w, "data: {\"choices\":[{\"finish_reason\":\"stop\",\"delta\":%s}]}\n\ndata: [DONE]\n\n", delta)
}
