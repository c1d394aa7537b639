package protobuf

import (
	"bytes"
	"encoding/json"
	"math"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/anypb"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/testdata/libraries/internal/check"
	"github.com/toolgen/toolgen/testdata/libraries/protobuf/legacypb"
	"github.com/toolgen/toolgen/testdata/libraries/protobuf/opaquepb"
	"github.com/toolgen/toolgen/testdata/libraries/protobuf/openpb"
)

var (
	prototypes = map[string]proto.Message{
		ToolOpenOrder: new(openpb.Order), ToolOpaqueOrder: new(opaquepb.Order), ToolQuery: new(legacypb.Query),
	}
	asInResults = protojson.MarshalOptions{UseProtoNames: true, EmitDefaultValues: true}
)

func marshal(t testing.TB, options protojson.MarshalOptions, message proto.Message) string {
	data, err := options.Marshal(message)
	require.NoError(t, err)
	var compact bytes.Buffer
	require.NoError(t, json.Compact(&compact, data))
	return compact.String()
}

func TestWhateverProtojsonWritesIsReadAndWrittenAlike(t *testing.T) {
	mirror := new(Mirror)
	tools := NewTools(mirror)
	for tool, prototype := range prototypes {
		for seed := range uint64(200) {
			a := newAuthor(seed)
			message := a.like(prototype)
			arguments := marshal(t, protojson.MarshalOptions{
				UseProtoNames: a.IntN(4) > 0, UseEnumNumbers: a.IntN(4) == 0, EmitDefaultValues: a.IntN(2) == 0,
			}, message)
			result := check.Runs(t, tools, tool, arguments)
			require.True(t, proto.Equal(message, mirror.Received), "%s, seed %d: %s", tool, seed, arguments)
			require.Equal(t, marshal(t, asInResults, message), result, "%s, seed %d", tool, seed)
		}
	}
}

var scalarValue = regexp.MustCompile(`:("(\\.|[^"\\])*"|[-\w.+]+|\{\}|\[\])`)

var replacements = strings.Fields(`null true -1 1 1.5 2e3 4294967296 1e39 {} [] [null]
	"" "7" "x" "-_8" "3s" "STATE_SETTLED" "0000-01-01T00:00:00Z"`)

func TestACallRunsOnlyOnWhatProtojsonReads(t *testing.T) {
	mirror := new(Mirror)
	tools := NewTools(mirror)
	ran, refused := 0, 0
	for tool, prototype := range prototypes {
		for seed := range uint64(600) {
			a := newAuthor(seed)
			arguments := marshal(t, protojson.MarshalOptions{UseProtoNames: true}, a.like(prototype))
			values := scalarValue.FindAllStringIndex(arguments, -1)
			if len(values) == 0 {
				continue
			}
			value := pick(a, values...)
			arguments = arguments[:value[0]+1] + pick(a, replacements...) + arguments[value[1]:]

			want := prototype.ProtoReflect().New().Interface()
			verdict := protojson.Unmarshal([]byte(arguments), want)
			result := tools.Dispatch(t.Context(), runtime.Call{Name: tool, Arguments: arguments})
			switch {
			case result.Outcome == runtime.NotRun:
				refused++
				// Only here is toolgen stricter: an enum takes no number that lacks a name.
				assert.True(t, verdict != nil || strings.Contains(result.Content, "must be one of"), result.Content)
			case verdict != nil:
				assert.NotEmpty(t, result.Repairs, "%s: %v", arguments, verdict)
			default:
				ran++
				assert.True(t, proto.Equal(want, mirror.Received), arguments)
			}
		}
	}
	assert.Greater(t, min(ran, refused), 300)
}

func TestAResultIsAValidArgument(t *testing.T) {
	tools := NewTools(new(Mirror)).Exact()
	for seed := range uint64(50) {
		written := marshal(t, asInResults, newAuthor(seed).like(new(openpb.Order)))
		assert.Equal(t, written, check.Runs(t, tools, ToolOpenOrder, written))
	}
}

func TestRepairsAndRefusals(t *testing.T) {
	tools := NewTools(new(Mirror))
	for _, tool := range []string{ToolOpenOrder, ToolOpaqueOrder} {
		const slips = `{"wait":"1h30m0.25s","state":"state_paid","history":[-1],"card":null,"cash":{}}`
		result := check.Runs(t, tools, tool, slips)
		assert.Equal(t, `["5400.250s","STATE_PAID",["STATE_LOST"],{}]`, gjson.Get(result, "[wait,state,history,cash]").Raw)

		assert.Equal(t, "Error: invalid arguments for "+tool+`; the tool did not run.
- state: must be one of "STATE_UNSPECIFIED", "STATE_PAID", "STATE_SETTLED", "STATE_LOST"; got 999
- parts[0].cash: cannot be given together with "card"; keep one of them
- wait: must be a duration in seconds, such as "90s" or "0.5s"; got 90
- photo: must be base64; got "*"
- serial: must be at least 0; got -1`,
			check.Refused(t, tools, tool, `{"state":999,"parts":[{"card":"1","cash":{}}],"wait":90,"photo":"*","serial":-1}`))

		flood := `{"parts":[{}` + strings.Repeat(",{}", 1<<20) + `]}`
		assert.Contains(t, check.Refused(t, tools, tool, flood), "MiB of memory")
	}
	refusal := check.Refused(t, tools, ToolQuery, `{"Filter":[{}]}`)
	assert.Contains(t, refusal, "Filter[0].field: is required\n- text: is required")
}

