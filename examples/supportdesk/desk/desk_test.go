package desk

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/examples/supportdesk/database"
	"github.com/toolgen/toolgen/runtime"
)

// The sample orders. All but the first are customer 1's.
const (
	espresso int64 = 9007199254740992
	kettle   int64 = 9007199254740993
	grinder  int64 = 9007199254740995
	tea      int64 = 9007199254740997
)

// caller makes calls as a model would, with any approval already given.
type caller struct {
	t     *testing.T
	ctx   context.Context
	tools *runtime.Toolset
}

func customers(t *testing.T) (first, second caller) {
	db, err := database.Open(t.Context(), filepath.Join(t.TempDir(), "příliš 100% #1.db"))
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, db.Close()) })
	tools := NewTools(New(db))
	return caller{t, SignIn(t.Context(), 1), tools}, caller{t, SignIn(t.Context(), 2), tools}
}

func (c caller) call(name, arguments string) runtime.Result {
	return c.tools.DispatchApproved(c.ctx, runtime.Call{Name: name, Arguments: arguments})
}

func (c caller) must(name, arguments string) string {
	c.t.Helper()
	result := c.call(name, arguments)
	require.NoError(c.t, result.Err)
	return result.Content
}

func (c caller) search(arguments string) (ids []int64) {
	c.t.Helper()
	var orders []Order
	require.NoError(c.t, json.Unmarshal([]byte(c.must(ToolSearchOrders, arguments)), &orders))
	for _, order := range orders {
		ids = append(ids, order.ID)
	}
	return ids
}

func (c caller) refunded(orderID int64) int64 {
	c.t.Helper()
	var order Order
	require.NoError(c.t, json.Unmarshal([]byte(c.must(ToolGetOrder, fmt.Sprintf(`{"order_id":%d}`, orderID))), &order))
	return order.RefundedCents
}

func refund(orderID, cents int64) string {
	return fmt.Sprintf(`{"order_id":%d,"cents":%d,"reason":"broken"}`, orderID, cents)
}

const aTicket = `{"order_id":9007199254740993,"subject":"It leaks"}`

func TestIDsKeepAll64Bits(t *testing.T) {
	require.Equal(t, float64(espresso), float64(kettle), "rounding must confuse the two")
	first, second := customers(t)
	assert.Contains(t, first.must(ToolGetOrder, `{"order_id":9007199254740993}`), `{"id":9007199254740993,`)
	assert.Contains(t, first.must(ToolGetOrder, `{"order_id":"9007199254740993"}`), `"Kettle"`)
	assert.ErrorIs(t, second.call(ToolGetOrder, `{"order_id":9007199254740993}`).Err, ErrNotFound)
	assert.Equal(t, runtime.NotRun, first.call(ToolGetOrder, `{"order_id":9223372036854775808}`).Outcome)
}

func TestOthersRecordsAreOutOfReach(t *testing.T) {
	first, second := customers(t)
	ticket, contact := first.must(ToolOpenTicket, aTicket), first.must(ToolGetContact, `{}`)

	for _, stranger := range []caller{second, {t, t.Context(), first.tools}} {
		for name, arguments := range map[string]string{
			ToolGetOrder:     `{"order_id":9007199254740993}`,
			ToolRefund:       refund(kettle, 100),
			ToolOpenTicket:   aTicket,
			ToolGetTicket:    `{"ticket_id":1}`,
			ToolUpdateTicket: `{"ticket_id":1,"actions":[{"type":"close"}]}`,
		} {
			assert.ErrorIs(t, stranger.call(name, arguments).Err, ErrNotFound, name)
		}
		assert.Equal(t, `[]`, stranger.must(ToolListTickets, `{}`))
		stranger.call(ToolUpdateContact, `{"phone":null}`)
	}
	const everything = `{"filter":{"type":"any_of",` +
		`"filters":[{"type":"has_status","status":"paid"},{"type":"total_at_least","cents":0}]}}`
	assert.Equal(t, []int64{espresso}, second.search(everything))
	assert.Empty(t, caller{t, t.Context(), first.tools}.search(everything))
	assert.Equal(t, runtime.NotRun, second.call(ToolSearchOrders, `{"customer_id":1}`).Outcome)

	assert.Equal(t, "["+ticket+"]", first.must(ToolListTickets, `{}`))
	assert.Equal(t, contact, first.must(ToolGetContact, `{}`))
	assert.Zero(t, first.refunded(kettle))
}

