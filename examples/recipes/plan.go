package recipes

import (
	"context"
	"fmt"

	"github.com/toolgen/toolgen/runtime"
)

// SubmitPlan says what you mean to do. Look into the task first; you get the tools that change things once the plan is
// approved.
//
//toolgen:tool approve set=Planning
//toolgen:param steps minItems=1
func SubmitPlan(steps []string) string {
	return fmt.Sprintf("All %d steps are approved. Carry them out.", len(steps))
}

// PlanFirst is a Prepare function that offers only the read-only tools and submit_plan, until a plan is approved. It
// goes by the history alone, so it decides alike when a run resumes in another process.
func PlanFirst(_ context.Context, step *runtime.NextStep) (err error) {
	for i, message := range step.Messages {
		for j, call := range message.Calls {
			if call.Name == ToolSubmitPlan && step.Messages[i+1].Results[j].Outcome == runtime.Succeeded {
				return nil
			}
		}
	}
	readOnly := step.Tools.Filter(func(tool runtime.Definition) bool { return tool.ReadOnly })
	step.Tools, err = runtime.Merge(readOnly, NewPlanningTools())
	return err
}
