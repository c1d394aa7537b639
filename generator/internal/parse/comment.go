package parse

import (
	"go/ast"
	"go/token"
	"regexp"
	"slices"
	"strings"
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

// parameterComments returns the comments on a function's parameters, which the
// syntax tree does not attach, by their names. A comment belongs
// to the parameter that it follows on its line, unless the next one is nearer.
func (p *parser) parameterComments(function function) map[string][]*ast.CommentGroup {
	if function.syntax == nil {
		return nil
	}
	found := map[string][]*ast.CommentGroup{}
	params, comments := function.syntax.Params, function.file.Comments
	runs := p.parameterRuns(params)
	first, _ := slices.BinarySearchFunc(comments, params.Opening, func(group *ast.CommentGroup, pos token.Pos) int {
		return int(group.Pos() - pos)
	})
	for _, group := range comments[first:] {
		if group.Pos() > params.Closing || len(runs) == 0 {
			break
		}
		next, _ := slices.BinarySearchFunc(runs, group.Pos(), func(run parameterRun, pos token.Pos) int {
			return int(run.start - pos)
		})
		owner := min(next, len(runs)-1)
		if next > 0 {
			before := runs[next-1]
			if before.typeStart < group.Pos() && group.Pos() < before.end {
				continue // It is inside the parameter's type.
			}
			isNextNearer := p.line(runs[owner].start) == p.line(group.End()) &&
				runs[owner].start-group.End() < group.Pos()-before.end
			if p.line(before.end) == p.line(group.Pos()) && !isNextNearer {
				owner = next - 1
			}
		}
		for _, name := range runs[owner].names {
			found[name] = append(found[name], group)
		}
	}
	return found
}

// parameterRun is parameters that share a type and a line, as "a, b int" do, and so share a comment.
type parameterRun struct {
	start, typeStart, end token.Pos
	names                 []string
}

func (p *parser) parameterRuns(params *ast.FieldList) []parameterRun {
	var runs []parameterRun
	for _, field := range params.List {
		runs = append(runs, parameterRun{start: field.Pos()})
		for _, name := range field.Names {
			if p.line(name.Pos()) != p.line(runs[len(runs)-1].start) {
				runs = append(runs, parameterRun{start: name.Pos()})
			}
			run := &runs[len(runs)-1]
			run.end, run.names = name.End(), append(run.names, name.Name)
		}
		runs[len(runs)-1].typeStart, runs[len(runs)-1].end = field.Type.Pos(), field.End()
	}
	return runs
}

// line returns the line in the file itself, whatever a //line directive says.
func (p *parser) line(pos token.Pos) int { return p.program.Fset.PositionFor(pos, false).Line }
