package toolsearch_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/toolsearch"
)

// define returns a tool for each line of the form "name: description".
func define(lines ...string) []runtime.Definition {
	var tools []runtime.Definition
	for _, line := range lines {
		name, description, _ := strings.Cut(line, ": ")
		tools = append(tools, runtime.Definition{Name: name, Description: description, Parameters: []byte(`{}`)})
	}
	return tools
}

func names(tools []runtime.Definition) []string {
	var names []string
	for _, tool := range tools {
		names = append(names, tool.Name)
	}
	return names
}

// assertFirst checks the best tool for each query.
func assertFirst(t *testing.T, tools []runtime.Definition, want map[string]string) {
	t.Helper()
	index := toolsearch.NewIndex(tools)
	for query, name := range want {
		assert.Equal(t, []string{name}, names(index.Search(query, 1)), query)
	}
}

func TestEnglish(t *testing.T) {
	assertFirst(t, define(
		"turn_off: Switches a lamp.",
		"turn_on: Switches a lamp.",
		"listPullRequests: Shows what is waiting for review.",
		"parseHTTPHeader: Takes one apart.",
		"get_repository: Returns a project on GitHub.",
		"delete_repository: Cannot be undone.",
		"login: Starts a session.",
		"download: Saves what is at a URL.",
		"help_center: Articles for customers.",
		"restart_pod: Replaces a container.",
		"refund: Returns money for deliveries.",
	), map[string]string{
		"turn the lamp on":              "turn_on",
		"turn the lamp off":             "turn_off",
		"pull request":                  "listPullRequests",
		"any PRs?":                      "listPullRequests",
		"http":                          "parseHTTPHeader",
		"github":                        "get_repository",
		"remove the repo":               "delete_repository",
		"log in":                        "login",
		"www.example.com/a":             "download",
		"help":                          "help_center",
		"pod":                           "restart_pod",
		"Could you please help? A POD!": "restart_pod",
		"refunding":                     "refund",
		"ＲＥＦＵＮＤ\r\n":                    "refund",
		"\ufeffdelivery":                "refund",
	})
}

func TestMisspeltAndCompoundWords(t *testing.T) {
	tools := define("forecast: Gives the weather.", "unlock: Opens a thread again.", "tasks: Lists them.", "cart: Shop.")
	assertFirst(t, tools, map[string]string{
		"waether": "forecast", "wether": "forecast", "weeather": "forecast", "wrather": "forecast",
		"locking": "unlock", "subtask": "tasks",
	})
	assert.Empty(t, toolsearch.NewIndex(tools).Search("cat", 1), "a short word is not a mistake for another")
}

func TestProperNounCountsForLess(t *testing.T) {
	assertFirst(t, define("a: Finds a castle.", "b: Finds a train."), map[string]string{
		"a train to Castle Rock": "b", "the castle near Train Street": "a",
	})
}

func TestRussian(t *testing.T) {
	assertFirst(t, define(
		"a: Возвращает прогноз погоды для города.",
		"b: Отменяет заказ покупателя.",
		"c: Показывает список заказов покупателя.",
		"d: Создаёт счёт на оплату.",
		"e: Отслеживание посылок.",
	), map[string]string{
		"Какая погода в Москве?": "a",
		"отменить заказы":        "b",
		"покажи мои заказы":      "c",
		"создать счет":           "d",
		"где моя посылка":        "e",
	})
}

func TestCzech(t *testing.T) {
	assertFirst(t, define(
		"a: Vrátí předpověď počasí pro město.",
		"b: Zruší objednávku zákazníka.",
		"c: Vypíše seznam objednávek zákazníka.",
		"d: Zjistí zůstatek na účtu.",
		"e: Změní cenu zboží.",
		"f: Přehled plateb.",
	), map[string]string{
		"Jaké je počasí v Brně?": "a",
		"predpoved pocasi":       "a",
		"poc\u030Casi\u0301":     "a",
		"zrušit objednávky":      "b",
		"seznamy objednávky":     "c",
		"můj účet":               "d",
		"ceny":                   "e",
		"platba":                 "f",
	})
}

func TestScriptsWithoutSpaces(t *testing.T) {
	assertFirst(t, define(
		"a: 指定した都市の天気予報を取得します。",
		"b: 顧客の注文をキャンセルします。",
		"c: 顧客の注文の一覧を表示します。",
		"d: Slackにメッセージを送信します。",
		"e: 本を探します。",
		"g: 事前に確認してください。",
		"f: 항공편을 예약합니다.",
	), map[string]string{
		"東京の天気は？":      "a",
		"注文をキャンセルしたい":  "b",
		"ｷｬﾝｾﾙ":        "b",
		"注文一覧":         "c",
		"slack":        "d",
		"メッセージを送ってほしい": "d",
		"本を見せてください":    "e",
		"本":            "e",
		"항공편 예약해줘":     "f",
	})
}

