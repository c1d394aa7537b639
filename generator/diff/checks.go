package diff

import (
	"math"
	"math/big"
	"slices"
	"strconv"

	"github.com/toolgen/toolgen/generator/internal/contract"
	"github.com/toolgen/toolgen/generator/internal/model"
)

// unstatedChecks has the methods of codec.Decoder that refuse more than a schema can say, and what each asks of
// a value.
var unstatedChecks = []struct{ method, demand string }{
	{"Duration", "be a duration"},
	{"URL", "be a URL"},
	{"Float32", "fit a 32-bit float"},
	{"UnmarshalText", "pass its type's UnmarshalText method"},
	{"As", "pass its type's own unmarshaling"},
	{"Validate", "pass its type's Validate method"},
	{"RunValidator", "pass the package's validator"},
	{"EmailAddress", "pass the validator's rule email"},
	{"AbsoluteURL", "pass the validator's rule url"},
	{"InFuture", "be in the future"},
	{"InPast", "be in the past"},
	{"Distinct", "hold no value twice"},
}

// compareChecks compares what the decoders ask of a value beyond its schema.
func (w *walker) compareChecks(path string, old, now value) {
	for _, check := range unstatedChecks {
		switch had, has := old.calls.has(check.method), now.calls.has(check.method); {
		case check.method == "Float32" && has && (old.Enum != nil || old.isInteger()):
			// Every earlier value fits.
		case has && !had:
			w.report(Breaking, path, "it must now %s", check.demand)
		case had && !has:
			w.report(Compatible, path, "it need no longer %s", check.demand)
		}
	}
	if (old.calls.has("EmailAddress") || old.calls.has("AbsoluteURL")) && now.calls.has("Format") {
		w.report(Breaking, path, "it must now have its format as JSON Schema defines that")
	}
	if before, after := old.calls.lastArgument("DistinctBy"), now.calls.lastArgument("DistinctBy"); before != after {
		w.report(w.widerIf(after == ""), path, "%s", describeChange("unique field of its items", before, after))
	}
	w.compareByteLimits(path, old, now)
	if old.hasZeroRule() || now.hasZeroRule() {
		if had, has := old.allowsZero(), now.allowsZero(); had && !has {
			w.report(Breaking, path, "it can no longer be zero or empty")
		} else if has && !had {
			w.report(Compatible, path, "it may now be zero or empty")
		}
	}
}

// compareByteLimits compares the limits on the length of a []byte, which its schema cannot state.
func (w *walker) compareByteLimits(path string, old, now value) {
	count := func(text string, ifAbsent int) int {
		if n, err := strconv.Atoi(text); err == nil {
			return n
		}
		return ifAbsent
	}
	if before, after := old.calls.lastArgument("MinBytes"), now.calls.lastArgument("MinBytes"); before != after {
		isLooser := count(after, 0) <= count(before, 0)
		w.report(w.widerIf(isLooser), path, "%s", describeChange("least number of bytes", before, after))
	}
	if before, after := old.calls.lastArgument("MaxBytes"), now.calls.lastArgument("MaxBytes"); before != after {
		isLooser := count(after, math.MaxInt) >= count(before, math.MaxInt)
		w.report(w.widerIf(isLooser), path, "%s", describeChange("greatest number of bytes", before, after))
	}
}

// A validator's omitempty lets the zero value pass whatever the schema says, and its
// required refuses it.

func (v value) skipsZero() bool {
	return slices.ContainsFunc([]string{"EmptyString", "ZeroNumber", "ZeroDuration"}, v.calls.has)
}

func (v value) refusesZero() bool { return v.calls.has(model.NotZero) }

func (v value) hasZeroRule() bool { return v.skipsZero() || v.refusesZero() }

// zero returns the JSON of a scalar's zero value.
func (v value) zero() string {
	if v.Kind == contract.String {
		return `""`
	}
	return "0"
}

// allowsZero reports whether a call may give the zero value.
func (v value) allowsZero() bool {
	switch zero := (bound{at: new(big.Rat)}); {
	case v.hasZeroRule():
		return v.skipsZero()
	case v.calls.has("Duration") || v.calls.has("Quoted"):
		return v.bound("minimum").compare(zero, true) <= 0 && v.bound("maximum").compare(zero, false) <= 0
	case v.calls.has("Time") || v.calls.has("Date"):
		return true
	}
	return v.Accepts(v.zero())
}
