package conformance

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// entry is one thing in a request's history, in the same terms for every API.
type entry struct {
	kind string // It is system, user, assistant, call or result.
	text string // The text of a message, or the id of a call or a result.
}

// entriesOf flattens a request's history. Reasoning is left out, and media count as text.
func entriesOf(body gjson.Result) []entry {
	var entries []entry
	add := func(kind, text string) { entries = append(entries, entry{kind, text}) }
	for _, message := range body.Get("[messages,input,contents].0").Array() {
		role := strings.NewReplacer("developer", "system", "model", "assistant").Replace(message.Get("role").Str)
		content, before := message.Get("[content,parts].0"), len(entries)
		switch kind := message.Get("type").Str; {
		case kind == "reasoning" || kind == "additional_tools":
			continue
		case kind == "function_call":
			add("call", message.Get("call_id").Str)
		case kind == "function_call_output" || role == "tool":
			add("result", message.Get("[call_id,tool_call_id].0").Str)
		case content.Str != "":
			add(role, content.Str)
		case content.IsArray():
			for _, part := range content.Array() {
				switch kind := part.Get("type").Str; {
				case kind == "tool_use" || part.Get("functionCall").Exists():
					add("call", part.Get("[id,functionCall.id].0").Str)
				case kind == "tool_result" || part.Get("functionResponse").Exists():
					add("result", part.Get("[tool_use_id,functionResponse.id].0").Str)
				case kind == "thinking" || part.Get("thought").Bool() || part.Get("thoughtSignature").Exists():
				case part.Get("text").Exists():
					add(role, part.Get("text").Str)
				default:
					add(role, part.Raw)
				}
			}
		}
		for _, call := range message.Get("tool_calls").Array() {
			add("call", call.Get("id").Str)
		}
		if len(entries) == before {
			add(role, "")
		}
	}
	return entries
}

// brokenRule returns why the strictest of services would refuse a request, or nil.
func brokenRule(body gjson.Result) error {
	var open []string
	entries := entriesOf(body)
	for i, e := range entries {
		switch {
		case e.kind == "call":
			open = append(open, e.text)
		case e.kind == "result" && len(open) > 0 && open[0] == e.text:
			open = open[1:]
		case e.kind == "result" || len(open) > 0:
			return fmt.Errorf("entry %d does not answer the next of the calls %q", i, open)
		case strings.TrimSpace(e.text) == "":
			return fmt.Errorf("entry %d is an empty message", i)
		case e.kind == "system" && i > 0:
			return fmt.Errorf("entry %d is a system message", i)
		}
	}
	if last := len(entries) - 1; last >= 0 && !slices.Contains([]string{"user", "result"}, entries[last].kind) {
		return fmt.Errorf("the history ends in an entry of the kind %s", entries[last].kind)
	}
	return brokenReference(body)
}

// brokenReference checks Anthropic's rules for the blocks that load deferred tools.
func brokenReference(body gjson.Result) error {
	for _, message := range body.Get("messages").Array() {
		for _, block := range message.Get(`content.#(type=="tool_result")#`).Array() {
			references := block.Get("content.#.tool_name").Array()
			if len(references) > 0 && len(references) != len(block.Get("content").Array()) {
				return fmt.Errorf("%s has more than references", block.Raw)
			}
			for _, name := range references {
				if !body.Get(`tools.#(name==` + name.Raw + `).defer_loading`).Bool() {
					return fmt.Errorf("%s is not a deferred tool", name.Raw)
				}
			}
		}
	}
	return nil
}

// namesIn returns the names in a list of tools, in any API's form.
func namesIn(tools gjson.Result) []string {
	var names []string
	for _, tool := range tools.Array() {
		if name := tool.Get("[name,function.name].0").Str; name != "" && name != "web_search" {
			names = append(names, name)
		}
		names = append(names, namesIn(tool.Get("functionDeclarations"))...)
	}
	return names
}

// visibleTools returns the toolset's tools that the model sees in a request, in any order.
func visibleTools(body gjson.Result) []string {
	names := slices.DeleteFunc(namesIn(body.Get("tools")), func(name string) bool {
		return body.Get(`tools.#(name=="` + name + `").defer_loading`).Bool()
	})
	names = append(names, namesIn(body.Get(`input.#(type=="additional_tools")#.tools|@flatten`))...)
	for _, name := range body.Get(`messages.#.content.#.content.#.tool_name|@flatten:{"deep":true}`).Array() {
		if !slices.Contains(names, name.Str) {
			names = append(names, name.Str)
		}
	}
	return names
}
