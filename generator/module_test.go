package generator_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/generator"
)

func TestMain(m *testing.M) {
	// The go command stays offline, and ignores the developer's own settings.
	for key, value := range map[string]string{"GOPROXY": "off", "GOWORK": "", "GOFLAGS": "-buildvcs=false"} {
		if err := os.Setenv(key, value); err != nil {
			panic(err)
		}
	}
	m.Run()
}

// module is the directory of a user's module.
type module string

const appModule = `module example.com/app

go 1.26.0

require (
	example.org/lib v1.0.0
	github.com/toolgen/toolgen v0.0.0
)

replace example.org/lib => ../lib

replace github.com/toolgen/toolgen => %q
`

// newApp returns the module example.com/app, which requires this checkout and the
// module example.org/lib beside it.
func newApp(t testing.TB) module {
	checkout, err := filepath.Abs("..")
	require.NoError(t, err)
	sums, err := os.ReadFile("../go.sum")
	require.NoError(t, err)
	dir, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	app := module(filepath.Join(dir, "app"))
	app.write(t, "go.mod", fmt.Sprintf(appModule, checkout))
	app.write(t, "go.sum", string(sums))
	app.write(t, "../lib/go.mod", "module example.org/lib\n\ngo 1.26.0\n")
	return app
}

func (m module) path(name string) string { return filepath.Join(string(m), name) }

func (m module) write(t testing.TB, name, content string) {
	require.NoError(t, os.MkdirAll(filepath.Dir(m.path(name)), 0o777))
	require.NoError(t, os.WriteFile(m.path(name), []byte(content), 0o666))
}

func (m module) generate(t testing.TB, patterns ...string) generator.Result {
	result, err := generator.Generate(t.Context(), generator.Config{Dir: string(m), Patterns: patterns})
	require.NoError(t, err)
	return result
}

func (m module) save(t testing.TB, result generator.Result) {
	for _, file := range result.Files {
		if file.Content == nil {
			require.NoError(t, os.Remove(file.Path))
		} else {
			require.NoError(t, os.WriteFile(file.Path, file.Content, 0o666))
		}
	}
}

// goCommand runs the go command, and returns its standard output.
func (m module) goCommand(t testing.TB, stdin string, args ...string) string {
	var stderr strings.Builder
	command := exec.CommandContext(t.Context(), "go", args...)
	command.Dir, command.Stdin, command.Stderr = string(m), strings.NewReader(stdin), &stderr
	stdout, err := command.Output()
	require.NoError(t, err, "go %s:\n%s", args[0], &stderr)
	return string(stdout)
}
