// Package abridge shortens a tool's result so that what is left is still of use to a model. JSON stays valid, and
// text keeps its start and its end.
package abridge

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/toolgen/toolgen/internal/spell"
)

// mark stands where the middle of a text was.
const mark = "[…]"

// Text shortens a text of more than limit bytes to at most that many, or to a mark if the limit is too small even for
// that. It also returns one line that says what is missing.
func Text(text string, limit int) (short, missing string) {
	if isJSON(text) {
		if short, losses, ok := shortenJSON(text, limit, 0); ok {
			return short, summary(losses)
		}
	}
	room := max(limit-len(mark), 0)
	start, end := spell.Cut(text, room/2), ending(text, room-room/2)
	lost := len(text) - len(start) - len(end)
	return start + mark + end, fmt.Sprintf("%d of its %d bytes are missing, at the mark %s", lost, len(text), mark)
}

// isJSON reports whether text is an object, a list or a string. It does not copy a text that starts as none of them.
func isJSON(text string) bool {
	start := strings.TrimLeft(text, space)
	return start != "" && strings.Contains(`{["`, start[:1]) && json.Valid([]byte(text))
}

// ending returns at most the last n bytes of text, from the start of a character.
func ending(text string, n int) string {
	end := text[len(text)-n:]
	for range utf8.UTFMax - 1 {
		if end != "" && !utf8.RuneStart(end[0]) {
			end = end[1:]
		}
	}
	return end
}

// summary names the first few losses.
func summary(losses []string) string {
	const most = 3
	if len(losses) > most {
		losses = append(losses[:most], fmt.Sprintf("%d more values are cut", len(losses)-most))
	}
	return strings.Join(losses, "; ")
}

// FairShare returns how much each of these sizes may keep, for all of them to fit in total. What the small ones do not
// need goes to the large ones, so the largest loses first. It sorts sizes, and returns math.MaxInt if they all fit.
func FairShare(sizes []int, total int) int {
	slices.Sort(sizes)
	for i, size := range sizes {
		if share := total / (len(sizes) - i); size > share {
			return share
		}
		total -= size
	}
	return math.MaxInt
}
