package prose

import (
	"go/ast"
	"go/token"
	"slices"
)

// ParameterComments returns the comments on a function's parameters, by parameter name. The syntax tree does not attach
// such comments. A comment belongs to the parameter that it follows on its line, unless the next parameter is nearer.
func ParameterComments(fset *token.FileSet, file *ast.File, params *ast.FieldList) map[string][]*ast.CommentGroup {
	// Lines are those of the file itself, whatever a //line directive says.
	line := func(pos token.Pos) int { return fset.PositionFor(pos, false).Line }
	found := map[string][]*ast.CommentGroup{}
	comments := file.Comments
	runs := parameterRuns(params, line)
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
			isNextNearer := line(runs[owner].start) == line(group.End()) &&
				runs[owner].start-group.End() < group.Pos()-before.end
			if line(before.end) == line(group.Pos()) && !isNextNearer {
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

func parameterRuns(params *ast.FieldList, line func(token.Pos) int) []parameterRun {
	var runs []parameterRun
	for _, field := range params.List {
		runs = append(runs, parameterRun{start: field.Pos()})
		for _, name := range field.Names {
			if line(name.Pos()) != line(runs[len(runs)-1].start) {
				runs = append(runs, parameterRun{start: name.Pos()})
			}
			run := &runs[len(runs)-1]
			run.end, run.names = name.End(), append(run.names, name.Name)
		}
		runs[len(runs)-1].typeStart, runs[len(runs)-1].end = field.Type.Pos(), field.End()
	}
	return runs
}
