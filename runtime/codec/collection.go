package codec

import (
	"iter"
	"math"
	"reflect"
	"slices"
	"strconv"
)

// List reads an array into list. It yields each new item, for the loop's body
// to read.
func List[S ~[]T, T any](d *Decoder, list *S) iter.Seq[*T] {
	return func(yield func(*T) bool) {
		for f := d.openList(); nextItem(d, f, list); {
			if !yield(&(*list)[len(*list)-1]) {
				return
			}
		}
	}
}

func (d *Decoder) openList() *frame {
	unique, limited := d.uniqueNext, d.limitNext
	d.uniqueNext, d.limitNext = false, false
	f := d.open('[')
	if f == nil {
		return nil
	}
	f.start, f.limit = d.pos, math.MaxInt
	if limited {
		f.limit = d.limit
	}
	if unique {
		d.watchUnique(f)
	}
	return f
}

const firstCapacity = 4

func nextItem[S ~[]T, T any](d *Decoder, f *frame, list *S) bool {
	if f == nil {
		return false
	}
	if !d.more(&f.count, ']') {
		if f.count == 0 {
			*list = S{}
		}
		d.overgrown = d.overgrown || cap(*list) > 2*f.count+firstCapacity
		d.close(f)
		if f.count > f.limit {
			d.wrongSize("must have at most ", f.limit, "item", f.count)
		}
		return false
	}
	switch {
	case f.count == 1:
		*list = make(S, 0, firstCapacity)
	case f.count > f.limit:
		clear((*list)[len(*list)-1:]) // The call is refused, so one place serves all further items.
		return true
	case f.count > cap(*list):
		*list = slices.Grow(*list, d.growth(f))
	}
	*list = (*list)[:f.count]
	return true
}

// growth guesses how many more items a full list needs room for, from the length
// of those so far and the text that is left. That text may belong to other values,
// so the guess is capped, and tightly once one has proved too large.
func (d *Decoder) growth(f *frame) int {
	items := f.count - 1
	guess := (len(d.text)-d.pos)/max((d.pos-f.start)/items, 1) + 1
	if d.overgrown {
		return min(guess, items)
	}
	return min(guess+guess/16, 63*items)
}

// Array reads an array of exactly len(items) items. It yields each one, for the
// loop's body to read.
func Array[T any](d *Decoder, items []T) iter.Seq[*T] {
	return func(yield func(*T) bool) {
		f := d.openList()
		if f == nil {
			return
		}
		for d.more(&f.count, ']') {
			if f.count > len(items) {
				d.skip()
			} else if !yield(&items[f.count-1]) {
				return
			}
		}
		if d.close(f); d.size != len(items) {
			d.wrongSize("must have exactly ", len(items), "item", d.size)
		}
	}
}

func (d *Decoder) wrongSize(demand string, limit int, unit string, got int) {
	if limit != 1 {
		unit += "s"
	}
	d.fault(demand, strconv.Itoa(limit), " ", unit, "; got ", strconv.Itoa(got))
}

// Map reads an object into m. It reads each key with readKey, and yields the
// value for the loop's body to read.
func Map[M ~map[K]V, K comparable, V any](d *Decoder, m *M, readKey func(*Decoder, *K)) iter.Seq[*V] {
	return func(yield func(*V) bool) {
		f := d.open('{')
		if f == nil {
			return
		}
		*m = M{}
		var entry, zero struct {
			key   K
			value V
		}
		// Equal keys that hold pointers, as times do, are not equal in Go.
		var texts map[string]bool
		if kind := reflect.TypeFor[K]().Kind(); kind == reflect.Struct || kind == reflect.Interface {
			texts = map[string]bool{}
		}
		for d.more(&f.count, '}') {
			start := d.pos
			f.key, entry = d.readKey(), zero
			value, faults, watchers := d.pos, len(d.faults), d.watchers
			d.seek(start)
			d.inKey, d.watchers = true, 0
			readKey(d, &entry.key)
			d.inKey, d.watchers = false, watchers
			d.seek(value)
			if len(d.faults) > faults {
				d.skip()
				continue
			}
			if _, repeated := (*m)[entry.key]; (repeated || texts[f.key]) && !d.dryRun {
				d.repeatedKey()
				continue
			}
			f.key = d.token() // After any repair.
			if !yield(&entry.value) {
				return
			}
			(*m)[entry.key] = entry.value
			if texts != nil {
				texts[f.key] = true
			}
		}
		d.close(f)
	}
}

// StringKey reads a key of a [Map] that can be any string.
func StringKey[K ~string](d *Decoder, key *K) { *key = K(d.String()) }
