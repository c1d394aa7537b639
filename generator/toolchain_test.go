package generator_test

import (
	"go/build"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// These tests need something that not every toolchain has.

func TestDirectivesHoldInAnImportedCgoFile(t *testing.T) {
	if !build.Default.CgoEnabled {
		t.Skip("cgo is not enabled")
	}
	app := newApp(t)
	app.write(t, "native/native.go", `package native

// static int one(void) { return 1; }
import "C"

func One() int { return int(C.one()) }

type Device[T any] struct {
	Name T
	Auth struct {
		Key string //toolgen:schema skip
	}
}
`)
	app.write(t, "tools.go", `package app

import "example.com/app/native"

// Returns the device.
//
//toolgen:tool
func Echo(device native.Device[string]) native.Device[string] { return device }
`)
	result := app.generate(t, ".")
	require.Empty(t, result.Diagnostics)
	tool := result.Files[0].Tools[0]
	for _, schema := range []string{string(tool.Parameters), string(tool.Output)} {
		assert.Contains(t, schema, "Auth")
		assert.NotContains(t, schema, "Key")
	}
}

func TestMethodsOfJSONVersion2(t *testing.T) {
	if !slices.Contains(build.Default.ReleaseTags, "go1.27") {
		t.Skip("these methods are new in Go 1.27")
	}
	app := newApp(t)
	app.write(t, "card.go", `//go:build go1.27

package app

import "encoding/json/jsontext"

type Card struct{ Number string }

func (*Card) MarshalJSONTo(e *jsontext.Encoder) error { return e.WriteToken(jsontext.String("***")) }

func (c *Card) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	token, err := d.ReadToken()
	c.Number = "read " + token.String()
	return err
}
`)
	app.write(t, "tools.go", `package app

// Pays.
//
//toolgen:tool
func Pay(card Card, cents int) {}
`)
	diagnostics := app.generate(t, ".").Diagnostics
	require.Len(t, diagnostics, 1)
	assert.Contains(t, diagnostics[0].Message, "has an UnmarshalJSONFrom method")

	app.write(t, "tools.go", `package app

type Receipt struct {
	Card   Card
	Extra  any
	Number string
}

// Pays.
//
//toolgen:tool
//toolgen:param card as=string
func Pay(card Card) Receipt { return Receipt{card, map[string]Card{"a": card}, card.Number} }
`)
	app.save(t, app.generate(t, "."))
	app.write(t, "run/main.go", `package main

import (
	"context"
	"fmt"

	"example.com/app"
	"github.com/toolgen/toolgen/runtime"
)

func main() {
	call := runtime.Call{Name: "pay", Arguments: "{\"card\":\"4\"}"}
	fmt.Print(app.NewTools().Dispatch(context.Background(), call).Content)
}
`)
	assert.Equal(t, `{"Card":"***","Extra":{"a":"***"},"Number":"read 4"}`, app.goCommand(t, "", "run", "./run"))
}
