package mcptools

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/toolgen/toolgen/runtime"
)

const (
	// shortArguments is how many bytes of arguments a person can take in at a glance.
	shortArguments = 600
	// maxSummary is about how many bytes the summary of longer arguments may have.
	maxSummary = 32 << 10
	// previewLength is how many characters of a key or a value the summary shows.
	previewLength = 80
	// maxReason is how many characters of a policy's reason are shown.
	maxReason = 1000
)

// question words a request for approval. It always has the whole arguments, as the
// tool will get them. Long ones come after a summary, so that no value can push
// another out of sight.
func question(needed *runtime.ApprovalError) string {
	text := "Allow " + legible(cmp.Or(needed.Call.Tool.Title, needed.Call.Tool.Name)) + " to run?\n\n"
	if needed.Reason != "" {
		text += legible(needed.Reason) + "\n\n"
	}
	arguments := compact(string(needed.Call.JSON()))
	if len(arguments) <= shortArguments {
		return text + "Arguments: " + arguments
	}
	return text + "Arguments, shortened:\n" + summary(arguments) + "\nArguments in full: " + arguments
}

// compact returns JSON without its white space.
func compact(text string) string { return gjson.Get(text, "@ugly").Raw }

// legible limits text that may quote the model, and marks the characters in it that
// are invisible or could rearrange the question.
func legible(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && !unicode.IsGraphic(r) || unicode.Is(unicode.Other_Default_Ignorable_Code_Point, r) {
			return unicode.ReplacementChar
		}
		return r
	}, shorten(text, maxReason))
}

// container is an object or a list that is too long for one line of a summary.
type container struct {
	path    string
	value   gjson.Result
	members int
}

// summary returns a line for each field, at any depth, with its path and the start
// of its value. The containers with the fewest members are opened first, so that a
// list of thousands cannot use up the room.
func summary(arguments string) string {
	var lines strings.Builder
	for closed := []container{{value: gjson.Parse(arguments)}}; len(closed) > 0; {
		next := closed[0]
		closed = closed[1:]
		for key, value := range next.value.ForEach {
			if lines.Len() > maxSummary {
				return lines.String() + "…\n"
			}
			path, preview := next.pathOf(key), shorten(value.Raw, previewLength)
			if preview != value.Raw && value.Type == gjson.JSON {
				inner := container{path: path, value: value}
				for range value.ForEach {
					inner.members++
				}
				closed, preview = append(closed, inner), fmt.Sprintf("(%d inside)", inner.members)
			}
			fmt.Fprintf(&lines, "%s: %s\n", path, preview)
		}
		slices.SortStableFunc(closed, func(a, b container) int { return cmp.Compare(a.members, b.members) })
	}
	return lines.String()
}

// pathOf returns the path of a member. A key keeps its quotes and escapes, so that
// one from the model cannot pass for a line of its own.
func (c container) pathOf(key gjson.Result) string {
	if c.value.IsArray() {
		return fmt.Sprintf("%s[%d]", c.path, key.Int())
	}
	return strings.TrimPrefix(c.path+"."+shorten(key.Raw, previewLength), ".")
}
