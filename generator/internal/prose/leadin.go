package prose

import (
	"go/ast"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/toolgen/toolgen/generator/internal/model"
)

// Description returns what the model reads of the comments on a declaration.
//
// Go's convention starts a comment with the declared name, which costs tokens and which the model cannot see, so
// "GetWeather returns the weather" becomes "Returns the weather". Where the sentence needs its first word, the word
// stays, and a Go name of several words is replaced by the name that the model knows.
func Description(goName, wireName string, comments ...*ast.CommentGroup) string {
	text := Text(comments...)
	if placeholder.MatchString(text) {
		return ""
	}
	if rest, ok := cutLeadIn(text, goName); ok {
		return rest
	}
	if rest, ok := cutName(text, goName); ok && !isOneWord(goName) {
		return wireName + rest
	}
	return text
}

// placeholder matches the comment that oapi-codegen writes for a type that has no description.
var placeholder = regexp.MustCompile(`^\w+ defines (model|parameters|body) for [\w.-]+( for \S+ ContentType)?\.$`)

// cutName returns what follows name, if text starts with it as a whole word.
func cutName(text, name string) (rest string, ok bool) {
	rest, ok = strings.CutPrefix(text, name)
	next, _ := utf8.DecodeRuneInString(rest)
	return rest, ok && next != '_' && !unicode.IsDigit(next) && !unicode.IsUpper(next) && !unicode.IsLower(next)
}

func isOneWord(goName string) bool { return len(model.Words(goName)) < 2 }

var (
	leadingArticle = regexp.MustCompile(`^(A|An|The) `)
	// afterLabel is what sets a name apart from its explanation: a colon, a dash, or Japanese's topic particle.
	afterLabel = regexp.MustCompile(`^(: | [-–—] | ?は、?)`)
)

// cutLeadIn returns text without the declared name at its start, if the rest says the same without it.
func cutLeadIn(text, goName string) (string, bool) {
	rest, ok := cutName(text, goName)
	if !ok && ast.IsExported(goName) { // As in "A Level is a rank."
		rest, ok = cutName(leadingArticle.ReplaceAllString(text, ""), goName)
	}
	if !ok {
		return "", false
	}
	if label := afterLabel.FindString(rest); label != "" && len(rest) > len(label) {
		return asSentence(rest[len(label):]), true
	}
	rest, ok = strings.CutPrefix(rest, " ")
	first, complement, _ := strings.Cut(rest, " ")
	switch {
	case !ok:
		return "", false
	case leadingArticle.MatchString(rest): // A sentence of its own follows the name, as generators write it.
		return rest, true
	case first == "is" || first == "are":
		return asSentence(complement), complement != ""
	case isOneWord(goName) || !strings.HasPrefix(text, goName):
		return asSentence(rest), startsWithVerb(rest, strings.ToLower(goName))
	}
	// A name of several words is no English verb, so it is the subject, unless the next word extends it.
	letter, _ := utf8.DecodeRuneInString(first)
	extendsName := determiners.has(first) || connectives.has(first) || unicode.Is(unicode.Hiragana, letter)
	return asSentence(rest), unicode.IsLetter(letter) && !extendsName
}

// startsWithVerb reports whether text surely starts with a verb whose subject is the word before it. The word before
// may itself be the verb, as in "List orders of a customer", or part of a noun, as in "City names". In doubt the answer
// is no, since a needless word does less harm than a lost one.
func startsWithVerb(text, subject string) bool {
	words := strings.Fields(text)
	if len(words) > 1 && (strings.HasSuffix(words[0], "ly") || words[0] == "also" || words[0] == "always") {
		words = words[1:]
	}
	if len(words) < 2 || words[1] == "of" {
		return false
	}
	verb, next := words[0], words[1]
	switch {
	case plainVerbs.has(verb):
		return true
	case verb == "returns" || verb == subject+"s" || verb == subject+"es":
		return !connectives.has(next)
	case !strings.HasSuffix(verb, "s") || strings.HasSuffix(verb, "ss") || determiners.has(verb) || connectives.has(verb):
		return false
	}
	// "Weather reports the" has a verb, but "Cancel orders the customer placed" has a plural noun.
	return determiners.has(next) && (verb == "lists" || !commands.has(subject)) || next == "whether"
}

// valueFirst matches text whose first word may be one that the model must write as it is, as in "asc or desc".
var valueFirst = regexp.MustCompile(`^(\p{Ll}+)(,| or | by default| unless | if )`)

// asSentence gives text a capital letter, if it starts with an ordinary word.
func asSentence(text string) string {
	first, _, _ := strings.Cut(text, " ")
	first = strings.TrimRight(first, ".,:;")
	isOrdinary := !strings.ContainsFunc(first, func(r rune) bool { return !unicode.IsLower(r) && r != '-' })
	isVerb := strings.HasSuffix(first, "s") || strings.HasSuffix(first, "ed")
	mayBeValue := valueFirst.MatchString(text) && !isVerb && !wordList("true false set optional one").has(first)
	if first == "" || !isOrdinary || mayBeValue {
		return text
	}
	return model.Capital(text)
}

// A wordList is words with white space between them.
type wordList string

func (l wordList) has(word string) bool { return slices.Contains(strings.Fields(string(l)), word) }

const (
	determiners wordList = `a an the all any each every some no one two this these those its their his her your my our
		it them how what`

	connectives wordList = `about after and as at before between but by for from in into of on or over per plus than that
		through to under until via when where which whose with within without`

	// plainVerbs are common in comments, and seldom plural nouns.
	plainVerbs wordList = `accepts adds allows applies asks assigns calculates can cancels cannot chooses closes
		computes contains converts creates decides defaults defines deletes denotes describes determines disables divides
		does enables ends executes fetches finds generates gets gives has holds identifies includes indicates inserts
		keeps lets looks makes marks may means multiplies must narrows opens pays performs prints provides puts reads
		removes renames replaces represents resolves restricts retrieves saves says selects sends sets should shows
		specifies stops takes tells validates verifies will writes`

	// commands are the verbs that tools are named after.
	commands wordList = `add approve archive book cancel check clear close compare copy count create delete download edit
		export fetch filter find get import limit list load mark merge move open pay process publish query rank read refund
		reject remove return review run save schedule search select send set show sort sum summarize sync tag track
		translate update upload view`
)
