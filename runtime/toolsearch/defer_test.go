package toolsearch_test

import (
	"context"
	"encoding/json"
	"errors"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/testtools/shop"
	"github.com/toolgen/toolgen/runtime/toolsearch"
	"github.com/toolgen/toolgen/runtime/tooltest"
)

// echo is a tool that was not generated, as a remote one is not. It answers with its name.
type echo string

func (echo) Args() any { return nil }

func (e echo) Run(context.Context) (string, []runtime.Media, error) { return string(e), nil, nil }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func echoes(lines ...string) *runtime.Toolset {
	bind := func(name, _ string) (_ runtime.Binding, repairs, faults []runtime.Remark) {
		return echo(name), nil, nil
	}
	return must(runtime.NewToolset(define(lines...), bind))
}

// mixed returns order_status, refund, get_weather and send_email.
func mixed() *runtime.Toolset {
	return must(runtime.Merge(shop.NewTools(), echoes("get_weather: The forecast.", "send_email: Writes to someone.")))
}

func searchFor(query string) tooltest.Turn {
	return tooltest.Call(toolsearch.ToolName, `{"query":`+strconv.Quote(query)+`}`)
}

func search(tools *runtime.Toolset, name, query string) runtime.Result {
	call := runtime.Call{Name: name, Arguments: `{"query":` + strconv.Quote(query) + `}`}
	return tools.Dispatch(context.Background(), call)
}

func offered(model *tooltest.Model) (steps []string) {
	for _, request := range model.Requests() {
		steps = append(steps, strings.Join(names(request.Tools), " "))
	}
	return steps
}

func TestToolsAreOfferedOnceFound(t *testing.T) {
	model := tooltest.Script(
		searchFor("email"), searchFor("weather"), searchFor("email"),
		tooltest.Call("get_weather", `{}`), tooltest.Say("Rain."),
	)
	loop := runtime.Loop{Model: model, Tools: must(toolsearch.Defer(mixed(), shop.ToolOrderStatus))}
	run, err := loop.Run(t.Context(), runtime.User("Mail me the forecast."))
	require.NoError(t, err)
	assert.Equal(t, []string{
		"order_status search_tools",
		"order_status search_tools send_email",
		"order_status search_tools send_email get_weather",
		"order_status search_tools send_email get_weather",
		"order_status search_tools send_email get_weather",
	}, offered(model))
	assert.Equal(t, "get_weather", run.Messages[len(run.Messages)-2].Results[0].Content)
}

func TestFoundToolKeepsItsApprovalAcrossASavedRun(t *testing.T) {
	turns := []tooltest.Turn{
		searchFor("pay back"), tooltest.Call("refund", `{"order":12,"cents":5}`), tooltest.Say("Done."),
	}
	loop := runtime.Loop{Model: tooltest.Script(turns...), Tools: must(toolsearch.Defer(mixed()))}
	run, err := loop.Run(t.Context(), runtime.User("I want my money back."))
	require.ErrorIs(t, err, runtime.ErrPaused)

	var resumed runtime.Run
	require.NoError(t, json.Unmarshal(must(json.Marshal(run)), &resumed))
	model := tooltest.Script(turns...)
	loop = runtime.Loop{Model: model, Tools: must(toolsearch.Defer(mixed())), Claims: runtime.DirClaimer(t.TempDir())}
	require.NoError(t, resumed.Approve(loop.Pending(&resumed)[0].Call.Key))
	require.NoError(t, loop.Continue(t.Context(), &resumed))
	assert.Equal(t, []string{"search_tools refund"}, offered(model))
	assert.Equal(t, "refunded 5 cents for order 12", resumed.Messages[len(resumed.Messages)-2].Results[0].Content)
}

func TestPoliciesAndMiddlewareHold(t *testing.T) {
	var seen []string
	record := func(label string) runtime.Middleware {
		return func(ctx context.Context, call runtime.BoundCall, next runtime.Next) runtime.Result {
			seen = append(seen, label+" "+call.Call.Name)
			return next(ctx)
		}
	}
	decline := func(context.Context, runtime.BoundCall) runtime.Decision { return runtime.Decline("not today") }
	tools := mixed().WithMiddleware(record("before")).WithPolicy(decline)
	model := tooltest.Script(searchFor("email"), tooltest.Call("send_email", `{}`), tooltest.Say("I may not."))
	loop := runtime.Loop{Model: model, Tools: must(toolsearch.Defer(tools)).WithMiddleware(record("after"))}
	run, err := loop.Run(t.Context(), runtime.User("Write to Ann."))
	require.NoError(t, err)
	assert.Equal(t, []string{"after search_tools", "after send_email", "before send_email"}, seen)
	assert.Contains(t, run.Messages[len(run.Messages)-2].Results[0].Content, "not today")
}

