// Package codec is what toolgen's generated code calls to read a tool's
// arguments and write its result. Applications do not use it directly.
//
// A [Decoder] reads and validates in one pass. Each read consumes one JSON
// value, and checks such as [Decoder.MinLength] apply to the value just read;
// only [Decoder.UniqueItems] and [Decoder.MaxItems] come before their list.
// Nothing returns an error: a bad value is recorded as a fault under its path
// and skipped, so that the model learns of all its mistakes at once, and a call
// with any fault never runs.
//
// An [Encoder] writes what encoding/json would, but for the exceptions that
// toolgen documents.
//
// The package uses only the standard library.
package codec

// IsAtLeastVersion1 lets generated code fail to compile, with a comment that
// says what to do, against a runtime that is too old for it.
const IsAtLeastVersion1 = true

// IsAtLeastVersion2 is [IsAtLeastVersion1] for code that uses the names added since.
const IsAtLeastVersion2 = true
