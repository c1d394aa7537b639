package runtime

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// formatVersion is the format of the runs that this release saves. Each format has only added fields and statuses to
// the one before, so one reader opens all, and [savedRun.migrate] supplies what an earlier one lacks.
const formatVersion = 3

type savedRun struct {
	Version  int       `json:"version"`
	Messages []Message `json:"messages"`
	Steps    []Usage   `json:"steps,omitempty"`
	Turn     *turn     `json:"turn,omitempty"`
}

// MarshalJSON writes the run with its format version. For a copy that has lost its claim, it returns an error that
// matches [ErrClaimed] until [Run.Abandon], so that the copy cannot overwrite the one that went on.
func (r Run) MarshalJSON() ([]byte, error) {
	saved := savedRun{Version: formatVersion, Messages: r.Messages, Steps: r.Steps}
	if r.turn != nil {
		if r.turn.lostClaim {
			return nil, fmt.Errorf("%w, so this copy is out of date; load the run again", ErrClaimed)
		}
		saved.Turn = new(*r.turn)
		saved.Turn.Calls, saved.Turn.After = slices.Clone(r.turn.Calls), r.turn.afterHash()
		for i := range saved.Turn.Calls {
			state := &saved.Turn.Calls[i]
			state.Contract, state.Edited = state.contract(), state.edited()
			if state.Status == statusSupplied || state.Status == statusRefused {
				state.Error = newSavedError(state.Result.Err)
			}
		}
	}
	return json.Marshal(saved)
}

// UnmarshalJSON reads a saved run. Its errors match [ErrDamagedRun], except for a run that a later release wrote.
func (r *Run) UnmarshalJSON(data []byte) error {
	var saved savedRun
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&saved)
	if err != nil || len(bytes.TrimSpace(data[decoder.InputOffset():])) > 0 {
		// A later format may not fit savedRun at all, so the version is read alone. That also reports trailing text.
		var header struct{ Version int }
		err = cmp.Or(json.Unmarshal(data, &header), err)
		saved.Version = header.Version
	}
	if saved.Version > formatVersion {
		return fmt.Errorf("the saved run has format version %d, and this release reads up to %d; upgrade toolgen",
			saved.Version, formatVersion)
	}
	if err == nil {
		err = saved.check()
	}
	if err != nil {
		return fmt.Errorf("%w: %w", ErrDamagedRun, err)
	}
	if saved.Turn != nil {
		saved.migrate()
		saved.Turn.restoreErrors()
	}
	*r = Run{Messages: saved.Messages, Steps: saved.Steps, turn: saved.Turn}
	return nil
}

// migrate brings the open turn of an earlier format up to date.
func (r *savedRun) migrate() {
	if r.Version >= 3 {
		return
	}
	if len(r.Messages) > 0 {
		r.Turn.After = r.Messages[len(r.Messages)-1].hash()
	}
	for i, state := range r.Turn.Calls {
		if state.Status == statusSupplied && state.Result.Outcome != Succeeded {
			// These formats kept only what the model was to read.
			text := strings.TrimPrefix(state.Result.Content, "Error: ")
			err := errors.New(text)
			if text == ErrAborted.Error() {
				err = ErrAborted
			}
			r.Turn.Calls[i].Error = newSavedError(err)
		}
	}
}

// restoreErrors moves each saved error back into its result.
func (t *turn) restoreErrors() {
	for i := range t.Calls {
		if state := &t.Calls[i]; state.Error != nil {
			state.Result.Err, state.Error = state.Error, nil
		}
	}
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
		hasResult := state.Status == statusSupplied || state.Status == statusRefused || state.Status == statusFinished
		switch key := t.key(i); {
		case state.Key != key || t.Message.Calls[i].Key != key:
			return fmt.Errorf("call %d of the open turn does not match its key", i)
		case !hasResult && !state.Status.mayRun() && state.Status != statusDeclined && state.Status != statusSuspended:
			return fmt.Errorf("call %d of the open turn has the unknown status %q", i, state.Status)
		case hasResult != (state.Result != nil && state.Result.Outcome != ""):
			return fmt.Errorf("call %d of the open turn has a status that does not match its result", i)
		case state.Error != nil && !hasResult, state.Error == nil && state.Status == statusRefused:
			return fmt.Errorf("call %d of the open turn has a status that does not match its error", i)
		case state.Status != statusOpen && !t.paused():
			return errors.New("the open turn was paused, but does not say by which process")
		}
	}
	closed := []Message{t.Message, {Role: RoleTool, Results: make([]Result, len(t.Calls))}}
	return checkHistory(append(closed, t.Queued...))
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
