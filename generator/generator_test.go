package generator_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/toolgen/toolgen/generator"
)

// scenarioFile returns a section of a scenario.
func scenarioFile(t *testing.T, name, section string) string {
	archive, err := txtar.ParseFile("../testdata/scenarios/" + name + ".txtar")
	require.NoError(t, err)
	file := (&scenario{archive: archive}).section(section)
	require.NotNil(t, file)
	return strings.ReplaceAll(string(file.Data), "\r\n", "\n")
}

func toolNames(result generator.Result) (names []string) {
	for _, file := range result.Files {
		for _, tool := range file.Tools {
			names = append(names, tool.Name)
		}
	}
	return names
}

func TestOneToolTakesAtMost90Lines(t *testing.T) {
	t.Parallel()
	app := newApp(t)
	app.write(t, "weather.go", scenarioFile(t, "weather", "weather.go"))
	files := app.generate(t).Files
	require.Len(t, files, 2)
	assert.LessOrEqual(t, strings.Count(string(files[0].Content), "\n"), 90)
}

func TestSourceAsEditorsSaveIt(t *testing.T) {
	t.Parallel()
	source := scenarioFile(t, "comments", "tools.go")
	generate := func(dir, source string) string {
		app := module(filepath.Join(t.TempDir(), dir))
		app.write(t, "go.mod", "module example.com/app\n\ngo 1.26.0\n")
		app.write(t, "tools.go", source)
		result := app.generate(t)
		require.Empty(t, result.Diagnostics)
		require.Len(t, result.Files, 2)
		return string(result.Files[0].Content)
	}
	want := generate("plain", source)
	assert.Equal(t, want, generate("Můj kód (2)", "\ufeff"+strings.ReplaceAll(source, "\n", "\r\n")))
	assert.Equal(t, want, generate("trailing", strings.TrimSpace(strings.ReplaceAll(source, "\n", " \t\n"))))
}

func TestFileStandsForItsPackage(t *testing.T) {
	t.Parallel()
	app := newApp(t)
	app.write(t, "sub/a.go", "package sub\n\n// A runs.\n//toolgen:tool\nfunc A() {}\n")
	app.write(t, "sub/b.go", "package sub\n\n// B runs.\n//toolgen:tool\nfunc B() {}\n")
	for _, pattern := range []string{"sub/a.go", app.path("sub/b.go")} {
		assert.Equal(t, []string{"a", "b"}, toolNames(app.generate(t, pattern)))
	}
}

func TestBuildTags(t *testing.T) {
	t.Parallel()
	app := newApp(t)
	app.write(t, "doc.go", "package app\n")
	app.write(t, "paid.go", "//go:build paid || trial\n\npackage app\n\n// Pay pays.\n//toolgen:tool\nfunc Pay() {}\n")
	result, err := generator.Generate(t.Context(), generator.Config{Dir: string(app), Tags: []string{"paid"}})
	require.NoError(t, err)
	require.Equal(t, []string{"pay"}, toolNames(result))
	app.save(t, result)
	app.goCommand(t, "", "vet", "-tags=trial")
	app.goCommand(t, "", "vet")

	result = app.generate(t)
	assert.Empty(t, result.Files, "a build without the tool must not remove its file")
	require.Len(t, result.Diagnostics, 1)
	assert.Contains(t, result.Diagnostics[0].String(), "warning: Pay is not generated")
}

func TestConstraintsOfWhatGeneratedCodeNames(t *testing.T) {
	t.Parallel()
	app := newApp(t)
	app.write(t, "tools.go", `// +build !plan9

package app

type Job interface{ isJob() }

// Run runs.
//toolgen:tool
func Run(job Job) {}
`)
	app.write(t, "mount.go", "//go:build !js\n\npackage app\n\ntype Mount struct{}\n\nfunc (Mount) isJob() {}\n")
	files := app.generate(t).Files
	require.Len(t, files, 2)
	assert.Contains(t, string(files[0].Content), "\n//go:build !plan9 && !js\n")
}

func TestPlatformInFileName(t *testing.T) {
	app := newApp(t)
	t.Setenv("GOOS", "plan9")
	t.Setenv("GOARCH", "arm")
	app.write(t, "mount_plan9_arm.go", "package app\n\n// Mount mounts.\n//toolgen:tool\nfunc Mount() {}\n")
	files := app.generate(t).Files
	require.Len(t, files, 2)
	assert.Contains(t, string(files[0].Content), "\n//go:build plan9 && arm\n")
}

func TestCgo(t *testing.T) {
	t.Parallel()
	app := newApp(t)
	if app.goCommand(t, "", "env", "CGO_ENABLED") != "1\n" {
		t.Skip("there is no C compiler")
	}
	const source = `package app

// static int twice(int n) { return 2 * n; }
import "C"

type Args struct {
	N     %s
	cache C.int
}

// Twice doubles.
//toolgen:tool
func Twice(args Args) int { return int(C.twice(C.int(args.N))) }
`
	app.write(t, "twice.go", fmt.Sprintf(source, "int"))
	result := app.generate(t)
	require.Len(t, result.Files, 2)
	assert.Contains(t, string(result.Files[0].Content), "\n//go:build cgo\n")
	app.save(t, result)
	app.goCommand(t, "", "vet")

	app.write(t, "twice.go", fmt.Sprintf(source, "C.int"))
	result = app.generate(t)
	require.Len(t, result.Diagnostics, 1)
	assert.Contains(t, result.Diagnostics[0].Message, "is a C type")

	app.write(t, "twice.go", fmt.Sprintf(source, "Side")+`
type Side string

const (
	Front Side = "front"
	Back  Side = C.BACK
	Both       = Side(C.BOTH)
)
`)
	result = app.generate(t)
	require.Len(t, result.Diagnostics, 2)
	assert.Contains(t, result.Diagnostics[0].Message, "the value of Back is not known")
	assert.Contains(t, result.Diagnostics[1].Message, "the value of Both is not known")
}

