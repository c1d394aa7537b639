package parse

import (
	"go/types"
	"slices"

	"github.com/toolgen/toolgen/generator/internal/model"
)

// resolveAs resolves a type whose JSON is described and checked as that of another, which as= names.
func (p *parser) resolveAs(t types.Type, as setting, u useSite) *model.Type {
	u.depth++
	if pointee, ok := deref(t); ok {
		return &model.Type{Kind: model.Pointer, Go: t, Elem: p.requireNameable(p.resolveAs(pointee, as, u), u)}
	}
	if qualifiedName(t) == nullableName {
		value := types.Unalias(t).(*types.Named).TypeArgs().At(0)
		return &model.Type{Kind: model.Nullable, Go: t, Elem: p.resolveAs(value, as, u)}
	}
	other, err := p.pkg.Eval(as.value, as.pos)
	if err != nil {
		p.errorf(as.pos, "as=%s is not a type here (%v); name one that this file can", as.value, err)
		return &model.Type{Go: t}
	}
	u.pos = as.pos
	if qualifiedName(other) != "" && qualifiedName(other) == qualifiedName(t) {
		return p.unsupported(t, u, "cannot be its own as=", "name the type that its JSON has, such as string")
	}
	wire := p.requireNameable(p.resolve(other, u), u)
	resolved := &model.Type{Kind: model.As, Go: t, Elem: wire, Validates: hasMethod(t, "Validate")}
	want := unmarshaledFrom(t)
	if wire.Kind != model.Invalid && want != nil && !slices.Contains(want, resolved.JSONType()) {
		return p.unsupported(t, u, "cannot be unmarshaled from the JSON of "+as.value,
			"give it an UnmarshalJSON method, or change as=")
	}
	p.checkFillable(resolved, u)
	p.deferred = append(p.deferred, func() { p.checkAsHides(resolved, u) })
	return resolved
}
