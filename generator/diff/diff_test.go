package diff_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/generator"
	"github.com/toolgen/toolgen/generator/diff"
	"github.com/toolgen/toolgen/internal/testmodule"
)

// generate writes the generated files of the current module.
func generate(t testing.TB, tags ...string) {
	t.Helper()
	result, err := generator.Generate(t.Context(), generator.Config{Patterns: []string{"./..."}, Tags: tags})
	require.NoError(t, err)
	require.False(t, result.Failed(), result.Diagnostics)
	for _, file := range result.Files {
		testmodule.Write(t, file.Path, string(file.Content))
	}
}

func compare(t testing.TB, patterns ...string) diff.Report {
	t.Helper()
	report, err := diff.Compare(t.Context(), "HEAD", generator.Config{Patterns: patterns})
	require.NoError(t, err, report.Diagnostics)
	return report
}

// edit commits one version of a package with its generated file, and compares it with another.
func edit(t testing.TB, before, after string) diff.Report {
	t.Helper()
	testmodule.Enter(t)
	testmodule.Write(t, "shop.go", before)
	generate(t)
	testmodule.Commit(t)
	testmodule.Write(t, "shop.go", after)
	return compare(t)
}

func lines(changes []diff.Change) (all []string) {
	for _, c := range changes {
		all = append(all, strings.Join(strings.Fields(fmt.Sprint(c.Kind, " ", c.Tool, " ", c.Path)), " ")+": "+c.Message)
	}
	return all
}

// tool returns the source of a tool with no arguments.
func tool(name, options string) string {
	return fmt.Sprintf("\n// Does it.\n//\n//toolgen:tool %s\nfunc %s() {}\n", options, name)
}

func TestPackagesAndSets(t *testing.T) {
	testmodule.Enter(t)
	testmodule.Write(t, "orders/tools.go", "package orders\n"+tool("Ping", "")+tool("Wipe", "set=Admin"))
	testmodule.Write(t, "stock/tools.go", "package stock\n"+tool("Ping", "readonly"))
	testmodule.Write(t, "till/tools.go", "package till\n"+tool("Open", ""))
	testmodule.Write(t, "paid/doc.go", "package paid\n")
	testmodule.Write(t, "paid/tools.go", "//go:build paid\n\npackage paid\n"+tool("Pay", ""))
	generate(t, "paid")
	testmodule.Write(t, "till/testdata/tools_gen.go", testmodule.Read(t, "till/tools_gen.go"))
	testmodule.Commit(t)
	report := compare(t, "./...")
	assert.Empty(t, report.Changes)
	assert.Equal(t,
		[]string{`"paid" was compared by its tools_gen.json as it stands, since this build leaves its tools out; ` +
			"pass -tags."}, report.Notes)

	require.NoError(t, os.RemoveAll("stock"))
	require.NoError(t, os.RemoveAll("till/testdata"))
	require.NoError(t, os.Rename("till", "register"))
	testmodule.Write(t, "orders/tools.go", "package orders\n"+tool("Ping", "")+tool("Wipe", ""))
	testmodule.Write(t, "mail/tools.go", "package mail\n"+tool("Read", "readonly")+tool("Send", "approve"))
	want := []string{
		`safety wipe: the tool is new, and is neither readonly nor approve (in NewTools of "orders")`,
		`breaking wipe: the tool is gone (in NewAdminTools of "orders")`,
		`breaking ping: the tool is gone (in NewTools of "stock")`,
		`compatible read: the tool is new`,
		`compatible send: the tool is new`,
	}
	for _, pattern := range []string{"./...", "example.com/shop/...", "work"} {
		assert.Equal(t, want, lines(compare(t, pattern).Changes), pattern)
	}
	for _, pattern := range []string{"./stock", "./stock/...", "example.com/shop/stock"} {
		report := compare(t, pattern)
		assert.Equal(t, []string{"breaking ping: the tool is gone"}, lines(report.Changes), pattern)
		assert.Equal(t, "breaking    ping: the tool is gone\n"+
			"Changes: 1 breaking. Estimated tokens: 0, from 18 (-18).\n", report.Text())
	}
	_, err := diff.Compare(t.Context(), "HEAD", generator.Config{Patterns: []string{"./never"}})
	assert.ErrorContains(t, err, "never")

	link := filepath.Join(t.TempDir(), "link")
	dir, err := filepath.Abs("orders")
	require.NoError(t, err)
	require.NoError(t, os.Symlink(filepath.Dir(dir), link))
	t.Chdir(filepath.Join(link, "orders"))
	assert.Equal(t, want[:2], lines(compare(t).Changes))
}

