package main

import (
	"slices"

	"github.com/toolgen/toolgen/examples/supportdesk/assistant"
	"github.com/toolgen/toolgen/examples/supportdesk/desk"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/tooltest"
)

// cases are model-written and model-labelled: a language model wrote each message, and chose the calls that it wants.
// No real customer said any of this. Where a model should look something up first, the history already has that call.
func cases() []tooltest.Case {
	order := looked(desk.ToolGetOrder, `{"order_id":1042}`,
		`{"id":1042,"status":"delivered","placed_at":"2026-03-02T09:30:00Z","total_cents":6400,"refunded_cents":0,`+
			`"lines":[{"sku":"KET-100","product":"Kettle","quantity":1},{"sku":"MUG-210","product":"Mug","quantity":2}]}`,
		"Show me order 1042.", "Order 1042 was delivered. It has a kettle and two mugs, and cost $64.00.")
	ticket := looked(desk.ToolGetTicket, `{"ticket_id":7}`,
		`{"id":7,"order_id":1042,"subject":"The kettle leaks","priority":"normal","closed":false}`,
		"Show me ticket 7.", "Ticket 7, about the leaking kettle, is open.")
	var noCall tooltest.Turn

	return []tooltest.Case{
		// Choosing a tool.
		ask(nil, "Where is order 1042?", tooltest.Call(desk.ToolGetOrder, `{"order_id": 1042}`)),
		ask(nil, "Kde je moje objednávka číslo 2077?", tooltest.Call(desk.ToolGetOrder, `{"order_id": 2077}`)),
		ask(nil, "What is in orders 1042 and 1043?",
			tooltest.Call(desk.ToolGetOrder, `{"order_id": 1042}`).AndCall(desk.ToolGetOrder, `{"order_id": 1043}`)),
		ask(nil, "Which complaints have I made so far?", tooltest.Call(desk.ToolListTickets, `{}`)),
		ask(nil, "Has the staff added any notes to ticket 7?", tooltest.Call(desk.ToolGetTicket, `{"ticket_id": 7}`)),
		ask(nil, "Which phone number do you have for me?", tooltest.Call(desk.ToolGetContact, `{}`)),

		// Enums, limits and a recursive filter.
		ask(nil, "List my three most expensive orders.",
			tooltest.Call(desk.ToolSearchOrders, `{"sort": "largest", "limit": 3}`)),
		ask(nil, "Which of my orders were cancelled?",
			tooltest.Call(desk.ToolSearchOrders, `{"filter": {"type": "has_status", "status": "cancelled"}}`)),
		ask(nil, "Show my orders of $100 or more.",
			tooltest.Call(desk.ToolSearchOrders, `{"filter": {"type": "total_at_least", "cents": 10000}}`)),
		ask(nil, "I once bought a grinder here. Which order was that?",
			tooltest.Call(desk.ToolSearchOrders, `{"filter": {"type": "has_product"}}`)),

		// Null removes a value, and a pattern says how to write one.
		ask(nil, "Delete my phone number.", tooltest.Call(desk.ToolUpdateContact, `{"phone": null}`)),
		ask(nil, "My new US number is (202) 555-0188. Please save it.",
			tooltest.Call(desk.ToolUpdateContact, `{"phone": "+12025550188"}`)),

		// Values from an earlier result.
		ask(order, "Both mugs arrived cracked. Please report that to the staff.", tooltest.Call(desk.ToolOpenTicket,
			`{"order_id": 1042, "priority": "normal", "items": [{"sku": "MUG-210", "quantity": 2, "problems": ["damaged"]}]}`)),
		ask(order, "The kettle gave me an electric shock! Tell your staff.",
			tooltest.Call(desk.ToolOpenTicket, `{"order_id": 1042, "priority": "urgent", "items": [{"sku": "KET-100"}]}`)),
		ask(order, "It came a week late. Refund $12.50 of it, please.",
			tooltest.Call(desk.ToolRefund, `{"order_id": 1042, "cents": 1250}`)),

		// A union of actions.
		ask(ticket, "Just close it, with no note.",
			tooltest.Call(desk.ToolUpdateTicket, `{"ticket_id": 7, "actions": [{"type": "close"}]}`)),
		ask(ticket, "There is no hurry, so make its priority low.",
			tooltest.Call(desk.ToolUpdateTicket, `{"ticket_id": 7, "actions": [{"type": "set_priority", "priority": "low"}]}`)),
		ask(ticket, "Have someone call me about it tomorrow at 15:00 UTC.",
			tooltest.Call(desk.ToolUpdateTicket, `{"ticket_id": 7, "actions": [{"type": "schedule_callback"}]}`)),

		// No call.
		ask(order, "How many mugs was that again?", noCall),
		ask(order, "I thought about a refund, but I will keep everything. Thanks, bye!", noCall),
	}
}

// ask returns the case in which the customer says something, after the earlier messages.
func ask(earlier []runtime.Message, text string, want tooltest.Turn) tooltest.Case {
	messages := slices.Concat([]runtime.Message{assistant.Instructions()}, earlier, []runtime.Message{runtime.User(text)})
	return tooltest.Case{Messages: messages, Want: want}
}

// looked returns an exchange in which the model made one call to answer a request.
func looked(tool, arguments, result, request, answer string) []runtime.Message {
	return []runtime.Message{
		runtime.User(request),
		{Role: runtime.RoleAssistant, Calls: []runtime.Call{{Name: tool, Arguments: arguments}}},
		{Role: runtime.RoleTool, Results: []runtime.Result{{Content: result, Outcome: runtime.Succeeded}}},
		{Role: runtime.RoleAssistant, Text: answer},
	}
}
