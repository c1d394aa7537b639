package main

import (
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/internal/testmodule"
)

const benchmarkTool = `
type State# string

const Open#, Closed# State# = "open#", "closed#"

type Action# interface{ isAction#() }

type Cancel# struct{ Reason string }

type Delay# struct{ Days uint8 }

func (Cancel#) isAction#() {}
func (Delay#) isAction#()  {}

type Order# struct {
	// %s, either "new" or "old".
	Code   string //toolgen:schema pattern=^[a-f]{1,%d}-#$
	Count  int    //toolgen:schema minimum=1 maximum=%d
	State  State# //toolgen:schema default=open#
	Action Action#
	Parts  []Order#
	Margin int //toolgen:schema skip
}

// %s, at most 20 times. Use update_order0 first.
//
//toolgen:tool
func UpdateOrder#(order Order#, note string) (*Order#, error) { return &order, nil }
`

// manyTools returns a package whose comments and limits all depend on the seed.
func manyTools(n int, seed uint64) string {
	random := rand.New(rand.NewPCG(seed, 1))
	words := strings.Fields("changes sends holds an order parcel invoice for the customer today from stock or by post")
	sentence := func() string {
		random.Shuffle(len(words), func(i, j int) { words[i], words[j] = words[j], words[i] })
		return strings.Join(words[:5+random.IntN(10)], " ")
	}
	var source strings.Builder
	source.WriteString("package shop\n")
	for i := range n {
		tool := fmt.Sprintf(benchmarkTool, sentence(), 2+random.IntN(8), 2+random.IntN(99), sentence())
		source.WriteString(strings.ReplaceAll(tool, "#", fmt.Sprint(i)))
	}
	return source.String()
}

// Each command should take at most twice as long as generating. For diff, every tool has changed.
func BenchmarkCommands(b *testing.B) {
	command := func(status int, stdout io.Writer, args ...string) {
		var stderr strings.Builder
		require.Equal(b, status, run(b.Context(), args, stdout, &stderr), &stderr)
	}
	testmodule.Enter(b)
	save(b, "shop.go", manyTools(1000, 1))
	command(succeeded, io.Discard)
	var list strings.Builder
	command(succeeded, &list, "schema")
	save(b, "tools.json", list.String())
	testmodule.Commit(b)
	save(b, "shop.go", manyTools(1000, 2))
	command(succeeded, io.Discard)

	for _, c := range []struct {
		name   string
		status int
		args   []string
	}{
		{"generate", succeeded, nil},
		{"diff", failed, []string{"diff"}},
		{"lint", failed, []string{"lint"}},
		{"import", succeeded, []string{"import", "tools.json"}},
	} {
		b.Run("input=1000tools/with="+c.name, func(b *testing.B) {
			for b.Loop() {
				command(c.status, io.Discard, c.args...)
			}
		})
	}
}
