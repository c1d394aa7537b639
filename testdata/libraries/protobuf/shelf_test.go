package protobuf

import (
	"context"
	"fmt"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/dynamicpb"
	"google.golang.org/protobuf/types/known/anypb"
	"google.golang.org/protobuf/types/known/apipb"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/codec"
	"github.com/toolgen/toolgen/testdata/libraries/internal/check"
	"github.com/toolgen/toolgen/testdata/libraries/protobuf/hybridpb"
	"github.com/toolgen/toolgen/testdata/libraries/protobuf/opaquepb"
	"github.com/toolgen/toolgen/testdata/libraries/protobuf/openpb"
)

func parsed[M proto.Message](t testing.TB, message M, text string) M {
	require.NoError(t, protojson.Unmarshal([]byte(text), message))
	return message
}

func TestBookAsArgument(t *testing.T) {
	mirror := new(Mirror)
	const sent = `"title":"Emma","access_code":"1","etag":"e","Cover":{"color":"red"},"back":{},"genre":"","isbn":"9"`
	check.Runs(t, NewTools(mirror), ToolBook, `{`+sent+`,"loan":{"days":3}}`)
	want := parsed(t, new(hybridpb.Book), `{`+sent+`,"loan":{"days":3,"reader":"own"}}`)
	assert.True(t, proto.Equal(want, mirror.Received))

	assert.Equal(t, `["title"]`, gjson.GetBytes(bookTool.Parameters, "required").Raw)
	refusal := check.Refused(t, NewTools(mirror), ToolBook, `{"created_by":"ada","string":"a"}`)
	for _, fault := range []string{"created_by: is not", "string: is not", "title: is required"} {
		assert.Contains(t, refusal, "- "+fault)
	}
}

func TestBookAsResult(t *testing.T) {
	const cover = `{"color":"red","supplier":"secret"}`
	book := parsed(t, new(hybridpb.Book), `{"title":"Emma","created_by":"ada","access_code":"secret","Cover":`+cover+
		`,"back":`+cover+`,"barcode":"secret","string":"secret","sequel":{"isbn":"9"}}`)
	const visible = `{"title":"Emma","created_by":"ada","etag":"","Cover":{"color":"red"},"back":{"color":"red"},` +
		`"sequel":{"title":"","created_by":"","etag":"","isbn":"9"}`
	tools := NewTools(&Mirror{Reply: book})
	assert.Equal(t, visible+"}", check.Runs(t, tools, ToolBook, `{"title":"a"}`))

	proto.SetExtension(book, hybridpb.E_Pin, "secret")
	proto.SetExtension(book, hybridpb.E_Jacket, parsed(t, new(hybridpb.Book_Cover), cover))
	assert.Equal(t, visible+`,"[shelf.jacket]":{"color":"red"}}`, check.Runs(t, tools, ToolAnything, `{}`))
}

func TestAMessageWithoutItsGeneratedTypeFailsTheResult(t *testing.T) {
	type defined hybridpb.Book
	book := parsed(t, new(hybridpb.Book), `{"access_code":"secret"}`)
	holder := struct {
		proto.Message `json:"-"`
		Book          *defined
	}{Book: (*defined)(book)}
	for _, reply := range []proto.Message{holder, dynamicpb.NewMessage(book.ProtoReflect().Descriptor())} {
		result := NewTools(&Mirror{Reply: reply}).Dispatch(t.Context(), runtime.Call{Name: ToolAnything, Arguments: `{}`})
		assert.Contains(t, result.Content, "is not the type that protoc-gen-go generated")
	}
}

type marshaledBook hybridpb.Book

func (b *marshaledBook) MarshalJSON() ([]byte, error) { return protojson.Marshal((*hybridpb.Book)(b)) }

type marshaledAPI apipb.Api

func (a *marshaledAPI) MarshalJSON() ([]byte, error) { return protojson.Marshal((*apipb.Api)(a)) }

