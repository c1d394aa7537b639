package resolve

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/toolgen/toolgen/generator/internal/annotation"
	"github.com/toolgen/toolgen/generator/internal/gotype"
	"github.com/toolgen/toolgen/generator/internal/model"
)

// This file reports a //toolgen:type or a //toolgen:field that no tool reaches. Most often it names the wrong one of
// two similar types, and leaves the right one unguarded.

// isForHost reports whether a keyword guards arguments, and so does nothing for a type that only results have.
func isForHost(s annotation.Setting) bool { return s.Key == "from" || s.Key == "check" }

// markReached notes that a tool has reached a declaration with these keywords, and returns them.
func (r *Resolver) markReached(settings []annotation.Setting, isInArguments bool) []annotation.Setting {
	for _, s := range settings {
		if isInArguments || !isForHost(s) {
			r.reached[s.Pos] = true
		}
	}
	return settings
}

// markAllReached marks the keywords of every declaration inside some parameters or results as reached. That includes
// the fields that keep= leaves out, so that a directive can guard a field that may be kept later.
func (r *Resolver) markAllReached(tuples []*types.Tuple, areArguments bool) {
	search := gotype.Search{PartsOf: func(t types.Type) []gotype.Part {
		parts := gotype.Elements(t)
		if tuple, ok := t.(*types.Tuple); ok {
			for v := range tuple.Variables() {
				parts = append(parts, gotype.Part{Type: v.Type()})
			}
		}
		if item, _ := gotype.IteratorItem(t); item != nil {
			parts = append(parts, gotype.Part{Type: item})
		}
		for _, field := range gotype.Fields(t) {
			if field.Exported() || field.Embedded() {
				r.markReached(r.fieldOverrides(field.Var), areArguments)
				parts = append(parts, field.Part())
			}
		}
		for _, part := range parts {
			for _, t := range []types.Type{part.Type, types.Unalias(part.Type)} {
				if declared, ok := t.(model.Declared); ok && declared.Obj().Pkg() != nil {
					r.markReached(r.typeOverrides(declared.Obj()), areArguments)
				}
			}
		}
		return parts
	}}
	for _, tuple := range tuples {
		search.Find(tuple)
	}
}

// ReportUnreached reports each directive in the comments that has no effect on a finished package, whose tools have
// these signatures.
func (r *Resolver) ReportUnreached(pkg *model.Package, comments []*ast.CommentGroup, signatures []*types.Signature) {
	directives := append(annotation.Directives("type", comments...), annotation.Directives("field", comments...)...)
	if len(pkg.ToolsAndAnswers()) == 0 {
		for _, d := range append(directives, annotation.Directives("package", comments...)...) {
			r.Errorf(d.Pos, "//toolgen:%s holds only for the tools of its own package, and %s has none; "+
				"move it to the package that has the tools", d.Name, r.Pkg.Name())
		}
		return
	}
	isIdle := func(s annotation.Setting) bool {
		hides := s.Key == "keep" || slices.Contains(annotation.HidesFromResults, s.Key)
		mayHideInAny := hides && len(pkg.HiddenFromReflection) > 0
		return !r.reached[s.Pos] && !mayHideInAny
	}
	var params, results []*types.Tuple
	for _, signature := range signatures {
		params, results = append(params, signature.Params()), append(results, signature.Results())
	}
	for _, d := range directives {
		target, keywords, _ := r.TargetOf(d, "")
		if slices.ContainsFunc(keywords, isIdle) {
			r.markAllReached(params, true)
			r.markAllReached(results, false)
			params, results = nil, nil // Once is enough.
		}
		switch i := slices.IndexFunc(keywords, isIdle); {
		case i < 0:
		case isForHost(keywords[i]):
			r.Errorf(d.Pos, "%s= has no effect, since no tool takes %s as an argument; "+
				"name the type that a tool takes, or remove it", keywords[i].Key, target.Name)
		default:
			r.Errorf(d.Pos, "this has no effect, since no tool takes or returns %s; name a type that one does, or remove it",
				target.Name)
		}
	}
}
