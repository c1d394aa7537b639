package parse

import (
	"go/ast"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/annotation"
	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/generator/internal/report"
)

// resultKeywords has the keywords that //toolgen:result takes.
var resultKeywords = []string{"keep", "text"}

// resultAnnotations returns what the //toolgen:result directives say of each result that the model gets, by its index
// in names. Directives beside //toolgen:use win over those in the function's own comment.
func (p *parser) resultAnnotations(tool *model.Tool, source toolSource, names []string) []annotation.List {
	own := p.resultSettings(tool, names, source.declaration.Comments...)
	given := p.resultSettings(tool, names, source.useComment)
	all := make([]annotation.List, len(names))
	for i := range all {
		all[i] = annotation.Override(p.Log, annotation.CheckKeywords(p.Log, own[i], 0), given[i], 0)
	}
	return all
}

func (p *parser) resultSettings(tool *model.Tool, names []string, comments ...*ast.CommentGroup) []annotation.List {
	found := make([]annotation.List, len(names))
	for _, d := range annotation.Directives("result", comments...) {
		settings, whole := d.Settings(p.Log)
		if !whole {
			continue
		}
		i := 0
		switch isNamed := len(settings) > 0 && namesResult(settings, names); {
		case len(names) == 0:
			p.Errorf(d.Pos, "the model gets no result of %s, so this has no effect; remove it", tool.GoName())
			continue
		case isNamed:
			name := settings[0].Key
			if i = slices.Index(names, name); i < 0 {
				i = slices.Index(names, model.Snake(name))
			}
			if i < 0 {
				p.Errorf(settings[0].Pos, "%s has no result %q; %s", tool.GoName(), name, suggestResult(name, names))
				continue
			}
			settings = settings[1:]
		case len(names) > 1:
			p.Errorf(d.Pos, "%s has several results; name one of (%s) first", tool.GoName(), strings.Join(names, ", "))
			continue
		}
		if len(settings) == 0 {
			p.Errorf(d.Pos, "//toolgen:result has no keywords; add keep= or text, or remove it")
		}
		for _, s := range settings {
			if slices.Contains(resultKeywords, s.Key) {
				found[i] = append(found[i], s)
			} else {
				p.Errorf(s.Pos, "%s is not a keyword for a result; %s",
					s.Key, report.Suggest(s.Key, resultKeywords, "//toolgen:result takes keep= and text"))
			}
		}
	}
	return found
}

// namesResult reports whether the first of a directive's settings is meant as a result's name. A result may have the
// name of a keyword, such as text.
func namesResult(settings []annotation.Setting, names []string) bool {
	first := settings[0]
	return !first.HasValue &&
		(!slices.Contains(resultKeywords, first.Key) || len(settings) > 1 && slices.Contains(names, first.Key))
}

func suggestResult(name string, names []string) string {
	if len(names) == 1 {
		return "leave the name out, since it has only one"
	}
	return report.Suggest(name, names, "name one of ("+strings.Join(names, ", ")+")")
}