func TestSearchSeesTheSetThatDispatchesIt(t *testing.T) {
	tools := must(toolsearch.Defer(mixed()))
	filtered := tools.Filter(func(tool runtime.Definition) bool { return tool.Name != "get_weather" })
	prefixed := must(tools.Prefix("a_"))
	merged := must(runtime.Merge(echoes("weather_radar: Always offered."), tools))

	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			assert.Equal(t, []string{"get_weather"}, search(tools, "search_tools", "weather").Found)
			assert.Equal(t, []string{"a_get_weather"}, search(prefixed, "a_search_tools", "weather").Found)
			assert.Equal(t, []string{"get_weather"}, search(merged, "search_tools", "weather").Found)
			result := search(filtered, "search_tools", "weather")
			assert.Empty(t, result.Found)
			assert.Equal(t, "No tool matches. Search again with other words, or for one of these names: "+
				"order_status, refund, send_email.", result.Content)
		})
	}
	group.Wait()
}

func TestDeferredToolCanBeDispatched(t *testing.T) {
	tools := must(toolsearch.Defer(mixed()))
	assert.Equal(t, "send_email", tools.Dispatch(t.Context(), runtime.Call{Name: "send_email"}).Content)
}

func TestSearchToolsArguments(t *testing.T) {
	var shown string
	tools := must(toolsearch.Defer(mixed())).WithPolicy(func(_ context.Context, call runtime.BoundCall) runtime.Decision {
		shown = string(call.JSON())
		return runtime.Allow()
	})
	result := tools.Dispatch(t.Context(), runtime.Call{Name: "search_tools", Arguments: `{'Query': 'email'}`})
	assert.Equal(t, "You can now call: send_email.", result.Content)
	assert.Equal(t, `{"query":"email"}`, shown)

	result = tools.Dispatch(t.Context(), runtime.Call{Name: "search_tools", Arguments: `{}`})
	assert.Contains(t, result.Content, "query: is required")
	assert.Contains(t, search(tools, "search_tools", strings.Repeat("a ", 6000)).Content, "at most 10000 characters")
}

func TestWhatASearchReturns(t *testing.T) {
	lines := []string{"cancel_order: Cancels an order.", "track_parcel: Follows the parcel of an order."}
	for i := range 150 {
		lines = append(lines, "report_"+strconv.Itoa(i)+": A chart.")
	}
	tools := must(toolsearch.Defer(echoes(lines...)))
	assert.Equal(t, []string{"cancel_order"}, search(tools, "search_tools", "cancel order").Found, "no weak matches")
	assert.Equal(t, []string{"report_7", "report_9"}, search(tools, "search_tools", "report_7 report_9").Found)
	assert.Len(t, search(tools, "search_tools", "chart").Found, 5)
	assert.Contains(t, search(tools, "search_tools", "zebra").Content, "report_97 and 52 more.")

	tools = must(toolsearch.Options{Limit: 8}.Defer(echoes(lines...)))
	assert.Len(t, search(tools, "search_tools", "chart").Found, 8)

	tools = must(toolsearch.Defer(nil))
	assert.Contains(t, search(tools, "search_tools", "chart").Content, "no more tools")
}

func TestLargeMatchesAreOnlyNamed(t *testing.T) {
	long := ": A chart." + strings.Repeat(" ", 6000)
	tools := must(toolsearch.Defer(echoes("bar_one"+long, "pie_two"+long)))
	assert.Equal(t, "You can now call: bar_one. To call one of these, search for its name: pie_two.",
		search(tools, "search_tools", "chart").Content)
	assert.Equal(t, []string{"bar_one", "pie_two"}, search(tools, "search_tools", "bar_one, pie_two").Found)

	tools = must(toolsearch.Options{MaxBytes: 20_000}.Defer(echoes("bar_one"+long, "pie_two"+long)))
	assert.Len(t, search(tools, "search_tools", "chart").Found, 2)
}

