package main

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/internal/testmodule"
)

func TestDiff(t *testing.T) {
	enter(t)
	_, stderr := toolgen(t, misused, "diff")
	assert.Contains(t, stderr, "not a git repository")
	toolgen(t, succeeded)
	testmodule.Commit(t)
	stdout, _ := toolgen(t, succeeded, "diff", "-format", "json")
	assert.Equal(t, "[]\n", stdout)
	toolgen(t, misused, "diff", "-base", "nowhere")

	save(t, "shop.go", strings.Replace(shop, "50", "40", 1))
	stdout, stderr = toolgen(t, failed, "diff", "-format", "json")
	assert.Equal(t, "toolgen: there are breaking changes; if they are intended, pass -fail-on none\n", stderr)
	assert.JSONEq(t, `[{"tool": "search", "path": "limit", "kind": "breaking",
		"message": "the limit changed from maximum 50 to maximum 40"}]`, stdout)
	stdout, _ = toolgen(t, succeeded, "diff", "-fail-on", "none")
	assert.Contains(t, stdout, "breaking    search limit: ")
	stdout, _ = toolgen(t, succeeded, "diff", "-fail-on", "safety,wording", "-format", "markdown")
	assert.Contains(t, stdout, "### Breaking")

	save(t, "shop.go", strings.Replace(shop, "50", "fifty", 1))
	stdout, stderr = toolgen(t, misused, "diff", "-fail-on", "none")
	assert.Empty(t, stdout)
	assert.Regexp(t, `^shop.go:6:.*\ntoolgen: there are mistakes, so nothing was compared\n$`, stderr)
}

func TestDiffStopsOnABaseWithoutAContract(t *testing.T) {
	enter(t)
	toolgen(t, succeeded)
	require.NoError(t, os.Remove("tools_gen.json"))
	testmodule.Commit(t)
	const cause = "the base has generated tools and no contract"
	stdout, _ := toolgen(t, misused, "diff")
	assert.Contains(t, stdout, cause)
	_, stderr := toolgen(t, succeeded, "diff", "-fail-on", "none", "-format", "json")
	assert.Contains(t, stderr, cause)
}

func TestImportWritesOnlyANewFile(t *testing.T) {
	enter(t)
	save(t, "tools.json", `[{"name": "menu", "description": "Lists the café's dishes."}]`)
	want, _ := toolgen(t, succeeded, "import", "tools.json")
	stdout, _ := toolgen(t, succeeded, "import", "-o", "menu.go", "tools.json")
	assert.Empty(t, stdout)
	assert.Equal(t, want, testmodule.Read(t, "menu.go"))
	_, stderr := toolgen(t, failed, "import", "-o", "shop.go", "tools.json")
	assert.Contains(t, stderr, "shop.go exists")
	assert.Equal(t, shop, testmodule.Read(t, "shop.go"))
}

func TestForeignContractIsLeftAlone(t *testing.T) {
	enter(t)
	const foreign = `{"tools": ["saw"]}`
	save(t, "tools_gen.json", foreign)
	_, stderr := toolgen(t, failed)
	assert.Contains(t, stderr, "tools_gen.json:1:1: toolgen did not generate this file")
	save(t, "shop.go", "package shop\n")
	toolgen(t, succeeded)
	assert.Equal(t, foreign, testmodule.Read(t, "tools_gen.json"))
}

func TestLint(t *testing.T) {
	enter(t)
	stdout, stderr := toolgen(t, succeeded, "lint")
	assert.Empty(t, stdout+stderr)

	save(t, "shop.go", strings.Replace(shop, " destructive", "", 1))
	const message = "wipe sounds destructive, and is not marked so; add destructive, which policies and MCP clients go by"
	stdout, _ = toolgen(t, failed, "lint")
	assert.Equal(t, "shop.go:12:6: "+message+" (destructive)\n", stdout)
	stdout, _ = toolgen(t, failed, "lint", "-format", "json")
	assert.JSONEq(t, `[{"file": "shop.go", "line": 12, "column": 6, "severity": "warning", "rule": "destructive",
		"message": "`+message+`"}]`, stdout)
	assert.NoFileExists(t, "tools_gen.go")
}

func TestImportReadsWhatSchemaPrints(t *testing.T) {
	enter(t)
	list, _ := toolgen(t, succeeded, "schema")
	save(t, "tools.json", list)
	file, err := os.Open("tools.json")
	require.NoError(t, err)
	stdin := os.Stdin
	os.Stdin = file
	t.Cleanup(func() { os.Stdin = stdin; require.NoError(t, file.Close()) })

	source, stderr := toolgen(t, succeeded, "import", "-package", "shop", "-")
	assert.Empty(t, stderr)
	save(t, "shop.go", source)
	again, _ := toolgen(t, succeeded, "schema")
	assert.Equal(t, list, again)

	stdout, stderr := toolgen(t, failed, "import", "go.mod")
	assert.Empty(t, stdout)
	assert.Contains(t, stderr, "toolgen: go.mod: line 1: the input is not one JSON value")
}
