package openaitools

// This file makes a turn of the output items that a reader has gathered.

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/provider"
)

// responsesEcho is the form of [runtime.Echo] on this API: the output as it was sent, except that each call's id, name
// and arguments are in the message alone.
type responsesEcho struct {
	Store  *bool            `json:"store,omitempty"`
	Output []map[string]any `json:"output"`
}

// message returns the turn, once all of the reply has been read.
func (r *responsesReader) message() runtime.Message {
	var message runtime.Message
	var echo responsesEcho
	onlyReasoning := true
	for _, item := range r.items {
		value, members := item.value, provider.Members(item.value.Raw)
		delete(members, "created_by") // Input items do not have it.
		switch kind := item.kind(); {
		case kind == "function_call":
			call := r.call(item)
			if !r.reply.KeepCall(call) {
				continue
			}
			message.Calls = append(message.Calls, call)
			for _, name := range []string{"call_id", "name", "arguments"} {
				delete(members, name)
			}
		case kind == "message":
			r.completeMessage(item, members)
		case kind == "image_generation_call":
			if data, err := base64.StdEncoding.DecodeString(value.Get("result").Str); err == nil && len(data) > 0 {
				mimeType := "image/" + cmp.Or(value.Get("output_format").Str, "png")
				message.Media = append(message.Media, runtime.Media{MIMEType: mimeType, Data: data})
			}
		case r.awaitsApplication(value):
			r.reply.Fail(runtime.ErrBrokenTurn, "it holds a "+kind+", which a toolset cannot answer")
		}
		echo.Output = append(echo.Output, members)
		onlyReasoning = onlyReasoning && (item.kind() == "reasoning" || item.kind() == "message")
	}
	if r.storeOff {
		echo.Store = new(false)
	}
	message.Echo = provider.Echo(echo)
	// The text is read from the echo, so that the two agree when the turn is sent back.
	message.Text, _ = summarize(slices.Collect(objects(gjson.Get(message.Echo.Data, "output"))))
	if onlyReasoning && strings.TrimSpace(message.Text) == "" {
		message.Echo = runtime.Echo{} // Services refuse reasoning that nothing follows.
	}
	return message
}

func (r *responsesReader) call(item *outputItem) runtime.Call {
	call := runtime.Call{
		ID: item.value.Get("call_id").Str, Name: item.value.Get("name").Str, Arguments: item.arguments(),
	}
	if namespace := item.value.Get("namespace").Str; r.isForeign(namespace, call.Name) {
		r.reply.Fail(runtime.ErrBrokenTurn,
			fmt.Sprintf("it calls %.64q in the namespace %.64q, which a toolset cannot answer", call.Name, namespace))
	}
	status := item.value.Get("status").Str
	switch status {
	case "", "completed", "in_progress":
	case "incomplete":
		r.reply.Fail(runtime.ErrCutOff, "a call is incomplete")
	default:
		r.reply.Fail(runtime.ErrBrokenTurn, fmt.Sprintf("a call has the status %.64q", status))
	}
	unfinished := !item.done && !item.wholeArguments.Exists() || status == "in_progress"
	if unfinished && call.Arguments == "" && r.reply.Ended {
		r.reply.Fail(runtime.ErrBrokenTurn, "a call stopped after its name")
	}
	return call
}

// isForeign reports whether a call's namespace shows that it is not meant for a toolset. A toolset's tools are in the
// default namespace, except that a tool which a search has loaded is in a namespace with the tool's own name.
func (r *responsesReader) isForeign(namespace, name string) bool {
	for tool := range objects(r.ownTools) {
		if tool.Get("type").Str == "namespace" && tool.Get("name").Str == namespace {
			return true
		}
	}
	return namespace != "" && namespace != "functions" && namespace != name
}

// completeMessage notes a refusal, and gives a message the text that came only in deltas.
func (r *responsesReader) completeMessage(item *outputItem, members map[string]any) {
	if refusal := item.value.Get(`content.#(type=="refusal")`); refusal.Exists() {
		r.reply.Fail(runtime.ErrRefused, refusal.Get("refusal").Str)
	}
	if text := item.text.String(); text != "" && textOf(item.value) == "" {
		part := map[string]any{"type": "output_text", "text": text, "annotations": []string{}}
		members["role"], members["content"] = "assistant", []any{part}
	}
}

// awaitsApplication reports whether an item is a call of a tool that the application, and not the service, must run.
func (r *responsesReader) awaitsApplication(item gjson.Result) bool {
	switch item.Get("type").Str {
	case "computer_call", "local_shell_call", "apply_patch_call", "mcp_approval_request":
		return true
	case "shell_call", "tool_search_call":
		return item.Get("environment.type").Str != "container_reference" && item.Get("execution").Str != "server"
	case "custom_tool_call":
		// xAI reports the searches that it has run itself as calls of custom tools that the request did not declare.
		if r.ownToolsKnown {
			return declaresCustomTool(r.ownTools, item.Get("name").Str)
		}
		return !strings.HasPrefix(item.Get("call_id").Str, "xs_")
	}
	return false
}

// declaresCustomTool looks in a list of tools, and in the namespaces among them.
func declaresCustomTool(tools gjson.Result, name string) bool {
	for tool := range objects(tools) {
		if tool.Get("type").Str == "custom" && tool.Get("name").Str == name || declaresCustomTool(tool.Get("tools"), name) {
			return true
		}
	}
	return false
}
