package codec

import (
	"strconv"
	"strings"
	"time"
)

// This file reads the values of libraries that keep numbers of any size, and of databases.

// maxDigits bounds a number of any size, written out. Parsing one takes time that
// grows faster than its length, and a short exponent can stand for any length.
const maxDigits = 1000

// bytesPerDigit covers the copies of a number that is written out, and the value that is made from it.
const bytesPerDigit = 4

var wantFewerDigits = "a number of at most " + strconv.Itoa(maxDigits) + " digits"

// DecimalText reads a string that holds a decimal number. A JSON number is repaired
// to one, digit for digit.
func (d *Decoder) DecimalText() string {
	return d.readDigits(`a number in a string, such as "12.50"`, false)
}

// IntegerText is [Decoder.DecimalText] for an integer.
func (d *Decoder) IntegerText() string {
	return d.readDigits(`an integer in a string, such as "12"`, true)
}

func (d *Decoder) readDigits(want string, isInteger bool) string {
	if d.peekValue() == '"' {
		text := d.String()
		if len(text) > maxDigits+len("-.") {
			d.wrongString(wantFewerDigits)
		} else if isInteger {
			return trimZeros(text) // A big.Int takes a leading zero for a sign of base 8.
		}
		return text
	}
	if _, ok := d.readNumber(want); !ok || !d.writeOut() {
		return ""
	}
	if whole, fraction, _ := strings.Cut(d.token(), "."); isInteger && strings.Trim(fraction, "0") == "" {
		d.setToken(whole)
	}
	d.repair("must be ", want)
	d.observeString(d.token())
	return d.token()
}

// trimZeros returns an integer without leading zeros.
func trimZeros(text string) string {
	digits := strings.TrimPrefix(text, "-")
	if trimmed := strings.TrimLeft(digits, "0"); trimmed != "" {
		return text[:len(text)-len(digits)] + trimmed
	}
	return "0"
}

// DecimalNumber reads a number exactly, and returns it without an exponent.
func (d *Decoder) DecimalNumber() string {
	paused := d.pauseObservers()
	number := d.Number()
	if d.observation = paused; number == "" || !d.writeOut() {
		return ""
	}
	d.observeNumber(d.token())
	return d.token()
}

// writeOut replaces the number just read with the same one without an exponent. If
// that is too long, it records a fault and returns false.
func (d *Decoder) writeOut() bool {
	x := parseDecimal(d.token(), nil)
	hasExponent := strings.ContainsAny(d.token(), "eE")
	length := max(x.wholeDigits(), 0) + max(-x.exponent, 0)
	if length > maxDigits || d.tokenSize > maxDigits+len("-.") {
		d.wrongNumber("", wantFewerDigits)
		d.markUnreadable()
		return false
	}
	if !hasExponent {
		return true
	}
	// A few bytes of exponent can stand for a thousand digits.
	if !d.reserve(bytesPerDigit * int(length)) {
		return false
	}
	digits := strings.Repeat("0", int(max(1-x.wholeDigits(), 0))) + string(x.digits)
	if x.exponent >= 0 {
		digits += strings.Repeat("0", int(x.exponent))
	} else {
		point := len(digits) + int(x.exponent)
		digits = digits[:point] + "." + digits[point:]
	}
	if x.negative {
		digits = "-" + digits
	}
	d.setToken(digits)
	return true
}

// TimeInUTC is [Decoder.Time] for a type that keeps no offset.
func (d *Decoder) TimeInUTC() time.Time { return d.Time().UTC() }
