package codec

import (
	"hash/maphash"
	"slices"

	"github.com/toolgen/toolgen/internal/jsonstring"
)

// Two things observe values as they are read, after any repair. A list with
// uniqueItems compares the hashes of its items, and a recording builds the JSON
// of a value, for [Decoder.As] or for a call's effective arguments. Both work as
// the values go by, so that nesting them costs no second pass. Every reader of a
// scalar must therefore pass it to one of the observe methods.

// observation is the part of a decoder's state that says who is observing.
type observation struct {
	observers   int // observers counts the open unique lists and recordings.
	uniqueLists int // uniqueLists counts only the former.
	// recordDepth is one more than the depth of the value that is being recorded,
	// or 0 if none is.
	recordDepth int
}

// pauseObservers hides the next reads from the observers. To end that, the caller
// assigns the result to d.observation.
func (d *Decoder) pauseObservers() observation {
	paused := d.observation
	d.observation = observation{}
	return paused
}

// hashProgress is the part of a frame that hashes its elements.
type hashProgress struct {
	hash     uint64 // hash is the hash of the elements so far.
	isUnique bool   // The container is a list that must not repeat an item.
	hashed   int32  // This many of the decoder's hashes belong to that list.
}

// fewItems is how many hashes are quicker to search than to keep in a map.
const fewItems = 16

// hashEntryBytes is about what each further hash takes in a map.
const hashEntryBytes = 24

// The seed is random, so that no input can be made to collide.
var seed = maphash.MakeSeed()

func combineHashes(a, b uint64) uint64 { return maphash.Comparable(seed, [2]uint64{a, b}) }

// Each observe method only tests for observers, so that the compiler inlines it.

func (d *Decoder) observeString(text string) {
	if d.observers > 0 {
		d.showString(text)
	}
}

// observeLiteral observes true, false or null.
func (d *Decoder) observeLiteral(text string) {
	if d.observers > 0 {
		d.showLiteral(text)
	}
}

func (d *Decoder) observeNumber(text string) {
	if d.observers > 0 {
		d.showNumber(text)
	}
}

func (d *Decoder) showString(text string) {
	if d.recordDepth > 0 {
		d.recordPrefix()
		d.recorded = jsonstring.Append(d.recorded, text)
	}
	if d.uniqueLists > 0 {
		d.addHash(maphash.String(seed, text))
	}
}

func (d *Decoder) showLiteral(text string) {
	d.record(text)
	if d.uniqueLists > 0 {
		d.addHash(combineHashes(maphash.String(seed, text), 0))
	}
}

func (d *Decoder) showNumber(text string) {
	d.record(text)
	if d.uniqueLists > 0 {
		d.addHash(hashNumber(text))
	}
}

// hashNumber gives JSON numbers of equal value the same hash.
func hashNumber(text string) uint64 {
	var digits [32]byte
	number := parseDecimal(text, digits[:])
	hash := combineHashes(maphash.Bytes(seed, number.digits), uint64(number.exponent)<<1|1)
	if number.negative {
		return ^hash
	}
	return hash
}

func (d *Decoder) observeClose(f *frame) {
	if f.isUnique {
		d.hashes = d.hashes[:len(d.hashes)-int(f.hashed)]
		f.moreHashes = nil
		d.observers--
		d.uniqueLists--
	}
	if d.recordDepth > 0 {
		d.recorded = append(d.recorded, f.closer)
	}
	if d.uniqueLists > 0 {
		d.addHash(combineHashes(f.hash, uint64(f.closer)<<1))
	}
}

// addHash adds the hash of the value just read to that of its container.
func (d *Decoder) addHash(hash uint64) {
	switch f := &d.frames[d.depth]; {
	case d.depth == 0 || f.inDefault:
		// As in JSON Schema, items are compared without their defaults.
	case f.closer == '}':
		f.hash += combineHashes(maphash.String(seed, f.name()), hash) // A sum ignores the order of members.
	default:
		f.hash = combineHashes(f.hash, hash)
		if f.isUnique {
			d.checkUnique(f, hash)
		}
	}
}

func (d *Decoder) checkUnique(f *frame, hash uint64) {
	_, repeated := f.moreHashes[hash]
	switch {
	case repeated || slices.Contains(d.hashes[len(d.hashes)-int(f.hashed):], hash):
		if d.isValid() {
			d.fault("repeats an earlier item; the items must be unique")
		}
	case f.hashed < fewItems:
		d.hashes = append(d.hashes, hash)
		f.hashed++
	default:
		if f.moreHashes == nil {
			f.moreHashes, d.holdsReferences = map[uint64]struct{}{}, true
		}
		d.reserve(hashEntryBytes)
		f.moreHashes[hash] = struct{}{}
	}
}

// record adds a scalar or an opening bracket to the recording, if there is one.
func (d *Decoder) record(text string) {
	if d.recordDepth > 0 {
		d.recordPrefix()
		d.recorded = append(d.recorded, text...)
	}
}

// recordPrefix records the comma and the key that the next value needs.
func (d *Decoder) recordPrefix() {
	if d.depth < d.recordDepth {
		return
	}
	if last := d.recorded[len(d.recorded)-1]; last != '{' && last != '[' {
		d.recorded = append(d.recorded, ',')
	}
	if f := &d.frames[d.depth]; f.closer == '}' {
		d.recorded = append(jsonstring.Append(d.recorded, f.name()), ':')
	}
}

// recordValue returns the compact JSON of the value that read reads, with repairs
// and defaults applied. The result lasts until the next read. Recordings can nest.
func (d *Decoder) recordValue(read func()) []byte {
	before := len(d.recorded)
	start := before
	isOutermost := d.recordDepth == 0
	if isOutermost {
		d.recordDepth = d.depth + 1
	} else {
		// The value will follow a prefix that belongs to the outer recording.
		d.recordPrefix()
		start, d.recorded = len(d.recorded), d.recorded[:before]
	}
	d.observers++
	read()
	d.observers--
	value := d.recorded[min(start, len(d.recorded)):]
	if isOutermost {
		d.recordDepth, d.recorded = 0, d.recorded[:before]
	}
	return value
}