func TestEveryPartOfADefinitionIsSearched(t *testing.T) {
	tools := define("other: Does nothing.", "target: Does something.", "broken: Has a malformed schema.")
	tools[1].Title = "Walrus"
	tools[1].Output = json.RawMessage(`{"properties": {"heron": {}}}`)
	tools[1].Parameters = json.RawMessage(`{"type": "object", "additionalProperties": false, "properties": {
		"badgerCount": {"description": "Of otters."},
		"list": {"items": {"anyOf": [{"enum": ["lynx", 1, null]}, {"const": "bison"}, true]}},
		"enum": {"additionalProperties": {"properties": {"marten": {"$ref": "#/$defs/x"}}}}
	}, "$defs": {"x": {"title": "Gecko"}}}`)
	tools[2].Parameters = json.RawMessage(`{"properties": [`)
	want := map[string]string{"malformed": "broken"}
	for word := range strings.FieldsSeq("walrus heron badger otter lynx bison marten gecko") {
		want[word] = "target"
	}
	assertFirst(t, tools, want)
	assert.Empty(t, toolsearch.NewIndex(tools).Search("object properties", 5), "keywords are not text")
}

func TestExactNamesComeFirst(t *testing.T) {
	index := toolsearch.NewIndex(define(
		"get_order_order: Gets an order. Get order, get order.",
		"get_order: Looks at a purchase, with its lines, its address and its history.",
		"search_flights: Searches flights.",
		"search: The web.",
	))
	assert.Equal(t, []string{"get_order"}, names(index.Search("get_order", 1)))
	assert.Equal(t, []string{"get_order", "search_flights"}, names(index.Search("`search_flights`,get_order", 2)))
	assert.Equal(t, []string{"search"}, names(index.Search(" search ", 1)))
	assert.Equal(t, []string{"search_flights"}, names(index.Search("search for a flight", 1)))
}

func TestQueryOfANamesOwnWordsFindsIt(t *testing.T) {
	assertFirst(t, define(
		"search_order_notes: Searches orders by notes. Search orders here.",
		"orders_search: Looks for purchases.",
		"list_orders: Lists all, with no search.",
	), map[string]string{"search the orders": "orders_search"})
}

func TestLimitsAndTies(t *testing.T) {
	index := toolsearch.NewIndex(define("x: The order.", "b: The order.", "z: The order.", "order: The order."))
	assert.Equal(t, []string{"order", "x", "b", "z"}, names(index.Search("orders", 100)))
	assert.Equal(t, []string{"order", "x"}, names(index.Search("orders", 2)))
	for _, query := range []string{"", " ?! ", "the zebra", "\xff\xfe", strings.Repeat("order", 1000)} {
		assert.Empty(t, index.Search(query, 5), query)
	}
	assert.Empty(t, index.Search("order", 0))
	assert.Empty(t, index.Search("order", -1))
	assert.Empty(t, toolsearch.NewIndex(nil).Search("order", 5))
}

func FuzzSearch(f *testing.F) {
	f.Add("getHTTPUser2 počasí 天気ー ёж", `{"properties": {"a": {"enum": ["b"]}}}`)
	f.Add("\xff\u0301İ ﬁ", `[`)
	f.Fuzz(func(t *testing.T, text, schema string) {
		index := toolsearch.NewIndex([]runtime.Definition{
			{Name: text, Description: text, Parameters: []byte(schema)},
			{Name: "known_tool"},
		})
		require.Contains(t, names(index.Search(text+" known_tool", 2)), "known_tool")
	})
}

// phrases returns a source of made-up text, whose words have about the frequencies of a real language's.
func phrases() func(words int, separator string) string {
	random := rand.New(rand.NewPCG(1, 2))
	vocabulary := make([]string, 20_000)
	for i := range vocabulary {
		for range 2 + random.IntN(3) {
			vocabulary[i] += string("bcdfgklmnprstvz"[random.IntN(15)]) + string("aeiou"[random.IntN(5)])
		}
	}
	zipf := rand.NewZipf(random, 1.1, 3, uint64(len(vocabulary)-1))
	return func(words int, separator string) string {
		phrase := make([]string, words)
		for i := range phrase {
			phrase[i] = vocabulary[zipf.Uint64()]
		}
		return strings.Join(phrase, separator)
	}
}

func BenchmarkIndex(b *testing.B) {
	for _, size := range []int{1000, 10_000} {
		phrase, tools := phrases(), make([]runtime.Definition, size)
		for i := range tools {
			var properties []string
			for range 1 + i%8 {
				properties = append(properties, fmt.Sprintf(`%q: {"description": %q}`, phrase(2, "_"), phrase(10, " ")))
			}
			schema := `{"properties": {` + strings.Join(properties, ",") + `}}`
			tools[i] = runtime.Definition{Name: phrase(3, "_"), Description: phrase(25, " "), Parameters: []byte(schema)}
		}
		b.Run(fmt.Sprint("input=build/with=x", size/1000), func(b *testing.B) {
			for b.Loop() {
				toolsearch.NewIndex(tools)
			}
		})
		b.Run(fmt.Sprint("input=search/with=x", size/1000), func(b *testing.B) {
			index, queries := toolsearch.NewIndex(tools), make([]string, 256)
			for i := range queries {
				queries[i] = phrase(2+i%10, " ")
			}
			for i := 0; b.Loop(); i++ {
				index.Search(queries[i%len(queries)], 5)
			}
		})
	}
}
