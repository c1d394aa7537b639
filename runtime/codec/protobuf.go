package codec

import (
	"encoding/base64"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/toolgen/toolgen/internal/pattern"
	"github.com/toolgen/toolgen/internal/protoname"
	"github.com/toolgen/toolgen/internal/spell"
)

// This file reads protobuf messages. Generated code checks a message's JSON as it
// does any other, so that slips are repaired and every fault has its path. Package
// protojson, which only the generated code imports, then fills the message.

// Message lets check read the next value. If the value has no fault, unmarshal gets
// its JSON, with repairs and defaults applied, and must not keep it.
func (d *Decoder) Message(check func(*Decoder), unmarshal func(data []byte) error) {
	outer := d.inMessage
	d.inMessage = true
	data := d.recordValue(func() { check(d) })
	d.inMessage = outer
	if d.mayCallUser() && len(data) > 0 {
		d.userError(unmarshal(data))
	}
}

// structValueSize is about what one value inside a google.protobuf.Struct takes once it
// is unmarshaled: its Value message, and the member of that message's oneof.
const structValueSize = 96

// MessageObject is [Decoder.Object] for a message that will take size bytes once it
// is unmarshaled, which count toward the call's limit on memory.
func (d *Decoder) MessageObject(fields *Fields, size int) Object {
	d.reserve(size)
	return d.Object(fields)
}

// Oneof is a group of a message's fields, of which at most one may be given.
type Oneof struct{ given string }

// Add notes that the current field, which has this name, is given.
func (o *Oneof) Add(d *Decoder, name string) {
	if o.given != "" {
		d.fault(`cannot be given together with "`, o.given, `"; keep one of them`)
		return
	}
	o.given = name
}

// IntOrString is [Decoder.Int] for a 64-bit integer of protobuf, which may be in a string.
func (d *Decoder) IntOrString(lowest, highest int64) {
	d.maybeQuoted(QuotedInt, func() { d.Int(lowest, highest) })
}

// UintOrString is [Decoder.IntOrString] for an unsigned integer.
func (d *Decoder) UintOrString(lowest, highest uint64) {
	d.maybeQuoted(QuotedUint, func() { d.Uint(lowest, highest) })
}

func (d *Decoder) maybeQuoted(kind Quoting, read func()) {
	switch {
	case d.peekValue() != '"':
		read()
	case d.uniqueLists == 0:
		d.Quoted(kind, read)
	default: // It is observed as a number, so that "1" repeats 1.
		paused := d.pauseObservers()
		d.Quoted(kind, read)
		if d.observation = paused; d.isValid() {
			d.observeNumber(d.token())
		}
	}
}

// SecondsPattern matches a duration as protobuf writes it.
const SecondsPattern = `^-?[0-9]+(\.[0-9]{1,9})?s$`

var secondsPattern = pattern.New(SecondsPattern)

// Seconds reads a duration as protobuf writes it, such as "90s". One with other
// units is repaired.
func (d *Decoder) Seconds() string {
	const want = `a duration in seconds, such as "90s" or "0.5s"`
	if !d.readToken(want) {
		return ""
	}
	if !secondsPattern.Matches(d.token()) {
		duration, ok := parseDuration(d.token())
		if !ok || duration == math.MinInt64 {
			d.wrongString(want)
			return ""
		}
		d.setToken(formatSeconds(duration))
		d.repair("must be written ", strconv.Quote(d.token()))
	}
	d.observeString(d.token())
	return d.token()
}

func formatSeconds(duration time.Duration) string {
	text := fmt.Sprintf("%d.%09d", duration.Abs()/time.Second, duration.Abs()%time.Second)
	if duration < 0 {
		text = "-" + text
	}
	return strings.TrimSuffix(strings.TrimRight(text, "0"), ".") + "s"
}

// FieldMask reads the paths of a field mask, whose names may be those of the .proto file.
// It hands them on in camel case, which is all that protojson takes.
func (d *Decoder) FieldMask() string {
	if !d.readToken(wantPaths) {
		return ""
	}
	d.observeString(protoname.JSON(d.token()))
	return d.token()
}

const wantPaths = "paths of fields, with commas between"

// FieldMaskWithin is [Decoder.FieldMask] for a mask that must name some of the settable fields,
// or fields inside them.
func (d *Decoder) FieldMaskWithin(settable ...string) string {
	if !d.readToken(wantPaths) {
		return ""
	}
	for path := range strings.SplitSeq(d.token(), ",") {
		camel := protoname.JSON(path) + "."
		isWithin := func(field string) bool { return strings.HasPrefix(camel, protoname.JSON(field)+".") }
		if !slices.ContainsFunc(settable, isWithin) {
			d.finalFault("must not name ", spell.Quote(path), "; each path must be ", spell.OneOf(settable, true))
			return ""
		}
	}
	d.observeString(protoname.JSON(d.token()))
	return d.token()
}

// Base64 checks a string of bytes as protobuf reads them: in either alphabet of
// base64, with or without padding.
func (d *Decoder) Base64() {
	text, encoding := d.String(), base64.StdEncoding
	if strings.ContainsAny(text, "-_") {
		encoding = base64.URLEncoding
	}
	if len(text)%4 != 0 {
		encoding = encoding.WithPadding(base64.NoPadding)
	}
	if _, err := encoding.DecodeString(text); err != nil {
		d.wrongString("base64")
	}
}
