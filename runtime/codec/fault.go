package codec

import (
	"encoding"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/internal/spell"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/redact"
)

const (
	maxRemarks = spell.MaxRemarks
	// maxErrorBytes bounds an error from user code, which may repeat a long value.
	maxErrorBytes = 1024
)

// path returns the place of the current value, such as items[1].quantity.
func (d *Decoder) path() string {
	var path strings.Builder
	for i := 1; i <= d.depth; i++ {
		switch f := &d.frames[i]; {
		case f.closer == ']':
			path.WriteString("[" + strconv.Itoa(f.count-1) + "]")
		case !isPlainKey(f.name()):
			path.WriteString("[" + spell.Quote(f.name()) + "]")
		case i > 1:
			path.WriteString("." + f.name())
		default:
			path.WriteString(f.name())
		}
	}
	return path.String()
}

// isPlainKey reports whether key can stand in a path without quotes.
func isPlainKey(key string) bool {
	return key != "" && spell.IsShort(key) && !strings.ContainsFunc(key, func(r rune) bool {
		return r <= ' ' || r == '.' || r == '[' || r == ']' || r == '"' || r == 0x7f
	})
}

// remark joins the parts of a message about the current value.
func (d *Decoder) remark(message []string) runtime.Remark {
	text := strings.Join(message, "")
	if d.inKey {
		text = "the key " + text
	}
	return runtime.Remark{Path: d.path(), Message: text}
}

// repair notes that the current value was not valid as sent. The message reads
// as a fault, which is what it becomes in an exact toolset.
func (d *Decoder) repair(message ...string) {
	if len(d.repairs) < maxRemarks && !d.halted {
		d.repairs = append(d.repairs, d.remark(message))
	}
}

// fault records a validation error in the current value, so the call will not run.
func (d *Decoder) fault(message ...string) {
	// A check on a value that could not be read has nothing to add.
	if f := &d.frames[d.depth]; d.halted || f.lastUnreadable == f.element() {
		return
	}
	for i := range d.depth + 1 {
		d.frames[i].lastFaulty = d.frames[i].element()
	}
	if d.partial && len(d.faults) > 0 {
		return // Nobody reads them, and more would halt the decoder.
	}
	d.faults = append(d.faults, d.remark(message))
	if len(d.faults) == maxRemarks {
		d.halt()
	}
}

// finalFault records a fault, and silences further checks of the current value.
func (d *Decoder) finalFault(message ...string) {
	d.fault(message...)
	d.markUnreadable()
	d.setToken("")
}

func (d *Decoder) markUnreadable() {
	f := &d.frames[d.depth]
	f.lastUnreadable = f.element()
}

// isValid reports whether the current value, and all inside it, has no fault.
func (d *Decoder) isValid() bool {
	f := &d.frames[d.depth]
	return !d.halted && f.lastFaulty != f.element()
}

// wrongType skips the next value, and records that it is not what was wanted.
func (d *Decoder) wrongType(want string) {
	first := d.peekValue()
	start := d.pos
	d.skip()
	if d.halted {
		return
	}
	got := spell.Short(d.text[start:d.pos])
	switch first {
	case '{':
		got = "an object"
	case '[':
		got = "an array"
	}
	d.finalFault("must be ", want, "; got ", got)
}

// wrongString records that the string just read is not what was wanted.
func (d *Decoder) wrongString(want string) {
	d.finalFault("must be ", want, "; got ", spell.Quote(d.token()))
}

// wrongNumber records that the number just read lacks a relation to a bound.
func (d *Decoder) wrongNumber(relation, bound string) {
	d.fault("must be ", relation, bound, "; got ", spell.Short(d.token()))
}

// wrongSize records that a string or a container has too few or too many units.
func (d *Decoder) wrongSize(relation string, bound int, unit string, got int) {
	if bound != 1 {
		unit += "s"
	}
	d.fault("must have ", relation, strconv.Itoa(bound), " ", unit, "; got ", strconv.Itoa(got))
}

// rejectCall refuses the whole call and halts. It drops earlier faults, since they
// may be no more than effects of this one.
func (d *Decoder) rejectCall(message string) {
	if !d.halted {
		d.faults = append(d.faults[:0], runtime.Remark{Message: message})
		d.halt()
	}
}

const cutOffMessage = "the JSON is cut off; send the whole call again"

// rejectSyntax refuses the call because the text at pos is not JSON.
func (d *Decoder) rejectSyntax(pos int, problem string) {
	if pos >= len(d.text) || strings.Contains(d.text[:pos], "{") && !strings.Contains(d.text[pos:], "}") {
		d.rejectCall(cutOffMessage)
	} else {
		d.rejectCall("the JSON is not valid: " + problem + " at " + spell.Quote(d.text[pos:]))
	}
}

// Validate calls a Validate method of the value just read, if that is otherwise
// valid, and reports its error under the value's path.
func (d *Decoder) Validate(validate func() error) {
	if d.absentDepth == 0 && !d.partial && d.mayCallUser() {
		d.userError(validate())
	}
}

// UnmarshalText passes text, which was just read, to v if it has no fault.
func (d *Decoder) UnmarshalText(text string, v encoding.TextUnmarshaler) {
	if d.mayCallUser() {
		d.userError(v.UnmarshalText([]byte(text)))
	}
}

// mayCallUser reports whether the current value may be given to the user's methods.
func (d *Decoder) mayCallUser() bool { return !d.dryRun && d.isValid() }

// userError records an error from user code, if there is one, as a fault.
func (d *Decoder) userError(err error) {
	if err != nil {
		d.finalFault(errorMessage(err))
	}
}

// errorMessage returns an error from user code as the model may read it: without
// credentials, short, and on one line. Credentials go first, since a cut could
// leave a part of a URL that is no longer recognised as one.
func errorMessage(err error) string {
	text := redact.Text(err)
	if len(text) > maxErrorBytes {
		text = spell.Cut(text, maxErrorBytes) + "…"
	}
	return strings.ReplaceAll(text, "\n", "; ")
}
