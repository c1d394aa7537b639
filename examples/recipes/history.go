package recipes

import (
	"context"

	"github.com/toolgen/toolgen/runtime"
)

// DropOldResults returns a Prepare function that leaves long results out of all but the latest messages. It moves on
// by keep messages at a time, so that most requests start as the one before did and the prompt cache still works.
func DropOldResults(keep int) func(context.Context, *runtime.NextStep) error {
	return func(_ context.Context, step *runtime.NextStep) error {
		old := max(len(step.Messages)/keep-1, 0) * keep
		for _, message := range step.Messages[:old] {
			for i := range message.Results {
				if result := &message.Results[i]; len(result.Content) > 200 || len(result.Media) > 0 {
					result.Content, result.Media = "[This old result was left out to save space.]", nil
				}
			}
		}
		if old > 0 {
			// Some providers sign their reasoning together with all that came before it, which has now changed.
			for i := range step.Messages {
				step.Messages[i].Echo = runtime.Echo{}
			}
		}
		return nil
	}
}
