package main

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/toolgen/toolgen/examples/supportdesk/desk"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/tooltest"
)

const scriptHelp = `The script knows these sentences:
  show my orders
  find kettle
  show order 9007199254740993
  KET-100 in order 9007199254740993 is damaged
  call me back about ticket 1
  remove my phone number
  refund 2500 cents of order 9007199254740993
  /summary
  I need help
  /TOOL {"any": "arguments"}`

// rules turn a sentence into a call. $1 and $2 stand for the pattern's groups.
var rules = []struct{ pattern, tool, arguments string }{
	{`^/(\S+)\s*(.*)`, "$1", "$2"},
	{`^Sum up`, runtime.AnswerTool, `{"request":"The script cannot tell.","resolved":true,"mood":"content"}`},
	{`help`, desk.ToolAskCustomer, `{"question":"What is it about?"}`},
	{
		`refund (\d+) cents.* order (\d+)`,
		desk.ToolRefund,
		`{"order_id":$2,"cents":$1,"reason":"The customer asked for it."}`,
	},
	{`([\w-]+) in order (\d+) is (\w+)`, desk.ToolOpenTicket,
		`{"order_id":$2,"subject":"$1 is $3","items":[{"sku":"$1","problems":["$3"]}]}`},
	{`call .* ticket (\d+)`, desk.ToolUpdateTicket,
		`{"ticket_id":$1,"actions":[{"type":"schedule_callback","at":"` +
			time.Now().Add(24*time.Hour).Truncate(time.Hour).Format(time.RFC3339) + `","window":"1h30m"}]}`},
	{`remove .*phone`, desk.ToolUpdateContact, `{"phone":null}`},
	{`find ([\pL\d %]+)`, desk.ToolSearchOrders,
		`{"filter":{"type":"all_of","filters":[{"type":"has_product","text":"$1"},` +
			`{"type":"not","filter":{"type":"has_status","status":"cancelled"}}]}}`},
	{`order (\d+)`, desk.ToolGetOrder, `{"order_id":$1}`},
	{`orders`, desk.ToolSearchOrders, `{}`},
}

// script stands in for a model: it makes the call that a sentence asks for, and
// then says how that went. The tools and the database are real.
func script(request runtime.Request) tooltest.Turn {
	last := request.Messages[len(request.Messages)-1]
	if last.Role == runtime.RoleTool {
		if result := last.Results[0]; result.Outcome != runtime.Succeeded {
			cause, _, _ := strings.Cut(strings.TrimPrefix(result.Content, "Error: "), "\n")
			return tooltest.Say(fmt.Sprintf("Sorry, I could not do that (%s).", strings.TrimSuffix(cause, ".")))
		}
		return tooltest.Say("That went through; the details are above. Anything else?")
	}
	for _, rule := range rules {
		pattern := regexp.MustCompile("(?i)" + rule.pattern)
		if match := pattern.FindStringSubmatchIndex(last.Text); match != nil {
			expand := func(template string) string {
				return string(pattern.ExpandString(nil, template, last.Text, match))
			}
			return tooltest.Call(expand(rule.tool), expand(rule.arguments))
		}
	}
	return tooltest.Say(scriptHelp)
}
