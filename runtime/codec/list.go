package codec

import (
	"iter"
	"math"
)

// MaxItems makes it a fault for the list that is read next to have more than n
// items. Those past the limit are only counted.
func (d *Decoder) MaxItems(n int) {
	if !d.partial {
		d.limitNext(n)
	}
}

func (d *Decoder) limitNext(n int) {
	if !d.next.hasLimit || n < d.next.limit {
		d.next.hasLimit, d.next.limit = true, n
	}
}

// UniqueItems makes it a fault for the list that is read next to repeat an item.
func (d *Decoder) UniqueItems() { d.next.unique = true }

// openCollection opens a list or a map, with the constraints that were given for it.
func (d *Decoder) openCollection(opener byte) *frame {
	constraints := d.next
	f := d.open(opener)
	if f == nil {
		return nil
	}
	f.start, f.limit = d.pos, math.MaxInt
	if constraints.hasLimit {
		f.limit = constraints.limit
	}
	if constraints.unique {
		f.isUnique = true
		d.observers++
		d.uniqueLists++
	}
	return f
}

// nextWithinLimit moves to the next element of a list or a map. At the end it
// closes the container and returns false. Elements past the limit are neither
// validated nor kept, since the call is refused anyway.
func (d *Decoder) nextWithinLimit(f *frame) bool {
	for d.nextElement(&f.count, f.closer) {
		if f.count <= f.limit {
			return true
		}
		if f.closer == '}' {
			d.skipKey()
		}
		d.skip()
	}
	d.close(f)
	return false
}

// List reads an array into list. It yields each new item, for the loop's body
// to read.
func List[S ~[]T, T any](d *Decoder, list *S) iter.Seq[*T] {
	return func(yield func(*T) bool) {
		for f := d.openCollection('['); nextItem(d, f, list); {
			if !yield(&(*list)[len(*list)-1]) {
				return
			}
		}
	}
}

// nextItem moves to the next item, and extends list by a zero value for it. It is
// apart from List so that the compiler inlines List, and the loop's body with it.
func nextItem[S ~[]T, T any](d *Decoder, f *frame, list *S) bool {
	if f == nil {
		return false
	}
	if f.count == 0 {
		*list = S{}
	}
	if !d.nextWithinLimit(f) {
		d.endList(f, cap(*list))
		return false
	}
	if f.count > cap(*list) {
		capacity := d.reserveItems(f, sizeOf[T]())
		*list = append(make(S, 0, capacity), *list...)
	}
	*list = (*list)[:f.count]
	return true
}

func (d *Decoder) endList(f *frame, capacity int) {
	if capacity > 2*f.count+firstCapacity {
		d.capacityMisled = true
	}
	if f.count > f.limit {
		d.wrongSize("at most ", f.limit, "item", f.count)
	}
}

const (
	firstCapacity = 4
	// maxFirstBytes keeps a list of large items from starting with room for four.
	maxFirstBytes = 1024
	maxGrowth     = 64
)

// reserveItems returns the capacity to give a list that is full, and reserves it.
func (d *Decoder) reserveItems(f *frame, itemSize int) (capacity int) {
	held := f.count - 1
	capacity = d.guessLength(f)
	if held == 0 && itemSize*firstCapacity > maxFirstBytes {
		capacity = 1
	}
	// A wrong guess must not use up the memory that the rest of the call needs.
	if capacity*itemSize > d.memoryLeft/4 {
		capacity = min(capacity, 2*held+1)
	}
	if !d.reserve((capacity - held) * itemSize) {
		return f.count
	}
	return capacity
}

// guessLength guesses the length of a list that is full from the text that its
// items have taken and the text that is left, so that a long list is copied once or
// twice and not at each doubling. The text that is left may belong to other values,
// so after one guess has proved far too large the lists of this call only double.
func (d *Decoder) guessLength(f *frame) int {
	held := f.count - 1
	if held == 0 {
		return firstCapacity
	}
	itemText := max((d.pos-f.start)/held, 1)
	more := (len(d.text)-d.pos)/itemText + 1
	more = max(more+more/16, held/4)
	if d.capacityMisled {
		more = min(more, held)
	}
	return min(held+more, maxGrowth*held, f.limit)
}

// Array reads an array of exactly len(items) items. It yields each one, for the
// loop's body to read.
func Array[T any](d *Decoder, items []T) iter.Seq[*T] {
	return func(yield func(*T) bool) {
		d.limitNext(len(items))
		f := d.openCollection('[')
		if f == nil {
			return
		}
		for d.nextWithinLimit(f) {
			if !yield(&items[f.count-1]) {
				return
			}
		}
		if f.count != len(items) {
			d.wrongSize("exactly ", len(items), "item", f.count)
		}
	}
}
