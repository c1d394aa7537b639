package codec

import (
	"encoding"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/internal/spell"
	"github.com/toolgen/toolgen/runtime"
)

// maxMessage bounds a fault, since an error from user code may repeat the value.
const maxMessage = 1024

// Nearest returns the candidate that word most likely misspells, or "". The
// generator uses it to word its own suggestions as the decoder does.
func Nearest(word string, candidates []string) string { return spell.Nearest(word, candidates) }

// path returns the place of the current value, such as items[1].quantity.
func (d *Decoder) path() string {
	if f := &d.frames[1]; d.depth == 1 && f.closer == '}' && isPlainKey(f.name()) {
		return f.name()
	}
	path := make([]byte, 0, 64)
	for i := 1; i <= d.depth; i++ {
		switch f := &d.frames[i]; {
		case f.closer == ']':
			path = append(strconv.AppendInt(append(path, '['), int64(f.count-1), 10), ']')
		case !isPlainKey(f.name()):
			path = append(append(append(path, '['), spell.Quote(f.name())...), ']')
		case i > 1:
			path = append(append(path, '.'), f.name()...)
		default:
			path = append(path, f.name()...)
		}
	}
	return string(path)
}

// isPlainKey reports whether key can stand in a path as it is.
func isPlainKey(key string) bool {
	return key != "" && spell.IsShort(key) && !strings.ContainsFunc(key, func(r rune) bool {
		return r <= ' ' || r == '.' || r == '[' || r == ']' || r == '"' || r == 0x7f
	})
}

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

// fault refuses the call because of the current value.
func (d *Decoder) fault(message ...string) {
	// A check on a value that could not be read has nothing to add.
	if f := &d.frames[d.depth]; d.halted || f.unread == f.item() {
		return
	}
	for i := range d.depth + 1 {
		d.frames[i].faulty = d.frames[i].item()
	}
	if d.faults = append(d.faults, d.remark(message)); len(d.faults) == maxRemarks {
		d.halt()
	}
}

// unread is fault for a value that further checks should leave alone.
func (d *Decoder) unread(message ...string) {
	d.fault(message...)
	d.frames[d.depth].unread = d.frames[d.depth].item()
	d.setToken("")
}

// mismatch skips a value that is not what was wanted.
func (d *Decoder) mismatch(want string) {
	first, start := d.lead(), d.pos
	if d.skip(); d.halted {
		return
	}
	got := spell.Short(d.text[start:d.pos])
	switch first {
	case '{':
		got = "an object"
	case '[':
		got = "an array"
	}
	d.unread("must be ", want, "; got ", got)
}

// reject refuses the whole call. Earlier faults go, since they may be no more
// than effects of this one.
func (d *Decoder) reject(message string) {
	if !d.halted {
		d.faults = append(d.faults[:0], runtime.Remark{Message: message})
		d.halt()
	}
}

func (d *Decoder) tooDeep() {
	d.reject("the arguments are nested more than " + strconv.Itoa(maxDepth) + " levels deep")
}

const cutOff = "the JSON is cut off; send the whole call again"

// malformed refuses the call because the text at pos is not JSON.
func (d *Decoder) malformed(pos int, problem string) {
	if pos >= len(d.text) || strings.Contains(d.text[:pos], "{") && !strings.Contains(d.text[pos:], "}") {
		d.reject(cutOff)
	} else {
		d.reject("the JSON is not valid: " + problem + " at " + spell.Quote(d.text[pos:]))
	}
}

// clean reports whether the current value, and all inside it, has no fault.
func (d *Decoder) clean() bool {
	f := &d.frames[d.depth]
	return !d.halted && f.faulty != f.item()
}

// Validate calls a Validate method of the value just read, if that is otherwise
// valid, and reports its error under the value's path.
func (d *Decoder) Validate(validate func() error) {
	if d.implied == 0 && !d.dryRun && d.clean() {
		d.report(validate())
	}
}

// UnmarshalText passes text, which was just read, to v if it has no fault.
func (d *Decoder) UnmarshalText(text string, v encoding.TextUnmarshaler) {
	if !d.dryRun && d.clean() {
		d.report(v.UnmarshalText([]byte(text)))
	}
}

// report records an error from user code, on one line.
func (d *Decoder) report(err error) {
	if err == nil {
		return
	}
	text := err.Error()
	if len(text) > maxMessage {
		text = spell.Cut(text, maxMessage) + "…"
	}
	d.unread(strings.ReplaceAll(text, "\n", "; "))
}
