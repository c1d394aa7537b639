package parse

import (
	"go/ast"
	"go/token"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/toolgen/toolgen/generator/internal/model"
)

var (
	listItem  = regexp.MustCompile(`^([-*+•]|\d+[.)])\s`)
	blockStar = regexp.MustCompile(`(?m)^[ \t]*\*( |$)`)
)

// prose returns the text of comments, without directives and with wrapped lines
// joined. Paragraphs, list items and indented code keep their line breaks.
func prose(comments ...*ast.CommentGroup) string {
	var parts []string
	for _, group := range comments {
		if text := joinLines(commentText(group)); text != "" {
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

// rename replaces a leading Go name of several words, which the model knows by
// its wire name. A name of one word reads as English, and stays.
func rename(text, goName, wireName string) string {
	rest, ok := strings.CutPrefix(text, goName)
	next, _ := utf8.DecodeRuneInString(rest)
	inWord := next == '_' || unicode.IsDigit(next) || unicode.IsUpper(next) || unicode.IsLower(next)
	if !ok || inWord || len(model.Words(goName)) < 2 {
		return text
	}
	return wireName + rest
}

// parameterComments returns the comments on each of a function's parameter
// groups, which the syntax tree does not attach. A comment belongs to the group
// that it follows on its line, or else to the next one.
func (p *parser) parameterComments(function function) map[*ast.Field][]*ast.CommentGroup {
	found := map[*ast.Field][]*ast.CommentGroup{}
	params := function.syntax.Params
	comments := function.file.Comments
	first, _ := slices.BinarySearchFunc(comments, params.Opening, func(group *ast.CommentGroup, pos token.Pos) int { return int(group.Pos() - pos) })
	for _, group := range comments[first:] {
		if group.Pos() > params.Closing {
			break
		}
		var before, after *ast.Field
		for _, field := range params.List {
			if field.Pos() < group.Pos() {
				before = field
			} else if after == nil {
				after = field
			}
		}
		line := p.position(group.Pos()).Line
		owner := after
		if before != nil && (after == nil || p.position(before.End()).Line >= line) {
			owner = before
		}
		found[owner] = append(found[owner], group)
	}
	return found
}
