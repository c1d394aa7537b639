package parse

import (
	"go/token"

	"github.com/toolgen/toolgen/generator/internal/annotation"
)

// warnOfOtherTools warns of the directives in files that this build leaves out. It returns whether another build could
// have tools.
func (p *parser) warnOfOtherTools(visible map[string]token.Pos) (found bool) {
	for _, file := range p.OtherBuildsOf(p.Pkg).All {
		for _, d := range annotation.TopLevelDirectives(file) {
			if p.IsTestFile(file) {
				p.Errorf(d.Pos, "//toolgen:%s has no effect in a test file; move it to another", d.Name)
			} else {
				p.Warnf(d.Pos, "//toolgen:%s has no effect, since build constraints exclude its file; "+
					"pass -tags, or set GOOS", d.Name)
				found = found || d.Name == "use"
			}
		}
		found = p.warnOfOtherAnswers(file, visible) || found
		for _, function := range annotation.Functions(file) {
			for _, d := range annotation.Directives("tool", function.Comments...) {
				if p.IsTestFile(file) {
					p.Errorf(d.Pos, "a tool cannot be in a test file, since the generated file is not one; move %s",
						function.Declares)
				} else if !visible[function.Declares].IsValid() {
					p.Warnf(d.Pos, "%s is not generated, since build constraints exclude its file; pass -tags, or set GOOS",
						function.Declares)
					found = true
				}
			}
		}
	}
	return found
}
