package conformance

// This file is a service on three APIs that refuses what the real services are known to refuse, and whose turns are
// random and have whatever makes a history hard to send again.

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/toolgen/toolgen/runtime/provider/providertest"
)

// forbiddenOrder is in each call that must never run or come back.
const forbiddenOrder = `{"order":666}`

type strictService struct {
	mutex   sync.Mutex
	random  *rand.Rand
	account int // Reasoning and signatures hold only for the account that got them.
	ids     int
}

func (s *strictService) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	data, _ := io.ReadAll(r.Body)
	body, answer := gjson.ParseBytes(data), s.gemini
	switch {
	case strings.HasSuffix(r.URL.Path, "/messages"):
		answer = s.anthropic
	case strings.HasSuffix(r.URL.Path, "/responses"):
		answer = s.responses
	}
	whole, events, err := answer(body, r.URL.Path)
	if strings.Contains(body.Raw, ":666}") {
		err = errors.New("a call that was to be discarded came back")
	}
	w.Header().Set("Content-Type", "application/json")
	switch {
	case err != nil:
		w.WriteHeader(http.StatusBadRequest)
		whole = fmt.Sprintf(`{"error":{"type":"invalid_request_error","message":%q}}`, err)
	case body.Get("stream").Bool() || r.URL.Query().Has("alt"):
		w.Header().Set("Content-Type", "text/event-stream")
		whole = providertest.Stream(events...)
	}
	fmt.Fprint(w, whole)
}

func (s *strictService) sometimes() bool { return s.random.IntN(3) == 0 }

func (s *strictService) newID() string {
	s.ids++
	return fmt.Sprint("id", s.ids)
}

func (s *strictService) signature() string {
	return base64.StdEncoding.EncodeToString(fmt.Append(nil, "account ", s.account))
}

// someCalls returns up to two calls: searches, and calls to the tools that the model can see.
func (s *strictService) someCalls(body gjson.Result) (calls [][2]string) {
	arguments := map[string]string{
		searchTool:   `{"query":"` + []string{ToolGetOrder, ToolRefund, "get_order or refund"}[s.random.IntN(3)] + `"}`,
		ToolGetOrder: `{"order":7}`, ToolRefund: `{"cents":5}`,
	}
	visible := slices.DeleteFunc(visibleTools(body), func(name string) bool { return arguments[name] == "" })
	for range s.random.IntN(3) {
		name := visible[s.random.IntN(len(visible))]
		calls = append(calls, [2]string{name, arguments[name]})
	}
	return calls
}

func (s *strictService) anthropic(body gjson.Result, _ string) (whole string, events []string, err error) {
	waiting, err := s.checkAnthropic(body)
	var blocks []string
	add := func(format string, values ...any) { blocks = append(blocks, fmt.Sprintf(format, values...)) }
	const (
		thinking   = `{"type":"thinking","thinking":"Hm.","signature":%q}`
		call       = `{"type":"tool_use","id":%q,"name":%q,"input":%s}`
		serverCall = `{"type":"server_tool_use","id":%q,"name":"web_search","input":{}}`
	)
	for _, id := range waiting {
		add(`{"type":"web_search_tool_result","tool_use_id":%q,"content":[]}`, id)
	}
	if s.sometimes() {
		add(thinking, "refused")
		add(serverCall, s.newID())
		add(call, s.newID(), ToolGetOrder, forbiddenOrder)
		add(`{"type":"fallback"}`)
	}
	add(thinking, s.signature())
	reason := "end_turn"
	if s.sometimes() {
		reason = "pause_turn"
		add(serverCall, s.newID())
	}
	for _, c := range s.someCalls(body) {
		reason = "tool_use"
		add(call, s.newID(), c[0], c[1])
	}
	if reason == "end_turn" {
		add(`{"type":"text","text":"Done."}`)
	}
	events = []string{`{"type":"message_start","message":{"id":"m","content":[]}}`}
	for i, block := range blocks {
		events = append(events, fmt.Sprintf(`{"type":"content_block_start","index":%d,"content_block":%s}`, i, block))
	}
	events = append(events, `{"type":"message_delta","delta":{"stop_reason":"`+reason+`"}}`, `{"type":"message_stop"}`)
	return fmt.Sprintf(`{"stop_reason":%q,"content":[%s]}`, reason, strings.Join(blocks, ",")), events, err
}

