// Package codec is for the code that toolgen generates, which calls it to read a
// tool's arguments and write its result. Applications do not need it: they use
// package runtime. A name that a released generator emits stays here for good, so
// that committed generated code keeps compiling.
//
// A [Decoder] reads and validates in one pass. Each read consumes one JSON value,
// and checks such as [Decoder.MinLength] apply to the value just read. Only
// [Decoder.UniqueItems], [Decoder.MaxItems] and [Decoder.MaxEntries] come before
// their list or map.
//
// No read returns an error. The decoder records a validation error, called a
// fault, under the path of the bad value and goes on, so that the model learns of
// all its mistakes at once. A call with any fault never runs.
//
// An [Encoder] writes what encoding/json would, but for the exceptions that
// toolgen documents.
//
// The package depends only on the standard library.
package codec

// IsAtLeastVersion2 makes generated code fail to compile, with a comment that
// says what to do, against a runtime that is too old for it.
const IsAtLeastVersion2 = true

// IsAtLeastVersion3 is [IsAtLeastVersion2] for code that uses names which the
// second version lacks.
const IsAtLeastVersion3 = true
