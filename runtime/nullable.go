package runtime

import "encoding/json"

// Nullable is a field that tells null ("clear it") from absent ("leave it").
// The zero value is absent.
type Nullable[T any] struct {
	Value   T    // The zero value unless the field is present and not null.
	Present bool // The field was given, as null or as a value.
	Null    bool // The field was given as null.
}

// Get returns the value, and whether there is one.
func (n Nullable[T]) Get() (T, bool) { return n.Value, n.Present && !n.Null }

// IsZero reports whether the field is absent, for the omitzero option.
func (n Nullable[T]) IsZero() bool { return !n.Present }

// ValidatorValue has go-playground/validator treat the field as a pointer to its value,
// which is nil if there is none.
func (n Nullable[T]) ValidatorValue() any {
	if value, ok := n.Get(); ok {
		return &value
	}
	return (*T)(nil)
}

// MarshalJSON writes the value, or null if there is none.
func (n Nullable[T]) MarshalJSON() ([]byte, error) {
	if value, ok := n.Get(); ok {
		return json.Marshal(&value)
	}
	return []byte("null"), nil
}

// UnmarshalJSON reads a value or null, and marks the field as present.
func (n *Nullable[T]) UnmarshalJSON(data []byte) error {
	*n = Nullable[T]{Present: true, Null: string(data) == "null"}
	if n.Null {
		return nil
	}
	return json.Unmarshal(data, &n.Value)
}
