package generator_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const anyTool = `package tools

var Value any

// Get gets the value.
//toolgen:tool
func Get() any { return Value }
`

// withSkip declares a struct whose field Hash is hidden.
func withSkip(name string) string {
	return "\ntype " + name + " struct {\n\tName string\n\t//toolgen:schema skip\n\tHash string\n}\n"
}

const mainOfNeighbours = `package main

import (
	"context"
	"fmt"

	"example.com/app/store"
	"example.com/app/tools"
	"example.org/lib/far"
	"github.com/toolgen/toolgen/runtime"
)

func main() {
	for _, tools.Value = range []any{
		Own{"a", "secret"}, store.User{"b", "secret"}, store.Defined{"c", "secret"}, far.User{"d", "secret"}, store.Kept{},
	} {
		result := tools.NewTools().Dispatch(context.Background(), runtime.Call{Name: "get", Arguments: "{}"})
		fmt.Println(result.Content)
	}
}
`

func TestDirectivesHoldInPackagesThatTheToolsDoNotImport(t *testing.T) {
	t.Parallel()
	app := newApp(t)
	app.write(t, "tools/tools.go", anyTool)
	app.write(t, "tools/base.go", "package tools\n"+withSkip("Base"))
	app.write(t, "main.go", mainOfNeighbours+withSkip("Own"))
	app.write(t, "store/store.go", "package store\n\nimport \"example.com/app/tools\"\n\ntype Defined tools.Base\n\n"+
		"//toolgen:schema keep=Name\ntype Kept struct{ Name, Hash string }\n"+withSkip("User"))
	app.write(t, "store/store_plan9.go", "package store\n"+withSkip("OtherBuild"))
	app.write(t, "../lib/far/far.go", "package far\n"+withSkip("User"))
	app.write(t, "unrelated/main.go", "package main\n\nfunc main() {}\n"+withSkip("Unrelated"))

	alone := app.generate(t, "./tools")
	require.False(t, alone.Failed(), "%s", alone.Diagnostics)
	app.save(t, alone)
	code := string(alone.Files[0].Content)
	assert.Contains(t, code, "store.OtherBuild.Hash")
	assert.NotContains(t, code, "Unrelated", "that command is another program")
	assert.Equal(t, `{"Name":"a"}
{"Name":"b"}
{"Name":"c"}
{"Name":"d"}
Error: the tool ran, but its result cannot be written as JSON: keep= cannot be applied to a store.Kept inside an `+
		"interface, so the tool must declare that type\n", app.goCommand(t, "", "run", "."))

	together := app.generate(t, "./...")
	require.Len(t, together.Files, len(alone.Files), "%s", together.Diagnostics)
	for _, file := range together.Files {
		assert.Equal(t, string(file.Existing), string(file.Content), file.Path)
	}
}

func TestKeepOnAnAliasIsRefusedWhereAResultCanHoldAnInterface(t *testing.T) {
	t.Parallel()
	app := newApp(t)
	app.write(t, "tools/tools.go", anyTool)
	app.write(t, "store/store.go", `package store

type Full struct{ Name, Hash string }

//toolgen:schema keep=Name
type Small = Full

// Get gets a value whose type is declared.
//toolgen:tool
func Get() Small { return Small{} }
`)
	assert.Empty(t, app.generate(t, "./store").Diagnostics)
	result := app.generate(t, "./tools")
	assert.True(t, result.Failed())
	require.Len(t, result.Diagnostics, 1)
	assert.Contains(t, result.Diagnostics[0].String(), "store.go:6:6: keep= on the alias Small cannot hold inside")
}
