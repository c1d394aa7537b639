package diff_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/generator"
	"github.com/toolgen/toolgen/generator/diff"
	"github.com/toolgen/toolgen/internal/testmodule"
)

func git(t *testing.T, command string) {
	t.Helper()
	testmodule.Run(t, "git", strings.Fields(command)...)
}

// twoPackages generates the packages orders and notes in a new module.
func twoPackages(t *testing.T) {
	testmodule.Enter(t)
	testmodule.Write(t, "orders/tools.go", "package orders\n"+tool("Refund", "approve"))
	testmodule.Write(t, "notes/tools.go", "package notes\n"+tool("Read", "readonly"))
	generate(t)
}

const lostApproval = "safety refund: the flag approve is gone"

func dropApproval(t *testing.T) {
	testmodule.Write(t, "orders/tools.go", "package orders\n"+tool("Refund", ""))
}

// checkNotesUncompared requires that the package notes is left out for a cause, and that orders is still compared.
func checkNotesUncompared(t *testing.T, cause string) {
	t.Helper()
	dropApproval(t)
	report, err := diff.Compare(t.Context(), "HEAD", generator.Config{Patterns: []string{"./..."}})
	require.ErrorIs(t, err, diff.ErrIncomplete)
	assert.Equal(t, []string{lostApproval}, lines(report.Changes))
	require.Len(t, report.Notes, 1)
	assert.Contains(t, report.Notes[0], `"notes" was not compared: `)
	assert.Contains(t, report.Notes[0], cause)
	assert.Contains(t, report.Text(), "Some tools were not compared.")
}

func TestBaseWithoutAReadableContract(t *testing.T) {
	const file = "notes/tools_gen.json"
	twoPackages(t)
	contract := testmodule.Read(t, file)
	for cause, content := range map[string]string{
		"it has the format 2":  strings.Replace(contract, `"format": 1`, `"format": 2`, 1),
		`unknown field "mood"`: strings.Replace(contract, `"tokens"`, `"mood": 1, "tokens"`, 1),
		"not valid JSON":       "<<<<<<< ours\n" + contract,
		"did not generate it":  "{}",
		"and no contract":      "",
	} {
		testmodule.Write(t, "orders/tools.go", "package orders\n"+tool("Refund", "approve"))
		if testmodule.Write(t, file, content); content == "" {
			require.NoError(t, os.Remove(file))
		}
		testmodule.Commit(t)
		testmodule.Write(t, file, contract)
		checkNotesUncompared(t, cause)
	}
}

func TestContractAsAnEditorSavesIt(t *testing.T) {
	twoPackages(t)
	contract := testmodule.Read(t, "notes/tools_gen.json")
	testmodule.Write(t, "notes/tools_gen.json", "\ufeff"+strings.NewReplacer("\n", "\r\n", "\t", "  ").Replace(contract))
	testmodule.Commit(t)
	assert.Empty(t, compare(t, "./...").Changes)
}

func TestIgnoredContract(t *testing.T) {
	twoPackages(t)
	testmodule.Write(t, "notes/.gitignore", "tools_gen.*\n")
	testmodule.Commit(t)
	checkNotesUncompared(t, "git ignores its contract")
}

func TestSparseCheckout(t *testing.T) {
	twoPackages(t)
	testmodule.Commit(t)
	git(t, "sparse-checkout set orders")
	checkNotesUncompared(t, "sparse checkout")
	assert.Equal(t, []string{lostApproval}, lines(compare(t, "./orders").Changes))
}

func TestSubmodule(t *testing.T) {
	twoPackages(t)
	testmodule.Write(t, "assets/logo.txt", "logo")
	top, err := os.Getwd()
	require.NoError(t, err)
	for _, dir := range []string{"notes", "assets"} {
		t.Chdir(filepath.Join(top, dir))
		testmodule.Commit(t)
	}
	t.Chdir(top)
	testmodule.Commit(t)
	checkNotesUncompared(t, "is a submodule")

	require.NoError(t, os.Remove("notes/tools.go"))
	require.NoError(t, os.Remove("notes/tools_gen.go"))
	checkNotesUncompared(t, "is a submodule")

	// One that is not checked out cannot have changed, unless the index has another commit for it.
	require.NoError(t, os.RemoveAll("notes"))
	assert.Equal(t, []string{lostApproval}, lines(compare(t, "./...").Changes))
	git(t, "rm --cached --quiet notes")
	checkNotesUncompared(t, "is a submodule")
}

func TestVariablesOfAHook(t *testing.T) {
	twoPackages(t)
	testmodule.Commit(t)
	gitDir, err := filepath.Abs(".git")
	require.NoError(t, err)
	linked := filepath.Join(t.TempDir(), "linked")
	testmodule.Run(t, "git", "worktree", "add", "--quiet", linked)
	t.Chdir(linked)
	dropApproval(t)
	t.Chdir("orders")
	t.Setenv("GIT_INDEX_FILE", ".git/index")
	for _, variables := range [][2]string{
		{filepath.Join(gitDir, "worktrees", "linked"), "."}, {filepath.Join(gitDir, "worktrees", "linked"), linked},
		{".git", "."},
	} {
		t.Setenv("GIT_DIR", variables[0])
		t.Setenv("GIT_WORK_TREE", variables[1])
		assert.Equal(t, []string{lostApproval}, lines(compare(t).Changes), variables)
	}
	t.Setenv("GIT_DIR", gitDir)
	_, err = diff.Compare(t.Context(), "HEAD", generator.Config{})
	assert.ErrorContains(t, err, "but this directory belongs to")
}

func TestMergeBase(t *testing.T) {
	twoPackages(t)
	git(t, "init --quiet --initial-branch main")
	testmodule.Commit(t)
	git(t, "branch topic")
	testmodule.Write(t, "notes/more.go", "package notes\n"+tool("Count", "readonly"))
	generate(t)
	testmodule.Commit(t)
	git(t, "checkout --quiet topic")
	dropApproval(t)
	for base, want := range map[string][]string{
		"main...": {lostApproval}, "main...topic": {lostApproval}, "main": {lostApproval, "breaking count: the tool is gone"},
	} {
		report, err := diff.Compare(t.Context(), base, generator.Config{Patterns: []string{"./..."}})
		require.NoError(t, err)
		assert.Equal(t, want, lines(report.Changes), base)
	}
	git(t, "checkout --quiet --orphan other")
	testmodule.Commit(t)
	_, err := diff.Compare(t.Context(), "main...", generator.Config{})
	assert.ErrorContains(t, err, "has no merge base")
}
