package redact

import (
	"regexp"
	"slices"
	"strings"
)

// This file hides the value of each "name: value" whose name says that it is a secret: a member of JSON, a header, or
// a field of a printed struct or map. Errors also chain their causes with colons, as in "refresh token: timed out", so
// a value without quotes stays if it reads as prose.

// member is what stands before a colon.
type member struct {
	name       string
	quote      string // The name's closing quote, with any backslashes that escape it; empty if it has none.
	before     string // The text before the name, back to the previous colon.
	inBrackets bool
}

// withoutSecretMembers hides the value after each colon that follows the name of a secret.
func withoutSecretMembers(text string) string {
	var out strings.Builder
	for open := 0; ; {
		before, after, found := strings.Cut(text, ":")
		if !found {
			return out.String() + text
		}
		open = max(open+countAny(before, "{[")-countAny(before, "}]"), 0)
		m, followsColon := memberBefore(before), out.Len() > 0
		out.WriteString(text[:len(before)+1])
		text = after
		m.inBrackets = open > 0
		// An AWS ARN, such as arn:aws:secretsmanager:…:secret:db, has nothing but names between its colons.
		isInARN := m.before == "" && followsColon && !m.inBrackets && !strings.HasPrefix(after, " ")
		if !m.isSecret() || isInARN || strings.HasSuffix(m.before, "/") { // After a slash, the name is a host or a file.
			continue
		}
		if start, end := m.secretIn(after); start < end && !isHarmless(after[start:end]) {
			out.WriteString(after[:start])
			if m.quote != "" && m.inBrackets && !strings.HasSuffix(after[:start], m.quote) {
				out.WriteString(m.quote + hidden + m.quote) // JSON stays JSON.
			} else {
				out.WriteString(hidden)
			}
			text = after[end:]
		}
	}
}

// introducers may stand between a name and its colon, as in "Incorrect API key provided: …".
var introducers = []string{" provided", " supplied", " given", " specified"}

