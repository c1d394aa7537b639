package codec_test

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/codec/internal/fixture"
)

// forEachCall runs check on n calls to each tool, all valid by its schema.
func forEachCall(t *testing.T, n uint64, check func(t *testing.T, s subject, a author, call any)) {
	t.Helper()
	for _, s := range subjects() {
		t.Run(s.name, func(t *testing.T) {
			for seed := range n {
				a := newAuthor(s, seed)
				check(t, s, a, a.call(s))
			}
		})
	}
}

// canonical returns a value with one spelling for each number, and without the
// members that a tool may add or omit on the way back: defaults, zeros and nulls.
func canonical(value any) any {
	switch value := value.(type) {
	case json.Number:
		return json.Number(rational(value).RatString())
	case []any:
		list := make([]any, len(value))
		for i, item := range value {
			list[i] = canonical(item)
		}
		return list
	case map[string]any:
		object := map[string]any{}
		for key, member := range value {
			member = canonical(member)
			isWideZero := wideField.MatchString(key) && member == json.Number("0")
			isDefault := key == "scale" && member == json.Number("1") || key == "f69" && member == json.Number("69")
			if !isWideZero && !isDefault && (member != nil || key != "any" && key != "maybe") {
				object[key] = member
			}
		}
		return object
	}
	return value
}

var wideField = regexp.MustCompile(`^f\d\d$`)

func TestWhatTheSchemaAcceptsArrivesUnchanged(t *testing.T) {
	forEachCall(t, 150, func(t *testing.T, s subject, a author, call any) {
		sent := a.write(call, style{})
		result := dispatch(s.name, sent)
		require.NoError(t, result.Err, sent)
		require.Empty(t, result.Repairs, sent)
		require.Equal(t, canonical(call), canonical(parse(result.Content)), sent)
		require.NoError(t, s.output.Validate(parse(result.Content)), sent)
	})
}

func TestArgumentsEqualThoseOfEncodingJSON(t *testing.T) {
	compare := map[string]func(*testing.T, string, string){
		"scalars":      compareDecoding[fixture.Scalars],
		"limits":       compareDecoding[fixture.Limits],
		"create_order": compareDecoding[fixture.Order],
		"lists":        compareDecoding[fixture.Lists],
		"maps":         compareDecoding[fixture.Maps],
		"record":       compareDecoding[fixture.Record],
		"tree":         compareDecoding[fixture.Tree],
	}
	// encoding/json refuses 5.0 for an integer, and rounds a long one in an interface.
	departure := regexp.MustCompile(`5\.0|2\.5e3|1E1|2\.5E\+21|\d{16}`)
	for _, s := range subjects() {
		for seed := uint64(0); compare[s.name] != nil && seed < 100; seed++ {
			a := newAuthor(s, seed)
			compare[s.name](t, s.name, departure.ReplaceAllString(marshal(a.call(s)), "5"))
		}
	}
}

func compareDecoding[T any](t *testing.T, tool, sent string) {
	t.Helper()
	var want T
	require.NoError(t, json.Unmarshal([]byte(sent), &want), sent)
	require.Equal(t, want, received[T](t, tool, sent), sent)
}

// beyondSchema matches the faults that a schema cannot foresee. The manual lists them.
var beyondSchema = regexp.MustCompile(strings.Join([]string{
	`must be at (most 9223372036854775807|most 18446744073709551615|least -9223372036854775808);`,
	`is too large or too close to zero`,
	`^(quoted_uint: |by_uint\.\d+: the key )must be at most 255;`,
	`^(wait|link|address|colour): |^by_colour`,
	`^(when: |by_time.*: the key )must be a date and time`,
	`is given more than once`,
	// The validator takes more than these formats' grammars do, such as "-0" for the seconds.
	`^(date-time|time|duration|hostname|email|uri): must be an? [^;]*; got "`,
}, "|"))

