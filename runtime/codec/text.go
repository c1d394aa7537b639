package codec

import (
	"errors"
	"unicode/utf8"
)

// UTF8 returns bytes that travel as text. If they are not UTF-8, the result fails, since JSON would change them.
func (e *Encoder) UTF8(data []byte) string {
	if !utf8.Valid(data) {
		e.fail(errors.New("bytes that should be text are not UTF-8"))
	}
	return string(data)
}
