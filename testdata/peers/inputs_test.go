package peers

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/build"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/stretchr/testify/require"
)

var words = strings.Fields("steel bottle lamp oak desk blue wool scarf travel mug cable large linen notebook")

func phrase(random *rand.Rand, n int) string {
	picked := make([]string, n)
	for i := range picked {
		picked[i] = words[random.IntN(len(words))]
	}
	return strings.Join(picked, " ")
}

// newOrder returns an order whose items differ, so that no branch predictor
// learns one of them by heart.
func newOrder(items int) Order {
	random := rand.New(rand.NewPCG(1, 2))
	order := Order{
		CustomerID: 7300000123, Currency: "EUR", Tags: []string{"priority", "web"}, Note: "Ring twice.",
		ShipTo: Address{Street: "Long Street 12", City: "Prague", Zip: "11000", Country: "CZ"},
	}
	for range items {
		order.Items = append(order.Items, Item{
			SKU: fmt.Sprintf("SKU-%d", random.IntN(1e6)), Name: phrase(random, 2+random.IntN(6)),
			Quantity: 1 + random.IntN(20), Price: float64(random.IntN(20000)) / 100, Gift: random.IntN(3) == 0,
		})
	}
	return order
}

func init() {
	random := rand.New(rand.NewPCG(3, 4))
	for i := range 1000 {
		table = append(table, Row{
			ID: 1e9 + int64(i), Name: phrase(random, 3), Email: fmt.Sprintf("user%d@example.com", i),
			Balance: float64(random.IntN(1e6)) / 100, Active: random.IntN(2) == 0,
			Created: time.Unix(1.7e9+random.Int64N(1e7), 0).UTC(), Tags: strings.Fields(phrase(random, 1+random.IntN(3))),
		})
	}
}

// compact returns v as JSON, with its keys in the schema's order.
func compact(t testing.TB, v any) string {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	require.NoError(t, encoder.Encode(v))
	return strings.TrimSpace(text.String())
}

// spaced returns v as Python writes JSON, with its keys in reverse alphabetical order.
func spaced(t testing.TB, v any) string {
	var generic any
	decoder := json.NewDecoder(strings.NewReader(compact(t, v)))
	decoder.UseNumber()
	require.NoError(t, decoder.Decode(&generic))
	var write func(any) string
	write = func(v any) string {
		var parts []string
		switch v := v.(type) {
		case map[string]any:
			for _, key := range slices.Backward(slices.Sorted(maps.Keys(v))) {
				parts = append(parts, compact(t, key)+": "+write(v[key]))
			}
			return "{" + strings.Join(parts, ", ") + "}"
		case []any:
			for _, item := range v {
				parts = append(parts, write(item))
			}
			return "[" + strings.Join(parts, ", ") + "]"
		}
		return compact(t, v)
	}
	return write(generic)
}

// escaped returns JSON with all but ASCII as \u escapes.
func escaped(text string) string {
	var out strings.Builder
	for _, unit := range utf16.Encode([]rune(text)) {
		if unit < 0x80 {
			out.WriteByte(byte(unit))
		} else {
			fmt.Fprintf(&out, `\u%04x`, unit)
		}
	}
	return out.String()
}

// sourceCode returns 64 KB of the standard library.
func sourceCode(t testing.TB) string {
	source, err := os.ReadFile(filepath.Join(build.Default.GOROOT, "src", "net", "http", "server.go"))
	require.NoError(t, err)
	return strings.ToValidUTF8(string(source[:64<<10]), "")
}

var (
	cyrillic = strings.Repeat("Завтра в Иркутске снег, ветер слабый; ночью до минус 20. ", 20)
	japanese = strings.Repeat("明日の東京は晴れ、午後から雲が広がるでしょう。気温は20度です。", 22)
)
