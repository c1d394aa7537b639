package generator_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// manyTools returns a package of n tools, each with an enum, a union and structs
// of its own.
func manyTools(n int) string {
	const tool = `
// State# is where an order is.
type State# string

const Open#, Closed# State# = "open#", "closed#"

type Action# interface{ isAction#() }

type Cancel# struct{ Reason string }

func (Cancel#) isAction#() {}

type Order# struct {
	ID     int //toolgen:schema minimum=1
	State  State# //toolgen:schema default=open#
	Action Action#
	Parts  []Order#
}

// Update# changes an order.
//
//toolgen:tool
func (s *Server) Update#(order Order#, note string) (*Order#, error) { return &order, nil }
`
	var source strings.Builder
	source.WriteString("package tools\n\nimport \"net/http\"\n\ntype Server struct{ client http.Client }\n")
	for i := range n {
		source.WriteString(strings.ReplaceAll(tool, "#", fmt.Sprint(i)))
	}
	return source.String()
}

// generated returns a module with n tools, generated.
func generated(b *testing.B, n int) module {
	app := newApp(b)
	app.write(b, "tools.go", manyTools(n))
	result := app.generate(b)
	require.Len(b, toolNames(result), n)
	app.save(b, result)
	return app
}

// compare runs two jobs in turn, and reports how many times longer the first takes.
func compare(b *testing.B, unit string, job, baseline func()) {
	var times [2]time.Duration
	for b.Loop() {
		for i, run := range []func(){job, baseline} {
			start := time.Now()
			run()
			times[i] += time.Since(start)
		}
	}
	b.ReportMetric(times[0].Seconds()/float64(b.N), "s/run")
	b.ReportMetric(float64(times[0])/float64(times[1]), unit)
}

func BenchmarkTenTimesTheTools(b *testing.B) {
	large, small := generated(b, 1000), generated(b, 100)
	compare(b, "x-100-tools", func() { large.generate(b) }, func() { small.generate(b) })
}

func BenchmarkTenTimesThePackages(b *testing.B) {
	app := newApp(b)
	for i := range 10 {
		app.write(b, fmt.Sprintf("p%d/tools.go", i), manyTools(10))
	}
	app.save(b, app.generate(b, "./..."))
	require.Len(b, app.generate(b, "./...").Files, 20)
	compare(b, "x-one-package", func() { app.generate(b, "./...") }, func() { app.generate(b, "./p0") })
}

// BenchmarkUse generates 200 tools that the package declares, and the same 200 from a
// client package that has ten times as many methods.
func BenchmarkUse(b *testing.B) {
	const tools = 200
	client := newApp(b)
	client.write(b, "../lib/client.go", strings.ReplaceAll(manyTools(10*tools), "//toolgen:", "// "))
	directives := "package app\n\nimport _ \"example.org/lib\"\n\n"
	for i := range tools {
		directives += fmt.Sprintf("//toolgen:use tools.Server.Update%d\n", 10*i)
	}
	client.write(b, "tools.go", directives)
	require.Len(b, toolNames(client.generate(b)), tools)
	for _, contender := range []struct {
		name string
		app  module
	}{{"own", generated(b, tools)}, {"use", client}} {
		b.Run("input=200tools/with="+contender.name, func(b *testing.B) {
			for b.Loop() {
				contender.app.generate(b)
			}
		})
	}
}
