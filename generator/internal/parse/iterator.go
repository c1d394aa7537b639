package parse

import (
	"fmt"
	"go/types"

	"github.com/toolgen/toolgen/generator/internal/model"
)

// defaultItems limits what is taken from an iterator, which may have no end, or make
// a request for each page.
const defaultItems = 100

func setItems(tool *model.Tool, value string) error {
	n, ok := parseCount(value)
	if !ok || n == 0 {
		return fmt.Errorf("items=%s is not a count; give a whole number above zero", value)
	}
	tool.Iterator = &model.Iterator{Limit: n}
	return nil
}

// iteratorItem returns the T of a type like iter.Seq[T] or iter.Seq2[T, error], or nil.
func iteratorItem(t types.Type) (item types.Type, yieldsErrors bool) {
	signature, ok := t.Underlying().(*types.Signature)
	if !ok || signature.Params().Len() != 1 || signature.Results().Len() != 0 {
		return nil, false
	}
	yield, ok := types.Unalias(signature.Params().At(0).Type()).(*types.Signature)
	if !ok || yield.Variadic() || yield.Results().Len() != 1 || yield.Results().At(0).Type() != types.Typ[types.Bool] {
		return nil, false
	}
	params := yield.Params()
	if params.Len() == 1 || params.Len() == 2 && isError(params.At(1).Type()) {
		return params.At(0).Type(), params.Len() == 2
	}
	return nil, false
}

// iteratorResult makes a tool's result of an iterator's first items, and of whether it
// has more. That is the form of a codec.Collected.
func (p *parser) iteratorResult(tool *model.Tool, item types.Type, yieldsErrors bool, u useSite) {
	if tool.Iterator == nil {
		tool.Iterator = &model.Iterator{Limit: defaultItems}
	}
	tool.Iterator.Item, tool.Iterator.YieldsErrors = item, yieldsErrors
	items := &model.Type{Kind: model.List, Go: types.NewSlice(item), Elem: p.resolve(item, u.into("[]"))}
	truncated := &model.Type{Kind: model.Bool, Go: types.Typ[types.Bool]}
	truncated.Describe(fmt.Sprintf("Whether there are more items than these %d.", tool.Iterator.Limit))
	tool.Returns, tool.Result = model.JSON, &model.Type{Kind: model.Struct, Object: &model.Object{Fields: []*model.Field{
		{Name: "items", Type: items, Selector: model.Selector{{Name: "Items"}}, Pos: tool.Pos},
		{Name: "truncated", Type: truncated, Selector: model.Selector{{Name: "Truncated"}}, Pos: tool.Pos},
	}}}
}
