package validation

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/uuid"

	"github.com/toolgen/toolgen/runtime"
)

// orders returns valid calls that differ in their values, the order of their keys and their spacing.
func orders(lines int) []string {
	r := rand.New(rand.NewPCG(5, 6))
	object := func(members ...string) string {
		r.Shuffle(len(members), func(i, j int) { members[i], members[j] = members[j], members[i] })
		return "{" + strings.Join(members, []string{",", ", "}[r.IntN(2)]) + "}"
	}
	calls := make([]string, 256)
	for i := range calls {
		items := make([]string, lines)
		for j := range items {
			items[j] = object(fmt.Sprintf(`"sku":"SKU-%d"`, r.IntN(1e6)), fmt.Sprintf(`"quantity": %d`, 1+r.IntN(100)),
				fmt.Sprintf(`"price":%.2f`, 500*r.Float64()))
		}
		calls[i] = object(
			fmt.Sprintf(`"cart":"%s"`, uuid.NewSHA1(uuid.Nil, []byte{byte(i)})),
			fmt.Sprintf(`"email": "buyer.%d@shop%d.example.com"`, r.IntN(1e4), r.IntN(100)),
			`"speed":"`+[]string{"ground", "air", "express"}[r.IntN(3)]+`"`,
			`"note":"`+strings.Repeat("Ring twice. ", r.IntN(4))+`"`,
			fmt.Sprintf(`"tags":["gift","t%d"]`, r.IntN(100)),
			`"lines":[`+strings.Join(items, ",")+`]`)
	}
	return calls
}

func BenchmarkTags(b *testing.B) {
	tools := NewTools()
	for _, lines := range []int{1, 10, 200} {
		calls := orders(lines)
		b.Run(fmt.Sprintf("input=%dlines/with=toolgen", lines), func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				if result := tools.Dispatch(b.Context(), runtime.Call{Name: "place", Arguments: calls[i%256]}); result.Err != nil {
					b.Fatal(result.Err)
				}
			}
		})
		b.Run(fmt.Sprintf("input=%dlines/with=json+validator", lines), func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				var order Order
				if err := json.Unmarshal([]byte(calls[i%256]), &order); err != nil {
					b.Fatal(err)
				}
				if err := validateTags.Struct(&order); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