func TestSchemasHaveTheCommentsOfBothAPIs(t *testing.T) {
	for _, definition := range NewTools(nil).Definitions() {
		if definition.Name == ToolOpenOrder || definition.Name == ToolOpaqueOrder {
			properties := gjson.GetBytes(definition.Parameters, "properties")
			assert.Equal(t, "What the customer calls it.", properties.Get("display_name.description").Str)
			assert.Contains(t, properties.Get("card.description").Str, "The last digits of the card.\nGive at most one")
			assert.Contains(t, string(definition.Parameters), "STATE_PAID: The money has arrived.")
			assert.False(t, gjson.GetBytes(definition.Parameters, "required").Exists())
		}
	}
}

func TestResultsThatNoArgumentCouldBe(t *testing.T) {
	tools := NewTools(&Mirror{Reply: &openpb.Order{State: 999, Price: math.NaN()}})
	assert.Equal(t, `[999,"NaN"]`, gjson.Get(check.Runs(t, tools, ToolOpenOrder, `{}`), "[state,price]").Raw)

	tools = NewTools(&Mirror{Reply: (*openpb.Order)(nil)})
	assert.Equal(t, "null", check.Runs(t, tools, ToolOpenOrder, `{}`))

	tools = NewTools(&Mirror{Reply: &openpb.Order{PlacedAt: &timestamppb.Timestamp{Nanos: -1}}})
	result := tools.Dispatch(t.Context(), runtime.Call{Name: ToolOpenOrder, Arguments: `{}`})
	assert.Equal(t, runtime.Failed, result.Outcome)
}

func TestHiddenFields(t *testing.T) {
	const secrets = `{"name":"a","password_hash":"secret","commit":{"token":"c0ffee"},
		"friends":[{"token":"secret"},{"owner":{"password_hash":"secret"}}],"by_id":{"-1":{"password_hash":"secret"}}}`
	for tool, user := range map[string]proto.Message{ToolOpenUser: new(openpb.User), ToolOpaqueUser: new(opaquepb.User)} {
		require.NoError(t, protojson.Unmarshal([]byte(secrets), user))
		packed, err := anypb.New(user)
		require.NoError(t, err)
		details := user.ProtoReflect().Descriptor().Fields().ByName("details")
		proto.Merge(user.ProtoReflect().Mutable(details).Message().Interface(), packed)

		mirror := &Mirror{Reply: user}
		result := check.Runs(t, NewTools(mirror), tool, `{"name":"ada","token":"sent"}`)
		assert.NotRegexp(t, "secret|password_hash", result)
		assert.Equal(t, `["c0ffee","a"]`, gjson.Get(result, "[commit.token,details.name]").Raw)
		assert.Contains(t, marshal(t, asInResults, mirror.Received), `"token":"sent"`)

		refusal := check.Refused(t, NewTools(mirror), tool, `{"passwordHash":"x","details":{},"owner":{"name":"a"}}`)
		for _, fault := range []string{"passwordHash: is not", "details: is not", "owner.name: must", "name: is req"} {
			assert.Contains(t, refusal, "- "+fault)
		}
	}
}

func TestKeywordsFromThePackage(t *testing.T) {
	for tool, reply := range map[string]proto.Message{
		ToolOpenTransfer: new(openpb.Transfer), ToolOpaqueTransfer: new(opaquepb.Transfer),
	} {
		require.NoError(t, protojson.Unmarshal([]byte(`{"account":"secret","cents":3,"approver":"secret"}`), reply))
		mirror := &Mirror{Reply: reply}
		tools := NewTools(mirror)
		assert.Equal(t, `{"cents":3,"fees":[]}`, check.Runs(t, tools, tool, `{"cents":2,"fees":[{"cents":1}]}`))
		assert.Equal(t, `{"account":"own","cents":2,"fees":[{"account":"own","cents":1}]}`,
			marshal(t, protojson.MarshalOptions{}, mirror.Received))
		assert.Equal(t, tool == ToolOpaqueTransfer, mirror.Payer == "own")

		refusal := check.Refused(t, tools, tool, `{"account":"other","automatic":true,"fees":[{"cents":0}]}`)
		for _, fault := range []string{"account: is not", "automatic: is not", "fees[0].cents: must", "cents: is required"} {
			assert.Contains(t, refusal, "- "+fault)
		}
	}
}