func TestInputOnlyIsNotWrittenByABuilderOrAMarshaler(t *testing.T) {
	written := func(value any) string {
		reply := struct {
			proto.Message `json:"-"`
			Value         any
		}{Value: value}
		call := runtime.Call{Name: ToolAnything, Arguments: `{}`}
		return NewTools(&Mirror{Reply: reply}).Dispatch(t.Context(), call).Content
	}
	book := parsed(t, new(hybridpb.Book), `{"access_code":"secret"}`)
	assert.Contains(t, written(hybridpb.Book_builder{}), "is not the type that protoc-gen-go generated")
	assert.Contains(t, written((*marshaledBook)(book)), "could write a hidden field")
	assert.Equal(t, `{"Value":{"name":"a"}}`, written(&marshaledAPI{Name: "a"}))
}

// The code is generated once, and must also work in the build that makes the hybrid API opaque.
func TestUnderTheTagProtoopaque(t *testing.T) {
	command := exec.CommandContext(t.Context(), "go", "test", "-tags=protoopaque", "-v", "-run=TestBook")
	output, err := command.CombinedOutput()
	require.NoError(t, err, "%s", output)
	assert.Contains(t, string(output), "PASS: TestBookAsResult")
}

func TestKeep(t *testing.T) {
	order := parsed(t, new(openpb.Order), `{"display_name":"a","count":2,"placed_at":"2026-03-01T09:30:00Z",
		"parts":[{"gift":true,"count":1}],"by_number":{"7":{"state":"STATE_LOST","gift":true}},"voucher":{"gift":true}}`)
	before, mirror := proto.Clone(order), &Mirror{Reply: order}
	assert.Equal(t, `{"count":2,"balance":"0","parts":[{"gift":true}],"by_number":{"7":{"state":"STATE_LOST"}},`+
		`"voucher":{"count":0},"placed_at":"2026-03-01T09:30:00Z"}`,
		check.Runs(t, NewTools(mirror), ToolLeanOrder, `{"card":"1","parts":[{"gift":true}]}`))
	assert.True(t, proto.Equal(before, order))
	assert.True(t, proto.Equal(parsed(t, new(openpb.Order), `{"card":"1","parts":[{"gift":true}]}`), mirror.Received))

	refusal := check.Refused(t, NewTools(mirror), ToolLeanOrder, `{"gift":true,"parts":[{"count":1}]}`)
	assert.Regexp(t, `- gift: is not.*\n- parts\[0\].count: is not`, refusal)

	assert.Equal(t, "own", check.Runs(t, NewTools(nil), ToolLeanBatch, `{}`))
	api := check.Runs(t, NewTools(nil), ToolAPI, `{}`)
	assert.Equal(t, `["library",[{"name":"Lend"}]]`, gjson.Get(api, "[name,methods]").Raw)
}

func TestKeepIsNotLostInsideAnInterface(t *testing.T) {
	api := API()
	packed, err := anypb.New(api)
	require.NoError(t, err)
	for _, reply := range []proto.Message{api, packed, struct{ *apipb.Method }{api.GetMethods()[0]}} {
		result := NewTools(&Mirror{Reply: reply}).Dispatch(t.Context(), runtime.Call{Name: ToolAnything, Arguments: `{}`})
		assert.Contains(t, result.Content, "keep= cannot be applied")
	}
}

// The release at ebe5840 generated a list like this one, and handed Message what protojson had written.
func TestCodeOfTheLastReleaseStillHides(t *testing.T) {
	const opaque = "github.com/toolgen/toolgen/testdata/libraries/protobuf/opaquepb."
	hidden := codec.NewHidden(opaque+"Transfer.xxx_hidden_Approval", opaque+"Transfer_builder.Account")
	transfer := parsed(t, new(opaquepb.Transfer), `{"account":"secret","cents":3,"approver":"secret"}`)
	run := func(_ context.Context, e *codec.Encoder, _ *struct{}) error {
		data, err := asInResults.Marshal(transfer)
		hidden.Message(e, transfer, data, err)
		return nil
	}
	bind := func(d *codec.Decoder, _ string) runtime.Binding { return codec.Bind(d, codec.NoArguments, run) }
	tools := codec.NewToolset(bind, runtime.Definition{Name: "latest"})
	result := tools.Dispatch(t.Context(), runtime.Call{Name: "latest"})
	assert.Equal(t, `{"cents":3,"fees":[]}`, result.Content)
}

