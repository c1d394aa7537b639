package tooltest

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/toolgen/toolgen/internal/toolname"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/parameters"
	"github.com/toolgen/toolgen/runtime/internal/preview"
)

// want is a case's Want, checked against the tools.
type want struct {
	calls     []wantedCall
	hasSearch bool
}

type wantedCall struct {
	tool      string
	arguments parameters.Pattern
}

// readWant returns an error for a case that the loop could not ask about, or whose Want names what does not exist.
func readWant(ctx context.Context, loop runtime.Loop, c Case) (want, error) {
	prepared, err := toolsOfFirstStep(ctx, loop, c.Messages)
	if err != nil {
		return want{}, err
	}
	// A tool that Prepare withholds from the first step still exists.
	definitions := slices.Concat(prepared.Definitions(), loop.Tools.Definitions())
	var w want
	for _, call := range c.Want.Calls {
		i := slices.IndexFunc(definitions, func(tool runtime.Definition) bool { return tool.Name == call.Name })
		if i < 0 {
			return want{}, fmt.Errorf("it wants the %w %q; %s", runtime.ErrUnknownTool, call.Name, hint(call.Name, definitions))
		}
		pattern, err := parameters.New(definitions[i].Parameters).Pattern(call.Arguments)
		if err != nil {
			return want{}, fmt.Errorf("the wanted call to %s: %w", call.Name, err)
		}
		w.calls = append(w.calls, wantedCall{tool: call.Name, arguments: pattern})
		w.hasSearch = w.hasSearch || preview.Decode(prepared, call.Name, call.Arguments).IsSearch
	}
	return w, nil
}

func hint(name string, tools []runtime.Definition) string {
	var names []string
	for _, tool := range tools {
		if !slices.Contains(names, tool.Name) {
			names = append(names, tool.Name)
		}
	}
	return toolname.Hint(name, names)
}

// toolsOfFirstStep takes the loop as far as its first request, which it does not make.
func toolsOfFirstStep(ctx context.Context, loop runtime.Loop, history []runtime.Message) (*runtime.Toolset, error) {
	var tools *runtime.Toolset
	errFarEnough := errors.New("the step is prepared")
	loop = afterPrepare(loop, func(step *runtime.NextStep) error {
		tools = step.Tools
		return errFarEnough
	})
	switch err := loop.Ask(ctx, &runtime.Run{Messages: history}); {
	case err == nil:
		return nil, errors.New("its messages end with the model's answer, so there is no next turn")
	case !errors.Is(err, errFarEnough):
		return nil, err
	}
	return tools, nil
}

// judge returns nil if a turn has the wanted calls. Text is what the model said if it made no call.
func (w want) judge(calls []preview.Call, text string) *failure {
	paired := w.pair(calls)
	if len(calls) == len(w.calls) && !slices.Contains(paired, unpaired) {
		return nil
	}
	if len(calls) == 0 {
		return textFailure(text)
	}
	var missing []wantedCall
	for i, wanted := range w.calls {
		if !slices.Contains(paired, i) {
			missing = append(missing, wanted)
		}
	}
	var faults []string
	for i, call := range calls {
		if paired[i] != unpaired {
			continue
		}
		nearest := slices.IndexFunc(missing, func(wanted wantedCall) bool { return wanted.tool == call.Tool })
		if call.Err != nil {
			faults = append(faults, faultsOf(call.Err)...)
		} else if nearest >= 0 {
			faults = append(faults, missing[nearest].arguments.Differences(call.Arguments)...)
			missing = slices.Delete(missing, nearest, nearest+1)
		}
	}
	return callsFailure(calls, faults)
}

func faultsOf(err error) []string {
	invalid, ok := errors.AsType[*runtime.ArgumentsError](err)
	if !ok {
		return []string{err.Error()}
	}
	faults := make([]string, len(invalid.Faults))
	for i, fault := range invalid.Faults {
		faults[i] = fault.String()
	}
	return faults
}

const unpaired = -1

// pair returns, for each call, the position of the wanted call that it matches, or unpaired. It finds a maximum
// bipartite matching, so a wanted call that fits several calls gives way to one that fits fewer.
func (w want) pair(calls []preview.Call) []int {
	fits := make([][]int, len(w.calls))
	for i, wanted := range w.calls {
		for j, call := range calls {
			if call.Err == nil && call.Tool == wanted.tool && len(wanted.arguments.Differences(call.Arguments)) == 0 {
				fits[i] = append(fits[i], j)
			}
		}
	}
	paired := slices.Repeat([]int{unpaired}, len(calls))
	var place func(wanted int, tried []bool) bool
	place = func(wanted int, tried []bool) bool {
		for _, call := range fits[wanted] {
			if tried[call] {
				continue
			}
			tried[call] = true
			if paired[call] == unpaired || place(paired[call], tried) {
				paired[call] = wanted
				return true
			}
		}
		return false
	}
	for wanted := range w.calls {
		place(wanted, make([]bool, len(calls)))
	}
	return paired
}
