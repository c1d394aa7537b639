package anthropictools

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/provider"
)

// message is one message of a request. Each block is one of the types below, or else is from an echo.
type message struct {
	Role    string `json:"role"`
	Content []any  `json:"content"`
}

type textBlock struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

type mediaBlock struct {
	Type   string      `json:"type"`
	Title  string      `json:"title,omitempty"`
	Source mediaSource `json:"source"`
}

type mediaSource struct {
	Type      string `json:"type"`
	MediaType string `json:"media_type"`
	Data      []byte `json:"data"`
}

type resultBlock struct {
	Type      string `json:"type"`
	ToolUseID string `json:"tool_use_id"`
	Content   []any  `json:"content"`
	IsError   bool   `json:"is_error,omitempty"`
}

// referenceBlock loads a deferred tool.
type referenceBlock struct {
	Type     string `json:"type"`
	ToolName string `json:"tool_name"`
}

// encodeTurns returns a history as messages. It takes the blocks of each turn, from [turnBlocks].
func encodeTurns(turns []provider.Turn, blocks [][]gjson.Result) []message {
	var messages []message
	var searchTexts []any // These go in the first of the user's messages that may hold text.
	for i, turn := range turns {
		next := message{Role: "user"}
		switch turn.Role {
		case runtime.RoleSystem, runtime.RoleUser:
			next.Content, searchTexts = append(searchTexts, contentBlocks(turn.Text, turn.Media)...), nil
		case runtime.RoleAssistant:
			next = message{"assistant", assistantContent(blocks[i], turn.Calls)}
		case runtime.RoleTool:
			next.Content = resultBlocks(turn.Results, slices.ContainsFunc(blocks[i-1], isCallFromCode))
			searchTexts = append(searchTexts, searchTextBlocks(turn.Results)...)
			if len(searchTexts) > 0 && !isServiceWaiting(blocks[i-1]) {
				next.Content, searchTexts = append(next.Content, searchTexts...), nil
			}
		}
		if len(next.Content) > 0 {
			messages = append(messages, next)
		}
	}
	return messages
}

// turnBlocks returns the blocks of each of a model's turns as the service sent them, and none for other turns. A turn
// that another service made, or that the application has edited, is written from its text and calls.
func turnBlocks(turns []provider.Turn) [][]gjson.Result {
	all := make([][]gjson.Result, len(turns))
	for i, turn := range turns {
		if turn.Role != runtime.RoleAssistant {
			continue
		}
		blocks := gjson.Get(turn.Echo, "content").Array()
		if len(blocks) == 0 || !turn.Says(summarize(blocks)) {
			calls := slices.Repeat([]gjson.Result{gjson.Parse(`{"type":"tool_use"}`)}, len(turn.Calls))
			blocks = append([]gjson.Result{blockOf(textBlock{"text", turn.Text})}, calls...)
		}
		all[i] = slices.DeleteFunc(blocks, func(block gjson.Result) bool {
			// The API sends blank text, and refuses it.
			isBlank := block.Get("type").Str == "text" && strings.TrimSpace(block.Get("text").Str) == ""
			return isBlank || turn.StaleReasoning && isThinking(block)
		})
	}
	return all
}

func blockOf(value any) gjson.Result {
	encoded, _ := json.Marshal(value) // It is given only strings and valid JSON.
	return gjson.ParseBytes(encoded)
}

// assistantContent puts a turn's calls back into its blocks.
func assistantContent(blocks []gjson.Result, calls []runtime.Call) []any {
	for len(calls) == 0 && len(blocks) > 0 && isThinking(blocks[len(blocks)-1]) {
		blocks = blocks[:len(blocks)-1] // The API refuses a message that ends in thinking.
	}
	var content []any
	for _, block := range blocks {
		if block.Get("type").Str != "tool_use" {
			content = append(content, json.RawMessage(block.Raw))
			continue
		}
		members := provider.Members(block.Raw)
		members["id"], members["name"] = calls[0].ID, calls[0].Name
		members["input"] = json.RawMessage(calls[0].Arguments)
		content, calls = append(content, members), calls[1:]
	}
	return content
}

