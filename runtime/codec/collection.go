package codec

import (
	"iter"
	"reflect"
	"slices"
	"strconv"
)

// List reads an array into list. It yields each new item, for the loop's body
// to read.
func List[S ~[]T, T any](d *Decoder, list *S) iter.Seq[*T] {
	return func(yield func(*T) bool) {
		for f := d.openList(); nextItem(d, f, list); {
			if !yield(&(*list)[f.count-1]) {
				return
			}
		}
	}
}

func (d *Decoder) openList() *frame {
	unique := d.uniqueNext
	d.uniqueNext = false
	f := d.open('[')
	if f != nil {
		if f.start = d.pos; unique {
			d.watchUnique(f)
		}
	}
	return f
}

func nextItem[S ~[]T, T any](d *Decoder, f *frame, list *S) bool {
	if f == nil {
		return false
	}
	if !d.more(&f.count, ']') {
		if f.count == 0 {
			*list = S{}
		}
		d.close(f)
		return false
	}
	if f.count == 1 {
		*list = make(S, 0, 4)
	} else if f.count > cap(*list) {
		*list = slices.Grow(*list, d.growth(f))
	}
	*list = (*list)[:f.count]
	return true
}

// growth guesses how many more items a full list needs room for, from the length
// of those so far and the text that is left. The text may belong to other
// values, so the guess is capped.
func (d *Decoder) growth(f *frame) int {
	items := f.count - 1
	guess := (len(d.text)-d.pos)/max((d.pos-f.start)/items, 1) + 1
	return min(guess+guess/16, 3*items)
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
			} else if _, repeated := (*m)[entry.key]; repeated || texts[f.key] {
				d.repeatedKey()
			} else if f.key = d.token(); yield(&entry.value) {
				if (*m)[entry.key] = entry.value; texts != nil {
					texts[f.key] = true
				}
			} else {
				return
			}
		}
		d.close(f)
	}
}

// StringKey reads a key of a [Map] that can be any string.
func StringKey[K ~string](d *Decoder, key *K) { *key = K(d.String()) }
