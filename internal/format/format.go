// Package format checks the string formats of JSON Schema that toolgen enforces.
// The generator takes their names from here, and the decoder their checks.
package format

import (
	"net/netip"
	"strings"

	"github.com/toolgen/toolgen/internal/pattern"
)

// Format is a value of the format keyword.
type Format struct {
	Name        string
	Description string // Description follows "must be" in a message to the model.
	IsValid     func(text string) bool
}

// The formats that a time.Time can have.
var (
	DateTime = Format{"date-time", `a date and time with an offset, such as "2006-01-02T15:04:05Z"`, isDateTime}
	Date     = Format{"date", `a date, such as "2006-01-02"`, isDate}
)

var formats = []Format{
	DateTime,
	Date,
	{"time", `a time with an offset, such as "14:30:00Z"`, isTime},
	{"duration", `an ISO 8601 duration, such as "PT1H30M"`, durationFormat.Matches},
	{"email", "an email address", isEmail},
	{"uri", `an absolute URI, such as "https://example.com/a%20b"`, isURI},
	{"uuid", `a UUID, such as "123e4567-e89b-12d3-a456-426614174000"`, uuidFormat.Matches},
	{"ipv4", "an IPv4 address", isIPv4},
	{"ipv6", "an IPv6 address", isIPv6},
	{"hostname", "a host name", isHostname},
}

// Names returns the names of all formats.
func Names() []string {
	names := make([]string, len(formats))
	for i, f := range formats {
		names[i] = f.Name
	}
	return names
}

// Find returns the format with this name, or nil.
func Find(name string) *Format {
	for i := range formats {
		if formats[i].Name == name {
			return &formats[i]
		}
	}
	return nil
}

// The grammars of RFC 3339 (appendix A), RFC 1123, RFC 5321 and RFC 3986.
const (
	clockPart   = `T(\d+H(\d+M(\d+S)?)?|\d+M(\d+S)?|\d+S)`
	datePart    = `(\d+Y(\d+M(\d+D)?)?|\d+M(\d+D)?|\d+D)`
	hostLabel   = `[A-Za-z0-9]([A-Za-z0-9-]{0,61}[A-Za-z0-9])?`
	mailAtom    = "[A-Za-z0-9!#$%&'*+/=?^_`{|}~-]+"
	uriChar     = `[A-Za-z0-9._~!$&'()*+,;=-]|%[0-9A-Fa-f]{2}`
	pathChar    = `(` + uriChar + `|[:@])`
	authority   = `((` + uriChar + `|:)*@)?(\[[0-9A-Fa-f:.]+\]|(` + uriChar + `)*)(:\d*)?`
	uriScheme   = `[A-Za-z][A-Za-z0-9+.-]*`
	uriSegments = `(/` + pathChar + `*)*`
	uriBody     = `(//` + authority + uriSegments + `|/?(` + pathChar + `+` + uriSegments + `)?)`
	uriTail     = `(` + pathChar + `|[/?])*`
)

var (
	durationFormat = pattern.New(`^P(` + datePart + `(` + clockPart + `)?|` + clockPart + `|\d+W)$`)
	uuidFormat     = pattern.New(`^[0-9A-Fa-f]{8}(-[0-9A-Fa-f]{4}){3}-[0-9A-Fa-f]{12}$`)
	hostFormat     = pattern.New(`^` + hostLabel + `(\.` + hostLabel + `)*$`)
	mailboxFormat  = pattern.New(`^(` + mailAtom + `(\.` + mailAtom + `)*|"([ !#-\[\]-~]|\\[ -~])*")$`)
	uriFormat      = pattern.New(`^` + uriScheme + `:` + uriBody + `(\?` + uriTail + `)?(#` + uriTail + `)?$`)
)

func isHostname(text string) bool { return len(text) <= 253 && hostFormat.Matches(text) }

func isIPv4(text string) bool {
	address, err := netip.ParseAddr(text)
	return err == nil && address.Is4()
}

func isIPv6(text string) bool {
	address, err := netip.ParseAddr(text)
	return err == nil && address.Is6() && address.Zone() == ""
}

func isURI(text string) bool {
	_, literal, bracketed := strings.Cut(text, "[")
	literal, _, _ = strings.Cut(literal, "]")
	return uriFormat.Matches(text) && (!bracketed || isIPv6(literal))
}

func isEmail(text string) bool {
	at := strings.LastIndexByte(text, '@')
	if at < 0 || at > 64 || len(text) > 254 || !mailboxFormat.Matches(text[:at]) {
		return false
	}
	domain := text[at+1:]
	if !strings.HasPrefix(domain, "[") || !strings.HasSuffix(domain, "]") {
		return isHostname(domain)
	}
	if address, ok := strings.CutPrefix(domain[1:len(domain)-1], "IPv6:"); ok {
		return isIPv6(address)
	}
	return isIPv4(domain[1 : len(domain)-1])
}
