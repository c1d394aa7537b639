package constraint

import (
	"go/types"
	"testing"

	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/generator/internal/plan"
)

// Whatever a keyword accepts as its value must not make the decoder panic.
func FuzzTry(f *testing.F) {
	for _, seed := range []string{"1e-3", "0.01", "2", "uri", `^\d{1,3}$`, "90s", "-1", "1e400"} {
		f.Add(seed)
	}
	f.Fuzz(func(_ *testing.T, value string) {
		for _, k := range model.Keywords {
			number := &model.Type{Kind: model.Float, Go: types.Typ[types.Float64]}
			if Try(number, k.Name, value) == nil {
				plan.Check(number, `1.5`)
			}
			text := &model.Type{Kind: model.String, Go: types.Typ[types.String]}
			if Try(text, k.Name, value) == nil {
				plan.Check(text, `"a"`)
			}
		}
	})
}
