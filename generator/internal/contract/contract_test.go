package contract_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/generator"
	"github.com/toolgen/toolgen/generator/internal/contract"
	"github.com/toolgen/toolgen/internal/testmodule"
)

// Users have committed files like this one, so it is never written again.
const frozen = "testdata/format1/tools_gen.json"

func TestFormat1(t *testing.T) {
	want := testmodule.Read(t, frozen)
	read, err := contract.Read([]byte(want))
	require.NoError(t, err)
	written, err := read.Marshal()
	require.NoError(t, err)
	assert.Equal(t, want, string(written))

	source := testmodule.Read(t, "testdata/format1/tools.go.txt")
	library := testmodule.Read(t, "testdata/format1/lib.go.txt")
	testmodule.Enter(t)
	testmodule.AddLibrary(t, library)
	testmodule.Write(t, "tools.go", source)
	result, err := generator.Generate(t.Context(), generator.Config{})
	require.NoError(t, err)
	require.Len(t, result.Files, 2, result.Diagnostics)
	tokens := regexp.MustCompile(`"tokens": \d+`) // A later release may word a schema differently.
	assert.Equal(t, tokens.ReplaceAllString(want, ""), tokens.ReplaceAllString(string(result.Files[1].Content), ""))
}

func TestStructOfArgumentsIsListedOnlyIfReferredTo(t *testing.T) {
	testmodule.Enter(t)
	testmodule.Write(t, "tools.go", `package shop

import "context"

type Alone struct{ Page int }
type Reused struct{ Page int }

func user(context.Context) string { return "" }

// Lists the orders.
//
//toolgen:tool
//toolgen:param owner from=user
func Orders(owner string, options Alone) {}

// Lists the refunds.
//
//toolgen:tool
//toolgen:param owner from=user
func Refunds(owner string, options Reused) {}

// Searches the refunds.
//
//toolgen:tool
func Search(query string, options Reused) {}
`)
	result, err := generator.Generate(t.Context(), generator.Config{})
	require.NoError(t, err)
	require.Len(t, result.Files, 2, result.Diagnostics)
	read, err := contract.Read(result.Files[1].Content)
	require.NoError(t, err)
	require.Len(t, read.ArgumentTypes, 1)
	assert.Equal(t, "Reused", read.ArgumentTypes[0].Name)
}

func TestFileWithConflictsIsStillOurs(t *testing.T) {
	content := testmodule.Read(t, frozen)
	assert.True(t, contract.IsGenerated([]byte("<<<<<<< ours\n"+content+"=======\n>>>>>>> theirs\n")))
	assert.False(t, contract.IsGenerated([]byte(`{"generator": "another", "format": 1}`)))
}

func TestDamagedFileIsRefused(t *testing.T) {
	content := testmodule.Read(t, frozen)
	for _, c := range []struct{ old, damaged, want string }{
		{`"ref": "Speed"`, `"ref": "Pace"`, `the type "Pace" is missing`},
		{`"type": "duration"`, `"type": "span"`, `the type "span" is not known`},
		{`"maximum": 3`, `"maximum": "three"`, `"maximum" cannot be "three"`},
		{`, "items": {"type": "any"}`, ``, "a value is missing"},
		{`"tools": [`, `"tools": [null,`, "a tool is missing"},
	} {
		require.Contains(t, content, c.old)
		_, err := contract.Read([]byte(strings.Replace(content, c.old, c.damaged, 1)))
		assert.ErrorContains(t, err, c.want)
	}
}
