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

// BenchmarkGenerate times the command on a package that is already generated.
func BenchmarkGenerate(b *testing.B) {
	root, err := filepath.Abs("../..")
	require.NoError(b, err)
	toolgen := filepath.Join(b.TempDir(), "toolgen.exe")
	command(b, root, "go", "build", "-o", toolgen, "./cmd/toolgen")

	for _, tools := range []int{10, 100, 1000} {
		dir, source := b.TempDir(), "package fetch\n\nimport (\n\t\"context\"\n\t\"net/http\"\n)\n"
		for i := range tools {
			source += fmt.Sprintf(toolSource, i)
		}
		require.NoError(b, os.WriteFile(filepath.Join(dir, "fetch.go"), []byte(source), 0o600))
		command(b, dir, "go", "mod", "init", "example.com/fetch")
		command(
			b,
			dir,
			"go",
			"mod",
			"edit",
			"-require=github.com/toolgen/toolgen@v0.0.0",
			"-replace=github.com/toolgen/toolgen="+root,
		)
		// With -trimpath, the build cache serves each round's new directory.
		b.Setenv("GOFLAGS", "-trimpath -mod=mod")
		command(b, dir, toolgen)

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
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	require.NoError(b, err, "%s", output)
	return string(output)
}
