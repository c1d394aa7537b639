package diff_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/generator/diff"
	"github.com/toolgen/toolgen/internal/testmodule"
)

// resultTypes has the types of a result's field, each with a value that is not zero.
var resultTypes = [][2]string{
	{"int", "7"}, {"int8", "7"}, {"float64", "7.5"}, {"string", `"a"`}, {"*string", `new("a")`}, {"bool", "true"},
	{"*int", "new(7)"}, {"[1]int", "[1]int{7}"}, {"[1]string", `[1]string{"a"}`},
	{"struct{ A int }", "struct{ A int }{7}"},
	{"struct{ A, B int }", "struct{ A, B int }{7, 7}"}, {"struct{ A *int }", "struct{ A *int }{new(7)}"},
}

// resultTags has what may follow that type. The last ones hide the field.
var resultTags = []string{
	"`json:\"v\"`", "`json:\"v\"`", "`json:\"v,omitempty\"`", "`json:\"v,omitzero\"`", "`json:\"w\"`",
	"`json:\"v\"` //toolgen:schema readOnly",
	"`json:\"-\"`", "`json:\"v\" jsonschema:\"-\"`", "`json:\"v\"` //toolgen:schema skip",
	"`json:\"v\"` //toolgen:schema writeOnly",
}

// holders has the types that hold the edited struct, and a value of each.
var holders = [][2]string{
	{"= Inner#", "v"}, {"struct{ Inner# }", "Outer#{v}"}, {"[]*Inner#", "Outer#{&v}"},
	{"map[string]Inner#", `Outer#{"k": v}`}, {"struct{ Next *Outer#; Leaf Inner# }", "Outer#{Leaf: v}"},
}

// resultDriver prints what each version's tools return, for a value that is zero and for one that is not.
const resultDriver = `package main

import ("context"; "encoding/json"; "os")
import ("example.com/shop"; "example.com/shop/before"; "github.com/toolgen/toolgen/runtime")

func main() {
	results := map[string][]json.RawMessage{}
	for _, tools := range []*runtime.Toolset{before.NewTools(), shop.NewTools()} {
		for _, tool := range tools.Definitions() {
			for _, arguments := range []string{"{\"full\":false}", "{\"full\":true}"} {
				result := tools.Dispatch(context.Background(), runtime.Call{Name: tool.Name, Arguments: arguments})
				results[tool.Name] = append(results[tool.Name], json.RawMessage(result.Content))
			}
		}
	}
	json.NewEncoder(os.Stdout).Encode(results)
}
`

// observe records the JSON types that a reader finds at each path of a value.
func observe(value any, path string, seen map[string][]string) {
	kind := fmt.Sprintf("%T", value)
	switch value := value.(type) {
	case float64:
		if value == float64(int(value)) {
			kind = "integer"
		}
	case []any:
		for _, item := range value {
			observe(item, path+"[]", seen)
		}
	case map[string]any:
		for key, member := range value {
			observe(member, path+"."+key, seen)
		}
	}
	seen[path] = append(seen[path], kind)
}

// breaksReader reports whether a program that reads the earlier results would fail on the later ones. Each version has
// two: a zero one, and a full one.
func breaksReader(before, after map[string][]string) bool {
	for path, kinds := range before {
		parent := path[:max(strings.LastIndexAny(path, ".["), 0)]
		wasAlwaysThere := len(kinds) == len(before[parent])
		if len(after[path]) == 0 || wasAlwaysThere && len(after[path]) < len(after[parent]) {
			return true
		}
		for _, kind := range after[path] {
			if !slices.Contains(kinds, kind) && (kind != "integer" || !slices.Contains(kinds, "float64")) {
				return true
			}
		}
	}
	return false
}

