package validation

import (
	"context"
	"encoding/json"
	"maps"
	"math/rand/v2"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/go-playground/validator/v10"
	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/testdata/libraries/internal/check"
)

var (
	validateTags = validator.New(validator.WithRequiredStructEnabled())
	bindingTags  = validator.New()
)

func init() { bindingTags.SetTagName("binding") }

const validCall = `{"author":"ab","name":" ","login":"ab","late":"a","title":"","speed":"a b","blank":"a","either":"ab",
	"id":"6BA7B810-9dad-11d1-80b4-00c04fd430c8","seats":-1,"count":16,"debt":-1,"floor":0,"exactly":2,"price":2.5,
	"delta":-1,"agreed":true,"chosen":false,"pause":"1s","due":"2999-01-01T00:00:00Z","born":"1999-01-01T00:00:00Z",
	"owner":"6ba7b810-9dad-11d1-80b4-00c04fd430c8","data":"YQ==","extra":0,"teams":[],"pair":[1,1],
	"window":{"to":1},"home":{"zip":"abc"},"office":{"zip":"žlu"}}`

// randomJSON returns a value of a type that is near the bounds of the rules.
func randomJSON(r *rand.Rand, t reflect.Type) string {
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	several := func(n int, item func(i int) string) string {
		items := make([]string, n)
		for i := range items {
			items[i] = item(i)
		}
		return strings.Join(items, ",")
	}
	switch t {
	case reflect.TypeFor[time.Duration]():
		return pick(`"0s"`, `"0h0m"`, `"999ms"`, `"1s"`, `"1h"`, `"60m"`, `"61m"`, `"-1s"`)
	case reflect.TypeFor[time.Time]():
		return pick(`"0001-01-01T00:00:00Z"`, `"1999-01-01T00:00:00+02:00"`, `"2999-01-01T00:00:00Z"`)
	case reflect.TypeFor[uuid.UUID]():
		return pick(`"`+uuid.Nil.String()+`"`, `"`+uuid.NameSpaceURL.String()+`"`)
	case reflect.TypeFor[[]byte]():
		return pick(`""`, `"YQ=="`, `"YWI="`, `"YWJj"`)
	case reflect.TypeFor[Window]():
		return pick(`{}`, `{"from":0}`, `{"from":0,"to":1}`, `{"from":1}`)
	case reflect.TypeFor[Address]():
		zip, note := `"zip":`+pick(`"abc"`, `"abc"`, `"xyz"`, `"ab"`, `""`), `"note":`+pick(`""`, `"abc"`, `"abcd"`)
		return "{" + pick("", zip, zip, note, zip+","+note) + "}"
	}
	switch t.Kind() {
	case reflect.Pointer:
		return randomJSON(r, t.Elem())
	case reflect.String:
		return strconv.Quote(pick("", "", "a", "ab", "ž€", "abc", "a b", "a,b", "abcd", "žluťá", "abcdef", "'a b'",
			"a@b.co", "a@localhost", "https://a.b", "https:/x", uuid.NameSpaceDNS.String()))
	case reflect.Bool:
		return pick("true", "false")
	case reflect.Float32, reflect.Float64:
		return pick("0", "0.0", "-0.5", "0.0999", "0.1", "0.10000000001", "1", "2", "2.5", "2.6")
	case reflect.Interface:
		return pick("null", "0", `""`, "[]")
	case reflect.Slice:
		return "[" + several(r.IntN(4), func(int) string { return randomJSON(r, t.Elem()) }) + "]"
	case reflect.Array:
		return "[" + several(t.Len(), func(int) string { return randomJSON(r, t.Elem()) }) + "]"
	case reflect.Map:
		return "{" + several(r.IntN(4), func(i int) string {
			return `"` + pick("", "k", "k") + strconv.Itoa(i) + `":` + randomJSON(r, t.Elem())
		}) + "}"
	}
	return pick("0", "0", "1", "-1", "2", "16", "17", "18")
}