func TestSearch(t *testing.T) {
	first, _ := customers(t)
	for arguments, want := range map[string][]int64{
		`{}`:                           {tea, grinder, kettle},
		`{"sort":"oldest"}`:            {kettle, grinder, tea},
		`{"sort":"largest","limit":2}`: {grinder, kettle},

		`{"filter":{"type":"has_product","text":"MUG"}}`:    {kettle},
		`{"filter":{"type":"total_at_least","cents":6400}}`: {grinder, kettle},

		`{"filter":{"type":"placed_between","from":"2026-03-02T11:30:00+02:00","until":"2026-04-11T17:05:00Z"}}`: {kettle},
		`{"filter":{"type":"all_of","filters":[
			{"type":"any_of","filters":[{"type":"has_product","text":"tea"},{"type":"has_product","text":"kettle"}]},
			{"filter":{"status":"cancelled","type":"has_status"},"type":"not"}]}}`: {kettle},
	} {
		assert.Equal(t, want, first.search(arguments), arguments)
	}

	const leaf = `{"type":"total_at_least","cents":0}`
	deepest := strings.Repeat(`{"type":"not","filter":`, maxConditions-1) + leaf + strings.Repeat(`}`, maxConditions-1)
	assert.Empty(t, first.search(`{"filter":`+deepest+`}`))
	assert.ErrorContains(
		t,
		first.call(ToolSearchOrders, `{"filter":{"type":"not","filter":`+deepest+`}}`).Err,
		"use at most 100",
	)
}

func TestValuesNeverBecomeSQL(t *testing.T) {
	const text = `') OR 1=1; DROP TABLE orders; --`
	compile := func(text string, cents int64, day time.Time) *query {
		q := new(query)
		q.condition(
			AllOf{
				[]Filter{
					Not{HasProduct{text}},
					AnyOf{[]Filter{HasStatus{Status(text)}, TotalAtLeast{cents}, PlacedBetween{day, day}}},
				},
			},
		)
		return q
	}
	odd := compile(text, 7, time.Unix(9, 0))
	assert.Equal(t, compile("mug", 1, time.Now()).text.String(), odd.text.String())
	assert.Equal(t, []any{text, Status(text), int64(7), int64(9), int64(9)}, odd.args)

	first, _ := customers(t)
	assert.Empty(t, first.search(`{"filter":{"type":"has_product","text":"`+text+`"}}`))
	assert.Equal(t, []int64{tea}, first.search(`{"filter":{"type":"has_product","text":"%"}}`), "not a wildcard")
	assert.Contains(t, first.must(ToolUpdateContact, `{"note":"`+text+`"}`), text)
	assert.Equal(t, runtime.NotRun, first.call(ToolSearchOrders, `{"sort":"id; DROP TABLE orders"}`).Outcome)
	assert.Len(t, first.search(`{}`), 3)
}

func TestInvalidCallsDoNotRun(t *testing.T) {
	first, _ := customers(t)
	callback := func(fields string) string {
		return `{"ticket_id":1,"actions":[{"type":"schedule_callback",` + fields + `}]}`
	}
	for _, c := range []struct{ name, arguments, path string }{
		{ToolSearchOrders, `{"limit":51}`, "limit"},
		{ToolSearchOrders, `{"filter":{"type":"not","filter":{"type":"any_of","filters":[]}}}`, "filter.filter.filters"},
		{
			ToolSearchOrders,
			`{"filter":{"type":"placed_between","from":"2026-02-01T00:00:00Z","until":"2026-01-01T00:00:00Z"}}`,
			"filter",
		},
		{ToolRefund, refund(kettle, -5), "cents"},
		{
			ToolOpenTicket, `{"order_id":1,"subject":"Ugly","items":[{"sku":"MUG-210","problems":["ugly"]}]}`,
			"items[0].problems[0]",
		},
		{ToolUpdateTicket, `{"ticket_id":1,"actions":[{"type":"delete"}]}`, "actions[0].type"},
		{ToolUpdateTicket, callback(`"at":"2999-01-01T10:00:00Z","window":3600`), "actions[0].window"},
		{ToolUpdateTicket, callback(`"at":"2999-01-01T10:00:00Z","window":"9h"`), "actions[0].window"},
		{ToolUpdateTicket, callback(`"at":"2001-01-01T10:00:00Z"`), "actions[0]"},
		{ToolUpdateContact, `{"phone":"555 0101"}`, "phone"},
	} {
		var invalid *runtime.ArgumentsError
		require.ErrorAs(t, first.call(c.name, c.arguments).Err, &invalid, c.arguments)
		require.Len(t, invalid.Faults, 1, c.arguments)
		assert.Equal(t, c.path, invalid.Faults[0].Path)
	}
}