func TestVendorAndWorkspace(t *testing.T) {
	t.Parallel()
	app := newApp(t)
	app.write(t, "../lib/lib.go", `package lib

type Size string

const Small, Large Size = "small", "large"

type Cup struct {
	Size Size // How much it holds.
}
`)
	app.write(t, "tools.go", `package app

import "example.org/lib"

// Pour pours.
//toolgen:tool
func Pour(lib.Cup) {}
`)
	size := func() string {
		result := app.generate(t)
		require.Len(t, result.Files, 2)
		app.save(t, result)
		return string(result.Files[0].Tools[0].Parameters)
	}
	const open = `{"type":"string","description":"How much it holds."}`
	assert.Contains(t, size(), open)

	checkout, err := filepath.Abs("..")
	require.NoError(t, err)
	if strings.Contains(checkout, " ") { // The go command cannot vendor a module from such a path.
		require.NoError(t, os.Symlink(checkout, app.path("../toolgen")))
		app.goCommand(t, "", "mod", "edit", "-replace", "github.com/toolgen/toolgen=../toolgen")
	}
	app.goCommand(t, "", "mod", "vendor")
	require.NoError(t, os.Rename(app.path("../lib"), app.path("../moved")))
	assert.Contains(t, size(), open)
	app.goCommand(t, "", "vet")

	// A workspace changes nothing, since others generate without it.
	require.NoError(t, os.Rename(app.path("../moved"), app.path("../lib")))
	app.write(t, "../go.work", "go 1.26.0\n\nuse ./app\nuse ./lib\n")
	assert.Contains(t, size(), open)
	assert.Contains(t, string(app.generate(t, ".", "../lib/...").Files[0].Tools[0].Parameters), open)
}

func TestSharedTypesDoNotMultiply(t *testing.T) {
	t.Parallel()
	const levels = 18
	shapes := map[string]string{
		"pointers":  "type L# struct{ Left, Right *L+ }",
		"defaults":  "type L# struct{ Left, Right L+ `json:\",omitzero\"` }",
		"embedding": "type L# struct{ *A#; *B# }\ntype A# struct{ *L+ }\ntype B# struct{ *L+ }",
		"unions": "type L# interface{ is#() }\ntype A# struct{ Next L+ }\ntype B# struct{ Next L+ }\n" +
			"func (A#) is#() {}\nfunc (B#) is#() {}",
	}
	app := newApp(t)
	for name, level := range shapes {
		source := "package " + name + "\n\n// Echo echoes.\n//toolgen:tool\nfunc Echo(l L0) L0 { return l }\n"
		for i := range levels {
			source += strings.NewReplacer("#", fmt.Sprint(i), "+", fmt.Sprint(i+1)).Replace(level) + "\n"
		}
		last := "N int8"
		if name == "embedding" {
			last = "" // The field would clash with itself.
		}
		app.write(t, name+"/tools.go", source+fmt.Sprintf("type L%d struct{ %s }\n", levels, last))
	}
	result := app.generate(t, "./...")
	require.Len(t, result.Files, 2*len(shapes), result.Diagnostics)
	for _, file := range result.Files {
		assert.Less(t, len(file.Content), 200<<10, file.Path)
	}
	tool := result.Files[4].Tools[0]
	assert.NoError(t, validate(t, tool.Parameters, `{"Left":{"Right":{}}}`))
	assert.Error(t, validate(t, tool.Parameters, `{"Left":{"Right":{"N":1}}}`))
}

func TestLargeSetIsAWarning(t *testing.T) {
	t.Parallel()
	app := newApp(t)
	app.write(t, "many/tools.go", manyTools(129))
	words := strings.Repeat("word ", 60_000)
	app.write(t, "long/tools.go", "package long\n\n// "+words+"\n//toolgen:tool\nfunc Long() {}\n")
	app.write(t, "fits/tools.go", manyTools(128))
	result := app.generate(t, "./...")
	assert.Len(t, result.Files, 6)
	require.Len(t, result.Diagnostics, 2)
	for i, dir := range []string{"long", "many"} {
		assert.Equal(t, app.path(dir+"/tools.go"), result.Diagnostics[i].Position.Filename)
		assert.Contains(t, result.Diagnostics[i].String(),
			"warning: with this tool NewTools has more than 128 tools or 256 KB")
	}
}

func TestUnreadablePackagesAreErrors(t *testing.T) {
	t.Parallel()
	app := newApp(t)
	_, err := generator.Generate(t.Context(), generator.Config{Dir: string(app), Patterns: []string{"./nowhere"}})
	require.ErrorContains(t, err, "nowhere")

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = generator.Generate(ctx, generator.Config{Dir: string(app)})
	require.ErrorContains(t, err, context.Canceled.Error())
}
