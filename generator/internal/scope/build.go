package scope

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

	"github.com/toolgen/toolgen/generator/internal/load"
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
	// A Go version in the line would become the file's language version, so it must not be too old.
	if least := constraint.GoVersion(all); least != "" && version.Compare(least, language) < 0 {
		all = &constraint.AndExpr{X: all, Y: &constraint.TagExpr{Tag: language}}
	}
	return all.String()
}

// buildLines returns a file's go:build line or, if it has none, its +build lines.
func buildLines(file *ast.File) []constraint.Expr {
	var old []constraint.Expr
	for _, group := range file.Comments {
		if group.Pos() > file.Package {
			break
		}
		for _, comment := range group.List {
			switch expr, err := constraint.Parse(comment.Text); {
			case err != nil:
			case constraint.IsGoBuild(comment.Text):
				return []constraint.Expr{expr}
			case group != file.Doc: // A +build line counts only with a blank line after it.
				old = append(old, expr)
			}
		}
	}
	return old
}

// fileConstraints returns a file's build lines, its need for cgo, and the platform
// in its name.
func fileConstraints(fset *token.FileSet, file *ast.File) []constraint.Expr {
	exprs := buildLines(file)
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

// OtherBuilds is the files of a package that this build leaves out.
type OtherBuilds struct {
	All      []*ast.File
	NonTests []*ast.File
	declared map[string]token.Pos // The top-level names of nonTests.
}

// OtherBuildsOf returns the files of pkg that this build leaves out.
func (s *Scope) OtherBuildsOf(pkg *load.Package) *OtherBuilds {
	if s.otherBuilds[pkg] == nil {
		all := pkg.OtherFiles()
		nonTests := slices.DeleteFunc(slices.Clone(all), s.IsTestFile)
		s.otherBuilds[pkg] = &OtherBuilds{all, nonTests, TopLevelNames(pkg.Name(), nonTests)}
	}
	return s.otherBuilds[pkg]
}

// IsTestFile reports whether a file's name ends in _test.go.
func (s *Scope) IsTestFile(file *ast.File) bool {
	return strings.HasSuffix(s.Program.Fset.File(file.Package).Name(), "_test.go")
}

// NeedDeclaration limits the generated file to the builds that have the declaration at pos, which generated code refers
// to. It adds no limit if other builds declare the same top-level name.
func (s *Scope) NeedDeclaration(name string, pos token.Pos) {
	pkg := s.Program.PackageAt(pos)
	if pkg == nil || pkg.IsStandard() {
		return
	}
	required := fileConstraints(s.Program.Fset, pkg.FileAt(pos))
	if len(required) > 0 && !s.OtherBuildsOf(pkg).declared[name].IsValid() {
		s.constraints.add(required)
	}
}

// NeedFile limits the generated file to the builds that have the file at pos.
func (s *Scope) NeedFile(pos token.Pos) {
	s.constraints.add(fileConstraints(s.Program.Fset, s.Pkg.FileAt(pos)))
}

// BuildConstraint returns the expression for the generated file's go:build line, or "".
func (s *Scope) BuildConstraint() string { return s.constraints.String() }
