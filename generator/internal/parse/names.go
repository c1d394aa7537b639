package parse

import (
	"go/ast"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/load"
	"github.com/toolgen/toolgen/generator/internal/model"
)

// This file is about the names that generated code declares, and the names that it can refer to.

// builtins are the predeclared names that generated code cannot do without.
var builtins = strings.Fields("bool error float32 float64 int int64 len new nil string true uint64")

func (p *parser) checkNames(pkg *model.Package) {
	first := map[[2]string]*model.Tool{}
	for _, tool := range pkg.Tools {
		key := [2]string{tool.Set, tool.Name}
		if other := first[key]; other != nil {
			p.ErrorAt(tool.Pos, "the tool name %q is taken by %s; rename one with name=, or move one to another set with set=",
				tool.Name, other.GoName())
		} else {
			first[key] = tool
		}
		if pos := pkg.Declared[model.Constructor(tool.Set)]; pos.IsValid() {
			p.Errorf(pos, "the package declares %s, which toolgen generates; "+
				"rename it, or put the tools in another set with set=", model.Constructor(tool.Set))
		}
	}
	p.checkAnswerNames(pkg)
	for _, name := range builtins {
		if pos := pkg.Declared[name]; pos.IsValid() && len(pkg.ToolsAndAnswers()) > 0 {
			p.Errorf(pos, "this hides the predeclared %s, which generated code needs; rename it", name)
		}
	}
}

// importedNames returns the names that the files' imports take.
func importedNames(source *load.Source, others []*ast.File) map[string]bool {
	names := map[string]bool{}
	for fileScope := range source.Types.Scope().Children() {
		for _, name := range fileScope.Names() {
			names[name] = true
		}
	}
	for _, file := range others {
		for _, spec := range file.Imports {
			if spec.Name != nil {
				names[spec.Name.Name] = true
			}
		}
	}
	return names
}
