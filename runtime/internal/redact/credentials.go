package redact

import (
	"regexp"
	"strings"
)

const (
	scheme = `[A-Za-z][\w+.-]*:(?://|\\/\\/)` // JSON may have escaped the slashes.
	// password may hold any character that people forget to escape, so it runs to the last "@" before a space.
	password = `(?:[^\s"\\]|\\.)*`
	port     = `:[1-9]\d{1,4}\b`
)

// The forms in which an address names its user.
var (
	urlPassword = regexp.MustCompile(`(` + scheme + `)(?:[^\s"/?#:\[]*:` + password + `|[^\s"/?#]+)@`)
	// webPort matches a web address whose colon starts a port, so that a later "@" is part of its path or query.
	webPort = regexp.MustCompile(`(?i)^(?:https?|wss?):[\\/]+[^:@]+:\d+[\\/?#]`)
	// driverPassword matches an address without a scheme, as the drivers of MySQL and Snowflake take it. What follows
	// the "@" tells it from a label before an email address.
	driverPassword = regexp.MustCompile(`[\w.%+-]+:` + password + `@(\w*\(|/|[\w.-]+/\w|[\w.-]+` + port + `)`)
	// notDriver matches what only looks like that: a URL, which has its own rule, and a Go module with its version.
	notDriver = regexp.MustCompile(`^[\w+.-]+:[\\/]+/|@v\d+\.\d+\.\d[^@]*$`)
	// oraclePassword matches Oracle's user/password@host, after JDBC's prefix or before a port.
	oraclePassword = regexp.MustCompile(`(oracle:\w+:)[^\s/]+/` + password + `@|` +
		`(^|['(=` + "`" + `])\w+/` + password + `@((?://)?[\w.-]+` + port + `)`)
)

// secretForms match what is a credential under any name, and the addresses of common services whose credential is a
// part of the path. Only the first group stays.
var secretForms = []*regexp.Regexp{
	regexp.MustCompile(`(Bearer )(?:[\w.~+/-]{20,}|[\w.~+/-]*\d[\w~+/-]*)=*`),
	regexp.MustCompile(`()eyJ[\w-]+\.eyJ[\w-]+\.[\w-]*`), // A JSON Web Token.
	regexp.MustCompile(`(/bot)\d+(?::|%3A)[\w-]+`),       // Telegram.
	regexp.MustCompile(`(hooks\.slack\.com/\w+/)[\w/-]+`),
	regexp.MustCompile(`(/api/webhooks/\d+/)[\w-]{32,}`), // Discord.
}

// String returns text without the credentials of the URLs and connection strings in it, and without the values whose
// names say that they are secrets. The rest of an address stays, since it may be a link for the model to follow.
//
// An error may hold a whole response, and regular expressions are slow. So most of them see only the words that have
// an "@" or an "=".
func String(text string) string {
	text = replaceWords(text, "@", withoutUser)
	text = withoutSecretSettings(withoutSecretMembers(withoutSecretElements(text)))
	for _, form := range secretForms {
		text = form.ReplaceAllString(text, "${1}"+hidden)
	}
	return text
}

// withoutUser removes the user and the password from the addresses in a word.
func withoutUser(word string) string {
	if !strings.Contains(word, ":") {
		return word
	}
	word = urlPassword.ReplaceAllStringFunc(word, func(match string) string {
		if webPort.MatchString(match) {
			return match
		}
		return urlPassword.FindStringSubmatch(match)[1]
	})
	word = driverPassword.ReplaceAllStringFunc(word, func(match string) string {
		if notDriver.MatchString(match) || strings.Contains(match, "://") && !strings.HasSuffix(match, "(") {
			return match
		}
		return driverPassword.ReplaceAllString(match, hidden+"@$1")
	})
	return oraclePassword.ReplaceAllString(word, "$1$2"+hidden+"@$3")
}

// replaceWords replaces each word of text that contains marker. Words end at white space and at quotes that are not
// escaped.
func replaceWords(text, marker string, replace func(word string) string) string {
	var out strings.Builder
	for {
		start := strings.Index(text, marker)
		if start < 0 {
			return out.String() + text
		}
		end := start
		for start > 0 && !endsWord(text, start-1) {
			start--
		}
		for end < len(text) && !endsWord(text, end) {
			end++
		}
		out.WriteString(text[:start])
		out.WriteString(replace(text[start:end]))
		text = text[end:]
	}
}

func endsWord(text string, i int) bool {
	return text[i] <= ' ' || text[i] == '"' && (i == 0 || text[i-1] != '\\')
}
