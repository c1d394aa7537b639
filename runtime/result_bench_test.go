package runtime_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime"
)

// prepared is a tool whose result is ready, so that only what the runtime does with the result is measured.
type prepared struct {
	text string
	err  error
}

func (prepared) Args() any { return nil }

func (p prepared) Run(context.Context) (string, []runtime.Media, error) { return p.text, nil, p.err }

// timeResult times the way of a result from its tool to the model, and requires that it has a text in the end.
func timeResult(b *testing.B, name string, result prepared, want string) {
	tools, err := runtime.NewToolset([]runtime.Definition{{Name: "tool"}},
		func(_, _ string) (runtime.Binding, []runtime.Remark, []runtime.Remark) { return result, nil, nil })
	require.NoError(b, err)
	b.Run(name, func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			results, err := runtime.RunCalls(b.Context(), []runtime.Call{{Name: "tool"}}, tools.Dispatch)
			require.NoError(b, err)
			require.True(b, strings.Contains(results[0].Content, want))
		}
	})
}

func BenchmarkCutResult(b *testing.B) {
	const item = `{"id":17,"title":"The \"kettle\" leaks","labels":["bug","kitchen"],"user":{"login":"ada"}},`
	for _, kilobytes := range []int{250, 2500} {
		items := strings.Repeat(item, kilobytes*1000/len(item))
		timeResult(b, fmt.Sprint("input=list/KB=", kilobytes), prepared{text: `{"items":[` + items + `{}],"next":"c"}`},
			`],"next":"c"}`)
		timeResult(b, fmt.Sprint("input=text/KB=", kilobytes), prepared{text: "Found: " + items}, "[…]")
	}
}

func BenchmarkRedactError(b *testing.B) {
	for name, piece := range map[string]string{
		"chain": "load order 17: query: dial tcp 10.0.0.7:5432: connection refused; ",
		"json":  `{"status":401,"url":"https://a.test/v1?page=2","user":"ada@a.test","token":"s3cret"},`,
	} {
		for _, pieces := range []int{3, 30} {
			err := errors.New(strings.Repeat(piece, pieces) + "password=hunter2")
			timeResult(b, fmt.Sprintf("input=%s/pieces=%d", name, pieces), prepared{err: err}, "password=(hidden)")
		}
	}
}
