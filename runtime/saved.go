package runtime

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"
)

// formatVersion is the format of the runs that this release saves. Format 2 only added fields and statuses to format
// 1, so one reader opens both.
const formatVersion = 2

type savedRun struct {
	Version  int       `json:"version"`
	Messages []Message `json:"messages"`
	Steps    []Usage   `json:"steps,omitempty"`
	Turn     *turn     `json:"turn,omitempty"`
}

// MarshalJSON writes the run with its format version.
func (r Run) MarshalJSON() ([]byte, error) {
	saved := savedRun{Version: formatVersion, Messages: r.Messages, Steps: r.Steps}
	if r.turn != nil {
		saved.Turn = new(*r.turn)
		saved.Turn.Calls = slices.Clone(r.turn.Calls)
		for i := range saved.Turn.Calls {
			state := &saved.Turn.Calls[i]
			state.Contract, state.Edited = state.contract(), state.edited()
		}
	}
	return json.Marshal(saved)
}

// UnmarshalJSON reads a saved run. Its errors match [ErrDamagedRun], except for a run that a later release wrote.
func (r *Run) UnmarshalJSON(data []byte) error {
	// The version is read alone, since a later format may not fit savedRun at all.
	var header struct{ Version int }
	if err := json.Unmarshal(data, &header); err != nil {
		return fmt.Errorf("%w: %w", ErrDamagedRun, err)
	}
	if header.Version > formatVersion {
		return fmt.Errorf("the saved run has format version %d, and this release reads up to %d; upgrade toolgen",
			header.Version, formatVersion)
	}
	var saved savedRun
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&saved)
	if err == nil {
		err = saved.check()
	}
	if err != nil {
		return fmt.Errorf("%w: %w", ErrDamagedRun, err)
	}
	*r = Run{Messages: saved.Messages, Steps: saved.Steps, turn: saved.Turn}
	return nil
}

// check returns an error for a run that no release could have written.
func (r *savedRun) check() error {
	if r.Version < 1 {
		return errors.New("it has no format version")
	}
	if err := checkHistory(r.Messages); err != nil || r.Turn == nil {
		return err
	}
	t := r.Turn
	if len(t.Calls) == 0 || len(t.Calls) != len(t.Message.Calls) {
		return fmt.Errorf("the open turn has %d calls and the state of %d", len(t.Message.Calls), len(t.Calls))
	}
	for i, state := range t.Calls {
		hasResult := state.Status == statusSupplied || state.Status == statusFinished
		switch key := t.key(i); {
		case state.Key != key || t.Message.Calls[i].Key != key:
			return fmt.Errorf("call %d of the open turn does not match its key", i)
		case !hasResult && !state.Status.mayRun() && state.Status != statusDeclined && state.Status != statusSuspended:
			return fmt.Errorf("call %d of the open turn has the unknown status %q", i, state.Status)
		case hasResult != (state.Result != nil && state.Result.Outcome != ""):
			return fmt.Errorf("call %d of the open turn has a status that does not match its result", i)
		case state.Status != statusOpen && !t.paused():
			return errors.New("the open turn was paused, but does not say by which process")
		}
	}
	answered := []Message{t.Message, {Role: RoleTool, Results: make([]Result, len(t.Calls))}}
	return checkHistory(append(answered, t.Queued...))
}

type savedCall struct {
	ID        string `json:"id,omitempty"`
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
	// Bytes holds arguments that are not UTF-8. JSON would replace those with valid text, and so turn a refused call
	// into one that runs.
	Bytes []byte `json:"argument_bytes,omitempty"`
	Key   string `json:"key,omitempty"`
}

// MarshalJSON writes the call so that its arguments read back byte for byte.
func (c Call) MarshalJSON() ([]byte, error) {
	saved := savedCall{ID: c.ID, Name: c.Name, Arguments: c.Arguments, Key: c.Key}
	if !utf8.ValidString(c.Arguments) {
		saved.Arguments, saved.Bytes = "", []byte(c.Arguments)
	}
	return json.Marshal(saved)
}

// UnmarshalJSON reads what [Call.MarshalJSON] wrote.
func (c *Call) UnmarshalJSON(data []byte) error {
	var saved savedCall
	if err := json.Unmarshal(data, &saved); err != nil {
		return err
	}
	*c = Call{ID: saved.ID, Name: saved.Name, Arguments: saved.Arguments + string(saved.Bytes), Key: saved.Key}
	return nil
}
