package parse

import (
	"go/ast"
	"go/build"
	"go/build/constraint"
	"go/token"
	"go/types"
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
	// A version in the line would become that of the file's language.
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

// otherBuilds is the files of a package that this build leaves out.
type otherBuilds struct {
	all      []*ast.File
	nonTests []*ast.File
	declared map[string]token.Pos // The top-level names of nonTests.
}

func (p *parser) otherBuildsOf(pkg *load.Package) *otherBuilds {
	if p.otherBuilds[pkg] == nil {
		all := pkg.OtherFiles()
		nonTests := slices.DeleteFunc(slices.Clone(all), p.isTestFile)
		p.otherBuilds[pkg] = &otherBuilds{all, nonTests, topLevelNames(pkg.Name(), nonTests)}
	}
	return p.otherBuilds[pkg]
}

func (p *parser) isTestFile(file *ast.File) bool {
	return strings.HasSuffix(p.program.Fset.File(file.Package).Name(), "_test.go")
}

// needDeclaration limits the generated file to the builds that have the declaration
// at pos, which it refers to. One that other builds have their own version of, under
// the same top-level name, needs nothing.
func (p *parser) needDeclaration(name string, pos token.Pos) {
	pkg := p.program.PackageAt(pos)
	if pkg == nil || pkg.IsStandard() {
		return
	}
	required := fileConstraints(p.program.Fset, pkg.FileAt(pos))
	if len(required) > 0 && !p.otherBuildsOf(pkg).declared[name].IsValid() {
		p.constraints.add(required)
	}
}

// warnOfOtherTools reports the directives in files that this build leaves out, and
// whether another build could have tools.
func (p *parser) warnOfOtherTools(visible map[string]token.Pos) (found bool) {
	for _, file := range p.otherBuildsOf(p.pkg).all {
		for _, d := range topLevelDirectives(file) {
			if p.isTestFile(file) {
				p.errorf(d.pos, "//toolgen:%s has no effect in a test file; move it to another", d.name)
			} else {
				p.warnf(d.pos, "//toolgen:%s has no effect, since build constraints exclude its file; "+
					"pass -tags, or set GOOS", d.name)
				found = found || d.name == "use"
			}
		}
		found = p.warnOfOtherAnswers(file, visible) || found
		for _, function := range functions(file) {
			for _, d := range directives("tool", function.comments...) {
				if p.isTestFile(file) {
					p.errorf(d.pos, "a tool cannot be in a test file, since the generated file is not one; move %s",
						function.declares)
				} else if !visible[function.declares].IsValid() {
					p.warnf(d.pos, "%s is not generated, since build constraints exclude its file; pass -tags, or set GOOS",
						function.declares)
					found = true
				}
			}
		}
	}
	return found
}

// warnOfOtherBuilds reports the constants of an enum that only other builds have.
// The generated code refuses their values in every build.
func (p *parser) warnOfOtherBuilds(enum *types.Named) {
	pkg := p.program.Package(enum.Obj())
	if !p.isUserCode(enum.Obj()) {
		return
	}
	for _, file := range p.otherBuildsOf(pkg).nonTests {
		for _, name := range constantsOfType(file, enum.Obj().Name()) {
			if name.IsExported() && pkg.Source().Types.Scope().Lookup(name.Name) == nil {
				p.warnf(name.Pos(), "%s is not among the values of %s, since build constraints exclude its file; "+
					"move it to a file of every build, or pass -tags", name.Name, enum.Obj().Name())
			}
		}
	}
}

// constantsOfType returns the constants that a file declares with the named type.
func constantsOfType(file *ast.File, typeName string) []*ast.Ident {
	var names []*ast.Ident
	for _, decl := range file.Decls {
		if decl, ok := decl.(*ast.GenDecl); ok && decl.Tok == token.CONST {
			for _, spec := range decl.Specs {
				if spec := spec.(*ast.ValueSpec); load.BaseName(spec.Type).String() == typeName {
					names = append(names, spec.Names...)
				}
			}
		}
	}
	return names
}
