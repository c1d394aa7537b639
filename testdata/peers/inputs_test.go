package peers

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"go/build"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

var words = strings.Fields("steel bottle lamp oak desk blue wool scarf travel mug cable large linen notebook")

func phrase(random *rand.Rand, n int) string {
	picked := make([]string, n)
	for i := range picked {
		picked[i] = words[random.IntN(len(words))]
	}
	return strings.Join(picked, " ")
}

// callsPerShape is how many different calls a benchmark cycles through. One
// repeated call would train the branch predictor on its text.
const callsPerShape = 256

// sample is one call, as a value and as the text that a model might send.
type sample[A any] struct {
	args A
	text string
}

// keyOrder makes the function that arranges the members of one call's objects.
type keyOrder func(*rand.Rand) func(members []string)

// oneOrder gives all the objects of a call one order of keys, as a model does. Half
// of the calls have the schema's order, and each of the others has an order of its own.
func oneOrder(random *rand.Rand) func([]string) {
	if random.IntN(2) == 0 {
		return func([]string) {}
	}
	ranks := map[string]int{}
	rank := func(member string) int {
		key, _, _ := strings.Cut(member, ":")
		if ranks[key] == 0 {
			ranks[key] = random.Int()
		}
		return ranks[key]
	}
	return func(members []string) {
		slices.SortFunc(members, func(a, b string) int { return cmp.Compare(rank(a), rank(b)) })
	}
}

// shuffled gives each object an order of its own, which is the worst case for a decoder.
func shuffled(random *rand.Rand) func([]string) {
	return func(members []string) {
		random.Shuffle(len(members), func(i, j int) { members[i], members[j] = members[j], members[i] })
	}
}

// samples returns calls that differ in their values, in the order of their keys, and
// in their spacing. They are the same in every run.
func samples[A any](t testing.TB, newArgs func(*rand.Rand) A) []sample[A] {
	return samplesIn(t, oneOrder, newArgs)
}

func samplesIn[A any](t testing.TB, order keyOrder, newArgs func(*rand.Rand) A) []sample[A] {
	random := rand.New(rand.NewPCG(1, 2))
	calls := make([]sample[A], callsPerShape)
	for i := range calls {
		args := newArgs(random)
		calls[i] = sample[A]{args, layOut(t, random, order(random), args)}
	}
	return calls
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

var cities = []string{"Oslo", "Prague", "Nairobi", "San Francisco", "Buenos Aires", "Ho Chi Minh City", "Lima", "Perth"}

func newQuery(random *rand.Rand) Query {
	return Query{City: pick(random, cities...), Units: pick(random, "celsius", "fahrenheit")}
}

func newOrder(random *rand.Rand, items int) Order {
	order := Order{
		CustomerID: 1 + random.Int64N(1e10),
		Currency:   pick(random, "CZK", "EUR", "USD"),
		Tags:       strings.Fields(phrase(random, random.IntN(4))),
		Note:       phrase(random, random.IntN(4)),
		ShipTo: Address{
			Street: fmt.Sprint(phrase(random, 2), " ", random.IntN(200)), City: pick(random, cities...),
			Zip: fmt.Sprintf("%05d", random.IntN(1e5)), Country: pick(random, "CZ", "NO", "US"),
		},
	}
	for range items {
		order.Items = append(order.Items, Item{
			SKU: fmt.Sprintf("SKU-%d", random.IntN(1e6)), Name: phrase(random, 2+random.IntN(6)),
			Quantity: 1 + random.IntN(20), Price: float64(random.IntN(20000)) / 100, Gift: random.IntN(3) == 0,
		})
	}
	return order
}

// ordersOf makes orders with about this many items.
func ordersOf(items int) func(*rand.Rand) Order {
	return func(random *rand.Rand) Order { return newOrder(random, items*2/3+random.IntN(items*2/3+1)) }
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

// layOut returns v as JSON with the members of each object arranged. The text is
// compact, spaced as Python writes it, or indented.
func layOut(t testing.TB, random *rand.Rand, arrange func([]string), v any) string {
	value := gjson.Parse(compact(t, v))
	switch random.IntN(5) {
	case 0, 1:
		return write(arrange, value, ",", ":")
	case 2, 3:
		return write(arrange, value, ", ", ": ")
	default:
		var indented bytes.Buffer
		require.NoError(t, json.Indent(&indented, []byte(write(arrange, value, ",", ":")), "", "  "))
		return indented.String()
	}
}

func write(arrange func([]string), value gjson.Result, comma, colon string) string {
	if value.Type != gjson.JSON {
		return value.Raw
	}
	var parts []string
	for key, element := range value.ForEach {
		part := write(arrange, element, comma, colon)
		if value.IsObject() {
			part = key.Raw + colon + part
		}
		parts = append(parts, part)
	}
	if value.IsArray() {
		return "[" + strings.Join(parts, comma) + "]"
	}
	arrange(parts)
	return "{" + strings.Join(parts, comma) + "}"
}

// escaped returns calls with all but ASCII written as \u escapes, as Python does.
func escaped[A any](calls []sample[A]) []sample[A] {
	calls = slices.Clone(calls)
	for i := range calls {
		var text []byte
		for _, unit := range utf16.Encode([]rune(calls[i].text)) {
			if unit < utf8.RuneSelf {
				text = append(text, byte(unit))
			} else {
				text = fmt.Appendf(text, `\u%04x`, unit)
			}
		}
		calls[i].text = string(text)
	}
	return calls
}

// sourceFiles makes files of about size bytes, cut from the source of net/http.
func sourceFiles(t testing.TB, size int) func(*rand.Rand) File {
	var source []byte
	for _, name := range []string{"server.go", "transport.go", "request.go", "client.go", "fs.go", "transfer.go"} {
		text, err := os.ReadFile(filepath.Join(build.Default.GOROOT, "src", "net", "http", name))
		require.NoError(t, err)
		source = append(source, text...)
	}
	return func(random *rand.Rand) File {
		length := size*3/4 + random.IntN(size/2)
		content := source[random.IntN(len(source)-length):][:length]
		return File{pick(random, words...) + ".go", strings.ToValidUTF8(string(content), "")}
	}
}

var (
	russian = strings.Split("Завтра |в |Иркутске |снег, |ветер |слабый; |ночью |до |минус |20. |"+
		"Поезд |отправляется |с |третьего |пути |(по |расписанию). |Ёлки |и |дороги — |белые. ", "|")
	japanese = strings.Split("明日の|東京は|晴れ、|午後から|雲が|広がる|でしょう。|気温は|20度|です。|"+
		"新幹線は|3番線から|発車します。|ご注文の|コーヒーと|API の|設定を|確認して|ください。", "|")
)

// proseFiles makes files of about size bytes, from pieces of a language in random
// order. If paragraphs is set, they have a line break every few hundred bytes.
func proseFiles(pieces []string, size int, paragraphs bool) func(*rand.Rand) File {
	return func(random *rand.Rand) File {
		var content strings.Builder
		for length := size*3/4 + random.IntN(size/2); content.Len() < length; {
			content.WriteString(pick(random, pieces...))
			if paragraphs && random.IntN(30) == 0 {
				content.WriteByte('\n')
			}
		}
		return File{pick(random, words...) + ".txt", content.String()}
	}
}
