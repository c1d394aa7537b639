package openaitools

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/profile"
	"github.com/toolgen/toolgen/runtime/provider"
)

type inputMessage struct {
	Type    string `json:"type"`
	Role    string `json:"role"`
	Content any    `json:"content"` // A string, or a list of parts.
}

type inputImage struct {
	Type   string `json:"type"`
	URL    string `json:"image_url"`
	Detail string `json:"detail"`
}

type inputFile struct {
	Type string `json:"type"`
	file
}

type callOutput struct {
	Type   string          `json:"type"`
	CallID string          `json:"call_id"`
	Output any             `json:"output"`           // A string, or a list of parts.
	Caller json.RawMessage `json:"caller,omitempty"` // The hosted program that made the call, if one did.
}

// additionalTools loads tools at its place in the input.
type additionalTools struct {
	Type  string `json:"type"`
	Role  string `json:"role"`
	Tools []any  `json:"tools"`
}

// inputItems returns a step's history as items of a request's input.
func inputItems(step provider.Step, storeOff bool) []any {
	var items []any
	var callers []json.RawMessage
	loaded, namespaces := map[string]bool{}, namespacesOf(step)
	for _, turn := range step.Turns {
		switch turn.Role {
		case runtime.RoleSystem, runtime.RoleUser:
			items = append(items, inputMessage{"message", string(turn.Role), inputContent(turn.Text, turn.Media)})
		case runtime.RoleAssistant:
			var output []any
			output, callers = outputItems(turn, namespaces, storeOff)
			items = append(items, output...)
		case runtime.RoleTool:
			for i, result := range turn.Results {
				output := inputContent(result.Text, result.Media)
				items = append(items, callOutput{"function_call_output", result.Call.ID, output, callers[i]})
			}
			if found := loadFound(turn.Results, loaded); len(found) > 0 {
				items = append(items, additionalTools{"additional_tools", "developer", responsesTools(found)})
			}
		}
	}
	return items
}

// namespacesOf maps each of a step's tools to the namespace that calls to it must have, whatever the service sent. A
// tool that the input loads is in a namespace with its own name, and a tool in the request's list is in none.
func namespacesOf(step provider.Step) map[string]string {
	namespaces := map[string]string{}
	for _, tool := range step.Tools {
		namespaces[tool.Name] = ""
	}
	for _, turn := range step.Turns {
		for _, result := range turn.Results {
			for _, tool := range result.Found {
				namespaces[tool.Name] = tool.Name
			}
		}
	}
	return namespaces
}

// loadFound adds the tools that results found to loaded, and returns those that are new there.
func loadFound(results []provider.Result, loaded map[string]bool) []profile.Tool {
	var found []profile.Tool
	for _, result := range results {
		for _, tool := range result.Found {
			if !loaded[tool.Name] {
				found, loaded[tool.Name] = append(found, tool), true
			}
		}
	}
	return found
}

// outputItems returns a model's turn as the service sent it, and the caller of each call. A turn that another service
// made, or that the application has edited, is written from its text and calls.
func outputItems(
	turn provider.Turn, namespaces map[string]string, storeOff bool,
) (items []any, callers []json.RawMessage) {
	echo := gjson.Parse(turn.Echo)
	output := slices.Collect(objects(echo.Get("output")))
	if len(output) == 0 || !turn.Says(summarize(output)) {
		output = slices.Repeat([]gjson.Result{gjson.Parse(`{"type":"function_call"}`)}, len(turn.Calls))
		if turn.Text != "" {
			items = append(items, inputMessage{"message", "assistant", turn.Text})
		}
	}
	count := len(output)
	switch {
	case turn.StaleReasoning && slices.ContainsFunc(output, isBoundToAccount):
		// The calls that the service ran itself are refused without their reasoning, and cannot go without their ids.
		output = slices.DeleteFunc(output, func(item gjson.Result) bool {
			return isBoundToAccount(item) || isHostedCall(item)
		})
	case storeOff || echo.Get("store").Type == gjson.False:
		// A service that stores nothing cannot look reasoning up by its id.
		output = slices.DeleteFunc(output, isReasoningReference)
	}
	lostReasoning := len(output) < count // The service then refuses the ids of the messages and the calls too.
	for _, item := range output {
		switch kind := item.Get("type").Str; {
		case kind == "function_call":
			members := callMembers(item, turn.Calls[len(callers)], namespaces)
			if lostReasoning {
				delete(members, "id")
			}
			items, callers = append(items, members), append(callers, callerOf(item))
		case kind == "message" && lostReasoning:
			members := provider.Members(item.Raw)
			delete(members, "id")
			items = append(items, members)
		case kind == "image_generation_call": // The service has refused the other members as input.
			items = append(items, json.RawMessage(item.Get("{type,id,status,result}").Raw))
		default:
			items = append(items, json.RawMessage(item.Raw))
		}
	}
	return items, callers
}

