package codec

import (
	"net/netip"
	"strings"
)

type format struct {
	name  string
	want  string
	valid func(string) bool
}

var formats = []format{
	{"date-time", wantDateTime, isDateTime},
	{"date", wantDate, func(text string) bool { _, ok := parseDate(text); return ok }},
	{"time", `a time with an offset, such as "14:30:00Z"`, func(text string) bool { return isDateTime("2000-01-01T" + text) }},
	{"duration", `an ISO 8601 duration, such as "PT1H30M"`, durationFormat.matches},
	{"email", "an email address", isEmail},
	{"uri", `an absolute URI, such as "https://example.com/a%20b"`, isURI},
	{"uuid", `a UUID, such as "123e4567-e89b-12d3-a456-426614174000"`, uuidFormat.matches},
	{"ipv4", "an IPv4 address", isIPv4},
	{"ipv6", "an IPv6 address", isIPv6},
	{"hostname", "a host name", isHostname},
}

// Formats returns the names that [Decoder.Format] knows.
func Formats() []string {
	names := make([]string, len(formats))
	for i, f := range formats {
		names[i] = f.name
	}
	return names
}

// Format checks that the string just read has the named JSON Schema format.
func (d *Decoder) Format(name string) {
	for i := range formats {
		if f := &formats[i]; f.name == name {
			if !f.valid(d.token()) {
				d.expected(f.want)
			}
			return
		}
	}
	panic("codec: unknown format " + name)
}

// The grammars of RFC 3339 (appendix A), RFC 1123, RFC 5321 and RFC 3986.
const (
	clockPart = `T(\d+H(\d+M(\d+S)?)?|\d+M(\d+S)?|\d+S)`
	datePart  = `(\d+Y(\d+M(\d+D)?)?|\d+M(\d+D)?|\d+D)`
	hostLabel = `[A-Za-z0-9]([A-Za-z0-9-]{0,61}[A-Za-z0-9])?`
	mailAtom  = "[A-Za-z0-9!#$%&'*+/=?^_`{|}~-]+"
	uriChar   = `[A-Za-z0-9._~!$&'()*+,;=-]|%[0-9A-Fa-f]{2}`
	pathChar  = `(` + uriChar + `|[:@])`
	authority = `((` + uriChar + `|:)*@)?(\[[0-9A-Fa-f:.]+\]|(` + uriChar + `)*)(:\d*)?`
	uriTail   = `(` + pathChar + `|[/?])*`
)

var (
	durationFormat = NewPattern(`^P(` + datePart + `(` + clockPart + `)?|` + clockPart + `|\d+W)$`)
	uuidFormat     = NewPattern(`^[0-9A-Fa-f]{8}(-[0-9A-Fa-f]{4}){3}-[0-9A-Fa-f]{12}$`)
	hostFormat     = NewPattern(`^` + hostLabel + `(\.` + hostLabel + `)*$`)
	mailboxFormat  = NewPattern(`^(` + mailAtom + `(\.` + mailAtom + `)*|"([ !#-\[\]-~]|\\[ -~])*")$`)
	uriFormat      = NewPattern(`^[A-Za-z][A-Za-z0-9+.-]*:(//` + authority + `(/` + pathChar + `*)*|/?(` + pathChar + `+(/` + pathChar + `*)*)?)(\?` + uriTail + `)?(#` + uriTail + `)?$`)
)

func isHostname(text string) bool { return len(text) <= 253 && hostFormat.matches(text) }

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
	return uriFormat.matches(text) && (!bracketed || isIPv6(literal))
}

func isEmail(text string) bool {
	at := strings.LastIndexByte(text, '@')
	if at < 0 || at > 64 || len(text) > 254 || !mailboxFormat.matches(text[:at]) {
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