// memberBefore returns the member whose name ends a text.
func memberBefore(text string) member {
	var m member
	for _, introducer := range introducers {
		text = strings.TrimSuffix(text, introducer)
	}
	if quoted := strings.TrimRight(text, " "); endsInAny(quoted, `"`, `'`) {
		text = strings.TrimRight(quoted[:len(quoted)-1], `\`)
		m.quote = quoted[len(text):]
	}
	m.before = strings.TrimRightFunc(text, isInName)
	m.name = text[len(m.before):]
	return m
}

func (m member) isSecret() bool {
	name := plainName(m.name)
	if name == "key" { // Sentences have such names in two words, as in "invalid API key".
		name = plainName(memberBefore(strings.TrimSuffix(m.before, " ")).name) + name
	}
	return isSecretName(name) || name == "pass" && m.inBrackets
}

const word = `(?:[^\s"\\]|\\[^nr"\\])*[^\s"'\\,;:.)}\]]` // It leaves out the punctuation after it.

var (
	// opening matches the start of a value in quotes or brackets, after any type that Go prints before it.
	opening = regexp.MustCompile(`^(?:(\\*"|')|&?(?:\[\d*\]|map\[\w+\]|[\w.]+\.)[\w.\[\]*]*(?: \{\})?\{|(?:&|map)?[{\[])`)
	// fieldValue matches a value as %v prints it. It may have spaces, and ends at the next field or at a bracket.
	fieldValue = regexp.MustCompile(`^(.*?)(?:,? [\w.-]+:|[}\]]+(?:[\s,.:;)"]|$)|\\[nr]|\r?\n|$)`)
	// headerValue matches a scheme and its credentials, or a list of cookies or parameters.
	headerValue = regexp.MustCompile(`^(?:(?:[A-Z][\w-]*|bearer|basic|token|oauth|jwt|[a-z-]*key) )?` +
		`(?:` + parameter + `(?:[,;] ?` + parameter + `)*(?:` + word + `)?|` + word + `)`)
	schemeValue = regexp.MustCompile(`^(?:Bearer |Basic )?` + word)
	// cause matches the next link in a chain of errors: a package, the name of an error, a path or a port.
	cause = regexp.MustCompile(`^(?:[a-z/._-]*|oauth2|x509|s3|ed25519|(?:[A-Z][a-z]+){2,}|/[^\s:]*|\d{1,5}):(?:\s|$)`)
	// errorBody matches a service's reply that an error goes on with. Its members are looked at one by one.
	errorBody = regexp.MustCompile(`^\{\s*\\*"(?:error|message|code|status|detail)`)
	// nextField matches what follows an empty field of a printed struct.
	nextField = regexp.MustCompile(`^[A-Za-z]+:`)
	// proseWord matches a word of a sentence in any script, a name such as user_id, an HTTP status or a count.
	proseWord = regexp.MustCompile(`^(?:\pL\p{Ll}{0,14}(?:['_-]\p{Ll}+)?|\p{Lo}.*|\d{1,3}|` +
		`HTTPS?|GET|POST|PUT|PATCH|DELETE|JSON|XML|YAML|JWT|RSA|TLS|DNS|API|URL|SQL|I/O|ERROR|FATAL)$`)
	// complaint matches what a service's validation says of a field, in a string or a list of strings.
	complaint = regexp.MustCompile(`^[\[\s\\"']*(?:is (?:required|invalid|missing|incorrect|too )|can(?:'t|not) be |` +
		`(?:must|should) (?:be|have|contain|match|not) |This (?:field|password) |The [a-z ]+ (?:field|must) )`)
)

const parameter = `[\w.-]+=(?:"[^"\s,}][^"\n]*"|[^\s"\\,;}\]]*)`

// secretIn returns the place of the secret in the text after the member's colon, or an empty place.
func (m member) secretIn(after string) (start, end int) {
	value := strings.TrimLeft(after, " \t")
	if m.quote != "" {
		value = strings.TrimLeft(after, " \t\r\n")
	}
	start = len(after) - len(value)
	if strings.HasPrefix(value, hidden) || strings.HasSuffix(m.before, "unexpected ") { // A parser's token is no secret.
		return 0, 0
	}
	if m.quote == "" && start > 0 && !m.isField() && errorBody.MatchString(value) {
		return 0, 0
	}
	end = start
	if match := opening.FindStringSubmatch(value); match != nil {
		inside, quote := start+len(match[0]), match[1]
		if quote != "" {
			return inside, inside + stringLength(after[inside:], quote)
		}
		end = inside + bracketsLength(after[inside:])
	}
	if isPrintedField := m.quote == "" && m.inBrackets && start == 0; isPrintedField {
		_, length := firstGroup(fieldValue, after[end:])
		return start, end + length
	}
	if end == start {
		end += len(m.bareSecret(value))
	}
	return start, end
}

// bareSecret returns the secret that a value without quotes or brackets starts with, or "" if the value is prose.
func (m member) bareSecret(value string) string {
	if cause.MatchString(value) || m.inBrackets && nextField.MatchString(value) {
		return ""
	}
	pattern := schemeValue
	if endsInAny(plainName(m.name), "authorization", "cookie") {
		pattern = headerValue
	}
	secret := pattern.FindString(value)
	if m.quote != "" && m.inBrackets { // A number or a literal of JSON.
		secret, _, _ = strings.Cut(secret, ",")
		secret = strings.TrimRight(secret, "}]")
	}
	if proseWord.MatchString(secret) && (!m.isField() || strings.HasPrefix(value[len(secret):], " ")) {
		return ""
	}
	return secret
}

// isField reports whether the name is that of a header or a setting, and not the last word of a sentence.
func (m member) isField() bool {
	before := strings.TrimRight(m.before, " \t")
	isCompound := strings.ContainsAny(m.name, "-_") || m.name[1:] != strings.ToLower(m.name[1:])
	return isCompound || m.before == "" || m.quote != "" && m.inBrackets || endsInAny(before, "\n", "{", "[", ",")
}

// verdicts are what errors say of a secret, in the place of its value.
var verdicts = strings.Fields(`required missing invalid expired revoked denied empty mismatch timeout unauthorized
	forbidden none nil [] {} map[] eof`)

func isHarmless(value string) bool {
	return value == hidden || noSecret.MatchString(value) || slices.Contains(verdicts, strings.ToLower(value)) ||
		complaint.MatchString(value)
}

// stringLength returns the length of a string up to its closing quote, or of all the text if there is none. In JSON
// that is itself inside a string, a quote has backslashes before it, and an escaped quote has more.
func stringLength(text, quote string) int {
	for i, backslashes := 0, 0; i < len(text); i++ {
		if text[i] == quote[len(quote)-1] && backslashes%(2*len(quote)) == len(quote)-1 {
			return i - (len(quote) - 1)
		}
		if backslashes++; text[i] != '\\' {
			backslashes = 0
		}
	}
	return len(text)
}

// bracketsLength returns the length of the text up to and including the bracket that closes an open one.
func bracketsLength(text string) int {
	for i, depth := 0, 1; i < len(text); i++ {
		switch text[i] {
		case '"':
			quote := text[len(strings.TrimRight(text[:i], `\`)) : i+1]
			i += stringLength(text[i+1:], quote) + len(quote)
		case '{', '[':
			depth++
		case '}', ']':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return len(text)
}

func countAny(text, characters string) (count int) {
	for _, character := range characters {
		count += strings.Count(text, string(character))
	}
	return count
}
