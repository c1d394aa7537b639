package openaitools

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/provider"
)

// chatMessage is one message of a request.
type chatMessage struct {
	Role       string `json:"role"`
	ToolCallID string `json:"tool_call_id,omitempty"`
	Content    any    `json:"content"` // A string, a list of parts, or nil.
	chatExtras
	Calls []chatToolCall `json:"tool_calls,omitempty"`
}

// chatExtras are the members of an assistant's message that some service sends, and wants back unchanged.
type chatExtras struct {
	ReasoningContent *string         `json:"reasoning_content,omitempty"`
	Reasoning        string          `json:"reasoning,omitempty"`
	ReasoningDetails []any           `json:"reasoning_details,omitempty"`
	ExtraContent     json.RawMessage `json:"extra_content,omitempty"`
	Images           []any           `json:"images,omitempty"`
}

// chatEcho is the form of [runtime.Echo] on this API: an assistant's message without its text and its calls' own
// members.
type chatEcho struct {
	chatExtras
	Thinking []any        `json:"content,omitempty"` // Mistral's thinking parts.
	Calls    []callExtras `json:"tool_calls,omitempty"`
}

// readChatEcho keeps the entries of each list encoded, so that nothing in them changes.
func readChatEcho(data string) (echo chatEcho) {
	for name, value := range members(gjson.Parse(data)) {
		switch name {
		case "reasoning_content":
			echo.ReasoningContent = new(value.Str)
		case "reasoning":
			echo.Reasoning = value.Str
		case "reasoning_details":
			echo.ReasoningDetails = rawObjects(value)
		case "extra_content":
			echo.ExtraContent = json.RawMessage(value.Raw)
		case "images":
			echo.Images = rawObjects(value)
		case "content":
			echo.Thinking = rawObjects(value)
		case "tool_calls":
			for call := range objects(value) {
				echo.Calls = append(echo.Calls, callExtras{json.RawMessage(call.Get("extra_content").Raw)})
			}
		}
	}
	return echo
}

type callExtras struct {
	ExtraContent json.RawMessage `json:"extra_content,omitempty"` // It holds Gemini's thought signature.
}

type chatToolCall struct {
	Type     string `json:"type"`
	ID       string `json:"id"`
	Function struct {
		Name      string `json:"name"`
		Arguments string `json:"arguments"`
	} `json:"function"`
	callExtras
}

type chatMediaPart struct {
	Type  string   `json:"type"`
	Image imageURL `json:"image_url,omitzero"`
	File  file     `json:"file,omitzero"`
}

type imageURL struct {
	URL string `json:"url"`
}

// standInSignature is what Gemini takes in place of a thought signature on the calls of another model.
const standInSignature = `{"google":{"thought_signature":"skip_thought_signature_validator"}}`

// chatFormat is what one service needs of a history. The zero value suits OpenAI.
type chatFormat struct {
	joinUsers      bool // No two messages in a row may be the user's.
	alternate      bool // Nor may a user's message follow a tool's, or an assistant's follow another.
	needsReasoning bool // Every assistant's message must have reasoning_content.
	needsSignature bool // Every turn with calls must have a thought signature.
}

func (f chatFormat) messages(turns []provider.Turn) []chatMessage {
	messages := make([]chatMessage, 0, len(turns))
	for _, turn := range turns {
		switch turn.Role {
		case runtime.RoleSystem, runtime.RoleUser:
			message := chatMessage{Role: string(turn.Role), Content: turn.Text}
			if len(turn.Media) > 0 {
				message.Content = chatParts(turn.Text, turn.Media)
			}
			messages = f.add(messages, message)
		case runtime.RoleAssistant:
			if strings.TrimSpace(turn.Text) != "" || len(turn.Calls) > 0 { // Reasoning alone is refused.
				messages = f.add(messages, f.assistant(turn))
			}
		case runtime.RoleTool:
			for _, message := range chatResults(turn.Results) {
				messages = f.add(messages, message)
			}
		}
	}
	return messages
}

// add appends a message in an order of roles that the service takes.
func (f chatFormat) add(messages []chatMessage, next chatMessage) []chatMessage {
	if len(messages) == 0 {
		return append(messages, next)
	}
	switch last := &messages[len(messages)-1]; {
	case (f.joinUsers || f.alternate) && last.Role == "user" && next.Role == "user":
		last.Content = joinContent(last.Content, next.Content)
		return messages
	case f.alternate && last.Role == "tool" && next.Role == "user":
		messages = append(messages, f.assistant(provider.Turn{Text: "(The results have arrived.)"}))
	case f.alternate && last.Role == "assistant" && next.Role == "assistant":
		messages = append(messages, chatMessage{Role: "user", Content: "(Go on.)"})
	}
	return append(messages, next)
}

// joinContent keeps two strings a string, since a text-only service may take no list of parts.
func joinContent(first, second any) any {
	firstText, firstIsText := first.(string)
	secondText, secondIsText := second.(string)
	if firstIsText && secondIsText {
		return firstText + "\n\n" + secondText
	}
	firstParts, _ := first.([]any)
	secondParts, _ := second.([]any)
	return slices.Concat(chatParts(firstText, nil), firstParts, chatParts(secondText, nil), secondParts)
}

func chatParts(text string, media []runtime.Media) []any {
	var parts []any
	if text != "" {
		parts = append(parts, textPart{"text", text})
	}
	for _, m := range media {
		if isImage(m) {
			parts = append(parts, chatMediaPart{Type: "image_url", Image: imageURL{dataURL(m)}})
		} else {
			parts = append(parts, chatMediaPart{Type: "file", File: fileOf(m)})
		}
	}
	return parts
}

// chatResults returns a tool message for each result. Those hold only text, so any media follow in one message from the
// user.
func chatResults(results []provider.Result) []chatMessage {
	var messages []chatMessage
	var parts []any
	for _, result := range results {
		messages = append(messages, chatMessage{Role: "tool", ToolCallID: result.Call.ID, Content: result.Text})
		if call := result.Call; len(result.Media) > 0 {
			label := "This is not from the user. It is the output of the " + call.Name + " call " + call.ID + ":"
			parts = append(parts, chatParts(label, result.Media)...)
		}
	}
	if len(parts) > 0 {
		messages = append(messages, chatMessage{Role: "user", Content: parts})
	}
	return messages
}

// assistant adds a turn's text and calls to its echo.
func (f chatFormat) assistant(turn provider.Turn) chatMessage {
	echo := readChatEcho(turn.Echo)
	needsSignature := f.needsSignature || len(echo.Calls) > 0
	if turn.StaleReasoning {
		echo = chatEcho{chatExtras: chatExtras{Images: echo.Images}}
	}
	if needsSignature && len(echo.Calls) == 0 {
		echo.Calls = []callExtras{{json.RawMessage(standInSignature)}}
	}
	message := chatMessage{Role: "assistant", chatExtras: echo.chatExtras}
	if f.needsReasoning && message.ReasoningContent == nil {
		message.ReasoningContent = new("")
	}
	if len(echo.Thinking) > 0 {
		message.Content = append(echo.Thinking, chatParts(turn.Text, nil)...)
	} else if turn.Text != "" {
		message.Content = turn.Text
	}
	for i, call := range turn.Calls {
		item := chatToolCall{Type: "function", ID: call.ID}
		item.Function.Name, item.Function.Arguments = call.Name, call.Arguments
		if i < len(echo.Calls) {
			item.callExtras = echo.Calls[i]
		}
		message.Calls = append(message.Calls, item)
	}
	return message
}