var durationText = regexp.MustCompile(`"-?\d+(ms|s|m|h|h0m)"`)

// verdict returns what encoding/json and the validator make of a call.
func verdict(arguments []byte) error {
	arguments = durationText.ReplaceAllFunc(arguments, func(quoted []byte) []byte {
		duration, _ := time.ParseDuration(strings.Trim(string(quoted), `"`))
		return strconv.AppendInt(nil, int64(duration), 10)
	})
	var every Every
	if err := json.Unmarshal(arguments, &every); err != nil {
		return err
	}
	if err := validateTags.Struct(every); err != nil {
		return err
	}
	return bindingTags.Struct(every)
}

// changedCall returns the valid call with some members replaced, or left out if they are empty.
func changedCall(t *testing.T, changes map[string]json.RawMessage) []byte {
	var members map[string]json.RawMessage
	require.NoError(t, json.Unmarshal([]byte(validCall), &members))
	maps.Copy(members, changes)
	maps.DeleteFunc(members, func(_ string, value json.RawMessage) bool { return len(value) == 0 })
	arguments, err := json.Marshal(members)
	require.NoError(t, err)
	return arguments
}

func TestToolRunsExactlyWhenTheValidatorAccepts(t *testing.T) {
	tools, r := NewTools(), rand.New(rand.NewPCG(1, 2))
	for _, field := range reflect.VisibleFields(reflect.TypeFor[Every]()) {
		name, outcomes := field.Tag.Get("json"), map[bool]int{}
		if field.Anonymous {
			continue
		}
		for i := range 100 {
			value := ""
			if i > 0 {
				value = randomJSON(r, field.Type)
			}
			arguments := changedCall(t, map[string]json.RawMessage{name: json.RawMessage(value)})
			result := tools.Dispatch(t.Context(), runtime.Call{Name: "check", Arguments: string(arguments)})
			err := verdict(arguments)
			require.Equal(t, err == nil, result.Err == nil, "%s=%s\nvalidator: %v\ntool: %s", name, value, err, result.Content)
			outcomes[err == nil]++
		}
		if field.Tag.Get("validate") != "-" {
			assert.Len(t, outcomes, 2, "%s must be tried on both sides of its rules", name)
		}
	}
}

func TestAddressesAndURLsAgreeWithTheValidator(t *testing.T) {
	tools, r := NewTools(), rand.New(rand.NewPCG(3, 4))
	join := func(most int, parts string) (text string) {
		choices := strings.Split(parts, "·")
		for range 1 + r.IntN(most) {
			text += choices[r.IntN(len(choices))]
		}
		return text
	}
	accepted := map[string]int{}
	for range 3000 {
		for name, text := range map[string]string{
			"email": join(2, `a·a·Z·1·ž·.·+··"·"a b"·"\""· ·@·😀·(`) + "@" + join(3, `a·a·a·1·ž·.·-·~·_·`) + "." +
				join(2, `co·co·co·1·.·-·ž`),
			"site": join(1, `https·FILE·mailto·1· ·`) + join(1, `:·://·://·/`) + join(3, `a.b·/·#·x·?·:80·:x·%·%41· ·ž·@·[::1]`),
		} {
			quoted, _ := json.Marshal(text)
			arguments := changedCall(t, map[string]json.RawMessage{name: quoted})
			result := tools.Dispatch(t.Context(), runtime.Call{Name: "check", Arguments: string(arguments)})
			err := verdict(arguments)
			require.Equal(t, err == nil, result.Err == nil, "%s\nvalidator: %v\ntool: %s", quoted, err, result.Content)
			if err == nil {
				accepted[name]++
			}
		}
	}
	assert.Greater(t, min(accepted["email"], accepted["site"]), 100)
}

