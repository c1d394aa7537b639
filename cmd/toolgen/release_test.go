package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/internal/testmodule"
)

var release = flag.String("release", "ebe5840", "the git `revision` that BenchmarkAgainstRelease compares with")

// BenchmarkAgainstRelease runs today's command and the release's in turn, and reports how many times longer today's
// takes to generate. That should be at most 1.5.
func BenchmarkAgainstRelease(b *testing.B) {
	bin, source := b.TempDir(), b.TempDir()
	today, released := filepath.Join(bin, "today"), filepath.Join(bin, "released")
	testmodule.Run(b, "go", "build", "-o", today, ".")
	testmodule.Run(b, "git", "-C", "../..", "archive", "-o", filepath.Join(bin, "release.tar"), *release)
	testmodule.Run(b, "tar", "-xf", filepath.Join(bin, "release.tar"), "-C", source)
	testmodule.Run(b, "go", "-C", source, "build", "-buildvcs=false", "-o", released, "./cmd/toolgen")
	github := findGitHub(b)

	for _, input := range []struct{ name, source string }{
		{"100tools", manyTools(100, 1)},
		{"1000tools", manyTools(1000, 1)},
		{"github20", github.tools(20, useMethod)},
		{"github200", github.tools(200, useMethod)},
		{"github20wrapped", github.tools(20, wrapMethod)},
	} {
		b.Run("input="+input.name, func(b *testing.B) {
			testmodule.Enter(b)
			save(b, "go.mod", testmodule.Read(b, "go.mod")+github.requirements)
			save(b, "go.sum", testmodule.Read(b, "go.sum")+github.sums)
			save(b, "shop.go", input.source)
			generate := func(command string) time.Duration {
				start := time.Now()
				testmodule.Run(b, command)
				elapsed := time.Since(start)
				require.NoError(b, os.Remove("tools_gen.go"))
				require.NoError(b, os.RemoveAll("tools_gen.json"))
				return elapsed
			}
			generate(today) // This fills the build cache.
			var times [2]time.Duration
			for b.Loop() {
				times[0] += generate(today)
				times[1] += generate(released)
			}
			b.ReportMetric(times[0].Seconds()/float64(b.N), "s/run")
			b.ReportMetric(float64(times[0])/float64(times[1]), "x-release")
		})
	}
}

// client is go-github, at the version that testdata/peers requires.
type client struct {
	path, requirements, sums string
	methods                  [][]string // The matches of getter.
}

// getter matches a method that takes only strings, and captures its service, its name and the type of its result.
var getter = regexp.MustCompile(
	`(?m)^func \(s \*(\w+Service)\) (Get\w*)\(ctx context.Context[\w, ]*\) \(\*(\w+), \*Response, error\)`)

func findGitHub(b *testing.B) (c client) {
	const peers = "../../testdata/peers"
	required := regexp.MustCompile(`github.com/google/go-(github/v\d+|querystring) v\S+`)
	for _, module := range required.FindAllString(testmodule.Read(b, peers+"/go.mod"), -1) {
		c.requirements += "\nrequire " + module + "\n"
		if path, _, _ := strings.Cut(module, " "); strings.Contains(path, "go-github") {
			c.path = path + "/github"
		}
	}
	c.sums = testmodule.Read(b, peers+"/go.sum")
	dir := strings.TrimSpace(testmodule.Run(b, "go", "-C", peers, "list", "-f", "{{.Dir}}", c.path))
	files, err := filepath.Glob(filepath.Join(dir, "*.go"))
	require.NoError(b, err)
	for _, file := range files {
		c.methods = append(c.methods, getter.FindAllStringSubmatch(testmodule.Read(b, file), -1)...)
	}
	require.GreaterOrEqual(b, len(c.methods), 200)
	return c
}

// These take a tool's number, and the parts of its method.
const (
	useMethod  = "\n// Gets it.\n//\n//toolgen:use github.%[2]s.%[3]s name=get_%[1]d results=value,-\n"
	wrapMethod = "\n// Gets it.\n//\n//toolgen:tool\nfunc Get%[1]d(id string) *github.%[4]s { return nil }\n"
)

// tools returns a package with tools for n methods from all over the client.
func (c client) tools(n int, format string) string {
	source := fmt.Sprintf("package shop\n\nimport %q\n\nvar _ github.Client\n", c.path)
	for i := range n {
		method := c.methods[i*len(c.methods)/n]
		source += fmt.Sprintf(format, i, method[1], method[2], method[3])
	}
	return source
}
