package redact

import (
	"regexp"
	"strings"
)

const (
	scheme = `[A-Za-z][\w+.-]*:(?://|\\/\\/)` // JSON may have escaped the slashes.
	// password may hold any character that people forget to escape, so it runs to the last "@" before a space.
	password = `(?:[^\s"\\]|\\.)*`

	secretName = `[\w.-]*(?:password|passwd|pwd|passphrase|secret|token|signature|credentials?|` +
		`(?:api|access|account|secret|private|subscription|auth)[_-]?key(?:[_-]?id)?)`
	quotedValue = `'(?:[^'\\]|\\.|'')*'|\\?"` + inQuotes + `"|\{(?:[^}]|\}\})*\}`
)

// The forms in which an address names its user.
var (
	urlPassword = regexp.MustCompile(`(` + scheme + `)(?:[^\s"/?#:\[]*:` + password + `|[^\s"/?#]+)@`)
	// webPort matches a web address whose colon starts a port, so that a later "@" is part of its path or query.
	webPort = regexp.MustCompile(`(?i)^(?:https?|wss?):[\\/]+[^:@]+:\d+[\\/?#]`)
	// driverPassword matches an address without a scheme, as the drivers of MySQL and Snowflake take it. What follows
	// the "@" tells it from a label before an email address.
	driverPassword = regexp.MustCompile(`[\w.%+-]+:` + password + `@(\w*\(|/|[\w.-]+/\w|[\w.-]+:[1-9]\d{1,4}\b)`)
	oraclePassword = regexp.MustCompile(`(oracle:\w+:)[^\s/]+/` + password + `@`)
)

// The forms in which a setting holds a secret. The first group of each is the text before the value. What ends the
// value depends on what separates the settings.
var secretSettings = []*regexp.Regexp{
	regexp.MustCompile(`(?i)((?:[?&#]|\\u0026|&amp;)(?:` + secretName + `|key|sig|auth|pass|jwt)=)[^\s&#"]+`),
	regexp.MustCompile(`(?i)(; ?` + secretName + ` ?= ?)(?:` + quotedValue + `|[^;"\n]+;|[^\s;"]+)`),
	regexp.MustCompile(`(?i)((?:^|[\s"'(\[{,:=` + "`" + `])` + secretName + ` ?= ?)(?:` + quotedValue + `|[^\s"]+)`),
}

// cursorName matches the names that end in "token" but only say where a list goes on.
var cursorName = regexp.MustCompile(`(?i)(?:page|next|continuation|sync)[_-]?token ?= ?$`)

// String returns text without the credentials of the URLs and connection strings in it. The rest of an address stays,
// since it may be a link for the model to follow.
func String(text string) string {
	if strings.Contains(text, "@") {
		text = urlPassword.ReplaceAllStringFunc(text, func(match string) string {
			if webPort.MatchString(match) {
				return match
			}
			return urlPassword.FindStringSubmatch(match)[1]
		})
		text = driverPassword.ReplaceAllStringFunc(text, func(match string) string {
			if strings.Contains(match, "://") {
				return match // It is a URL, and so has been dealt with.
			}
			return driverPassword.ReplaceAllString(match, hidden+"@$1")
		})
		text = oraclePassword.ReplaceAllString(text, "$1@")
	}
	if strings.Contains(text, "=") {
		for _, setting := range secretSettings {
			text = setting.ReplaceAllStringFunc(text, func(match string) string { return hideValue(setting, match) })
		}
	}
	return text
}

func hideValue(setting *regexp.Regexp, match string) string {
	name := setting.FindStringSubmatch(match)[1]
	switch {
	case cursorName.MatchString(name):
		return match
	case strings.HasSuffix(match, ";"):
		return name + hidden + ";"
	}
	return name + hidden
}
