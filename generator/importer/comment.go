package importer

import (
	"go/build/constraint"
	"go/doc/comment"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/toolgen/toolgen/generator/internal/annotation"
)

// commentWidth is the column at which a comment's text is wrapped.
const commentWidth = 80

var (
	startsWithArticle = regexp.MustCompile(`^(A|An|The) `)
	startsWithVerb    = regexp.MustCompile(`^((Get|List|Return|Create|Delete)s |[A-Z][a-z]+[^isu]s (a|an|the|all) )`)
	listItem          = regexp.MustCompile(`^([-*+•]|\d+[.)])( |$)`)
	// forTools matches the start of a line that Go, toolgen or a linter might act on.
	forTools = regexp.MustCompile(`(?i)^([+@/]|toolgen\b|nolint\b|[a-z0-9]+:[a-z0-9])`)
)

// describe returns a comment on the given Go name from which the generator reads this description, apart from its
// whitespace. It reports false if there is no such comment.
func describe(description, name string, place commentPlace) (lines []string, ok bool) {
	if strings.TrimSpace(description) == "" {
		return nil, true
	}
	var candidates [][]string
	// Go's convention starts a comment with the name, which the generator drops again.
	if place != onField && startsWithVerb.MatchString(description) {
		candidates = append(candidates, commentLines(name+" "+strings.ToLower(description[:1])+description[1:]))
	} else if place == onType && startsWithArticle.MatchString(description) {
		candidates = append(candidates, commentLines(name+" is "+strings.ToLower(description[:1])+description[1:]))
	}
	// Indented text is code in a Go comment, and is taken as it is.
	candidates = append(candidates, commentLines(description), []string{"//\t" + oneLine(description)})
	for _, lines := range candidates {
		if place == onType {
			lines = reformat(lines)
		}
		if readsBack(lines, description, name) {
			return lines, true
		}
	}
	return nil, false
}

// commentPlace is what a comment describes.
type commentPlace int

const (
	onField commentPlace = iota // Or on a constant.
	onMethod
	onType
)

// readsBack reports whether a comment is only text, and gives this description.
func readsBack(lines []string, description, name string) bool {
	// Gofmt takes a line that starts with +build for a build constraint, wherever it stands.
	if slices.ContainsFunc(lines, constraint.IsPlusBuild) || strings.ContainsFunc(description, isUnseen) {
		return false
	}
	text, isText := annotation.ReadComment(lines, name)
	return isText && oneLine(text) == oneLine(description)
}

// isUnseen reports whether a comment would hide a character from its reader, or could not hold it.
func isUnseen(r rune) bool {
	return !unicode.IsSpace(r) && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == '\ufeff')
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// commentLines wraps text as a comment. The generator joins the lines of a paragraph, so a line whose layout matters is
// written as code, and one that was ended on purpose ends its paragraph.
func commentLines(text string) []string {
	var lines []string
	inFence, inList := false, false
	previous := "" // The last line, if that was prose.
	for line := range strings.Lines(dedent(text)) {
		line = strings.TrimRightFunc(line, unicode.IsSpace)
		words := strings.Fields(line)
		if len(words) == 0 {
			lines, inList, previous = append(lines, "//"), false, ""
			continue
		}
		isFence, isItem := strings.HasPrefix(words[0], "```"), listItem.MatchString(oneLine(line))
		isIndented, isTableRow := !strings.HasPrefix(line, words[0]), strings.HasPrefix(line, "|")
		inList = inList || isItem
		switch {
		case inFence || isFence || !isItem && forTools.MatchString(words[0]) || !inList && (isIndented || isTableRow):
			lines, previous = append(lines, "//\t"+strings.ReplaceAll(line, "\r", " ")), ""
		case isItem:
			lines, previous = append(lines, wrap(words, "//   ", "//     ")...), ""
		default:
			if isDeliberateBreak(previous, words[0]) && !inList {
				lines = append(lines, "//")
			}
			lines, previous = append(lines, wrap(words, "// ", "// ")...), line
		}
		if isFence && strings.Count(line, "```") == 1 {
			inFence = !inFence
		}
	}
	return lines
}

// dedent removes the indentation that the lines of a text share, as those of a Python docstring do. The first line of a
// docstring follows its quotes, so it has none of its own.
func dedent(text string) string {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	shared := math.MaxInt
	for _, line := range lines[1:] {
		if strings.TrimSpace(line) != "" {
			shared = min(shared, len(line)-len(strings.TrimLeft(line, " \t")))
		}
	}
	for i := 1; i < len(lines); i++ {
		lines[i] = lines[i][min(shared, len(lines[i])):]
	}
	return strings.Join(lines, "\n")
}

// isDeliberateBreak reports whether a line would run into the next word if the two were joined. That is so if it does
// not end a clause, and is too short to have been wrapped.
func isDeliberateBreak(line, nextWord string) bool {
	const shortestWrapped = 60
	endsClause := strings.TrimRight(line, ".,:;!?") != line
	return line != "" && !endsClause && len(line)+len(" ")+len(nextWord) < shortestWrapped
}

// wrap fills lines with words. No line starts with a word that would make it a list item or a directive.
func wrap(words []string, firstPrefix, prefix string) []string {
	lines := []string{firstPrefix + words[0]}
	width := utf8.RuneCountInString(lines[0])
	var line strings.Builder
	for _, word := range words[1:] {
		length := utf8.RuneCountInString(word)
		if width+1+length > commentWidth && !listItem.MatchString(word) && !forTools.MatchString(word) {
			lines[len(lines)-1] += line.String()
			line.Reset()
			lines, width = append(lines, prefix+word), len(prefix)+length
			continue
		}
		line.WriteString(" " + word)
		width += 1 + length
	}
	lines[len(lines)-1] += line.String()
	return lines
}

// reformat returns a comment as gofmt rewrites it at the top level of a file.
func reformat(lines []string) []string {
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(strings.TrimPrefix(line[len("//"):], " ") + "\n")
	}
	var formatted []string
	for line := range strings.Lines(string(new(comment.Printer).Comment(new(comment.Parser).Parse(text.String())))) {
		if line = strings.TrimSuffix(line, "\n"); line != "" && line[0] != '\t' {
			line = " " + line
		}
		formatted = append(formatted, "//"+line)
	}
	return formatted
}

// quotedComment is the last resort for a tool, which has no keyword for its description.
func quotedComment(description string) []string {
	return wrap(strings.Fields(strconv.Quote(oneLine(description))), "// ", "// ")
}