func TestMessageThatTheHostFillsWhole(t *testing.T) {
	for _, tool := range []string{ToolOpenBatch, ToolOpaqueBatch} {
		assert.Equal(t, "own", check.Runs(t, NewTools(nil), tool, `{}`))
		assert.Contains(t, check.Refused(t, NewTools(nil), tool, `{"caller":{}}`), "caller: is not")
	}
}

func TestUniqueIntegersInBothForms(t *testing.T) {
	check.Runs(t, NewTools(nil), ToolOpenBatch, `{"ids":[1,"2","9007199254740993",9007199254740992]}`)
	assert.Contains(t, check.Refused(t, NewTools(nil), ToolOpenBatch, `{"ids":[1,"1"]}`), "ids[1]: repeats")
	assert.Contains(t, check.Refused(t, NewTools(nil), ToolOpenBatch, `{"ids":["x"]}`), "ids[0]: must be")
}

func TestRemarksOfProtocAreNotDescriptions(t *testing.T) {
	assert.NotContains(t, string(opaqueBatchTool.Parameters), "description")
}

func TestInsideAny(t *testing.T) {
	const sent = `{"name":"ada","password_hash":"secret","token":"secret","commit":{"token":"c0ffee"}}`
	const visible = `"name":"ada","friends":[],"by_id":{},"commit":{"token":"c0ffee"}}`
	anything := func(reply proto.Message) string {
		return check.Runs(t, NewTools(&Mirror{Reply: reply}), ToolAnything, `{}`)
	}
	for _, user := range []proto.Message{new(openpb.User), new(opaquepb.User)} {
		require.NoError(t, protojson.Unmarshal([]byte(sent), user))
		assert.Equal(t, "{"+visible, anything(user))
		packed, err := anypb.New(user)
		require.NoError(t, err)
		assert.Equal(t, `{"@type":"`+packed.GetTypeUrl()+`",`+visible, anything(packed))
	}

	type ranked struct {
		Rank int `json:"rank"`
		*opaquepb.Commit
	}
	commit := opaquepb.Commit_builder{Token: "c0ffee"}.Build()
	assert.Equal(t, `{"rank":1,"token":"c0ffee"}`, anything(ranked{1, commit}))
}

func TestInsideAGoStruct(t *testing.T) {
	const arguments = `{"state":"STATE_LOST","at":"2026-03-01T09:30:00Z","commits":[{"token":"a"}]}`
	assert.Equal(t, arguments, check.Runs(t, NewTools(nil), ToolMix, arguments))
}

// BenchmarkMessage reads a message and writes it back, for many different messages.
func BenchmarkMessage(b *testing.B) {
	for size, parts := range map[string]int{"small": 0, "large": 50} {
		var calls []string
		for seed := range uint64(64) {
			a := newAuthor(seed)
			order := a.like(new(openpb.Order)).(*openpb.Order)
			order.Parts, order.ByNumber = nil, nil
			for range parts {
				order.Parts = append(order.Parts, a.like(order).(*openpb.Order))
			}
			calls = append(calls, marshal(b, protojson.MarshalOptions{UseProtoNames: true}, order))
		}
		b.Run("input="+size+"/with=toolgen", func(b *testing.B) {
			tools := NewTools(new(Mirror))
			for i := 0; b.Loop(); i++ {
				call := runtime.Call{Name: ToolOpenOrder, Arguments: calls[i%len(calls)]}
				if result := tools.Dispatch(b.Context(), call); result.Err != nil {
					b.Fatal(result.Err)
				}
			}
		})
		b.Run("input="+size+"/with=protojson", func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				order := new(openpb.Order)
				if err := protojson.Unmarshal([]byte(calls[i%len(calls)]), order); err != nil {
					b.Fatal(err)
				}
				if _, err := asInResults.Marshal(order); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func TestValuesOfAStructCountTowardTheLimitOnMemory(t *testing.T) {
	for count, want := range map[int]runtime.Outcome{10_000: runtime.Succeeded, 3_000_000: runtime.NotRun} {
		arguments := `{"extra":[` + strings.Repeat("1,", count) + `1]}`
		result := NewTools(new(Mirror)).Dispatch(t.Context(), runtime.Call{Name: ToolOpenOrder, Arguments: arguments})
		require.Equal(t, want, result.Outcome, "%.200s", result.Content)
		assert.Equal(t, want == runtime.NotRun, strings.Contains(result.Content, "MiB of memory"))
	}
}
