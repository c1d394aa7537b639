package runtime_test

import (
	"context"
	"fmt"
	"log"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/testtools/tracker"
	"github.com/toolgen/toolgen/runtime/tooltest"
)

// The model's first answer is not valid, so it is told why and asked again.
func ExampleAnswer() {
	ctx := context.Background()
	loop := runtime.Loop{Model: tooltest.Script(
		tooltest.Call(runtime.AnswerTool, `{"priority":"now"}`),
		tooltest.Call(runtime.AnswerTool, `{"priority":"high"}`),
	)}

	triage, run, err := tracker.TriageAnswer.Run(ctx, loop, runtime.User("The site is down."))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(triage.Priority, len(run.Steps))
	// Output: high 2
}

func ExampleAnswer_Stream() {
	ctx := context.Background()
	loop := runtime.Loop{Model: tooltest.Script(tooltest.Call(runtime.AnswerTool, `{"summary":"Site is down"}`))}

	var run runtime.Run
	var prefix string
	for event, err := range tracker.TriageAnswer.Stream(ctx, loop, &run, runtime.User("The site is down.")) {
		if err != nil {
			log.Fatal(err)
		}
		switch {
		case event.Kind == runtime.ArgumentsDelta && event.Call.Name == runtime.AnswerTool:
			prefix += event.Text
			fmt.Printf("%q\n", tracker.TriageAnswer.Partial(prefix).Summary)
		case event.Kind == runtime.StepFinished || event.Kind == runtime.TurnRestarted:
			prefix = ""
		}
	}
	triage, err := tracker.TriageAnswer.Continue(ctx, loop, &run)
	fmt.Println(triage, err)
	// Output:
	// ""
	// "Site"
	// "Site is down"
	// "Site is down"
	// {low Site is down} <nil>
}