func TestNothingToCompareIsNoted(t *testing.T) {
	testmodule.Enter(t)
	testmodule.Write(t, "doc.go", "package shop\n")
	testmodule.Write(t, "orders/tools.go", "package orders\n"+tool("Wipe", "approve"))
	generate(t)
	testmodule.Commit(t)
	assert.Equal(t, []string{"These packages have no tools, at the base or today."}, compare(t).Notes)
}

func TestRevisionThatCannotBeFound(t *testing.T) {
	fails := func(base, want string) {
		t.Helper()
		_, err := diff.Compare(t.Context(), base, generator.Config{})
		assert.ErrorContains(t, err, want)
	}
	testmodule.Enter(t)
	testmodule.Write(t, "shop.go", "package shop\n"+tool("Ping", ""))
	fails("HEAD", "not a git repository")
	testmodule.Run(t, "git", "init", "--quiet")
	fails("HEAD", "no commits yet")
	testmodule.Commit(t)
	generate(t)
	testmodule.Commit(t)
	for _, base := range []string{"mian", "--output=x", "HEAD~1..HEAD", "^HEAD", ""} {
		fails(base, fmt.Sprintf("git has no revision %q", base))
	}

	clone := t.TempDir()
	testmodule.Run(t, "git", "clone", "--quiet", "--no-local", "--depth=1", ".", clone)
	t.Chdir(clone)
	assert.Empty(t, compare(t).Changes)
	fails("HEAD~1", "this shallow clone has no revision")
	t.Setenv("PATH", t.TempDir())
	fails("HEAD", "git is not on the PATH")
}

func TestMarkdownKeepsCommentsAsText(t *testing.T) {
	const source = "package shop\n\n// %s\n//\n//toolgen:tool\n//toolgen:param q enum=a enum=%q\nfunc Find(q string) {}\n"
	report := edit(t, fmt.Sprintf(source, "Finds.", "b"),
		fmt.Sprintf(source, "Ask @all `x` <img src=x>\n//\n// # [a](b) \"c\"", "</details>"))
	assert.Equal(t, "## Changes to tools\n\n"+
		"Changes: 1 breaking, 1 compatible, 1 wording. Estimated tokens: 42, from 31 (+11).\n\n"+
		"### Breaking\n\n- `find` `q`: it can no longer be `\"b\"`\n\n"+
		"### Compatible\n\n- `find` `q`: it may now be `\"</details>\"`\n\n"+
		"### Wording\n\n- `find`: the description changed from `\"Finds.\"` to "+
		"`` \"Ask @all `x` <img src=x>\\n\\n# [a](b) \\\"c\\\"\" ``\n", report.Markdown())
}

func TestMarkdownFitsAComment(t *testing.T) {
	change := diff.Change{Tool: "find", Kind: diff.Wording, Message: "it differs"}
	report := diff.Report{Changes: slices.Repeat([]diff.Change{change}, 5000)}
	assert.Less(t, len(report.Markdown()), 65_536)
	assert.Regexp(t, `\n\d+ more changes do not fit here`, report.Markdown())
}

func TestToolsOfAnotherBuild(t *testing.T) {
	testmodule.Enter(t)
	testmodule.Write(t, "doc.go", "package shop\n")
	testmodule.Write(t, "tools.go", "//go:build paid\n\npackage shop\n"+tool("Pay", "approve"))
	generate(t, "paid")
	testmodule.Commit(t)
	testmodule.Write(t, "tools.go", "//go:build paid\n\npackage shop\n"+tool("Pay", ""))
	generate(t, "paid")
	assert.Equal(t, []string{"safety pay: the flag approve is gone"}, lines(compare(t).Changes))
}

func TestTagsThatNoLongerHideInsideAny(t *testing.T) {
	const show = "\n// Shows.\n//\n//toolgen:tool\nfunc Show() any { return nil }\n"
	report := edit(t, "package shop\n"+show, "package shop\n\n//toolgen:package tags=none\n"+show)
	want := `safety: tags=none is new in ".", so other libraries' tags hide no field inside any`
	assert.Equal(t, []string{want}, lines(report.Changes))
}
