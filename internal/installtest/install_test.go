//go:build install

// Package installtest_test adds toolgen to modules outside the checkout, by the README's own commands. It downloads and
// builds other modules, so it has a build tag:
//
//	go test -tags install ./internal/installtest
package installtest_test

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
)

// project is the directory of a user's module.
type project string

func newProject(t *testing.T, source string) project {
	t.Setenv("GOWORK", "")
	t.Setenv("GIT_CONFIG_GLOBAL", filepath.Join(t.TempDir(), "gitconfig"))
	p := project(filepath.Join(t.TempDir(), "my café"))
	require.NoError(t, os.CopyFS(string(p), os.DirFS(filepath.Join("testdata", source))))
	p.shell(t, "go mod init example.com/app")
	return p
}

// shell runs a script in the project, and returns its standard output.
func (p project) shell(t *testing.T, script string) string {
	var stderr strings.Builder
	command := exec.CommandContext(t.Context(), "bash", "-e", "-c", script)
	command.Dir, command.Stderr = string(p), &stderr
	stdout, err := command.Output()
	require.NoError(t, err, "%s\n%s", script, &stderr)
	return string(stdout)
}

func checkout(t *testing.T) string {
	dir, err := filepath.Abs("../..")
	require.NoError(t, err)
	return filepath.ToSlash(dir)
}

// readmeCommands returns the README's block of commands that has this text, for a copy of toolgen in dir.
func readmeCommands(t *testing.T, text, dir string) string {
	readme, err := os.ReadFile("../../README.md")
	require.NoError(t, err)
	unixLines := strings.ReplaceAll(string(readme), "\r\n", "\n")
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(unixLines, -1) {
		if strings.Contains(block[1], text) {
			return strings.ReplaceAll(block[1], "/path/to/toolgen", "'"+dir+"'")
		}
	}
	require.FailNow(t, "the README has no commands with "+text)
	return ""
}

// requireLoopRuns installs toolgen by these commands, and has the project's loop call its tool.
func requireLoopRuns(t *testing.T, p project, install string) {
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		request, err := io.ReadAll(r.Body)
		assert.NoError(t, err)
		message := `{"tool_calls":[{"id":"1","type":"function","function":{"name":"add","arguments":"{\"a\":2,\"b\":3}"}}]}`
		if result := gjson.GetBytes(request, "messages.2.content"); result.Exists() {
			message = fmt.Sprintf(`{"content":"It is %s."}`, result.Str)
		}
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"choices":[{"finish_reason":"stop","message":%s}]}`, message)
	}))
	defer service.Close()
	assert.Equal(t, "It is 5.\n", p.shell(t, install+"go generate ./... && go mod tidy && go run . "+service.URL))
	assert.NotRegexp(t, "anthropic|genai|modelcontextprotocol", p.shell(t, "go list -m all"))
}

func TestFromAClone(t *testing.T) {
	p := newProject(t, "app")
	// The project has the SDK already, in the version that the adapter is tested with.
	sdk := project(checkout(t)).shell(t, "go list -m -f '{{.Path}}@{{.Version}}' github.com/openai/openai-go/v3")
	p.shell(t, "go get "+sdk)
	requireLoopRuns(t, p, readmeCommands(t, "-replace", checkout(t)))
}

// The go command gets what is committed here, and not what is in the working tree. The SDK comes with the adapter, and
// may raise a module that the tool needs too.
func TestFromAGitURL(t *testing.T) {
	p, source, repository := newProject(t, "app"), project(checkout(t)), filepath.ToSlash(t.TempDir())
	source.shell(t, fmt.Sprintf("git init -q --bare -b main '%s' && git push -q '%[1]s' HEAD:refs/heads/main", repository))
	requireLoopRuns(t, p, readmeCommands(t, "insteadOf", repository))
}

func TestApplicationOnGenkitKeepsItsVersions(t *testing.T) {
	p := newProject(t, "genkit")
	versions := func() map[string]string {
		all := map[string]string{}
		for line := range strings.Lines(p.shell(t, "go list -m -f '{{.Path}} {{.Version}}' all")) {
			path, version, _ := strings.Cut(line, " ")
			all[path] = version
		}
		return all
	}
	p.shell(t, "go get github.com/firebase/genkit/go@v1.4.0 && go mod tidy")
	before := versions()
	output := p.shell(t, readmeCommands(t, "-replace", checkout(t))+"go generate ./... && go mod tidy && go run .")
	assert.Equal(t, "integer\n", output)
	assert.FileExists(t, filepath.Join(string(p), "tools_gen.go"))
	for path, version := range versions() {
		if earlier, had := before[path]; had && !strings.HasPrefix(path, "golang.org/x/") {
			assert.Equal(t, earlier, version, path)
		}
	}
}