func TestASearchFindsOrNamesEveryToolThatTheQueryNames(t *testing.T) {
	all := []string{"read_file", "write_file", "moveFile", "copy-file", "list_folder", "find_text", "ping", "undo"}
	nothing := func(context.Context, string, []runtime.Definition) ([]runtime.Definition, error) { return nil, nil }
	for _, prefix := range []string{"", "fs_", "my-disk__"} {
		for _, options := range []toolsearch.Options{{}, {Limit: 1, MaxBytes: 1}, {Ranker: nothing}} {
			tools := must(options.Defer(must(echoes(all...).Prefix(prefix))))
			for _, query := range []string{strings.Join(all, " "), "I need `" + strings.Join(all, "`, `") + "`."} {
				result := search(tools, "search_tools", query)
				for i, name := range all {
					assert.Contains(t, result.Content, prefix+name, query)
					if i < 6 {
						assert.Contains(t, result.Found, prefix+name, query)
					}
				}
			}
			assert.Equal(t, []string{prefix + "ping", prefix + "undo"},
				search(tools, "search_tools", prefix+"ping "+prefix+"undo").Found)
		}
	}
}

func TestNamesCountHoweverTheQueryIsWritten(t *testing.T) {
	nothing := func(context.Context, string, []runtime.Definition) ([]runtime.Definition, error) { return nil, nil }
	disk := echoes("read_file", "ping", "undo", "stat", "unasked")
	all := must(runtime.Merge(
		must(disk.Prefix("fs_")), must(echoes("ping", "trace").Prefix("net_")), must(echoes("get_row").Prefix("v2"))))
	tools := must(toolsearch.Options{Ranker: nothing}.Defer(all))
	for query, want := range map[string][]string{
		"ping, undo and stat":                 {"fs_ping", "net_ping", "fs_undo", "fs_stat"},
		"I would like to use undo, then stat": {"fs_undo", "fs_stat"},
		"read_fileとnet_traceを使う":              {"fs_read_file", "net_trace"},
		"-read_file\n-net_trace":              {"fs_read_file", "net_trace"},
		"get_row":                             {"v2get_row"},
	} {
		content := search(tools, "search_tools", query).Content
		for _, name := range want {
			assert.Contains(t, content, name, query)
		}
		assert.NotContains(t, content, "unasked", "a search that finds nothing lists every tool")
	}
}

func TestASearchNamesAToolThatTheModelAlreadyHas(t *testing.T) {
	tools := must(toolsearch.Defer(echoes("read_file", "send_email"), "read_file"))
	assert.Equal(t, "You already have: read_file.", search(tools, "search_tools", "read_file").Content)
	assert.Equal(t, "You can now call: send_email. You already have: read_file.",
		search(tools, "search_tools", "read_file send_email").Content)
}

func TestANameThatManyToolsEndInLoadsNoMoreThanTheLimit(t *testing.T) {
	tools := must(toolsearch.Options{Limit: 2}.Defer(echoes("red_get_order", "blue_get_order", "tan_get_order")))
	assert.Equal(t,
		"You can now call: red_get_order, blue_get_order. To call one of these, search for its name: tan_get_order.",
		search(tools, "search_tools", "get_order").Content)
	assert.Equal(t, "You can now call: red_get_order, blue_get_order.",
		search(tools, "search_tools", "show my order").Content)
}

func TestRankerCanBeReplaced(t *testing.T) {
	errOffline := errors.New("the embeddings are offline")
	ranker := func(_ context.Context, query string, deferred []runtime.Definition) ([]runtime.Definition, error) {
		assert.Equal(t, []string{"refund", "get_weather", "send_email"}, names(deferred))
		if query == "" {
			return nil, errOffline
		}
		return define("unknown", "order_status", "send_email", "send_email", "refund", "get_weather"), nil
	}
	tools := must(toolsearch.Options{Ranker: ranker, Limit: 2}.Defer(mixed(), "order_status"))
	result := search(tools, "search_tools", "anything")
	assert.Equal(t, []string{"send_email", "refund"}, result.Found)
	assert.Equal(t, []string{"get_weather", "send_email"}, search(tools, "search_tools", "get_weather").Found)

	result = search(tools, "search_tools", "")
	assert.Equal(t, runtime.Failed, result.Outcome)
	assert.ErrorIs(t, result.Err, errOffline)
}

func TestDeferReportsMistakes(t *testing.T) {
	_, err := toolsearch.Defer(mixed(), "order_stats")
	assert.EqualError(t, err, `toolsearch: there is no tool "order_stats" to offer; did you mean "order_status"?`)
	_, err = toolsearch.Defer(must(toolsearch.Defer(mixed())))
	assert.ErrorContains(t, err, "already named search_tools")
	_, err = toolsearch.Options{Limit: -1}.Defer(mixed())
	assert.ErrorContains(t, err, "negative")
}
