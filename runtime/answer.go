package runtime

import (
	"context"
	"encoding/json"
	"errors"
	"iter"
	"strings"
)

// AnswerTool is the name of the tool through which a model gives a typed [Answer].
const AnswerTool = "final_answer"

// Answer gets a validated value of type T from a model. For a struct Verdict with the directive //toolgen:answer,
// toolgen generates the variable VerdictAnswer. An Answer is safe for concurrent use.
//
// The model is offered one more tool, [AnswerTool], and is not forced to call it, since not every host allows that. A
// reply in text counts too if it decodes. An invalid answer goes back to the model with its faults, within the limits
// of the loop.
type Answer[T any] struct {
	tool    *tool
	partial func(prefix string) T
}

// NewAnswer is for generated code. The bindings that bind returns must have a *T as their Args.
func NewAnswer[T any](definition Definition, bind BindFunc, partial func(prefix string) T) *Answer[T] {
	definition.Name = AnswerTool
	return &Answer[T]{tool: newTool(definition, bind), partial: partial}
}

// Run is [Loop.Run], but takes the conversation on until the model has given a valid answer. A refusal, an answer that
// is cut off, and a model that gives none within the loop's limits are all errors.
func (a *Answer[T]) Run(ctx context.Context, loop Loop, messages ...Message) (T, *Run, error) {
	run := new(Run)
	answer, err := a.Continue(ctx, loop, run, messages...)
	return answer, run, err
}

// Continue is [Loop.Continue], but takes the conversation on until the model has given a valid answer. If the run
// already ends with one and there are no messages, Continue returns it without asking the model.
func (a *Answer[T]) Continue(ctx context.Context, loop Loop, run *Run, messages ...Message) (T, error) {
	loop.answerTool = a.tool
	for {
		if err := loop.Continue(ctx, run, messages...); err != nil {
			var none T
			return none, err
		}
		answer, err := a.Decode(run.Text())
		invalid, ok := errors.AsType[*ArgumentsError](err)
		if !ok {
			return answer, err
		}
		messages = []Message{correction(run.Text(), invalid.Faults)}
	}
}

// Stream is [Answer.Continue] with the events of [Loop.Stream]. The answer arrives in the deltas of a call to
// [AnswerTool], or in those of the text, and [Answer.Partial] reads what has come so far. Once the stream has ended
// without an error, Continue returns the value.
func (a *Answer[T]) Stream(ctx context.Context, loop Loop, run *Run, messages ...Message) iter.Seq2[Event, error] {
	return loop.stream(ctx, func(ctx context.Context, streaming Loop) error {
		_, err := a.Continue(ctx, streaming, run, messages...)
		return err
	})
}

// Schema returns the JSON Schema of the answer, such as for a provider's own structured output. Do not modify it.
func (a *Answer[T]) Schema() json.RawMessage { return a.tool.Parameters }

// Decode validates and decodes an answer, with the repairs that a tool's arguments get. The error for an invalid one
// is an [ArgumentsError]. A <think> block at the start of the text is skipped.
func (a *Answer[T]) Decode(text string) (T, error) {
	var none T
	text = withoutThoughts(text)
	// A tool's arguments may be left out when all are optional, but a model that says nothing has not answered.
	if !strings.Contains(text, "{") {
		return none, &ArgumentsError{Tool: AnswerTool, Faults: []Remark{{Message: "the answer must be a JSON object"}}}
	}
	j := job{set: newToolset([]*tool{a.tool}, tool{}), call: Call{Name: AnswerTool, Arguments: text}}
	if err := j.decode(); err != nil {
		return none, err
	}
	return *j.binding.Args().(*T), nil
}

// Partial returns as much of an answer as the start of its JSON gives, to show while the rest streams in. The value is
// not validated, and its last string may be incomplete, so never act on it.
func (a *Answer[T]) Partial(prefix string) T { return a.partial(withoutThoughts(prefix)) }

// withoutThoughts returns what follows the <think> block with which some hosts start every reply of a reasoning model.
// Nothing follows a block that is not closed.
func withoutThoughts(reply string) string {
	if strings.HasPrefix(strings.TrimSpace(reply), "<think>") {
		_, reply, _ = strings.Cut(reply, "</think>")
	}
	return reply
}

// correction returns the message that asks again for an answer, after a reply in text that was none.
func correction(reply string, faults []Remark) Message {
	var text strings.Builder
	text.WriteString("That is not a valid answer. Give your answer by calling " + AnswerTool + ".")
	if strings.Contains(withoutThoughts(reply), "{") { // The faults of plain prose would say nothing more.
		for _, fault := range faults {
			text.WriteString("\n- " + fault.String())
		}
	}
	return Message{Role: RoleUser, Text: text.String(), Correction: true}
}

// acceptAnswer marks the result of a turn's valid answer as final. The model wrote that answer before it had the
// results of the turn's other calls. So the model is asked again if one of those calls went wrong or got its result
// from elsewhere, or if the turn has different answers.
func acceptAnswer(t *turn, results []Result) {
	var answers []int
	var objection error
	for i, result := range results {
		isAnswer := t.Calls[i].Contract == contractAnswer
		switch {
		case isAnswer && result.Outcome == Succeeded:
			answers = append(answers, i)
			if t.Message.Calls[i].Arguments != t.Message.Calls[answers[0]].Arguments {
				objection = errors.New("this turn has different answers; give one")
			}
		case !isAnswer && (result.Outcome != Succeeded || t.Calls[i].Amended != nil):
			objection = errors.New("another call of this turn did not go as planned; read its result and answer again")
		case !isAnswer && (t.Round > 0 || t.Calls[i].Status == statusSupplied):
			objection = errors.New("another call of this turn got its result later; read that result and answer again")
		}
	}
	for _, i := range answers {
		if objection != nil {
			results[i] = errorResult(NotRun, objection)
		} else {
			results[i].Final = true
		}
	}
}
