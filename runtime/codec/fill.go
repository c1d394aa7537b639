package codec

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/internal/spell"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/host"
)

// Filler stands for one place in a call's arguments while the host fills or checks them.
type Filler struct {
	state    *fillState
	path     string // As in a fault, such as items[1].owner.
	optional string // The path of the innermost optional argument that this place is in, if there is one.
}

type fillState struct {
	ctx    context.Context
	values []host.Value // What each from= function has returned.
	faults []runtime.Remark
	err    error

	// These say what the model has sent. Most calls never need to know, so sent is made on demand.
	binding   generatedBinding
	arguments string
	sent      map[string]bool // The path of each value.

	identity *[]host.Value // Collects the values while [Host.Identify] runs, and is nil otherwise.
}

// Field returns the place of an object's member.
func (f Filler) Field(name string) Filler {
	f.path = fieldPath(f.path, name)
	return f
}

// fieldPath returns the path of a member of the object at path.
func fieldPath(path, name string) string {
	switch {
	case !isPlainKey(name):
		return path + "[" + spell.Quote(name) + "]"
	case path == "":
		return name
	}
	return path + "." + name
}

func (f Filler) item(index int) Filler {
	f.path += "[" + strconv.Itoa(index) + "]"
	return f
}

// Validate calls the Validate method of a value that has been filled, unless
// something inside it is wrong, and reports its error under the value's path.
func (f Filler) Validate(validate func() error) {
	if !f.isValid() {
		return
	}
	if err := validate(); err != nil {
		f.fault(err)
	}
}

// fault reports an error to the model, under the path of the place.
func (f Filler) fault(err error) {
	f.state.faults = append(f.state.faults, runtime.Remark{Path: f.path, Message: errorMessage(err)})
}

// isValid reports whether the call has not failed, and has no fault so far at this place or inside it.
func (f Filler) isValid() bool {
	isInside := func(fault runtime.Remark) bool {
		rest, ok := strings.CutPrefix(fault.Path, f.path)
		return ok && (f.path == "" || rest == "" || rest[0] == '.' || rest[0] == '[')
	}
	return f.state.err == nil && len(f.state.faults) < maxRemarks && !slices.ContainsFunc(f.state.faults, isInside)
}

// FillItems yields the place and the address of each item of a list.
func FillItems[S ~[]E, E any](f Filler, list S) iter.Seq2[Filler, *E] {
	return func(yield func(Filler, *E) bool) {
		for i := range list {
			if !yield(f.item(i), &list[i]) {
				return
			}
		}
	}
}

// FillKeys yields the place and a copy of each key of a map. The keys are sorted, so that
// one call always gives the same result.
func FillKeys[M ~map[K]V, K comparable, V any](f Filler, entries M) iter.Seq2[Filler, *K] {
	return func(yield func(Filler, *K) bool) {
		names := make(map[K]string, len(entries))
		for key := range entries {
			names[key] = fmt.Sprint(key)
		}
		for _, key := range slices.SortedFunc(maps.Keys(names), func(a, b K) int { return cmp.Compare(names[a], names[b]) }) {
			if !yield(f.Field(names[key]), &key) {
				return
			}
		}
	}
}

// FillValues yields the place and a copy of each value of a map, and then stores the copy.
func FillValues[M ~map[K]V, K comparable, V any](f Filler, entries M) iter.Seq2[Filler, *V] {
	return func(yield func(Filler, *V) bool) {
		for f, key := range FillKeys(f, entries) {
			value := entries[*key]
			if !yield(f, &value) {
				return
			}
			entries[*key] = value
		}
	}
}
