package conformance

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/examples/internal/scripted"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/provider"
	"github.com/toolgen/toolgen/runtime/toolsearch"
)

const searchTool = "search_tools"

// withManyTools gives the scene more tools than a request may hold, and defers all of them.
func (s *scene) withManyTools(options ...provider.Option) {
	sets := []*runtime.Toolset{NewTools()}
	silent := s.loop.Tools.Filter(func(tool runtime.Definition) bool { return tool.Name == "silent" })
	for i := range 200 {
		prefixed, err := silent.Prefix(fmt.Sprintf("t%d_", i))
		require.NoError(s.t, err)
		sets = append(sets, prefixed)
	}
	all, err := runtime.Merge(sets...)
	require.NoError(s.t, err)
	s.loop.Model, s.loop.Tools = s.model(s.t, s.url, options...), all
	_, err = s.play()
	require.ErrorContains(s.t, err, "runtime/toolsearch")

	s.loop.Tools, err = toolsearch.Options{Limit: 1}.Defer(all)
	require.NoError(s.t, err)
}

func searching(id, query string) scripted.Turn {
	return thoughtful(call(id, searchTool, `{"query":"`+query+`"}`))
}

// withAndWithoutDeferredLoading runs a scenario everywhere, with many deferred tools, for both values of the option.
func withAndWithoutDeferredLoading(t *testing.T, scenario func(t *testing.T, s *scene, defers bool)) {
	t.Run("listed", func(t *testing.T) {
		everywhere(t, func(t *testing.T, s *scene) {
			s.withManyTools()
			scenario(t, s, false)
		})
	})
	t.Run("loaded", func(t *testing.T) {
		everywhere(t, func(t *testing.T, s *scene) {
			s.withManyTools(provider.WithDeferredLoading())
			scenario(t, s, s.name == "anthropic" || s.name == "responses")
		})
	})
}

func TestFoundToolsBecomeVisible(t *testing.T) {
	withAndWithoutDeferredLoading(t, func(t *testing.T, s *scene, defers bool) {
		run, err := s.play(
			searching("a", "state of an order"), searching("b", "qqqq"), searching("c", ToolGetOrder),
			calling(call("d", ToolGetOrder, `{"order":7}`), call("e", searchTool, `{"query":"pay money back"}`)),
			calling(call("f", ToolRefund, `{"cents":500}`)))
		require.ErrorIs(t, err, runtime.ErrPaused, "approval holds for a found tool")
		run = savedAndOpened(t, run)
		require.NoError(t, run.Approve(s.loop.Pending(run)[0].Call.Key))
		require.NoError(t, s.resume(run))
		assert.Equal(t, "Paid 500 cents.", s.last().Results[5].Text)

		one, two := []string{searchTool, ToolGetOrder}, []string{searchTool, ToolGetOrder, ToolRefund}
		for i, want := range [][]string{{searchTool}, one, one, one, two, two} {
			request := s.sent()[i].Body
			assert.ElementsMatch(t, want, visibleTools(request), "request %d", i)
			if s.name == "anthropic" && defers {
				assert.NotContains(t, request.Raw, "You can now call", "the references say as much")
			}
			if i > 0 && defers {
				before := s.sent()[i-1].Body
				assert.Equal(t, before.Get("[tools,system]").Raw, request.Get("[tools,system]").Raw)
				assert.True(t, strings.HasPrefix(request.Get(s.history).Raw, strings.TrimSuffix(before.Get(s.history).Raw, "]")))
			}
		}
	})
}

func TestAFoundToolOutlivesItsSearchResult(t *testing.T) {
	withAndWithoutDeferredLoading(t, func(t *testing.T, s *scene, _ bool) {
		run, err := s.play(searching("a", ToolGetOrder))
		require.NoError(t, err)
		s.loop.Prepare = func(_ context.Context, step *runtime.NextStep) error {
			step.Messages = step.Messages[4:]
			return nil
		}
		s.script(calling(call("b", ToolGetOrder, `{"order":7}`)))
		require.NoError(t, s.resume(run, runtime.User("And order 7?")))
		assert.ElementsMatch(t, []string{searchTool, ToolGetOrder}, visibleTools(s.last().Body))
		assert.Equal(t, "Order 7 was lost.", s.last().Results[0].Text)
	})
}

func TestAFoundToolThatIsGoneIsNotLoaded(t *testing.T) {
	withAndWithoutDeferredLoading(t, func(t *testing.T, s *scene, _ bool) {
		run, err := s.play(searching("a", ToolGetOrder))
		require.NoError(t, err)
		s.loop.Tools = s.loop.Tools.Filter(func(tool runtime.Definition) bool { return tool.Name != ToolGetOrder })
		require.NoError(t, s.resume(run, runtime.User("Go on.")))
		assert.Equal(t, []string{searchTool}, visibleTools(s.last().Body))
	})
}

func TestTheModelLearnsOfAToolThatASearchOnlyNames(t *testing.T) {
	withAndWithoutDeferredLoading(t, func(t *testing.T, s *scene, _ bool) {
		run, err := s.play(searching("a", "get_order and then refund"))
		require.NoError(t, err)
		require.Equal(t, []string{ToolGetOrder}, run.Messages[2].Results[0].Found)
		results := s.last().Body.Get(s.history).Array()
		_, afterCall, _ := strings.Cut(fmt.Sprint(results), "and then refund")
		assert.Contains(t, afterCall, ToolRefund)
		assert.ElementsMatch(t, []string{searchTool, ToolGetOrder}, visibleTools(s.last().Body), "it is not loaded")
	})
}
