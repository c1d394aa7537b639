package protobuf

import (
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/toolgen/toolgen/testdata/libraries/internal/check"
	"github.com/toolgen/toolgen/testdata/libraries/protobuf/hybridpb"
	"github.com/toolgen/toolgen/testdata/libraries/protobuf/openpb"
)

func parsed[M proto.Message](t *testing.T, message M, text string) M {
	require.NoError(t, protojson.Unmarshal([]byte(text), message))
	return message
}

func TestBookAsArgument(t *testing.T) {
	mirror := new(Mirror)
	const sent = `"title":"Emma","access_code":"1","etag":"e","Cover":{"color":"red"},"back":{},"genre":"","isbn":"9"`
	check.Runs(t, NewTools(mirror), ToolBook, `{`+sent+`,"loan":{"days":3}}`)
	assert.True(t, proto.Equal(parsed(t, new(hybridpb.Book), `{`+sent+`,"loan":{"days":3,"reader":"own"}}`), mirror.Received))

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

	proto.SetExtension(book, hybridpb.E_Jacket, parsed(t, new(hybridpb.Book_Cover), cover))
	assert.Equal(t, visible+`,"[shelf.jacket]":{"color":"red"}}`, check.Runs(t, tools, ToolAnything, `{}`))
}

// The code is generated once, and must also work in the build that makes the hybrid API opaque.
func TestUnderTheTagProtoopaque(t *testing.T) {
	output, err := exec.CommandContext(t.Context(), "go", "test", "-tags=protoopaque", "-v", "-run=TestBook").CombinedOutput()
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
	assert.Equal(t, `["library",[{"name":"Lend"}]]`, gjson.Get(check.Runs(t, NewTools(nil), ToolAPI, `{}`), "[name,methods]").Raw)
}

func TestFieldMaskTakesTheNamesOfTheSchema(t *testing.T) {
	mirror := new(Mirror)
	for _, mask := range []string{"display_name,voucher.placed_at", "displayName,voucher.placedAt"} {
		check.Runs(t, NewTools(mirror).Exact(), ToolOpenOrder, `{"update_mask":"`+mask+`"}`)
		assert.Equal(t, []string{"display_name", "voucher.placed_at"}, mirror.Received.(*openpb.Order).GetUpdateMask().GetPaths())
	}
	assert.Contains(t, check.Refused(t, NewTools(mirror), ToolOpenOrder, `{"update_mask":"line_1"}`), "update_mask: must match")
}
