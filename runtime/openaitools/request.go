package openaitools

// This file holds what the requests and replies of the two APIs have in common.

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"iter"
	"maps"
	"net/url"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/provider"
)

// parameters are the user's parameters, which every request starts from.
type parameters struct {
	gjson.Result
	members map[string]any
	tools   []json.RawMessage
}

func encodeParameters(params json.Marshaler) (parameters, error) {
	encoded, err := params.MarshalJSON()
	p := parameters{Result: gjson.ParseBytes(encoded), members: provider.Members(string(encoded))}
	for tool := range objects(p.Get("tools")) {
		p.tools = append(p.tools, json.RawMessage(tool.Raw))
	}
	return p, err
}

// refuse reports the first of the named parameters that is in use.
func (p parameters) refuse(why string, names ...string) error {
	for _, name := range names {
		if value := p.Get(name); value.Type != gjson.Null && value.Type != gjson.False {
			return fmt.Errorf("the parameter %s cannot be used: %s", name, why)
		}
	}
	return nil
}

// body returns a request's members, except for the history and the tools.
func (p parameters) body(step provider.Step) map[string]any {
	body := maps.Clone(p.members)
	delete(body, "tools")
	switch choice := p.Get("tool_choice"); {
	case len(p.tools)+len(step.Tools) == 0: // Services refuse these in a request without tools.
		delete(body, "tool_choice")
		delete(body, "parallel_tool_calls")
	case !step.Forced && choice.Type != gjson.Null && choice.Str != "none":
		body["tool_choice"] = unforced(choice)
	}
	if body["stream"] = true; !step.Stream {
		delete(body, "stream")
		delete(body, "stream_options")
	}
	return body
}

// unforced returns a tool choice that lets the model answer. A subset of the tools stays in force.
func unforced(choice gjson.Result) any {
	if choice.Get("type").Str != "allowed_tools" {
		return "auto"
	}
	members := provider.Members(choice.Raw)
	if nested := choice.Get("allowed_tools"); nested.Exists() { // Chat Completions nests the subset.
		subset := provider.Members(nested.Raw)
		subset["mode"], members["allowed_tools"] = "auto", subset
	} else {
		members["mode"] = "auto"
	}
	return members
}

// openAIModel matches OpenAI's hosted models. Its open ones, such as gpt-oss, run on other services' templates.
var openAIModel = regexp.MustCompile(`^(openai/|ft:)?(gpt-\d|o\d|chatgpt-)`)

// takesLateInstructions reports whether a service is known to take system messages anywhere. Elsewhere the model's
// template decides, and many take one system message, first.
func takesLateInstructions(address *url.URL, model string) bool {
	return isUnder(address, "openai.com") || openAIModel.MatchString(strings.ToLower(model))
}

func isUnder(address *url.URL, domain string) bool {
	return strings.HasSuffix("."+strings.ToLower(address.Hostname()), "."+domain)
}

// withInstructions returns the messages in the user's parameters with the loop's instructions at their start. If the
// first message is a system message, the instructions join it, so that the request has only one. TextType is the API's
// name for a part of content that is text.
func withInstructions(given gjson.Result, instructions []string, textType string) []any {
	messages := rawObjects(given)
	if len(instructions) == 0 {
		return messages
	}
	text, first := strings.Join(instructions, "\n\n"), given.Get("0")
	if role := first.Get("role").Str; role != "system" && role != "developer" {
		return append([]any{map[string]string{"role": "system", "content": text}}, messages...)
	}
	joined, content := provider.Members(first.Raw), first.Get("content")
	if joined["content"] = content.Str + "\n\n" + text; content.IsArray() {
		joined["content"] = append(rawObjects(content), textPart{textType, text})
	}
	messages[0] = joined
	return messages
}

type textPart struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

// file is a PDF, in the members that both APIs use for one.
type file struct {
	Name string `json:"filename"`
	Data string `json:"file_data"`
}

func fileOf(m runtime.Media) file { return file{cmp.Or(m.Name, "document.pdf"), dataURL(m)} }

func isImage(m runtime.Media) bool { return strings.HasPrefix(m.MIMEType, "image/") }

func dataURL(m runtime.Media) string {
	return "data:" + m.MIMEType + ";base64," + base64.StdEncoding.EncodeToString(m.Data)
}

// readUsage reads either API's usage, whose members differ in their first word.
func readUsage(usage gjson.Result, input, output string) runtime.Usage {
	firstCount := func(paths ...string) (count int64) {
		for _, path := range paths {
			count = cmp.Or(count, usage.Get(path).Int())
		}
		return count
	}
	details := input + "_tokens_details."
	u := runtime.Usage{
		Input:  firstCount(input + "_tokens"),
		Output: firstCount(output + "_tokens"),
		// After OpenAI's names come those of DeepSeek, Mistral, Moonshot and gateways to Anthropic.
		Cached: firstCount(details+"cached_tokens", "prompt_cache_hit_tokens", "num_cached_tokens",
			"prompt_token_details.cached_tokens", "cached_tokens", "cache_read_input_tokens"),
		CacheWrite: firstCount(details+"cache_write_tokens", "cache_creation_input_tokens"),
		Reasoning:  firstCount(output + "_tokens_details.reasoning_tokens"),
	}
	if cache := u.Cached + u.CacheWrite; cache > u.Input { // The service counts the cache apart, as Anthropic does.
		u.Input += cache
	}
	// Some services leave reasoning out of the output, and some show it only in the total.
	if uncounted := usage.Get("total_tokens").Int() - u.Total(); uncounted > 0 {
		u.Output, u.Reasoning = u.Output+uncounted, cmp.Or(u.Reasoning, uncounted)
	} else if u.Reasoning > u.Output {
		u.Output += u.Reasoning
	}
	return u
}

// objects yields the objects in a list, and none for any other value.
func objects(list gjson.Result) iter.Seq[gjson.Result] {
	return func(yield func(gjson.Result) bool) {
		if list.IsArray() {
			list.ForEach(func(_, item gjson.Result) bool { return !item.IsObject() || yield(item) })
		}
	}
}

// rawObjects returns the objects in a list, ready to be encoded again as they are.
func rawObjects(list gjson.Result) []any {
	var items []any
	for item := range objects(list) {
		items = append(items, json.RawMessage(item.Raw))
	}
	return items
}

// members yields the members of an object that are not null, in one pass.
func members(object gjson.Result) iter.Seq2[string, gjson.Result] {
	return func(yield func(string, gjson.Result) bool) {
		if object.IsObject() {
			object.ForEach(func(name, value gjson.Result) bool { return value.Type == gjson.Null || yield(name.Str, value) })
		}
	}
}
