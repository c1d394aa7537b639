package profile

import (
	"regexp"
	"regexp/syntax"
	"strings"
	"unicode/utf8"
)

// llama.cpp compiles the schemas of a request into one grammar. If a part does not
// compile, it refuses the request, or goes on without any grammar and says so only
// in its log. This file keeps patterns and counts to what it can compile.

// maxRepetitions is the count at which llama.cpp gives up. Nested counts multiply.
const maxRepetitions = 2000

// fitGrammar returns a keyword's value in a form that a grammar can enforce, or
// false if it has none. The lists around the value repeat it so many times.
func fitGrammar(name string, v value, repeats float64) (value, bool) {
	switch {
	case name == "pattern":
		return grammarPattern(v.(string))
	case keywords[name].isCount:
		return v, numberOf(v)*repeats < maxRepetitions
	}
	return v, true
}

// grammarPattern respells a pattern without changing its meaning, as in [0-9] for
// \d. It returns false if llama.cpp could not read any spelling of it.
func grammarPattern(expression string) (string, bool) {
	tree, err := syntax.Parse(expression, syntax.Perl)
	if err != nil || !isAnchored(expression, tree) {
		return "", false
	}
	if count, ok := repetitions(tree.Sub[1 : len(tree.Sub)-1]); !ok || 2*count > maxRepetitions {
		return "", false // A group may take a second rule for each repetition.
	}
	readable := true
	respelt := patternToken.ReplaceAllStringFunc(expression, func(token string) string {
		text, ok := respellToken(token)
		readable = readable && ok
		return text
	})
	return respelt, readable
}

// isAnchored reports whether the whole pattern stands between "^" and "$".
func isAnchored(expression string, tree *syntax.Regexp) bool {
	return strings.HasPrefix(expression, "^") && strings.HasSuffix(expression, "$") && tree.Op == syntax.OpConcat &&
		tree.Sub[0].Op == syntax.OpBeginText && tree.Sub[len(tree.Sub)-1].Op == syntax.OpEndText
}

// repetitions returns how many grammar rules the parts of a pattern repeat. It
// returns false for a part that a grammar lacks, such as an anchor in the middle.
func repetitions(parts []*syntax.Regexp) (total int, ok bool) {
	for _, part := range parts {
		count, ok := repetitions(part.Sub)
		if !ok || part.Op == syntax.OpBeginText || part.Op == syntax.OpEndText || part.Flags&syntax.NonGreedy != 0 {
			return 0, false
		}
		if part.Op == syntax.OpRepeat {
			count = max(count, 1) * max(part.Min, part.Max)
		}
		total += count
	}
	return total, true
}

const (
	// punctuation has the characters that stand for themselves in a class.
	punctuation = " !\"#$%&'()*+,./:;<=>?@_`{|}~"
	braces      = `\{\d+(?:,\d*)?\}`
	// quantified are the characters that llama.cpp does not part from the text
	// before them, so that a quantifier would repeat too much or too little.
	quantified = `(?:\\[[:punct:]]|[^[:ascii:]])(?:[*+?]|` + braces + `)`
)

var (
	// patternToken matches each part of a pattern that may need another spelling.
	patternToken = regexp.MustCompile(`(?s)\[\^?(?:\\.|[^\]\\])*\]|` + quantified + `|\\.|\(\?:|` + braces + `|["{}\]]`)
	classEscape  = regexp.MustCompile(`(?s)\\-\]$|\\.`)
)

// shorthands gives the members of the classes that have a letter. Each ends with
// a range, so that a "-" after it cannot form one.
var shorthands = map[string]string{`\d`: "0-9", `\w`: "_0-9A-Za-z"}

// respellToken rewrites one match of patternToken.
func respellToken(token string) (string, bool) {
	first, size := utf8.DecodeRuneInString(token)
	switch {
	case token == "(?:":
		return "(", true
	case first == '[':
		return respellClass(token)
	case first >= utf8.RuneSelf:
		return "[" + token[:size] + "]" + token[size:], true
	case first != '\\':
		return token, len(token) > 1 // A count is fine; a quote or a stray bracket is not.
	}
	escape, quantifier := token[:2], token[2:]
	switch {
	case shorthands[escape] != "":
		return "[" + shorthands[escape] + "]", true
	case escape == `\D` || escape == `\W`:
		return "[^" + shorthands[strings.ToLower(escape)] + "]", true
	case !strings.Contains(punctuation+"[]^-", escape[1:]) || escape == `\"`:
		return "", false // A grammar lacks it, or would have it written without JSON's escape.
	case quantifier == "" && strings.Contains(`.[]()|{}*+?`, escape[1:]):
		return escape, true
	}
	class, ok := respellClass("[" + escape + "]")
	return class + quantifier, ok
}

// respellClass rewrites the escapes in a class such as [\w.\-], of which a grammar
// knows only a few.
func respellClass(class string) (string, bool) {
	readable := class != "[]" && class != "[^]" // Engines disagree on where these end.
	respelt := classEscape.ReplaceAllStringFunc(class, func(escape string) string {
		switch {
		case shorthands[escape] != "":
			return shorthands[escape]
		case escape == `\-]`:
			return "-]"
		case escape == `\-`:
			return `\x2d`
		case escape == `\^`:
			return `\x5e`
		case strings.Contains(`\[]xtnr`, escape[1:]):
			return escape
		}
		readable = readable && strings.Contains(punctuation, escape[1:])
		return escape[1:]
	})
	return respelt, readable
}
