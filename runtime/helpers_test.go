package runtime_test

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/tooltest"
)

// TestMain fails the package if any test leaves a goroutine behind.
func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// args are the arguments of every test tool.
type args struct {
	Text string `json:"text"`
}

const schema = `{"type":"object","properties":{"text":{"type":"string"}},"additionalProperties":false}`

// tool is a test tool. Without a run it returns its text.
type tool struct {
	runtime.Definition
	run func(ctx context.Context, text string) (string, error)
}

func named(name string) tool {
	return tool{Definition: runtime.Definition{Name: name, Parameters: json.RawMessage(schema)}}
}

func (t tool) approve() tool  { t.Approve = true; return t }
func (t tool) parallel() tool { t.Parallel = true; return t }

func (t tool) changed() tool {
	t.Parameters = json.RawMessage(`{"type":"object","properties":{}}`)
	return t
}

func (t tool) does(run func(ctx context.Context, text string) (string, error)) tool {
	t.run = run
	return t
}

func (t tool) fails(err error) tool {
	return t.does(func(context.Context, string) (string, error) { return "", err })
}

// bench holds test tools, and records each run of one.
type bench struct {
	*runtime.Toolset
	mu   sync.Mutex
	runs []string
}

// ran returns "name text" for each run of a tool, in the order they started.
func (b *bench) ran() []string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.runs)
}

type binding struct {
	bench *bench
	tool  tool
	args  args
}

func (b *binding) Args() any { return &b.args }

func (b *binding) Run(ctx context.Context) (string, []runtime.Media, error) {
	b.bench.mu.Lock()
	b.bench.runs = append(b.bench.runs, strings.TrimSpace(b.tool.Name+" "+b.args.Text))
	b.bench.mu.Unlock()
	if b.tool.run == nil {
		return b.args.Text, nil, nil
	}
	text, err := b.tool.run(ctx, b.args.Text)
	return text, nil, err
}

// newBench makes a toolset whose one repair is to read empty arguments as {}.
func newBench(t testing.TB, tools ...tool) *bench {
	b, byName := new(bench), map[string]tool{}
	var definitions []runtime.Definition
	for _, tool := range tools {
		definitions, byName[tool.Name] = append(definitions, tool.Definition), tool
	}
	var err error
	b.Toolset, err = runtime.NewToolset(
		definitions,
		func(name, arguments string) (runtime.Binding, []runtime.Remark, []runtime.Remark) {
			bound := &binding{bench: b, tool: byName[name]}
			if arguments == "" {
				return bound, []runtime.Remark{{Message: "the arguments must be an object"}}, nil
			}
			if json.Unmarshal([]byte(arguments), &bound.args) != nil {
				return nil, nil, []runtime.Remark{{Path: "text", Message: "must be a string"}}
			}
			return bound, nil, nil
		},
	)
	require.NoError(t, err)
	return b
}

func text(s string) string {
	data, _ := json.Marshal(args{s})
	return string(data)
}

func call(name, s string) runtime.Call { return runtime.Call{ID: "id", Name: name, Arguments: text(s)} }

// calls returns a turn with one call for each "name text".
func calls(each ...string) tooltest.Turn {
	var turn tooltest.Turn
	for _, c := range each {
		name, s, _ := strings.Cut(c, " ")
		turn = turn.AndCall(name, text(s))
	}
	return turn
}

// scripted returns a loop whose model plays turns.
func scripted(tools *runtime.Toolset, turns ...tooltest.Turn) runtime.Loop {
	return runtime.Loop{Model: tooltest.Script(turns...), Tools: tools}
}

// looping returns a loop whose model plays turns and then says "done".
func looping(tools *runtime.Toolset, turns ...tooltest.Turn) runtime.Loop {
	return scripted(tools, append(turns, tooltest.Say("done"))...)
}

func requests(loop runtime.Loop) []runtime.Request { return loop.Model.(*tooltest.Model).Requests() }

var hello = runtime.User("Hello")

func results(run *runtime.Run) []runtime.Result {
	var all []runtime.Result
	for _, message := range run.Messages {
		all = append(all, message.Results...)
	}
	return all
}

func outcomes(run *runtime.Run) []runtime.Outcome {
	var all []runtime.Outcome
	for _, result := range results(run) {
		all = append(all, result.Outcome)
	}
	return all
}

const (
	succeeded   = runtime.Succeeded
	failed      = runtime.Failed
	notRun      = runtime.NotRun
	interrupted = runtime.Interrupted
)

func save(t testing.TB, run *runtime.Run) []byte {
	data, err := json.Marshal(run)
	require.NoError(t, err)
	return data
}

func load(t testing.TB, data []byte) *runtime.Run {
	run := new(runtime.Run)
	require.NoError(t, json.Unmarshal(data, run))
	return run
}

// pause runs the loop until it pauses, and returns the keys that it waits on.
func pause(t testing.TB, loop runtime.Loop) (*runtime.Run, []string) {
	run, err := loop.Run(t.Context(), hello)
	require.ErrorIs(t, err, runtime.ErrPaused)
	return run, pendingKeys(t, loop, run)
}

func pendingKeys(t testing.TB, loop runtime.Loop, run *runtime.Run) []string {
	var keys []string
	for _, p := range loop.Pending(run) {
		require.NoError(t, p.Err)
		keys = append(keys, p.Call.Key)
	}
	return keys
}

// requireSendable holds a history to the rule that every provider has: calls are
// followed at once by one result each, and results by nothing else.
func requireSendable(t testing.TB, messages []runtime.Message) {
	t.Helper()
	for i, message := range messages {
		if len(message.Calls) > 0 {
			require.Equal(t, runtime.RoleAssistant, message.Role)
			require.Less(t, i+1, len(messages), "calls without results")
			require.Equal(t, runtime.RoleTool, messages[i+1].Role)
		}
		if message.Role == runtime.RoleTool {
			require.Positive(t, i)
			require.NotEmpty(t, message.Results)
			require.Len(t, message.Results, len(messages[i-1].Calls))
		} else {
			require.Empty(t, message.Results)
		}
	}
}
