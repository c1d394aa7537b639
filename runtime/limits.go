package runtime

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/toolgen/toolgen/internal/spell"
)

// The defaults of the loop's limits.
const (
	defaultMaxSteps       = 25
	defaultMaxRepeats     = 3
	defaultMaxCalls       = 256
	defaultMaxParallel    = 8
	defaultMaxResultBytes = 128 << 10
	defaultMaxTurnBytes   = 512 << 10
)

// unlimited is the value of a limit that is off.
const unlimited = math.MaxInt

// limit returns the limit that a field of the loop stands for.
func limit(field, standard int) int {
	if field < 0 {
		return unlimited
	}
	return cmp.Or(field, standard)
}

// checkLimits returns an error if the run may not ask the model again.
func (l Loop) checkLimits(run *Run) error {
	if repeats := limit(l.MaxRepeats, defaultMaxRepeats); repeats != unlimited {
		if name, ok := repeatedMistake(run.Messages, repeats); ok {
			return fmt.Errorf("%w: %s gave the same error %d times running", ErrRepeatLimit, spell.Quote(name), repeats)
		}
	}
	if !l.hasStepsLeft(run, 0) {
		return fmt.Errorf("%w: %d steps", ErrStepLimit, limit(l.MaxSteps, defaultMaxSteps))
	}
	if !l.hasTokensLeft(run) {
		return fmt.Errorf("%w: %d of %d used", ErrTokenLimit, run.Usage().Total(), l.MaxTokens)
	}
	return nil
}

// mayAskAgain reports whether a step may be tried once more, after this many attempts that gave no turn.
func (l Loop) mayAskAgain(run *Run, attempts int) bool {
	return attempts < limit(l.MaxRepeats, defaultMaxRepeats) && l.hasStepsLeft(run, attempts) && l.hasTokensLeft(run)
}

// hasStepsLeft counts the model's turns since the user last spoke, and some more that the history does not show.
func (l Loop) hasStepsLeft(run *Run, unrecorded int) bool {
	if l.MaxSteps < 0 {
		return true
	}
	steps := unrecorded
	for i := range slices.Backward(run.Messages) {
		message := &run.Messages[i]
		if message.Role == RoleUser && !message.Correction {
			break
		}
		if message.Role == RoleAssistant {
			steps++
		}
	}
	return steps < limit(l.MaxSteps, defaultMaxSteps)
}

func (l Loop) hasTokensLeft(run *Run) bool {
	return l.MaxTokens <= 0 || run.Usage().Total() < l.MaxTokens
}

func (l Loop) checkCallCount(message Message) error {
	if most := limit(l.MaxCalls, defaultMaxCalls); len(message.Calls) > most {
		reason := fmt.Sprintf("it has %d, and the limit is %d", len(message.Calls), most)
		return &TurnError{Err: ErrCallLimit, Reason: reason, Text: message.Text}
	}
	return nil
}

// mistake is something that the model sent, together with the error that it got back.
type mistake struct{ tool, sent, response string }

// repeatedMistake names a tool with which the model made the same mistake in each of the last n steps.
func repeatedMistake(history []Message, n int) (tool string, ok bool) {
	var repeated []mistake
	for step := range n {
		// A step that went wrong is two messages: the model's turn, and the response to it.
		last := len(history) - 1 - 2*step
		if last < 1 {
			return "", false
		}
		made := mistakes(&history[last-1], &history[last])
		if step > 0 {
			made = slices.DeleteFunc(made, func(m mistake) bool { return !slices.Contains(repeated, m) })
		}
		if len(made) == 0 {
			return "", false
		}
		repeated = made
	}
	return repeated[0].tool, true
}

func mistakes(turn, response *Message) []mistake {
	if response.Correction {
		return []mistake{{tool: AnswerTool, sent: turn.Text, response: response.Text}}
	}
	var made []mistake
	for i, result := range response.Results {
		if call := turn.Calls[i]; result.Outcome != Succeeded {
			made = append(made, mistake{tool: call.Name, sent: call.Arguments, response: result.Content})
		}
	}
	return made
}