// summarize returns the text of a turn's blocks, and how many calls they hold.
func summarize(blocks []gjson.Result) (text string, calls int) {
	var joined strings.Builder
	for _, block := range blocks {
		switch block.Get("type").Str {
		case "text":
			joined.WriteString(block.Get("text").Str)
		case "tool_use":
			calls++
		}
	}
	return joined.String(), calls
}

func isThinking(block gjson.Result) bool { return strings.HasSuffix(block.Get("type").Str, "thinking") }

func resultBlocks(results []provider.Result, textOnly bool) []any {
	var blocks []any
	for _, result := range results {
		if textOnly {
			result = withoutMedia(result)
		}
		content := contentBlocks(result.Text, result.Media)
		if len(result.Found) > 0 {
			content = references(result)
		}
		blocks = append(blocks, resultBlock{"tool_result", result.Call.ID, content, result.IsError})
	}
	return blocks
}

// references returns the blocks that load the tools that a search has found.
func references(result provider.Result) []any {
	var blocks []any
	for _, tool := range result.Found {
		blocks = append(blocks, referenceBlock{"tool_reference", tool.Name})
	}
	return blocks
}

// searchTextBlocks returns the text of each result that says more than its references do, as when it names other tools
// to ask for. The API refuses text inside such a result, so the text goes after the results. A model may learn from
// text in that place to end its turns early, so none is sent without need.
func searchTextBlocks(results []provider.Result) []any {
	var blocks []any
	for _, result := range results {
		if call := result.Call; len(result.Found) > 0 && !result.OnlyFound {
			label := "This is not from the user. It is the output of the " + call.Name + " call " + call.ID + ":\n"
			blocks = append(blocks, textBlock{"text", label + result.Text})
		}
	}
	return blocks
}

// withoutMedia returns a result with a note in the place of each attachment.
func withoutMedia(result provider.Result) provider.Result {
	for _, m := range result.Media {
		result.Text += fmt.Sprintf("\n\n[The tool also returned a file of type %s, %d bytes, which code cannot receive.]",
			m.MIMEType, len(m.Data))
	}
	result.Media = nil
	return result
}

func contentBlocks(text string, media []runtime.Media) []any {
	var blocks []any
	if strings.TrimSpace(text) != "" {
		blocks = append(blocks, textBlock{"text", text})
	}
	for _, m := range media {
		block := mediaBlock{Type: "image", Source: mediaSource{"base64", m.MIMEType, m.Data}}
		if !strings.HasPrefix(m.MIMEType, "image/") {
			block.Type, block.Title = "document", m.Name
		}
		blocks = append(blocks, block)
	}
	return blocks
}

const (
	// maxCacheMarks is how many blocks of a request may have a cache_control.
	maxCacheMarks = 4
	// cacheLookback is how many blocks before a mark the service searches for an entry of the cache.
	cacheLookback = 20
)

// markPreviousRequest marks the block that the previous request ended with, if that block is now too far back. The
// service would otherwise not find the previous request's entry in the cache.
func markPreviousRequest(messages []message, control string) {
	blocks := 0
	for i, message := range slices.Backward(messages) {
		if blocks += len(message.Content); message.Role != "assistant" {
			continue
		}
		if blocks >= cacheLookback {
			markLastBlock(messages[:i], control)
		}
		return
	}
}

// markLastBlock puts a cache_control on the last block that can take one, and reports whether there was such a block.
func markLastBlock(messages []message, control string) bool {
	for _, message := range slices.Backward(messages) {
		for i, block := range slices.Backward(message.Content) {
			encoded, err := json.Marshal(block)
			if err == nil && !isThinking(gjson.ParseBytes(encoded)) {
				marked := provider.Members(string(encoded))
				marked["cache_control"], message.Content[i] = json.RawMessage(control), marked
				return true
			}
		}
	}
	return false
}
