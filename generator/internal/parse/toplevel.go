package parse

import (
	"fmt"
	"go/ast"
	"slices"
	"strings"
)

// packageOptions is what the //toolgen:package directives of a package say.
type packageOptions struct {
	requiredByTag      bool     // A struct's field is optional unless a keyword or a tag requires it.
	nameTags           []string // The tags that give a field's wire name, in order of precedence.
	validator          string   // The name of the package's validator, or none.
	ignoresLibraryTags bool
}

var packageOptionTable = []option[packageOptions]{
	{"required", "tagged", setRequired, "A struct's field is required only if a keyword or a tag says so."},
	{"names", "TAG,TAG", setNameTags, "The tags that give a field's name; the first that is present wins."},
	{"validator", "NAME", setValidator, "What enforces the other rules of validate and binding tags; none ignores those."},
	{"tags", "none", setTags, `Other libraries' tags, such as minimum:"1", are not keywords.`},
}

func setRequired(options *packageOptions, value string) error {
	if value != "tagged" {
		return fmt.Errorf("required=%s is not known; write required=tagged, or remove it for the usual rule", value)
	}
	options.requiredByTag = true
	return nil
}

func setNameTags(options *packageOptions, value string) error {
	tags := strings.Split(value, ",")
	if slices.ContainsFunc(tags, func(tag string) bool { return tag == "" || strings.ContainsAny(tag, " \t:\"") }) {
		return fmt.Errorf("names=%s is not a list of struct tags; write their keys, as in names=json,form", value)
	}
	options.nameTags = tags
	return nil
}

// readPackageDirectives reads the directives that hold for all of the package's tools.
func (p *parser) readPackageDirectives(files []*ast.File) {
	var comments []*ast.CommentGroup
	for _, file := range files {
		comments = append(comments, topLevelComments(file)...)
	}
	var settings []setting
	for _, d := range directives("package", comments...) {
		more, whole := p.settings(d)
		if whole && len(more) == 0 {
			p.errorf(d.pos, "//toolgen:package has no options; add some, or remove it")
		}
		settings = append(settings, more...)
	}
	p.options = packageOptions{nameTags: []string{"json"}}
	p.optionPositions = setOptions(p, packageOptionTable, &p.options, settings)
	p.readOverrides(comments)
	p.resolveValidator()
}

// reportIdleOverrides reports //toolgen:type and //toolgen:field in a package without tools.
// Their author expects them to hold in the packages that import it, perhaps to hide a field.
func (p *parser) reportIdleOverrides(files []*ast.File) {
	for _, file := range files {
		for _, d := range topLevelDirectives(file) {
			if d.name == "type" || d.name == "field" {
				p.errorf(d.pos, "//toolgen:%s holds only for the tools of its own package, and %s has none; "+
					"move it to the package that has the tools", d.name, p.pkg.Name())
			}
		}
	}
}

// topLevelDirectives returns a file's directives that belong to no declaration.
func topLevelDirectives(file *ast.File) []directive {
	var found []directive
	for _, spec := range directiveSpecs {
		if spec.place == atTopLevel {
			found = append(found, directives(spec.name, topLevelComments(file)...)...)
		}
	}
	return found
}

// topLevelComments returns the comments of a file that are outside its declarations.
func topLevelComments(file *ast.File) []*ast.CommentGroup {
	var found []*ast.CommentGroup
	decls := file.Decls
	for _, group := range file.Comments {
		for len(decls) > 0 && decls[0].End() <= group.Pos() {
			decls = decls[1:]
		}
		if len(decls) == 0 || group.Pos() < decls[0].Pos() {
			found = append(found, group)
		}
	}
	return found
}
