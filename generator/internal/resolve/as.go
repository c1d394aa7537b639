package resolve

import (
	"go/types"
	"slices"

	"github.com/toolgen/toolgen/generator/internal/annotation"
	"github.com/toolgen/toolgen/generator/internal/gotype"
	"github.com/toolgen/toolgen/generator/internal/model"
)

// resolveAs resolves a type whose JSON is described and checked as that of another, which as= names.
func (w arguments) resolveAs(t types.Type, as annotation.Setting, u Site) *model.Type {
	u.depth++
	if u = w.withChoicesOf(t, u); !w.checkKeepReaches(t, u) {
		return &model.Type{Go: t}
	}
	if pointee, ok := gotype.Deref(t); ok {
		return &model.Type{Kind: model.Pointer, Go: t, Elem: w.RequireNameable(w.resolveAs(pointee, as, u), u)}
	}
	if gotype.QualifiedName(t) == gotype.NullableName {
		value := types.Unalias(t).(*types.Named).TypeArgs().At(0)
		return &model.Type{Kind: model.Nullable, Go: t, Elem: w.resolveAs(value, as, u)}
	}
	other, err := w.Pkg.Eval(as.Value, as.Pos)
	if err != nil {
		w.Errorf(as.Pos, "as=%s is not a type here (%v); name one that this file can", as.Value, err)
		return &model.Type{Go: t}
	}
	u.Pos = as.Pos
	if gotype.QualifiedName(other) != "" && gotype.QualifiedName(other) == gotype.QualifiedName(t) {
		return w.Unsupported(t, u, "cannot be its own as=", "name the type that its JSON has, such as string")
	}
	wire := w.RequireNameable(w.Type(other, u), u)
	resolved := &model.Type{Kind: model.As, Go: t, Elem: wire, Validates: gotype.HasMethod(t, "Validate")}
	want := gotype.UnmarshaledFrom(t)
	if wire.Kind != model.Invalid && want != nil && !slices.Contains(want, resolved.JSONType()) {
		return w.Unsupported(t, u, "cannot be unmarshaled from the JSON of "+as.Value,
			"give it an UnmarshalJSON method, or change as=")
	}
	w.checkHostReaches(resolved, u)
	w.Later(func() {
		w.checkAsHides(resolved, u)
		w.checkAsChoices(resolved, u)
	})
	return resolved
}
