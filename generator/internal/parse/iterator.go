package parse

import (
	"fmt"
	"go/types"

	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/generator/internal/resolve"
)

// defaultItems limits what is taken from an iterator, since an iterator may have no end, or make a request for each
// page.
const defaultItems = 100

// iteratorResult gives a tool the result that a codec.Collected writes: an iterator's first items, and whether there
// may be more.
func (p *parser) iteratorResult(tool *model.Tool, item types.Type, yieldsErrors bool, u resolve.Site) {
	if tool.Iterator == nil {
		tool.Iterator = &model.Iterator{Limit: defaultItems}
	}
	tool.Iterator.Item, tool.Iterator.YieldsErrors = item, yieldsErrors
	items := &model.Type{Kind: model.List, Go: types.NewSlice(item), Elem: p.resolver.Results.Type(item, u.Into("[]"))}
	p.checkHasContent(items, u)
	truncated := &model.Type{Kind: model.Bool, Go: types.Typ[types.Bool]}
	truncated.Describe(fmt.Sprintf("Whether there may be more items. At most %d are given.", tool.Iterator.Limit))
	tool.Returns, tool.Result = model.JSON, &model.Type{Kind: model.Struct, Object: &model.Object{Fields: []*model.Field{
		{Name: "items", Type: items, Selector: model.Selector{{Name: "Items"}}, Pos: tool.Pos},
		{Name: "truncated", Type: truncated, Selector: model.Selector{{Name: "Truncated"}}, Pos: tool.Pos},
	}}}
}