func TestSchemaShowsTheRules(t *testing.T) {
	check.Runs(t, NewTools(), "check", validCall)
	var schema struct{ Properties map[string]json.RawMessage }
	require.NoError(t, json.Unmarshal(NewTools().Definitions()[0].Parameters, &schema))
	for name, want := range map[string]string{
		"name":   `{"type": "string", "minLength": 1}`,
		"login":  `{"type": "string", "minLength": 2, "maxLength": 4}`,
		"site":   `{"type": "string", "format": "uri"}`,
		"blank":  `{"type": "string", "enum": ["a"]}`,
		"seats":  `{"type": "integer", "not": {"const": 0}}`,
		"count":  `{"type": "integer", "minimum": 1, "maximum": 16}`,
		"price":  `{"type": "number", "exclusiveMinimum": 0, "maximum": 2.5}`,
		"agreed": `{"type": "boolean", "enum": [true]}`,
		"due":    `{"type": "string", "format": "date-time", "description": "It must be in the future."}`,
		"window": `{"type": "object", "minProperties": 1, "additionalProperties": false,
			"description": "Has no rule of its own.\nGive at least one field a value that is not empty, zero or false.",
			"properties": {"from": {"type": "integer"}, "to": {"type": "integer"}}}`,
		"tags": `{"type": "array", "minItems": 1, "maxItems": 2, "uniqueItems": true,
			"items": {"type": "string", "minLength": 2}}`,
	} {
		assert.JSONEq(t, want, string(schema.Properties[name]), name)
	}
}

func TestRulesOnToolgensOwnForms(t *testing.T) {
	save := func(members string) runtime.Result {
		if !strings.Contains(members, `"name"`) {
			members += `,"name":"","team":0`
		}
		arguments := "{" + strings.TrimPrefix(members, ",") + "}"
		return NewTools().Dispatch(t.Context(), runtime.Call{Name: "save", Arguments: arguments})
	}
	assert.Contains(t, save(``).Content, `"name":"","age":null,"amount":null,"team":0`)
	assert.Contains(t, save(``).Content, `"size":20`)
	for _, members := range []string{
		`"age":null`, `"age":18`, `"amount":0.01`, `"role":"guest"`, `"role":""`, `"priority":"none"`, `"priority":"high"`,
		`"serial":"0"`, `"serial":"10"`, `"limit":9`,
	} {
		assert.NoError(t, save(members).Err, members)
	}
	for members, fault := range map[string]string{
		`"name":null,"team":1`:    "name: must be a string",
		`"name":"abcd","team":1`:  "name: must have at most 3",
		`"name":"a","team":null`:  "team: must be an integer",
		`"name":"a"`:              "team: is required",
		`"age":17`:                "age: must be at least 18",
		`"amount":0`:              "amount: must be greater than 0",
		`"places":[{"zip":"ab"}]`: "places[0].zip: must have at least 3",
		`"role":"member"`:         `role: must be one of "admin", "guest"`,
		`"priority":"low"`:        `priority: must be one of "none", "high"`,
		`"size":0`:                "size: must not be zero",
		`"serial":"9"`:            "serial: must be at least 10",
		`"limit":0`:               "limit: must be at least 1",
		`"limit":10`:              "limit: must be at most 9",
	} {
		assert.Contains(t, save(members).Content, fault)
	}
}

func TestOnlyTheHostLearnsThatItsValueBreaksARule(t *testing.T) {
	for id, cause := range map[int64]string{7: "", 0: "must not be zero", 1: "Account is required", 100: "at most 99"} {
		ctx := context.WithValue(t.Context(), UserKey{}, id)
		result := NewTools().Dispatch(ctx, runtime.Call{Name: "send", Arguments: `{"amount":1}`})
		if cause == "" {
			require.NoError(t, result.Err)
			continue
		}
		assert.Equal(t, runtime.NotRun, result.Outcome)
		assert.ErrorContains(t, result.Err, cause)
		assert.NotContains(t, result.Content, "From")
	}
}
