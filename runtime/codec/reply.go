package codec

import (
	"bytes"
	"cmp"
	"fmt"
	"unicode/utf8"
)

// Reply is an HTTP reply from which a generated REST client has parsed no successful value.
type Reply struct {
	Status int
	Body   []byte
	// HidesValue and HidesError say that the tool hides fields of a successful or of a failed reply. An unparsed body
	// could hold such a field, so the model then does not get the body.
	HidesValue, HidesError bool
}

// Reply makes the body of a 2xx reply the result, or OK if it has none. For any other status it returns an error with
// that status and the body. If e has written the value of that failure, the value takes the place of the body.
func (e *Encoder) Reply(reply Reply) error {
	if reply.Status/100 == 2 {
		e.Text(cmp.Or(reply.text(reply.HidesValue), "OK"))
		return nil
	}
	value := string(bytes.TrimSuffix(e.buffer, []byte(",")))
	return fmt.Errorf("HTTP status %d: %s", reply.Status, cmp.Or(value, reply.text(reply.HidesError), "(no body)"))
}

// text returns as much of the body as the model may read.
func (r Reply) text(hidesFields bool) string {
	switch {
	case len(bytes.TrimSpace(r.Body)) == 0:
		return ""
	case !utf8.Valid(r.Body):
		return fmt.Sprintf("(a body of %d bytes that is not text)", len(r.Body))
	case hidesFields:
		return fmt.Sprintf("(a body of %d bytes that is not shown, since its form is not the declared one)", len(r.Body))
	}
	return string(r.Body)
}
