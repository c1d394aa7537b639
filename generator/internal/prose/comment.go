// Package prose turns Go comments into the descriptions that a model reads.
package prose

import (
	"go/ast"
	"regexp"
	"strings"
)

var (
	listItem  = regexp.MustCompile(`^([-*+•]|\d+[.)])\s`)
	blockStar = regexp.MustCompile(`(?m)^[ \t]*\*( |$)`)
)

// Text returns the text of comments, without directives and with wrapped lines
// joined. Paragraphs, list items and indented code keep their line breaks.
func Text(comments ...*ast.CommentGroup) string {
	var parts []string
	for _, group := range comments {
		if text := joinLines(withoutMarkers(commentText(group))); text != "" {
			parts = append(parts, text)
		}
	}
	return strings.Join(parts, " ")
}

func commentText(group *ast.CommentGroup) string {
	text := group.Text()
	if group == nil || !strings.HasPrefix(group.List[0].Text, "/*") {
		return text
	}
	// In a block comment, indentation and a column of stars are only layout.
	lines := strings.Split(text, "\n")
	if len(blockStar.FindAllString(text, -1)) >= strings.Count(text, "\n")-1 {
		lines = strings.Split(blockStar.ReplaceAllString(text, ""), "\n")
	}
	for i, line := range lines {
		lines[i] = strings.TrimSpace(line)
	}
	return strings.Join(lines, "\n")
}

func joinLines(text string) string {
	var paragraphs []string
	for paragraph := range strings.SplitSeq(strings.TrimSpace(text), "\n\n") {
		var joined strings.Builder
		inList, afterCode := false, false
		for line := range strings.SplitSeq(paragraph, "\n") {
			trimmed := strings.TrimSpace(line)
			isItem := listItem.MatchString(trimmed)
			isCode := !inList && !isItem && strings.HasPrefix(line, "\t")
			switch {
			case joined.Len() == 0:
			case isItem || isCode || afterCode:
				joined.WriteByte('\n')
			default:
				joined.WriteByte(' ')
			}
			if inList, afterCode = inList || isItem, isCode; isCode {
				trimmed = line[1:]
			}
			joined.WriteString(trimmed)
		}
		paragraphs = append(paragraphs, joined.String())
	}
	return strings.Join(paragraphs, "\n\n")
}
