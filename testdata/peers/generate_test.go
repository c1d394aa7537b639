package peers

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

const mainSource = `package main

import (
	"context"
	"net/http"
)

func main() { println(len(NewTools().Definitions())) }
`

const toolSource = `
// Fetch%[1]dArgs says what to fetch.
type Fetch%[1]dArgs struct {
	URL     string      ` + "`json:\"url\" jsonschema:\"format=uri\"`" + ` // The address.
	Headers http.Header ` + "`json:\"headers,omitempty\"`" + `
	Retries int         ` + "`json:\"retries\" jsonschema:\"default=2,maximum=5\"`" + `
}

// Fetch%[1]d fetches a page.
//
//toolgen:tool
func Fetch%[1]d(ctx context.Context, args Fetch%[1]dArgs) (int, error) { return http.StatusOK, ctx.Err() }
`

// newProgram makes a module whose package main has this many tools, and generates them. It returns the module's
// directory and the generator's path.
func newProgram(b *testing.B, tools int) (dir, toolgen string) {
	root, err := filepath.Abs("../..")
	require.NoError(b, err)
	dir, toolgen = b.TempDir(), filepath.Join(b.TempDir(), "toolgen.exe")
	command(b, root, "go", "build", "-o", toolgen, "./cmd/toolgen")

	source := mainSource
	for i := range tools {
		source += fmt.Sprintf(toolSource, i)
	}
	require.NoError(b, os.WriteFile(filepath.Join(dir, "fetch.go"), []byte(source), 0o600))
	command(b, dir, "go", "mod", "init", "example.com/fetch")
	command(b, dir, "go", "mod", "edit", "-require=github.com/toolgen/toolgen@v0.0.0",
		"-replace=github.com/toolgen/toolgen="+root)
	command(b, dir, toolgen)
	return dir, toolgen
}

// BenchmarkStart times a program that makes its toolset and exits.
func BenchmarkStart(b *testing.B) {
	for _, tools := range []int{1, 100, 1000} {
		dir, _ := newProgram(b, tools)
		program := filepath.Join(dir, "fetch.exe")
		command(b, dir, "go", "build", "-o", program)
		b.Run(fmt.Sprintf("input=process/with=%d-tools", tools), checked(fmt.Sprintln(tools), func(b *testing.B) string {
			return command(b, dir, program)
		}))
	}
}

// BenchmarkGenerate times the command on a package that is already generated.
func BenchmarkGenerate(b *testing.B) {
	for _, tools := range []int{10, 100, 1000} {
		dir, toolgen := newProgram(b, tools)
		b.Run(fmt.Sprintf("input=%d-tools/with=toolgen", tools), checked(tools, func(b *testing.B) int {
			command(b, dir, toolgen)
			generated, err := os.ReadFile(filepath.Join(dir, "tools_gen.go"))
			require.NoError(b, err)
			return strings.Count(string(generated), "codec.Bind(")
		}))
		b.Run(fmt.Sprintf("input=%d-tools/with=go-list", tools), checked(true, func(b *testing.B) bool {
			return strings.Contains(command(b, dir, "go", "list", "-export", "-deps"), "net/http")
		}))
	}
}

func command(b *testing.B, dir, name string, args ...string) string {
	cmd := exec.CommandContext(b.Context(), name, args...)
	// With -trimpath, the build cache serves each round's new directory.
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOFLAGS=-trimpath -mod=mod", "GOWORK=off")
	output, err := cmd.CombinedOutput()
	require.NoError(b, err, "%s", output)
	return string(output)
}