func TestFieldMaskTakesTheNamesOfTheSchema(t *testing.T) {
	mirror := new(Mirror)
	for _, mask := range []string{"display_name,voucher.placed_at", "displayName,voucher.placedAt"} {
		check.Runs(t, NewTools(mirror).Exact(), ToolOpenOrder, `{"update_mask":"`+mask+`"}`)
		paths := mirror.Received.(*openpb.Order).GetUpdateMask().GetPaths()
		assert.Equal(t, []string{"display_name", "voucher.placed_at"}, paths)
	}
	refusal := check.Refused(t, NewTools(mirror), ToolOpenOrder, `{"update_mask":"line_1"}`)
	assert.Contains(t, refusal, "update_mask: must match")
}

func TestFieldMaskAmongParameters(t *testing.T) {
	const others = `"role":"admin","profile":{"email":"ada@example.com"}`
	tools := NewTools(nil)
	result := check.Runs(t, tools, ToolUpdateProfile, `{"mask":"email",`+others+`}`)
	assert.Equal(t, `["admin","ada@example.com","email"]`, result)
	assert.Contains(t, check.Refused(t, tools, ToolUpdateProfile, `{"mask":"role",`+others+`}`), `must not name "role"`)
	assert.Contains(t, check.Refused(t, tools, ToolUpdateProfile, `{`+others+`}`), "mask: is required")
}

func TestOnlyAResultsMaskGoesUnchecked(t *testing.T) {
	const reader = `{"reader":{"email":"a"},`
	tools := NewTools(nil)
	result := check.Runs(t, tools, ToolUpdateReader, reader+`"readerMask":"email","readMask":"role"}`)
	assert.Equal(t, `["a","email","role"]`, result)
	assert.Contains(t, check.Refused(t, tools, ToolUpdateReader, reader+`"readerMask":"role"}`), `must not name "role"`)
}

// BenchmarkResult writes messages of several shapes, at a usual size and at ten times that.
func BenchmarkResult(b *testing.B) {
	for _, size := range []int{30, 300} {
		shapes := map[string]*openpb.Order{"messages": {}, "scalars": {}, "map": {Totals: map[string]int64{}}}
		for i := range size {
			part := &openpb.Order{DisplayName: fmt.Sprint("Part ", i), Count: int32(i), Price: float64(i) / 4, Gift: i%2 == 0}
			shapes["messages"].Parts = append(shapes["messages"].Parts, part)
			shapes["scalars"].History = append(shapes["scalars"].History, openpb.Order_State(i%2))
			shapes["map"].Totals[part.GetDisplayName()] = int64(i)
		}
		results := map[string]proto.Message{}
		for shape, order := range shapes {
			results[shape] = order
			results["opaque-"+shape] = parsed(b, new(opaquepb.Order), marshal(b, asInResults, order))
		}
		for shape, order := range results {
			b.Run(fmt.Sprintf("input=%s-%d/with=toolgen", shape, size), func(b *testing.B) {
				tools := NewTools(&Mirror{Reply: order})
				for b.Loop() {
					require.NoError(b, tools.Dispatch(b.Context(), runtime.Call{Name: ToolAnything, Arguments: "{}"}).Err)
				}
			})
			b.Run(fmt.Sprintf("input=%s-%d/with=protojson", shape, size), func(b *testing.B) {
				for b.Loop() {
					_, err := asInResults.Marshal(order)
					require.NoError(b, err)
				}
			})
		}
	}
}
