package emit

import (
	"fmt"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/generator/internal/plan"
)

// nameTable returns the variable that holds the values of an enum that is written by name.
func (e *emitter) nameTable(names plan.Names) *jen.Statement {
	key := fmt.Sprintf("%#v", names)
	if e.lists[key] == "" {
		var values []jen.Code
		for _, name := range names.Values {
			number := jen.Op(strconv.FormatInt(name.Number, 10))
			values = append(values, jen.Values(
				jen.Id("Text").Op(":").Add(text(name.Text)), jen.Id("Number").Op(":").Add(number)))
		}
		e.lists[key] = e.global(model.Unexported(model.Camel(names.Label)) + "Names")
		e.declare().Var().Id(e.lists[key]).Op("=").
			Add(e.codec("NewNames")).Call(jen.Index().Add(e.codec("Name"), onePerLine("{", "}", values...)))
	}
	return jen.Id(e.lists[key])
}
