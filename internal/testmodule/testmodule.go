// Package testmodule gives a test a Go module of its own that depends on this checkout.
package testmodule

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

const manifest = `module example.com/shop

go 1.26.0

require github.com/toolgen/toolgen v0.0.0

replace github.com/toolgen/toolgen => %q
`

// Enter makes the module example.com/shop, and goes there for the rest of the test. The
// go command stays offline, and both it and git ignore the developer's own settings.
func Enter(t testing.TB) {
	_, thisFile, _, _ := runtime.Caller(0)
	checkout := filepath.Join(thisFile, "..", "..", "..")
	sums := Read(t, filepath.Join(checkout, "go.sum"))
	dir := t.TempDir()
	for key, value := range map[string]string{
		"GOPROXY": "off", "GOWORK": "off", "GOFLAGS": "-buildvcs=false",
		"GIT_CONFIG_GLOBAL": os.DevNull, "GIT_CONFIG_NOSYSTEM": "1", "GIT_CEILING_DIRECTORIES": filepath.Dir(dir),
	} {
		t.Setenv(key, value)
	}
	t.Chdir(dir)
	Write(t, "go.mod", fmt.Sprintf(manifest, checkout))
	Write(t, "go.sum", sums)
}

// Write writes a file, and any directories that it needs.
func Write(t testing.TB, path, content string) {
	t.Helper()
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o777))
	require.NoError(t, os.WriteFile(path, []byte(content), 0o666))
}

// Read returns the content of a file.
func Read(t testing.TB, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(content)
}

// Run runs a program, which must succeed, and returns its standard output.
func Run(t testing.TB, program string, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	command := exec.CommandContext(t.Context(), program, args...)
	command.Stderr = &stderr
	stdout, err := command.Output()
	require.NoError(t, err, "%s %s:\n%s", program, args, &stderr)
	return string(stdout)
}

// Commit commits every file of the current directory, to a new repository if there is none.
func Commit(t testing.TB) {
	t.Helper()
	if exec.CommandContext(t.Context(), "git", "rev-parse").Run() != nil {
		Run(t, "git", "init", "--quiet")
	}
	Run(t, "git", "add", "--all")
	Run(t, "git", "-c", "user.name=Test", "-c", "user.email=test@example.com",
		"commit", "--quiet", "--allow-empty", "-m", "Test")
}
