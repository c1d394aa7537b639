package diff

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/model"
)

// Text returns the report for a terminal, with a line for each change.
func (r Report) Text() string {
	var text strings.Builder
	for _, c := range r.Changes {
		place := strings.TrimSpace(c.Tool + " " + c.Path)
		if place != "" {
			place += ": "
		}
		fmt.Fprintf(&text, "%-10s  %s%s\n", c.Kind, place, c.Message)
	}
	for _, line := range append([]string{r.summary()}, r.Notes...) {
		fmt.Fprintln(&text, line)
	}
	return text.String()
}

// maxMarkdown leaves room below the 65,536 characters that GitHub takes in a comment.
const maxMarkdown = 60_000

// Markdown returns the report as a comment for a pull request. Text from the source
// stands in code spans, so it cannot become a link, an image or a mention. If the comment
// would be too long for GitHub, the least serious changes are only counted.
func (r Report) Markdown() string {
	var text strings.Builder
	fmt.Fprintf(&text, "## Changes to tools\n\n%s\n", r.summary())
	for _, note := range r.Notes {
		if text.Len() < maxMarkdown/10 {
			fmt.Fprintf(&text, "\n> %s\n", quoted.ReplaceAllStringFunc(note, codeSpan))
		}
	}
	for i, c := range r.Changes {
		var line strings.Builder
		if i == 0 || c.Kind != r.Changes[i-1].Kind {
			fmt.Fprintf(&line, "\n### %s\n\n", model.Capital(string(c.Kind)))
		}
		line.WriteString("- ")
		if place := strings.TrimSpace(codeSpan(c.Tool) + " " + codeSpan(c.Path)); place != "" {
			line.WriteString(place + ": ")
		}
		line.WriteString(quoted.ReplaceAllStringFunc(c.Message, codeSpan) + "\n")
		if text.Len()+line.Len() > maxMarkdown {
			fmt.Fprintf(&text, "\n%d more changes do not fit here. Run `toolgen diff` to see them.\n", len(r.Changes)-i)
			break
		}
		text.WriteString(line.String())
	}
	return text.String()
}

func (r Report) summary() string {
	byKind := map[Kind]int{}
	for _, c := range r.Changes {
		byKind[c.Kind]++
	}
	var counts []string
	for _, kind := range Kinds() {
		if n := byKind[kind]; n > 0 {
			counts = append(counts, fmt.Sprintf("%d %s", n, kind))
		}
	}
	changes := "No changes."
	if counts != nil {
		changes = "Changes: " + strings.Join(counts, ", ") + "."
	}
	if r.isIncomplete {
		changes = strings.TrimSpace("Some tools were not compared. " + strings.TrimPrefix(changes, "No changes."))
	}
	return fmt.Sprintf("%s Estimated tokens: %d, from %d (%+d).",
		changes, r.TokensAfter, r.TokensBefore, r.TokensAfter-r.TokensBefore)
}

// In a message, all text from the source is in quotes, and has no line break.
var (
	quoted     = regexp.MustCompile(`"(\\.|[^"\\])*"`)
	backquotes = regexp.MustCompile("`+")
)

// codeSpan returns text as Markdown code. Its delimiter is longer than any run of backquotes in the text.
func codeSpan(text string) string {
	longest := ""
	for _, run := range backquotes.FindAllString(text, -1) {
		longest = max(longest, run)
	}
	switch {
	case text == "":
		return ""
	case longest == "":
		return "`" + text + "`"
	}
	return longest + "` " + text + " `" + longest
}

// maxQuoted is the most characters of one text that a message shows.
const maxQuoted = 300

// quote returns text for a message, or "" if it is empty.
func quote(text string) string {
	if letters := []rune(text); len(letters) > maxQuoted {
		text = string(letters[:maxQuoted]) + "…"
	} else if text == "" {
		return ""
	}
	return strconv.Quote(text)
}

var word = regexp.MustCompile(`^[\w.=]+$`)

// quoteUnlessWord returns a name for a message. A file at the base may hold anything in the place of a name.
func quoteUnlessWord(name string) string {
	if word.MatchString(name) {
		return name
	}
	return quote(name)
}

// excerpts returns two texts in quotes. Long ones lose the start and the end that they share.
func excerpts(before, after string) (string, string) {
	const context = 30
	a, b := []rune(before), []rune(after)
	if len(a)+len(b) <= maxQuoted {
		return quote(before), quote(after)
	}
	start, end, shorter := 0, 0, min(len(a), len(b))
	for start < shorter && a[start] == b[start] {
		start++
	}
	for start+end < shorter && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	excerpt := func(letters []rune) string {
		if end > context {
			letters = append(letters[:len(letters)-end+context], '…')
		}
		if start > context {
			letters = append([]rune{'…'}, letters[start-context:]...)
		}
		return quote(string(letters))
	}
	return excerpt(a), excerpt(b)
}

// showJSON returns a JSON value for a message, or "" if there is none.
func showJSON(value string) string {
	switch {
	case value == `""`:
		return value
	case strings.ContainsAny(value, `"[{`):
		return quote(model.Literal{JSON: value}.Text())
	}
	return value
}

// showValues returns a list of JSON values for a message.
func showValues(values []string) string {
	const most = 20
	var shown []string
	for _, value := range values[:min(len(values), most)] {
		shown = append(shown, showJSON(value))
	}
	if len(values) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(shown, ", "), len(values)-most)
	}
	return strings.Join(shown, ", ")
}
