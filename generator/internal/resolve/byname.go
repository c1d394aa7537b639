package resolve

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/annotation"
	"github.com/toolgen/toolgen/generator/internal/gotype"
	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/generator/internal/prose"
	"github.com/toolgen/toolgen/runtime/codec"
)

// This file has the enums of integers: those that count by iota, and those that
// are written by name.

// countsByIota reports whether two or more of a type's constants are iota or iota + N,
// and none is another expression of iota, as bit flags and sizes are.
func (r *Resolver) countsByIota(owner *types.Named) bool {
	counting := 0
	for _, c := range r.Program.Constants(owner) {
		switch value := r.Program.Site(c).Value; {
		case isIotaPlusOffset(value):
			counting++
		case mentionsIota(value):
			return false
		}
	}
	return counting > 1
}

func isIotaPlusOffset(expr ast.Expr) bool {
	switch expr := expr.(type) {
	case *ast.Ident:
		return expr.Name == "iota"
	case *ast.ParenExpr:
		return isIotaPlusOffset(expr.X)
	case *ast.CallExpr: // In a constant, this is a conversion.
		return len(expr.Args) == 1 && isIotaPlusOffset(expr.Args[0])
	case *ast.BinaryExpr:
		return (expr.Op == token.ADD || expr.Op == token.SUB) && isIotaPlusOffset(expr.X) && !mentionsIota(expr.Y) ||
			expr.Op == token.ADD && isIotaPlusOffset(expr.Y) && !mentionsIota(expr.X)
	}
	return false
}

func mentionsIota(expr ast.Expr) bool {
	if expr == nil {
		return false
	}
	for node := range ast.Preorder(expr) {
		if name, ok := node.(*ast.Ident); ok && name.Name == "iota" {
			return true
		}
	}
	return false
}

// constantName returns a constant's name in snake_case, without its type's before it.
func constantName(c *types.Const, owner *types.Named) string {
	name := model.Snake(c.Name())
	if rest, ok := strings.CutPrefix(name, model.Snake(owner.Obj().Name())+"_"); ok {
		return rest
	}
	return name
}

// explainByName starts the description of each value of an enum of numbers with the
// name of its constant, without which the number would mean nothing.
func (r *Resolver) explainByName(values []model.EnumValue, owner *types.Named) {
	names := map[string]string{}
	for _, c := range slices.Backward(r.enumConstants(owner)) {
		names[c.Val().ExactString()] = constantName(c, owner)
	}
	for i, value := range values {
		values[i].Description = names[value.JSON]
		if value.Description != "" {
			values[i].Description += ". " + value.Description
		}
	}
}

// enumName is a value of an enum that is written by name.
type enumName struct {
	text, description string
	number            constant.Value
}

// setNames makes t an enum that is written by name.
func (w *Walker) setNames(t *model.Type, names []enumName) {
	t.Kind, t.Quoted, t.Enum = model.Name, false, nil
	for _, name := range names {
		number, fits := constant.Int64Val(name.number)
		if unsigned, _ := constant.Uint64Val(name.number); !fits {
			number = int64(unsigned) // Converting it back gives the same bits.
		}
		t.NamedValues = append(t.NamedValues, codec.Name{Text: name.text, Number: number})
	}
	w.direction.finishNames(t, names)
}

// applyByName honours the keyword byName, which holds in results as well as in
// arguments. It comes before the other keywords, whose values are then names.
func (w *Walker) applyByName(t *model.Type, a annotation.List) {
	if bytes := t.Unwrapped(); bytes.Kind == model.Raw && bytes.Elem != nil && a.Has("byName") {
		bytes.Kind = model.List // A slice of one-byte enums would otherwise be base64.
	}
	for t = t.Unwrapped(); t.Kind == model.List || t.Kind == model.Array; {
		t = t.Elem.Unwrapped()
	}
	if open, ok := a.Find("open"); ok && t.Kind == model.Name {
		w.Errorf(open.Pos, "%s is written by name, so it cannot be open; remove one of the two", w.TypeString(t.Go))
	}
	byName, ok := a.Find("byName")
	if !ok || !t.IsInteger() {
		return // A marshaler has won, or the keyword does not fit, which is reported with the others.
	}
	owner := w.ownerOfConstants(t.Go)
	switch {
	case owner == nil:
		w.Errorf(byName.Pos, "%s has no constants to name its values; declare some, or remove byName", w.TypeString(t.Go))
	case slices.ContainsFunc(w.enumConstants(owner), isUnknown):
		w.constants(t) // It reports them.
	case len(t.Constraints) > 0 || t.Default != nil:
		w.Errorf(byName.Pos, "the keywords of %s are about its numbers; put byName on the type", w.TypeString(t.Go))
	default:
		w.setNames(t, w.constantNames(t, owner, byName.Pos))
	}
}

// constantNames returns a name for each value that t's constants have, and that t allows.
func (r *Resolver) constantNames(t *model.Type, owner *types.Named, pos token.Pos) []enumName {
	var names []enumName
	numbers, texts := map[string]bool{}, map[string]bool{}
	for _, c := range r.enumConstants(owner) {
		name, number := constantName(c, owner), c.Val().ExactString()
		isAllowed := len(t.Enum) == 0 || slices.ContainsFunc(t.Enum, func(v model.EnumValue) bool { return v.JSON == number })
		if numbers[number] || !isAllowed {
			continue
		}
		if texts[name] {
			r.Errorf(pos, "two constants of %s would be named %q; rename one", r.TypeString(t.Go), name)
		}
		numbers[number], texts[name] = true, true
		names = append(names, enumName{name, prose.Description(c.Name(), name, r.Program.Site(c).Comments...), c.Val()})
	}
	return names
}

// hasByName reports whether t's declaration has the keyword byName.
func (r *Resolver) hasByName(t types.Type) bool {
	named, ok := types.Unalias(t).(*types.Named)
	if !ok || gotype.MarshalerOf(t) != "" {
		return false
	}
	basic, ok := t.Underlying().(*types.Basic)
	if !ok || basic.Info()&types.IsInteger == 0 {
		return false
	}
	return r.keywordsOf(named).Has("byName")
}