// checkCall makes any call, checks what holds for all, and returns its result.
func checkCall(t *testing.T, s subject, sent string) runtime.Result {
	t.Helper()
	result := dispatch(s.name, sent)
	if result.Err != nil {
		require.NotEmpty(t, faults(result), "%q: %v", sent, result.Err)
		require.LessOrEqual(t, len(faults(result)), 20)
		return result
	}
	require.True(t, json.Valid([]byte(result.Content)), "%q", sent)
	require.True(t, len(result.Repairs) > 0 || json.Valid([]byte(sent)), "%q", sent)
	return result
}

func TestWhatReachesAToolSatisfiesTheSchema(t *testing.T) {
	var ran, repaired, refused int
	forEachCall(t, 300, func(t *testing.T, s subject, a author, call any) {
		mutant := a.mutate(call)
		sent := a.write(mutant, style{})
		if result := checkCall(t, s, sent); result.Err == nil && len(result.Repairs) == 0 {
			require.NoError(t, s.validate(mutant), sent)
		} else if s.parameters.Validate(mutant) == nil {
			require.Error(t, result.Err, "%s was valid, but had repairs %v", sent, result.Repairs)
			require.Empty(t, slices.DeleteFunc(faults(result), beyondSchema.MatchString), sent)
		}

		spoiled := []byte(sent)
		spoiled[a.IntN(len(spoiled))] = pick(a.Rand, []byte(`{}[]",:'\ 019-.eTn`+"\n\xff"))
		for _, sent := range []string{
			sent, string(spoiled), a.write(call, style{true, true}), a.write(mutant, style{true, true}),
		} {
			switch result := checkCall(t, s, sent); {
			case result.Err != nil:
				refused++
			case len(result.Repairs) > 0:
				repaired++
				fallthrough
			default:
				ran++
				requireEchoIsValid(t, s, sent, result)
			}
		}
	})
	assert.Greater(t, min(ran-repaired, repaired, refused), 1000, "each outcome must be common")
}

// requireEchoIsValid checks what reached a tool against both of its schemas.
func requireEchoIsValid(t *testing.T, s subject, sent string, result runtime.Result) {
	t.Helper()
	echo := parse(result.Content)
	require.NoError(t, s.output.Validate(echo), "%q", sent)
	err := s.validate(echo)
	// Items that differ as sent can be equal once they are rounded or have their defaults.
	if err != nil && strings.Contains(err.Error(), "are equal") &&
		(strings.Contains(err.Error(), "'/sketches'") || longNumber.MatchString(sent)) {
		return
	}
	require.NoError(t, err, "%q", sent)
}

// longNumber matches a number with more digits than a float of its size keeps.
var longNumber = regexp.MustCompile(`[\d.]{16}|[eE]-0*3\d\d`)

func TestSlipsOfSyntaxChangeNoValue(t *testing.T) {
	forEachCall(t, 60, func(t *testing.T, s subject, a author, call any) {
		want := canonical(call)
		for _, sent := range wrappings(a.write(call, style{syntax: true})) {
			result := dispatch(s.name, sent)
			require.NoError(t, result.Err, sent)
			require.Equal(t, want, canonical(parse(result.Content)), sent)
		}
	})
}

func TestNoPrefixOfACallRuns(t *testing.T) {
	forEachCall(t, 4, func(t *testing.T, s subject, a author, call any) {
		valid, slipped := a.write(call, style{}), a.write(call, style{syntax: true})
		for _, whole := range slices.Concat(wrappings(valid), wrappings(slipped)) {
			require.NoError(t, dispatch(s.name, whole).Err, whole)
			for n := 1; n < len(whole); n += 1 + len(whole)/1000 {
				if result := dispatch(s.name, whole[:n]); result.Outcome != runtime.NotRun || faults(result) == nil {
					t.Fatalf("%q gave %q", whole[:n], result.Content)
				}
			}
		}
		// Nor does a whole wrapping around a part of a call.
		inner := marshal(call)
		for n := 1; n < len(inner); n += 1 + len(inner)/200 {
			for _, sent := range wrappings(inner[:n]) {
				if result := dispatch(s.name, sent); result.Outcome != runtime.NotRun {
					t.Fatalf("%q gave %q", sent, result.Content)
				}
			}
		}
	})
}