// checkAnthropic returns the ids of the service's own calls that still wait to run.
func (s *strictService) checkAnthropic(body gjson.Result) (waiting []string, err error) {
	var open []string
	take := func(ids *[]string, block gjson.Result) {
		if i := slices.Index(*ids, block.Get("tool_use_id").Str); i >= 0 {
			*ids = slices.Delete(*ids, i, i+1)
		} else {
			err = cmp.Or(err, fmt.Errorf("%s has no call", block.Raw))
		}
	}
	for _, message := range body.Get("messages").Array() {
		fromUser := message.Get("role").Str == "user"
		if !fromUser && len(open) > 0 {
			return nil, fmt.Errorf("the calls %q have no results", open)
		}
		for _, block := range message.Get("content").Array() {
			switch kind := block.Get("type").Str; {
			case kind == "tool_use":
				open = append(open, block.Get("id").Str)
			case kind == "tool_result":
				take(&open, block)
			case kind == "server_tool_use":
				waiting = append(waiting, block.Get("id").Str)
			case kind == "web_search_tool_result":
				take(&waiting, block)
			case kind == "fallback" && len(open) > 0, fromUser && len(open)+len(waiting) > 0:
				return nil, fmt.Errorf("%q was found without a corresponding result", append(open, waiting...))
			case kind == "thinking" && block.Get("signature").Str == "refused":
				return nil, errors.New("a block of the refused try came back")
			case kind == "thinking" && block.Get("signature").Str != s.signature():
				return nil, errors.New("messages.1.content.0: Invalid `signature` in `thinking` block")
			}
		}
	}
	return waiting, cmp.Or(err, brokenReference(body))
}

func (s *strictService) responses(body gjson.Result, _ string) (whole string, events []string, err error) {
	listed := namesIn(body.Get("tools"))
	var loaded []string
	for _, item := range body.Get("input").Array() {
		name, namespace := item.Get("name").Str, item.Get("namespace").Str
		switch kind := item.Get("type").Str; {
		case kind == "additional_tools":
			loaded = append(loaded, namesIn(item.Get("tools"))...)
		case kind == "reasoning" && item.Get("encrypted_content").Str != s.signature():
			err = errors.New("invalid_encrypted_content")
		case kind == "image_generation_call" && item.Get("action").Exists():
			return "", nil, errors.New("unknown parameter: action")
		case slices.Contains(loaded, name) && namespace != name, slices.Contains(listed, name) && namespace != "":
			return "", nil, errors.New("missing or unknown namespace for function_call " + name)
		}
	}
	items := []string{fmt.Sprintf(`{"type":"reasoning","id":"rs_%s","encrypted_content":%q}`, s.newID(), s.signature())}
	if s.sometimes() {
		items = append(items, `{"type":"image_generation_call","id":"ig","action":"generate","result":"cG5n"}`)
	}
	items = append(items, `{"type":"message","role":"assistant","content":[{"type":"output_text","text":"Well."}]}`)
	for _, c := range s.someCalls(body) {
		item := fmt.Sprintf(`{"type":"function_call","call_id":%q,"name":%q,"arguments":%q`, s.newID(), c[0], c[1])
		if slices.Contains(loaded, c[0]) {
			item += `,"namespace":"` + c[0] + `"`
		}
		items = append(items, item+"}")
	}
	whole = `{"status":"completed","output":[` + strings.Join(items, ",") + `]}`
	for i, item := range items {
		events = append(events, fmt.Sprintf(`{"type":"response.output_item.done","output_index":%d,"item":%s}`, i, item))
	}
	return whole, append(events, `{"type":"response.completed","response":`+whole+`}`), err
}

func (s *strictService) gemini(body gjson.Result, path string) (whole string, events []string, err error) {
	isGemini3 := strings.Contains(path, "gemini-3")
	if body.Get("toolConfig.includeServerSideToolInvocations").Bool() != isGemini3 {
		return "", nil, errors.New("only Gemini 3 takes includeServerSideToolInvocations, and needs it")
	}
	standIn := base64.StdEncoding.EncodeToString([]byte("skip_thought_signature_validator"))
	for _, content := range body.Get("contents").Array() {
		first := content.Get("parts.#(functionCall)")
		switch signature := first.Get("thoughtSignature").Str; {
		case !first.Exists() || signature == standIn:
		case signature == "" && isGemini3:
			return "", nil, errors.New("a step is not signed")
		case signature != "" && signature != s.signature():
			err = errors.New("corrupted thought signature")
		}
	}
	parts := []string{`{"text":"Well."}`}
	for i, c := range s.someCalls(body) {
		part := fmt.Sprintf(`{"functionCall":{"name":%q,"args":%s}`, c[0], c[1])
		if i == 0 && isGemini3 {
			part += `,"thoughtSignature":"` + s.signature() + `"`
		}
		parts = append(parts, part+"}")
	}
	whole = `{"candidates":[{"finishReason":"STOP","content":{"parts":[` + strings.Join(parts, ",") + `]}}]}`
	return whole, []string{whole}, err
}
