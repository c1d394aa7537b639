package codec

import (
	"iter"
	"reflect"
)

// MaxEntries makes it a fault for the map that is read next to have more than n
// entries. Those past the limit are only counted.
func (d *Decoder) MaxEntries(n int) { d.MaxItems(n) }

// A Go map has a header, and starts with a group of eight slots. A slot holds a
// large key or value through a pointer. As the map grows, it is about half full.
const (
	mapHeaderBytes = 48
	mapGroupSlots  = 8
	maxSlotBytes   = 256
	slotsPerEntry  = 2
)

// Map reads an object into m. It reads each key with readKey, and yields the
// value for the loop's body to read.
func Map[M ~map[K]V, K comparable, V any](d *Decoder, m *M, readKey func(*Decoder, *K)) iter.Seq[*V] {
	return func(yield func(*V) bool) {
		f := d.openCollection('{')
		if f == nil {
			return
		}
		d.reserve(mapHeaderBytes)
		*m = M{}
		// Equal keys that hold pointers, as times do, are not equal in Go, so
		// their texts are compared as well.
		var keyTexts map[string]bool
		if kind := reflect.TypeFor[K]().Kind(); kind == reflect.Struct || kind == reflect.Interface {
			keyTexts = map[string]bool{}
		}
		var entry *mapEntry[K, V]
		for d.nextWithinLimit(f) {
			d.reserveEntry(f, sizeOf[mapEntry[K, V]]())
			if entry == nil {
				entry = new(mapEntry[K, V])
			}
			*entry = mapEntry[K, V]{}
			if !d.readMapKey(f, func() { readKey(d, &entry.key) }) {
				continue
			}
			// A dry run does not unmarshal keys, so they may all be zero.
			if _, repeated := (*m)[entry.key]; (repeated || keyTexts[f.key]) && !d.dryRun {
				d.repeatedKey()
				continue
			}
			f.key = d.token() // This is the key after any repair.
			if !yield(&entry.value) {
				return
			}
			(*m)[entry.key] = entry.value
			if keyTexts != nil {
				keyTexts[f.key] = true
			}
		}
		if f.count > f.limit {
			d.wrongSize("at most ", f.limit, "field", f.count)
		}
	}
}

type mapEntry[K, V any] struct {
	key   K
	value V
}

func (d *Decoder) reserveEntry(f *frame, size int) {
	if f.count == 1 {
		d.reserve(mapGroupSlots * min(size, maxSlotBytes))
	}
	d.reserve(slotsPerEntry * size)
}

// readMapKey has read decode a member's key as if it were a value, and moves to the
// member's value. If the key has a fault, it skips that value and returns false.
func (d *Decoder) readMapKey(f *frame, read func()) bool {
	keyPos := d.pos
	d.setKey(f, d.readKey())
	valuePos := d.pos

	d.seek(keyPos)
	paused := d.pauseObservers()
	d.inKey = true
	read()
	d.inKey, d.observation = false, paused
	d.seek(valuePos)

	if !d.isValid() {
		d.skip()
		return false
	}
	return true
}

// StringKey reads a key of a [Map] that can be any string.
func StringKey[K ~string](d *Decoder, key *K) { *key = K(d.String()) }
