package redact

import "errors"

// Hide returns an error in which [errors.As] finds no E. It matches everything
// else that err does.
func Hide[E error](err error) error {
	if _, ok := errors.AsType[E](err); ok {
		return &without[E]{err}
	}
	return err
}

// without has no Unwrap, which would let errors.As go past it.
type without[E error] struct{ err error }

// Error is redacted already, since [Text] cannot look inside either.
func (w *without[E]) Error() string { return Text(w.err) }

func (w *without[E]) Is(target error) bool { return errors.Is(w.err, target) }

func (w *without[E]) As(target any) bool {
	_, isHidden := target.(*E)
	return !isHidden && errors.As(w.err, target)
}