// callMembers puts a call back into the item that it came in.
func callMembers(item gjson.Result, call runtime.Call, namespaces map[string]string) map[string]any {
	members := provider.Members(item.Raw)
	members["call_id"], members["name"], members["arguments"] = call.ID, call.Name, call.Arguments
	if namespace, known := namespaces[call.Name]; namespace != "" {
		members["namespace"] = namespace
	} else if known {
		delete(members, "namespace")
	}
	return members
}

func callerOf(call gjson.Result) json.RawMessage {
	if caller := call.Get("caller"); caller.IsObject() {
		return json.RawMessage(caller.Raw)
	}
	return nil
}

// isBoundToAccount reports whether only the account that made an item can send it back.
func isBoundToAccount(item gjson.Result) bool {
	return item.Get("type").Str == "reasoning" || item.Get("encrypted_content").Str != ""
}

// isHostedCall reports whether an item holds a call that the service ran itself, together with the call's result.
func isHostedCall(item gjson.Result) bool {
	return slices.Contains([]string{
		"web_search_call", "file_search_call", "code_interpreter_call", "image_generation_call", "mcp_call",
	}, item.Get("type").Str)
}

// isReasoningReference reports whether a reasoning item has only an id, and neither encrypted nor plain content.
func isReasoningReference(item gjson.Result) bool {
	return item.Get("type").Str == "reasoning" && item.Get("encrypted_content").Str == "" &&
		!item.Get("content.0").Exists()
}

// summarize returns the text of a turn's output, and how many calls it holds. A final answer in JSON is the whole text,
// since it would not decode with the model's commentary before it.
func summarize(output []gjson.Result) (text string, calls int) {
	var joined strings.Builder
	var answer string
	for _, item := range output {
		if joined.WriteString(textOf(item)); item.Get("type").Str == "function_call" {
			calls++
		}
		if item.Get("phase").Str == "final_answer" {
			answer = textOf(item)
		}
	}
	if strings.HasPrefix(strings.TrimSpace(answer), "{") && json.Valid([]byte(answer)) {
		return answer, calls
	}
	return joined.String(), calls
}

// textOf returns what an output item adds to its turn's text.
func textOf(item gjson.Result) string {
	if item.Get("type").Str != "message" {
		return ""
	}
	content := item.Get("content")
	var text strings.Builder
	text.WriteString(content.Str)
	for part := range objects(content) {
		text.WriteString(part.Get("text").Str)
	}
	return text.String()
}

func inputContent(text string, media []runtime.Media) any {
	if len(media) == 0 {
		return text
	}
	var parts []any
	if text != "" {
		parts = append(parts, textPart{"input_text", text})
	}
	for _, m := range media {
		if isImage(m) {
			parts = append(parts, inputImage{"input_image", dataURL(m), "auto"})
		} else {
			parts = append(parts, inputFile{"input_file", fileOf(m)})
		}
	}
	return parts
}
