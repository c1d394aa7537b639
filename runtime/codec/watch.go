package codec

import (
	"bytes"
	"encoding/json"
	"errors"
	"hash/maphash"
	"slices"
	"strconv"
)

// Two things need to see values as they are read, after any repair: uniqueItems,
// which compares digests, and As, which needs the value's JSON. Both are built as
// the values go by, so that nesting them costs no second pass.

// watch is the part of a decoder's state that follows the values.
type watch struct {
	watchers   int  // Open unique lists and transcripts.
	uniqueNext bool // The list about to open must not repeat an item.
	recordFrom int  // One more than the depth of the outermost As; 0 for none.
}

// watched is the part of a frame that follows its items.
type watched struct {
	digest  uint64
	unique  bool
	indexed int // How many of the decoder's digests are this list's.
}

// fewItems is how many digests are quicker to search than to index.
const fewItems = 16

var seed = maphash.MakeSeed()

func mix(a, b uint64) uint64 { return maphash.Comparable(seed, [2]uint64{a, b}) }

// UniqueItems makes it a fault for the list that is read next to repeat an item.
func (d *Decoder) UniqueItems() { d.uniqueNext = true }

func (d *Decoder) watchUnique(f *frame) {
	f.unique = true
	d.watchers++
}

func (d *Decoder) watchString(text string) {
	if d.recordFrom > 0 {
		d.transcript = appendString(d.label(), text)
	}
	d.fold(maphash.String(seed, text))
}

func (d *Decoder) watchLiteral(text string) {
	d.record(text)
	d.fold(mix(maphash.String(seed, text), 0))
}

func (d *Decoder) watchNumber(text string) {
	d.record(text)
	var space [32]byte
	x := parseDecimal(text, space[:])
	digest := mix(maphash.Bytes(seed, x.digits), uint64(x.exponent)<<1|1)
	if x.negative {
		digest = ^digest
	}
	d.fold(digest)
}

func (d *Decoder) watchOpen(opener byte) { d.record(string(opener)) }

func (d *Decoder) watchClose(f *frame) {
	if f.unique {
		d.digests = d.digests[:len(d.digests)-f.indexed]
		f.later = nil
		d.watchers--
	}
	if d.recordFrom > 0 {
		d.transcript = append(d.transcript, f.closer)
	}
	d.fold(mix(f.digest, uint64(f.closer)<<1))
}

// fold adds the digest of the value just read to that of its container.
func (d *Decoder) fold(digest uint64) {
	switch f := &d.frames[d.depth]; {
	case d.depth == 0 || f.inDefault:
	case f.closer == '}':
		f.digest += mix(maphash.String(seed, f.name()), digest) // A sum ignores the order of members.
	default:
		if f.digest = mix(f.digest, digest); f.unique {
			d.checkUnique(f, digest)
		}
	}
}

func (d *Decoder) checkUnique(f *frame, digest uint64) {
	_, repeated := f.later[digest]
	switch {
	case repeated || slices.Contains(d.digests[len(d.digests)-f.indexed:], digest):
		if d.clean() {
			d.fault("repeats an earlier item; the items must be unique")
		}
	case f.indexed < fewItems:
		d.digests = append(d.digests, digest)
		f.indexed++
	case f.later == nil:
		f.later = map[uint64]struct{}{digest: {}}
	default:
		f.later[digest] = struct{}{}
	}
}

func (d *Decoder) record(text string) {
	if d.recordFrom > 0 {
		d.transcript = append(d.label(), text...)
	}
}

// label returns the transcript with the comma and the key that the next value needs.
func (d *Decoder) label() []byte {
	text := d.transcript
	if d.depth < d.recordFrom {
		return text
	}
	if last := text[len(text)-1]; last != '{' && last != '[' {
		text = append(text, ',')
	}
	if f := &d.frames[d.depth]; f.closer == '}' {
		text = append(appendString(text, f.name()), ':')
	}
	return text
}

// As lets read check the next value as another type. If it has no fault, its
// JSON, with repairs and defaults applied, is unmarshaled into v.
func (d *Decoder) As(v any, read func()) {
	if d.dryRun {
		read()
		return
	}
	outermost, before := d.recordFrom == 0, len(d.transcript)
	start := 0
	if outermost {
		d.recordFrom = d.depth + 1
	} else {
		start = len(d.label())
	}
	d.watchers++
	read()
	d.watchers--
	if d.clean() && len(d.transcript) > before {
		d.report(unmarshal(d.transcript[start:], v))
	}
	if outermost {
		d.recordFrom, d.transcript = 0, d.transcript[:0]
	}
}

func unmarshal(data []byte, v any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	decoder.DisallowUnknownFields()
	err := decoder.Decode(v)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return errors.New("cannot take " + strconv.Quote(mismatch.Value)) // Its own text names Go types.
	}
	if err != nil {
		return err
	}
	return checkNotSet(data, v)
}
