package codec

import (
	"encoding/json"
	"fmt"
	"net/url"
	"reflect"
	"strings"
	"time"

	"github.com/toolgen/toolgen/internal/pattern"
)

// This file has the checks for the rules of validate and binding tags, where they differ
// from every keyword of JSON Schema. They mean what go-playground/validator means.

// EmptyString reads "" if that comes next. It is how omitempty exempts a zero value from
// the rules after it.
func (d *Decoder) EmptyString() bool {
	if d.peekValue() != '"' || !d.readLiteral(`""`) {
		return false
	}
	d.setToken("")
	d.observeString("")
	return true
}

// ZeroNumber reads the number 0 if that comes next.
func (d *Decoder) ZeroNumber() bool {
	n, end := scanNumber(d.text, d.pos)
	if end <= d.pos || !n.isShort || n.mantissa != 0 {
		return false
	}
	d.pos = end
	d.setToken("0")
	d.observeNumber("0")
	return true
}

// ZeroDuration reads a duration of zero if that comes next.
func (d *Decoder) ZeroDuration() bool {
	if d.peekValue() != '"' {
		return false
	}
	start := d.pos
	d.setToken(d.readString())
	if duration, ok := parseDuration(d.token()); !ok || duration != 0 {
		d.seek(start)
		return false
	}
	d.observeString(d.token())
	return true
}

// The validator's grammar for an address. It takes most characters beyond ASCII for letters.
const (
	emailLetters = `A-Za-z\u00a0-\ud7ff\uf900-\ufdcf\ufdf0-\uffef`
	localAtom    = `[0-9` + emailLetters + "!#$%&'*+/=?^_`{|}~-]+"
	localQuoted  = `"([ !#-\[\]-~` + emailLetters + `]|\\[ -~])+"`
	domainInner  = `[0-9` + emailLetters + `.~-]*`
	domainStart  = `[0-9` + emailLetters + `](` + domainInner + `[0-9` + emailLetters + `])?`
	domainEnd    = `[` + emailLetters + `](` + domainInner + `[` + emailLetters + `])?`
)

var emailAddress = pattern.New(
	`^(` + localAtom + `(\.` + localAtom + `)*|` + localQuoted + `)@` + domainStart + `\.` + domainEnd + `$`)

// EmailAddress checks the string just read by the rule email. Unlike the format of that
// name, it needs a dot in the domain, and takes letters of any script.
func (d *Decoder) EmailAddress() {
	if !d.isWorthChecking() {
		return
	}
	if !emailAddress.Matches(d.token()) || strings.Contains(d.token()[strings.LastIndexByte(d.token(), '@'):], "..") {
		d.wrongString(`an email address, such as "ada@example.com"`)
	}
}

// AbsoluteURL checks the string just read by the rule url. Unlike the format uri, it
// needs a host where the scheme has one, and takes characters that are not escaped.
func (d *Decoder) AbsoluteURL() {
	if d.isWorthChecking() && !isAbsoluteURL(d.token()) {
		d.wrongString(`an absolute URL, such as "https://example.com/a"`)
	}
}

func isAbsoluteURL(text string) bool {
	parsed, err := url.Parse(strings.ToLower(text))
	switch {
	case err != nil || parsed.Scheme == "":
		return false
	case parsed.Scheme == "file":
		return parsed.Path != "" && parsed.Path != "/"
	}
	return parsed.Host != "" || parsed.Opaque != "" || parsed.Fragment != ""
}

// The checks below take the address of the value just read. A dry run does not unmarshal
// values, so it skips them as it skips the user's own methods.

// NotZero checks that a value is not the zero value of its type.
func (d *Decoder) NotZero(address any) {
	if value := reflect.ValueOf(address).Elem(); d.mayCallUser() && value.IsZero() {
		switch value.Kind() {
		case reflect.Interface:
			d.fault("must not be null")
		case reflect.Struct:
			d.fault("must not be empty or zero")
		default:
			d.fault("must not be zero")
		}
	}
}

// MinBytes checks that a slice has at least n bytes.
func (d *Decoder) MinBytes(address any, n int) {
	if size := reflect.ValueOf(address).Elem().Len(); size < n {
		d.wrongSize("at least ", n, "byte", size)
	}
}

// MaxBytes checks that a slice has at most n bytes.
func (d *Decoder) MaxBytes(address any, n int) {
	if size := reflect.ValueOf(address).Elem().Len(); size > n {
		d.wrongSize("at most ", n, "byte", size)
	}
}

// InFuture checks that a time is after the present.
func (d *Decoder) InFuture(address any) { d.compareWithNow(address, 1, "future") }

// InPast checks that a time is before the present.
func (d *Decoder) InPast(address any) { d.compareWithNow(address, -1, "past") }

func (d *Decoder) compareWithNow(address any, want int, side string) {
	value := reflect.ValueOf(address).Elem().Convert(reflect.TypeFor[time.Time]()).Interface().(time.Time)
	if now := time.Now().UTC(); d.mayCallUser() && value.Compare(now) != want {
		d.fault("must be in the ", side, "; it is now ", now.Format(time.RFC3339))
	}
}

// Distinct checks that no two items of a list, or values of a map, are equal in Go.
func (d *Decoder) Distinct(address any) {
	if d.mayCallUser() && hasRepeat(address, "") {
		d.fault("must not hold the same value twice")
	}
}

// DistinctBy checks that no two items of a list are equal in one field, which has these
// names in Go and on the wire.
func (d *Decoder) DistinctBy(address any, goName, wireName string) {
	if d.mayCallUser() && hasRepeat(address, goName) {
		d.fault("must not have two items with the same ", wireName)
	}
}

// hasRepeat compares what pointers point to, and passes over what Go cannot compare.
func hasRepeat(address any, field string) bool {
	seen := map[any]bool{}
	for _, item := range reflect.ValueOf(address).Elem().Seq2() {
		if item = reflect.Indirect(item); item.IsValid() && field != "" {
			item = reflect.Indirect(item.FieldByName(field))
		}
		var key any // It stays nil for a nil pointer.
		if item.IsValid() {
			if !item.Comparable() {
				continue
			}
			key = item.Interface()
		}
		if seen[key] {
			return true
		}
		seen[key] = true
	}
	return false
}

// A from= value that breaks a rule is the host's mistake, so these two checks fail as the
// from= function itself would. The name is that of the field in Go.

// Require checks that a value from the host is not the zero value of its type.
func (f Filler) Require(name string, address any) {
	if f.state.err == nil && reflect.ValueOf(address).Elem().IsZero() {
		f.state.err = fmt.Errorf("%s is required, and has its zero value", name)
	}
}

// CheckFilled checks a value from the host by having decode read its JSON.
func CheckFilled[T any](f Filler, name string, value any, decode func(*Decoder, *T)) {
	if f.state.err != nil {
		return
	}
	text, err := json.Marshal(value)
	if err != nil {
		f.state.err = fmt.Errorf("%s: %w", name, err)
	} else if faults := Check(string(text), func(d *Decoder) { decode(d, new(T)) }); len(faults) > 0 {
		f.state.err = fmt.Errorf("%s breaks a rule of its tag: %s", name, faults[0])
	}
}
