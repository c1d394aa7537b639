package codec

import (
	"database/sql/driver"
	"fmt"
)

// Scan gives a string to a database's type, which reads it as the database would have sent it.
func (d *Decoder) Scan(text string, v interface{ Scan(any) error }) {
	if d.mayCallUser() {
		d.userError(v.Scan(text))
	}
}

// SQLText writes the text that a database's type would send to the database.
func (e *Encoder) SQLText(v driver.Valuer) {
	value, err := v.Value()
	if err != nil {
		e.fail(err)
	}
	e.String(fmt.Sprint(value))
}