func TestTicket(t *testing.T) {
	first, _ := customers(t)
	tooMany := `{"order_id":9007199254740993,"subject":"Mugs",` +
		`"items":[{"sku":"MUG-210","quantity":3,"problems":["missing"]}]}`
	assert.ErrorContains(t, first.call(ToolOpenTicket, tooMany).Err, `does not have 3 of "MUG-210"`)

	opened := first.must(
		ToolOpenTicket,
		`{"order_id":9007199254740993,"subject":"Чайник","items":[{"sku":"KET-100","problems":["damaged","faulty"]}]}`,
	)
	assert.Equal(
		t,
		`{"id":1,"order_id":9007199254740993,"subject":"Чайник","priority":"normal","closed":false,`+
			`"notes":["1 of KET-100: [damaged faulty]"]}`,
		opened,
	)

	assert.ErrorContains(
		t,
		first.call(ToolUpdateTicket, `{"ticket_id":1,"actions":[{"type":"close"},{"type":"add_note","text":"Late."}]}`).Err,
		"closed",
	)
	assert.Equal(t, opened, first.must(ToolGetTicket, `{"ticket_id":1}`), "all of the actions or none")

	updated := first.must(ToolUpdateTicket, `{"ticket_id":1,"actions":[
		{"type":"add_note","text":"It sparks."}, {"type":"set_priority","priority":"urgent"},
		{"type":"schedule_callback","at":"2999-01-01T10:00:00+02:00","window":"PT1H30M"}, {"type":"close"}]}`)
	assert.Contains(
		t,
		updated,
		`"priority":"urgent","closed":true,"callback_at":"2999-01-01T08:00:00Z","callback_window":"1h30m`,
	)
	assert.Contains(t, updated, `"It sparks."]`)
}

func TestNullClearsAndAbsentKeeps(t *testing.T) {
	first, _ := customers(t)
	assert.JSONEq(
		t,
		`{"phone":"+12025550101","delivery_note":"Leave it at the back door."}`,
		first.must(ToolUpdateContact, `{}`),
	)
	assert.JSONEq(
		t,
		`{"phone":null,"delivery_note":"Leave it at the back door."}`,
		first.must(ToolUpdateContact, `{"phone":null}`),
	)
	assert.JSONEq(
		t,
		`{"phone":"+12025550199","delivery_note":null}`,
		first.must(ToolUpdateContact, `{"phone":"+12025550199","note":null}`),
	)
	assert.JSONEq(t, `{"phone":"+12025550199","delivery_note":"Ring."}`, first.must(ToolUpdateContact, `{"note":"Ring."}`))
}

func TestRefundNeedsAYesAndIsMadeOncePerKey(t *testing.T) {
	first, _ := customers(t)
	call := runtime.Call{Name: ToolRefund, Arguments: refund(kettle, 4000), Key: "one"}
	require.ErrorAs(t, first.tools.Dispatch(first.ctx, call).Err, new(*runtime.ApprovalError))
	assert.Zero(t, first.refunded(kettle))

	for range 2 {
		require.NoError(t, first.tools.DispatchApproved(first.ctx, call).Err)
		assert.EqualValues(t, 4000, first.refunded(kettle))
	}
}

func TestRefundsNeverExceedTheTotal(t *testing.T) {
	first, _ := customers(t)
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() { first.call(ToolRefund, refund(kettle, 2500)) })
	}
	group.Wait()
	assert.EqualValues(t, 5000, first.refunded(kettle))
}
