package parse

import (
	"go/ast"
	"go/build"
	"go/build/constraint"
	"go/token"
	"go/version"
	"io"
	"path/filepath"
	"slices"
	"strings"
)

// constraints is the build constraints under which all the tools exist.
type constraints []constraint.Expr

func (c *constraints) add(exprs []constraint.Expr) {
	for _, expr := range exprs {
		if !slices.ContainsFunc(*c, func(other constraint.Expr) bool { return other.String() == expr.String() }) {
			*c = append(*c, expr)
		}
	}
}

// language is the version of Go that generated code is written in.
const language = "go1.26"

// String returns the expression for a go:build line, or "".
func (c constraints) String() string {
	if len(c) == 0 {
		return ""
	}
	all := c[0]
	for _, expr := range c[1:] {
		all = &constraint.AndExpr{X: all, Y: expr}
	}
	// A version in the line would become that of the file's language.
	if least := constraint.GoVersion(all); least != "" && version.Compare(least, language) < 0 {
		all = &constraint.AndExpr{X: all, Y: &constraint.TagExpr{Tag: language}}
	}
	return all.String()
}

// fileConstraints returns a file's go:build line, its need for cgo, and the
// platform in its name.
func fileConstraints(fset *token.FileSet, file *ast.File) []constraint.Expr {
	var exprs []constraint.Expr
	for _, group := range file.Comments {
		for _, comment := range group.List {
			if comment.Pos() > file.Package || !constraint.IsGoBuild(comment.Text) {
				continue
			}
			if expr, err := constraint.Parse(comment.Text); err == nil {
				exprs = append(exprs, expr)
			}
		}
	}
	if slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool { return spec.Path.Value == `"C"` }) {
		exprs = append(exprs, &constraint.TagExpr{Tag: "cgo"})
	}
	name := filepath.Base(fset.File(file.Package).Name())
	if buildsWith(name) {
		return exprs
	}
	words := strings.Split(strings.TrimSuffix(name, ".go"), "_")
	platform := words[len(words)-1:]
	if !buildsWith(name, platform...) {
		platform = words[len(words)-2:]
	}
	for _, tag := range platform {
		exprs = append(exprs, &constraint.TagExpr{Tag: tag})
	}
	return exprs
}

// buildsWith reports whether a file's name allows it on a platform that has
// only these tags.
func buildsWith(name string, tags ...string) bool {
	nowhere := build.Context{BuildTags: tags, OpenFile: func(string) (io.ReadCloser, error) {
		return io.NopCloser(strings.NewReader("package p")), nil
	}}
	match, _ := nowhere.MatchFile("", name)
	return match
}

// warnOfOtherTools reports the tools in files that this build leaves out, and
// whether another build could have them.
func (p *parser) warnOfOtherTools(others []*ast.File, visible map[string]token.Pos) (found bool) {
	for _, file := range others {
		isTest := strings.HasSuffix(p.program.Fset.File(file.Package).Name(), "_test.go")
		for _, function := range functions(file) {
			for _, directive := range directives("tool", function.comments...) {
				if isTest {
					p.errorf(directive.pos, "a tool cannot be in a test file, since the generated file is not one; move %s", function.declares)
				} else if !visible[function.declares].IsValid() {
					p.warnf(directive.pos, "%s is not generated, since build constraints exclude its file; pass -tags, or set GOOS", function.declares)
					found = true
				}
			}
		}
	}
	return found
}
