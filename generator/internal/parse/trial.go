package parse

import (
	"cmp"
	"errors"
	"go/ast"
	"maps"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/load"
	"github.com/toolgen/toolgen/generator/internal/model"
)

// This file lets code that writes annotations ask how they would be read.

// Constrain gives t a constraint, as the keyword name=value would. If generation would
// refuse that, t stays as it was and the error says why.
func Constrain(t *model.Type, name, value string) error {
	k := model.FindKeyword(name)
	switch {
	case k == nil:
		return errors.New("toolgen has no such keyword")
	case !k.IsConstraint():
		return errors.New("toolgen's keyword of that name means something else")
	case !k.Fits.Has(t.Kind):
		return errors.New("it is only for " + k.Fits.Name)
	}
	s := setting{key: name, value: value, hasValue: k.Takes != model.NoValue}
	problem, trial := checkValue(s, k.Takes, ""), *t
	if problem == "" {
		p := &parser{program: new(load.Program)}
		trial.Constraints = slices.Clone(t.Constraints)
		if p.constrain(&trial, k, s); p.diagnostics == nil {
			p.checkBounds(&trial)
		}
		if p.diagnostics != nil {
			problem = p.diagnostics[0].Message
		}
	}
	if problem != "" {
		cause, _, _ := strings.Cut(problem, "; ") // The remedy is for those who wrote a directive.
		return errors.New(cause)
	}
	t.Constraints = trial.Constraints
	return nil
}

// ReadComment returns the description that these lines of a comment give to a
// declaration. It reports whether all are text, with none that is like a directive.
func ReadComment(lines []string, goName string) (description string, isText bool) {
	p, group := &parser{program: new(load.Program)}, new(ast.CommentGroup)
	for _, line := range lines {
		comment := &ast.Comment{Text: line}
		p.reportStray(comment)
		group.List = append(group.List, comment)
	}
	return Description(goName, model.Snake(goName), group), p.diagnostics == nil
}

// IsJSONName reports whether a json tag can give a field this name.
func IsJSONName(name string) bool { return name != "" && isJSONName(name) }

// IsLibraryForm reports whether a constraint is the one that toolgen itself gives to a type
// such as a UUID or an IP address.
func IsLibraryForm(c model.Constraint) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(libraryTexts)), func(text libraryText) bool {
		return c.Text() == cmp.Or(text.pattern, text.format)
	})
}
