package codec

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/toolgen/toolgen/internal/jsonstring"
	"github.com/toolgen/toolgen/runtime"
)

// Encoder writes a tool's result. A tool's result is either one JSON value, or
// what is given to [Encoder.Text] and [Encoder.Result].
type Encoder struct {
	// buffer has a comma after each value, which a closing bracket then replaces.
	// That way no value needs to know whether it is the first.
	buffer  []byte
	depth   int
	output  runtime.Output
	isText  bool
	failure error
	tag     unionTag // tag belongs to the object that is written next.

	onReturn func(any) // Is given the tool's Go value, if anyone wants that.

	mcpResult []byte // The JSON of the CallToolResult that the tool returned, if it did.
}

// A result is taken to contain itself if it is this deep, or if it is a tenth as
// deep and already this long.
const (
	maxNesting    = 10000
	maxDeepLength = 64 << 20
)

var encoders = sync.Pool{New: func() any { return new(Encoder) }}

func newEncoder() *Encoder { return encoders.Get().(*Encoder) }

// finish, when deferred, stores what was written and returns the encoder to the pool.
func (e *Encoder) finish(ctx context.Context, text *string, media *[]runtime.Media, err *error) {
	switch {
	case e.failure != nil && recover() != nil: // Any other panic is the tool's, and goes on up.
		*err = fmt.Errorf("the tool ran, but its result cannot be written as JSON: %w", e.failure)
	case e.depth > 0:
		// A marshaler has panicked, so there is no result.
	case len(e.buffer) > 0:
		*text = string(e.buffer[:len(e.buffer)-1])
	case len(e.output.Media) > 0:
		// The list is the tool's, and the host may change or extend its result.
		*text, *media = e.output.Text, slices.Clone(e.output.Media)
	case e.isText:
		*text = e.output.Text
	default:
		*text = "OK"
	}
	if e.mcpResult != nil {
		e.offerMCPResult(ctx, runtime.Output{Text: *text, Media: *media}, *err)
	}
	if cap(e.buffer) <= maxPooledBytes {
		*e = Encoder{buffer: e.buffer[:0]}
		encoders.Put(e)
	}
}

// endValue takes the buffer with a value appended to it, and adds the comma. Storing a
// pointer costs a write barrier, so it stores the buffer only if that has moved.
func (e *Encoder) endValue(buffer []byte) {
	if cap(buffer) == cap(e.buffer) {
		e.buffer = e.buffer[:len(buffer)]
	} else {
		e.buffer = buffer
	}
	e.buffer = append(e.buffer, ',')
}

// fail stops the generated code with a panic that finish recovers. That code checks
// no errors, and would otherwise follow a cycle for ever.
func (e *Encoder) fail(err error) {
	e.failure = err
	panic(err)
}

// Text makes text the result, as it is.
func (e *Encoder) Text(text string) { e.output.Text, e.isText = text, true }

// BeginObject starts an object.
func (e *Encoder) BeginObject() {
	e.begin('{')
	if e.tag.key != "" {
		e.writeTag()
	}
}

// EndObject ends an object.
func (e *Encoder) EndObject() { e.end('}') }

// Tag gives the object that is written next a union's tag.
func (e *Encoder) Tag(key, variant string) *Encoder {
	e.tag = unionTag{key: key, variant: variant}
	return e
}

func (e *Encoder) writeTag() {
	e.member(e.tag.key).String(e.tag.variant)
	e.tag = unionTag{}
}

// NoVariant writes null for a nil union. Any other value that is none of the union's
// variants makes the result fail.
func (e *Encoder) NoVariant(v any) {
	if v != nil {
		e.fail(errors.New("a union holds a value that is none of its variants"))
	}
	e.Null()
}

var errCycle = errors.New("it contains itself, or is nested too deeply")

func (e *Encoder) begin(opener byte) {
	e.depth++
	if e.depth > maxNesting/10 && (e.depth > maxNesting || len(e.buffer) > maxDeepLength) {
		e.fail(errCycle)
	}
	e.buffer = append(e.buffer, opener)
}

func (e *Encoder) end(closer byte) {
	e.depth--
	if last := len(e.buffer) - 1; e.buffer[last] == ',' {
		e.buffer = e.buffer[:last]
	}
	e.buffer = append(e.buffer, closer, ',')
}

