package abridge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/toolgen/toolgen/internal/jsonstring"
	"github.com/toolgen/toolgen/internal/spell"
)

// This file works on the text of valid JSON, and builds no tree: what stays is as it was written.

const (
	space = " \t\r\n"
	// shortString is the length up to which a string is never cut. It may be a cursor or an id.
	shortString = 1024
	// maxLists is how deeply nested a list may be and still be shortened. Each level reads the text again.
	maxLists = 8
)

// part is a list or a long string that can be shortened, and that is not inside a list.
type part struct {
	start, end int
	key        string // The key that it stands under, with its quotes; empty for the whole value.
}

// shortenJSON fits a value into limit bytes. It shortens the lists if that is enough, and otherwise the long strings
// too. Every member of an object stays. Depth is the number of lists that the value is inside.
func shortenJSON(value string, limit, depth int) (short string, losses []string, ok bool) {
	lists, texts := findParts(value)
	if short, losses, ok = shortenParts(value, lists, limit, depth); ok || len(texts) == 0 {
		return short, losses, ok
	}
	parts := append(lists, texts...) //nolint:gocritic // The lists alone are not needed again.
	slices.SortFunc(parts, func(a, b part) int { return cmp.Compare(a.start, b.start) })
	return shortenParts(value, parts, limit, depth)
}

// shortenParts keeps all of the value but its parts, and divides the remaining bytes of limit among the parts.
func shortenParts(value string, parts []part, limit, depth int) (short string, losses []string, ok bool) {
	sizes, room := make([]int, len(parts)), limit-len(value)
	for i, p := range parts {
		sizes[i] = p.end - p.start
		room += sizes[i]
	}
	if room < 0 {
		return "", nil, false
	}
	share := FairShare(sizes, room)
	var out strings.Builder
	written := 0
	for _, p := range parts {
		whole := value[p.start:p.end]
		if len(whole) <= share {
			continue
		}
		out.WriteString(value[written:p.start])
		written = p.end
		switch isList := whole[0] == '['; {
		case isList && share >= len("[]"):
			list, lost := shortenList(whole, cmp.Or(p.key, "the list"), share, depth)
			out.WriteString(list)
			losses = append(losses, lost...)
		case !isList && share >= shortString/8:
			out.WriteString(shortenString(whole, share))
			losses = append(losses, fmt.Sprintf("%s of %d bytes lacks its middle, at the mark %s",
				cmp.Or(p.key, "a string"), len(whole), mark))
		default:
			return "", nil, false
		}
	}
	return out.String() + value[written:], losses, true
}

// shortenList keeps the items at the start of a list that fit whole. If not even the first does, it keeps what it can
// of that one.
func shortenList(list, name string, limit, depth int) (short string, losses []string) {
	count, kept, firstEnd, keptEnd := 0, 0, 0, 1
	for end := 0; list[end] != ']'; end = skipSpace(list, end) { // The end of an item is at a comma or the bracket.
		start := skipSpace(list, end+1)
		if list[start] == ']' {
			break
		}
		end = valueEnd(list, start)
		if count++; count == 1 {
			firstEnd = end
		}
		if end < limit {
			kept, keptEnd = count, end
		}
	}
	short = list[:keptEnd] + "]"
	if kept == 0 && count > 0 && depth < maxLists {
		if first, lost, ok := shortenJSON(list[1:firstEnd], limit-len("[]"), depth+1); ok {
			short, losses, kept = "["+first+"]", lost, 1
		}
	}
	if kept == count && len(losses) > 0 {
		return short, losses
	}
	return short, slices.Insert(losses, 0, fmt.Sprintf("%s has the first %d of its %d items", name, kept, count))
}

// shortenString takes the middle out of a string with its quotes, and splits no character or escape.
func shortenString(quoted string, limit int) string {
	half := (limit - len(mark)) / 2
	startEnd, endStart := 0, 0
	for ; endStart < len(quoted)-half; endStart += characterSize(quoted[endStart:]) {
		if endStart <= half {
			startEnd = endStart
		}
	}
	return quoted[:startEnd] + mark + quoted[endStart:]
}

// characterSize returns how many bytes the first character of a piece of a JSON string has.
func characterSize(text string) int {
	const escape = len(`\u0000`)
	switch {
	case text[0] != '\\':
		_, size := utf8.DecodeRuneInString(text)
		return size
	case text[1] != 'u':
		return len(`\n`)
	case utf16.DecodeRune(jsonstring.CodeUnit(text), jsonstring.CodeUnit(text[escape:])) != utf8.RuneError:
		return 2 * escape // A surrogate pair.
	}
	return escape
}

// findParts returns the lists and the long strings of a value that are not inside a list.
func findParts(value string) (lists, texts []part) {
	key := ""
	for start := 0; start < len(value); start++ {
		if value[start] != '[' && value[start] != '"' {
			continue
		}
		end := valueEnd(value, start)
		switch {
		case strings.HasPrefix(value[skipSpace(value, end):], ":"):
			key = value[start:end]
		case value[start] == '[':
			lists = append(lists, part{start, end, shortKey(key)})
		case end-start > shortString:
			texts = append(texts, part{start, end, shortKey(key)})
		}
		start = end - 1
	}
	return lists, texts
}

func shortKey(quoted string) string {
	if spell.IsShort(quoted) {
		return quoted
	}
	return spell.Short(quoted) + `"`
}

// valueEnd returns the position after the value that begins at start.
func valueEnd(text string, start int) int {
	if !strings.Contains(`"[{`, text[start:start+1]) { // A number or a literal, which here is always in a list.
		return start + strings.IndexAny(text[start:], ",]"+space)
	}
	for i, depth := start, 0; ; i++ {
		switch text[i] {
		case '[', '{':
			depth++
		case ']', '}':
			depth--
		case '"':
			for i++; text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		}
		if depth == 0 {
			return i + 1
		}
	}
}

func skipSpace(text string, i int) int { return len(text) - len(strings.TrimLeft(text[i:], space)) }
