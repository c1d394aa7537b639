package release

import (
	"errors"
	"strings"
)

// Validated is told of each call to a Validate method.
var Validated = func(string) {}

// Word is refused if it starts with "bad", and panics if it is "boom".
//
//toolgen:schema minLength=1
type Word string

// Validate has a value receiver.
func (w Word) Validate() error {
	Validated("word " + string(w))
	switch {
	case w == "boom":
		panic("secret detail")
	case strings.HasPrefix(string(w), "bad"):
		return errors.New("is " + string(w))
	}
	return nil
}

// Span is refused if it runs backwards.
type Span struct {
	From int   `json:"from"`
	To   int   `json:"to" jsonschema:"default=100"`
	Word *Word `json:"word"`
}

// Validate has a pointer receiver.
func (s *Span) Validate() error {
	Validated("span")
	if s.From > s.To {
		return errors.New("from must not be after to")
	}
	return nil
}

// Stamp is embedded in a type with a Validate method of its own.
type Stamp struct {
	By string `json:"by,omitempty"`
}

// Validate accepts any stamp.
func (Stamp) Validate() error {
	Validated("stamp")
	return nil
}

// Promoted has only the Validate method of what it embeds.
type Promoted struct{ Span }

// Step is a union whose variant validates itself.
type Step interface{ isStep() }

// Say is a step.
type Say struct {
	Word Word `json:"word"`
}

func (Say) isStep() {}

// Validate accepts any step.
func (Say) Validate() error {
	Validated("say")
	return nil
}

// Plan has values that validate themselves in each place.
type Plan struct {
	Stamp
	Word     Word              `json:"word,omitempty"`
	Words    []Word            `json:"words,omitempty"`
	Index    map[Word]int      `json:"index,omitempty"`
	Groups   map[string][]Word `json:"groups,omitempty"`
	Spans    map[string]Span   `json:"spans,omitempty"`
	Span     Span              `json:"span,omitzero"`
	Promoted *Promoted         `json:"promoted"`
	Step     Step              `json:"step,omitempty"`
	Veto     bool              `json:"veto,omitempty"`
}

// Validate refuses a plan with a veto.
func (p Plan) Validate() error {
	Validated("plan")
	if p.Veto {
		return errors.New("the plan was vetoed")
	}
	return nil
}

// Review takes a plan.
//
//toolgen:tool
func Review(Plan) string { return "reviewed" }