// Key starts a member. The name must need no escapes.
func (e *Encoder) Key(name string) *Encoder {
	e.buffer = append(e.buffer, '"')
	e.buffer = append(e.buffer, name...)
	e.buffer = append(e.buffer, '"', ':')
	return e
}

// member is Key for any name.
func (e *Encoder) member(name string) *Encoder {
	e.buffer = append(jsonstring.Append(e.buffer, name), ':')
	return e
}

// Items writes an array. It yields each item, for the loop's body to write.
func Items[S ~[]T, T any](e *Encoder, list S) iter.Seq[*T] {
	return func(yield func(*T) bool) {
		e.begin('[')
		for i := range list {
			if !yield(&list[i]) {
				return
			}
		}
		e.end(']')
	}
}

// Null writes null.
func (e *Encoder) Null() {
	e.tag = unionTag{}
	e.buffer = append(e.buffer, "null,"...)
}

// Bool writes true or false.
func (e *Encoder) Bool(v bool) {
	if v {
		e.buffer = append(e.buffer, "true,"...)
	} else {
		e.buffer = append(e.buffer, "false,"...)
	}
}

// String writes a string.
func (e *Encoder) String(v string) {
	e.endValue(jsonstring.Append(e.buffer, v))
}

// Int writes an integer.
func (e *Encoder) Int(v int64) { e.endValue(strconv.AppendInt(e.buffer, v, 10)) }

// Uint writes an integer.
func (e *Encoder) Uint(v uint64) { e.endValue(strconv.AppendUint(e.buffer, v, 10)) }

// Float64 writes a finite number.
func (e *Encoder) Float64(v float64) { e.float(v, 64) }

// Float32 writes a finite number.
func (e *Encoder) Float32(v float32) { e.float(float64(v), 32) }

func (e *Encoder) float(v float64, bitSize int) {
	if math.IsNaN(v) || math.IsInf(v, 0) {
		e.fail(fmt.Errorf("it holds %v", v))
	}
	e.endValue(appendFloat(e.buffer, v, bitSize))
}

// appendFloat appends a finite number in the notation that encoding/json picks.
func appendFloat(out []byte, v float64, bitSize int) []byte {
	if bitSize == 64 {
		if short, ok := appendShortDecimal(out, v); ok {
			return short
		}
	}
	small, large := 1e-6, 1e21
	if bitSize == 32 {
		small, large = float64(float32(small)), float64(float32(large))
	}
	if size := math.Abs(v); size == 0 || size >= small && size < large {
		return strconv.AppendFloat(out, v, 'f', -1, bitSize)
	}
	out = strconv.AppendFloat(out, v, 'e', -1, bitSize)
	// strconv writes e-07 where encoding/json writes e-7.
	if n := len(out); string(out[n-4:n-1]) == "e-0" {
		out = append(out[:n-2], out[n-1])
	}
	return out
}

// appendShortDecimal appends v if it has at most four decimals, as prices and
// measurements mostly do. If a number of up to 15 digits reads back as v, then no
// shorter one does, which spares strconv's search for the shortest.
func appendShortDecimal(out []byte, v float64) (_ []byte, ok bool) {
	const scale = 10_000
	size := math.Abs(v)
	scaled := int64(size*scale + 0.5)
	if v == 0 || size >= 1e11 || float64(scaled)/scale != size {
		return out, false
	}
	if v < 0 {
		out = append(out, '-')
	}
	out = strconv.AppendUint(out, uint64(scaled)/scale, 10)
	fraction := uint64(scaled) % scale
	if fraction != 0 {
		out = append(out, '.')
	}
	for ; fraction != 0; fraction = fraction * 10 % scale {
		out = append(out, '0'+byte(fraction*10/scale))
	}
	return out, true
}

// Bytes writes a base64 string.
func (e *Encoder) Bytes(v []byte) {
	e.buffer = append(base64.StdEncoding.AppendEncode(append(e.buffer, '"'), v), '"', ',')
}

// Time writes an RFC 3339 date and time.
func (e *Encoder) Time(v time.Time) {
	text, err := v.AppendText(append(e.buffer, '"'))
	if err != nil {
		e.fail(err)
	}
	e.buffer = append(text, '"', ',')
}

// Quoted puts the value that write writes inside a string.
func (e *Encoder) Quoted(write func()) {
	start := len(e.buffer)
	write()
	inner := string(e.buffer[start : len(e.buffer)-1])
	e.buffer = e.buffer[:start]
	e.String(inner)
}
