package redact

import (
	"regexp"
	"slices"
	"strings"
)

// The endings of the names of settings, in lower case and without "_" or "-".
var (
	secretNames = strings.Fields(`password passwd pwd passphrase secret token signature credential credentials
		apikey accesskey accountkey secretkey privatekey subscriptionkey authkey apikeyid accesskeyid privatekeyid
		applicationkey appkey encryptionkey signingkey masterkey sessionkey sharedkey authorization xauth cookie
		password1 password2 passwordhash passwordconfirmation secretvalue secretstring clientassertion signature256
		passwords secrets apikeys cookies`)
	// cursorNames end in "token", but only say where a list goes on.
	cursorNames = strings.Fields("pagetoken nexttoken continuationtoken synctoken")
)

// queryNames are too common to be taken for secrets anywhere but in a query.
var queryNames = strings.Fields("key sig auth pass jwt")

// quotedValue also matches most values whose closing quote is missing, as in a text that was cut short. If it did not,
// each such value would cost a search to the end of the text.
const quotedValue = `'(?:[^'\\]|\\.|'')*'?|"` + inQuotes + `"|\\"` + inQuotes + `"?|\{(?:[^}\n]|\}\})*\}?`

// What ends a value depends on what separates the settings. The value is the first group that matches.
var (
	queryValue     = regexp.MustCompile(`^([^\s&#"]+)`)
	semicolonValue = regexp.MustCompile(`^ ?(?:(` + quotedValue + `)|([^;"\n]+);|([^\s;"]+))`)
	valueInQuotes  = regexp.MustCompile(`^ ?(` + quotedValue + `)`)
	// plainValue has a space only after a header's scheme, or if it is the first of a list with semicolons. It may
	// follow the "=>" of Ruby and PHP.
	plainValue = regexp.MustCompile(`^>? ?(?:(` + quotedValue + `)|([^;"\n= ]+ [^;"\n=]+);\w[\w ]*=|` +
		`((?:Bearer |Basic )?[^\s"]+))`)
	// noSecret matches the rest of a comparison, a flag's value and a placeholder of SQL.
	noSecret = regexp.MustCompile(`^(?:=|true|false|null|NULL|<nil>|\?|\$\d\d?)[,;:)]?$`)
)

// withoutSecretSettings hides the value of each name=value whose name says that it is a secret.
func withoutSecretSettings(text string) string {
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, "=")
		if !found {
			return out.String() + text
		}
		out.WriteString(text[:len(before)+1])
		text = after
		if pattern := secretValue(before); pattern != nil && !startsHidden(after) {
			if start, end := firstGroup(pattern, after); start < end && !noSecret.MatchString(after[start:end]) {
				out.WriteString(after[:start] + hidden)
				text = after[end:]
			}
		}
	}
}

// startsHidden reports whether the value after an "=" is hidden already.
func startsHidden(after string) bool {
	return strings.HasPrefix(strings.TrimPrefix(after, ">"), hidden)
}

// secretValue returns the pattern of the value that follows this text and an "=", or nil if that value is no secret.
func secretValue(before string) *regexp.Regexp {
	before, spaced := strings.CutSuffix(before, " ")
	separator := strings.TrimRightFunc(before, isInName)
	name := plainName(before[len(separator):])
	if rest, escaped := strings.CutPrefix(name, "u0026"); escaped { // This is how encoding/json writes "&".
		name, separator = rest, "&"
	}
	inQuery := !spaced && endsInAny(separator, "?", "&", "#", "&amp;")
	switch {
	case inQuery && slices.Contains(queryNames, name):
		return queryValue
	case !isSecretName(name):
		return nil
	case inQuery:
		return queryValue
	case endsInAny(separator, ";", "; "):
		return semicolonValue
	case spaced && (name == "token" || name == "signature"):
		return valueInQuotes // Without them it is more likely a parser's "token = EOF".
	}
	return plainValue
}

// plainName returns a name in the form that the lists of names have.
func plainName(name string) string { return strings.ToLower(withoutDashes.Replace(name)) }

func isSecretName(plain string) bool {
	return endsInAny(plain, secretNames...) && !endsInAny(plain, cursorNames...)
}

var withoutDashes = strings.NewReplacer("_", "", "-", "")

func isInName(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || strings.ContainsRune("_-.", r)
}

func endsInAny(text string, endings ...string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(text, ending) })
}

// firstGroup returns the place in text of the first of the pattern's groups that matches, or zeros.
func firstGroup(pattern *regexp.Regexp, text string) (start, end int) {
	places := pattern.FindStringSubmatchIndex(text)
	for i := 2; i < len(places); i += 2 {
		if places[i] >= 0 {
			return places[i], places[i+1]
		}
	}
	return 0, 0
}
