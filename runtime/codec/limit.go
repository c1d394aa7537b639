package codec

import (
	"fmt"
	"unsafe"
)

// The limits on a call's text.
const (
	maxBytes = 16 << 20
	maxDepth = 128
	// maxStringDepth bounds containers inside strings inside strings. Each level is
	// a copy, so without a bound the work would not be linear.
	maxStringDepth = 4
)

// The values decoded from a call may take baseMemory, and memoryPerByte for each
// byte of its text, up to maxMemory. A limit on the text alone is not enough, since
// the two bytes {} can stand for a struct of any size. Decoding into an empty
// interface takes up to about memoryPerByte.
const (
	baseMemory    = 16 << 20
	memoryPerByte = 64
	maxMemory     = 256 << 20
)

func (d *Decoder) rejectTooDeep() {
	d.rejectCall(fmt.Sprintf("the arguments are nested more than %d levels deep", maxDepth))
}

// budget accounts for the memory that the decoded values take.
type budget struct {
	textSize   int
	memoryLeft int
}

func memoryLimit(textSize int) int { return min(baseMemory+memoryPerByte*textSize, maxMemory) }

func (d *Decoder) setBudget(textSize int) {
	d.textSize, d.memoryLeft = textSize, memoryLimit(textSize)
	if d.dryRun {
		// The call has been accepted, so it must not fail now for lists that grow differently.
		d.memoryLeft *= 2
	}
}

// reserve accounts for size bytes that are about to be allocated. If they are more
// than the call has left, it refuses the call and returns false.
func (d *Decoder) reserve(size int) bool {
	if d.memoryLeft -= size; d.memoryLeft < 0 {
		d.rejectTooLarge()
	}
	return !d.halted
}

func (d *Decoder) rejectTooLarge() {
	const message = "the arguments would take more than %d MiB of memory; send fewer items in one call"
	d.rejectCall(fmt.Sprintf(message, memoryLimit(d.textSize)>>20))
}

func sizeOf[T any]() int {
	var pointer *T
	return int(unsafe.Sizeof(*pointer))
}

// New is the built-in new for a value that is about to be decoded. It counts the
// value toward the call's limit on memory.
func New[T any](d *Decoder) *T {
	// This is small enough to be inlined, so a value that is only copied stays on the stack.
	d.reserve(sizeOf[T]())
	return new(T)
}