// The results that the two versions really write say whether an edit breaks a reader or shows a hidden field, and diff
// must agree. Every other type is in another module, where encoding/json writes it.
func TestVerdictsOnResultsFollowWhatIsWritten(t *testing.T) {
	const tools = 120
	random := rand.New(rand.NewPCG(20, 1))
	var own, library [2]string
	edits, wasHidden := make([]string, tools), make([]bool, tools)
	for i := range tools {
		holder, goType := holders[random.IntN(len(holders))], resultTypes[random.IntN(len(resultTypes))]
		for version := range 2 {
			tag := random.IntN(len(resultTags))
			if random.IntN(2) == 0 {
				goType = resultTypes[random.IntN(len(resultTypes))]
			}
			edits[i] += goType[0] + " " + resultTags[tag] + "; "
			wasHidden[i] = wasHidden[i] || version == 0 && tag >= 6
			declarations := fmt.Sprintf("\ntype Inner# struct {\nID int\nV %s %s\n}\ntype Outer# %s\n"+
				"func Make#(full bool) Outer# {\nvar v Inner#\nif full { v.V = %s }\nreturn %s\n}\n",
				goType[0], resultTags[tag], holder[0], goType[1], holder[1])
			number, qualifier := strings.NewReplacer("#", fmt.Sprint(i)), "lib."
			if i%2 == 0 {
				own[version], qualifier = own[version]+number.Replace(declarations), ""
			} else {
				library[version] += number.Replace(declarations)
			}
			own[version] += number.Replace(fmt.Sprintf("\n// Reads.\n//toolgen:tool\n"+
				"func Tool#(full bool) %sOuter# { return %[1]sMake#(full) }\n", qualifier))
		}
	}
	const imports = "\nimport \"example.org/lib\"\n"
	testmodule.Enter(t)
	testmodule.AddLibrary(t, "package lib\n"+library[0])
	testmodule.Write(t, "shop.go", "package shop\n"+imports+own[0])
	generate(t)
	testmodule.Commit(t)
	testmodule.Write(t, "lib/lib.go", "package lib\n"+library[1])
	testmodule.Write(t, "shop.go", "package shop\n"+imports+own[1])
	report := compare(t)

	testmodule.Write(t, "lib/before/lib.go", "package lib\n"+library[0])
	testmodule.Write(t, "before/shop.go", "package before\n"+strings.Replace(imports, "lib", "lib/before", 1)+own[0])
	generate(t)
	testmodule.Write(t, "driver/main.go", resultDriver)
	var results map[string][4]any
	require.NoError(t, json.Unmarshal([]byte(testmodule.Run(t, "go", "run", "./driver")), &results))

	counts := map[diff.Kind]int{}
	for i, edit := range edits {
		name, seen := fmt.Sprint("tool", i), [2]map[string][]string{{}, {}}
		for j, result := range results[name] {
			observe(result, "", seen[j/2])
		}
		full, err := json.Marshal(results[name][3])
		require.NoError(t, err)
		isShown := strings.Contains(string(full), `"v":`) || strings.Contains(string(full), `"w":`)
		for kind, want := range map[diff.Kind]bool{
			diff.Breaking: breaksReader(seen[0], seen[1]), diff.Safety: wasHidden[i] && isShown,
		} {
			got := slices.ContainsFunc(report.Changes, func(c diff.Change) bool { return c.Tool == name && c.Kind == kind })
			if want {
				counts[kind]++
			}
			assert.Equal(t, want, got, "%s of %s: %s%v", kind, name, edit, results[name])
		}
	}
	assert.Greater(t, min(counts[diff.Breaking], counts[diff.Safety]), tools/6)
}

// A library's upgrade changes values that generated code does not write: a union, and structs with marshalers.
func TestUpgradeOfALibrary(t *testing.T) {
	const library = `package lib

import "os"

type Login interface{ isLogin() }

type ByMail struct{ Address string «→; Password string» }

func (*ByMail) isLogin() {}

type Server struct {
	Host string "json:\"host\""
	«→APIKey string "json:\"api_key\""»
}

func (Server) MarshalJSON() ([]byte, error) { return nil, nil }

type Primary struct{ *Server; «→Unwritten int» }

type Plan string

const Free, Paid Plan = "free", "«paid→pro»"

type Account struct {
	Login   Login
	Primary Primary
	Plans   map[string][]Plan
	Mode    os.FileMode
}
`
	edits := regexp.MustCompile(`«([^→]*)→([^»]*)»`)
	testmodule.Enter(t)
	testmodule.AddLibrary(t, edits.ReplaceAllString(library, "$1"))
	testmodule.Write(t, "shop.go", "package shop\n\nimport \"example.org/lib\"\n\n"+
		"// Gets it.\n//\n//toolgen:tool\nfunc Get() *lib.Account { return nil }\n")
	generate(t)
	assert.NotContains(t, testmodule.Read(t, "tools_gen.json"), "ModeDir")
	testmodule.Commit(t)
	testmodule.Write(t, "lib/lib.go", edits.ReplaceAllString(library, "$2"))
	assert.Equal(t, []string{
		"safety get result.Login(ByMail).Password: the field is new, and looks like a secret",
		"safety get result.Primary.api_key: the field is new, and looks like a secret",
		`breaking get result.Plans[][]: the value of "Paid" changed from "paid" to "pro"`,
	}, lines(compare(t).Changes))
}
