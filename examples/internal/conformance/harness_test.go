package conformance

import (
	"context"
	"encoding/json"
	"errors"
	"sync"
	"testing"

	"github.com/anthropics/anthropic-sdk-go/v2"
	anthropicoption "github.com/anthropics/anthropic-sdk-go/v2/option"
	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/responses"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/genai"

	"github.com/toolgen/toolgen/examples/internal/scripted"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/anthropictools"
	"github.com/toolgen/toolgen/runtime/geminitools"
	"github.com/toolgen/toolgen/runtime/openaitools"
)

// api is an adapter, and where things are in its requests.
type api struct {
	name string
	// model returns a model that is forced to call echo, with instructions and a
	// tool of the provider's own in its parameters.
	model        func(t *testing.T, url string, options ...openaitools.Option) runtime.Model
	handLoop     func(t *testing.T, url string, tools *runtime.Toolset) error
	history      string
	choice       string
	forced, free string
	flagsErrors  bool
}

const instructions = "Be brief."

var apis = []api{
	{
		"chat",
		chatModel,
		chatLoop,
		"messages",
		"tool_choice",
		`{"function":{"name":"echo"},"type":"function"}`,
		`"auto"`,
		false,
	},
	{
		"responses",
		responsesModel,
		responsesLoop,
		"input",
		"tool_choice",
		`{"name":"echo","type":"function"}`,
		`"auto"`,
		false,
	},
	{
		"anthropic",
		anthropicModel,
		anthropicLoop,
		"messages",
		"tool_choice",
		`{"name":"echo","type":"tool","disable_parallel_tool_use":true}`,
		`{"type":"auto","disable_parallel_tool_use":true}`,
		true,
	},
	{
		"gemini", geminiModel, geminiLoop, "contents", "toolConfig.functionCallingConfig",
		`{"mode":"ANY","allowedFunctionNames":["echo"]}`, `{"mode":"AUTO"}`, true,
	},
}

func openaiClient(url string) openai.Client {
	return openai.NewClient(option.WithBaseURL(url), option.WithAPIKey("test"), option.WithMaxRetries(0))
}

func anthropicClient(url string) anthropic.Client {
	return anthropic.NewClient(
		anthropicoption.WithBaseURL(url),
		anthropicoption.WithAPIKey("test"),
		anthropicoption.WithMaxRetries(0),
	)
}

func geminiClient(t *testing.T, url string) *genai.Client {
	client, err := genai.NewClient(
		t.Context(),
		&genai.ClientConfig{APIKey: "test", Backend: genai.BackendGeminiAPI, HTTPOptions: genai.HTTPOptions{BaseURL: url}},
	)
	require.NoError(t, err)
	return client
}

func chatModel(_ *testing.T, url string, options ...openaitools.Option) runtime.Model {
	return openaitools.Chat(openaiClient(url), openai.ChatCompletionNewParams{
		Model:    "m",
		Messages: []openai.ChatCompletionMessageParamUnion{openai.DeveloperMessage(instructions)},
		Tools: []openai.ChatCompletionToolUnionParam{
			openai.ChatCompletionFunctionTool(openai.FunctionDefinitionParam{Name: "web_search"}),
		},
		ToolChoice: openai.ToolChoiceOptionFunctionToolChoice(
			openai.ChatCompletionNamedToolChoiceFunctionParam{Name: "echo"},
		),
	}, options...)
}

func responsesModel(_ *testing.T, url string, options ...openaitools.Option) runtime.Model {
	return openaitools.Responses(openaiClient(url), responses.ResponseNewParams{
		Model: "m",
		Input: responses.ResponseNewParamsInputUnion{OfString: openai.String(instructions)},
		Tools: []responses.ToolUnionParam{responses.ToolParamOfWebSearch(responses.WebSearchToolTypeWebSearch)},
		ToolChoice: responses.ResponseNewParamsToolChoiceUnion{
			OfFunctionTool: &responses.ToolChoiceFunctionParam{Name: "echo"},
		},
	}, options...)
}

func anthropicModel(_ *testing.T, url string, options ...openaitools.Option) runtime.Model {
	return anthropictools.Messages(anthropicClient(url), anthropic.MessageNewParams{
		Model:     "m",
		MaxTokens: 100,
		System:    []anthropic.TextBlockParam{{Text: instructions}},
		Tools:     []anthropic.ToolUnionParam{{OfWebSearchTool20250305: &anthropic.WebSearchTool20250305Param{}}},
		ToolChoice: anthropic.ToolChoiceUnionParam{
			OfTool: &anthropic.ToolChoiceToolParam{Name: "echo", DisableParallelToolUse: anthropic.Bool(true)},
		},
	}, options...)
}

func geminiModel(t *testing.T, url string, options ...openaitools.Option) runtime.Model {
	calling := &genai.FunctionCallingConfig{
		Mode:                 genai.FunctionCallingConfigModeAny,
		AllowedFunctionNames: []string{"echo"},
	}
	return geminitools.GenerateContent(geminiClient(t, url), "m", &genai.GenerateContentConfig{
		SystemInstruction: genai.NewContentFromText(instructions, ""),
		Tools: []*genai.Tool{
			{GoogleSearch: &genai.GoogleSearch{}},
			{FunctionDeclarations: []*genai.FunctionDeclaration{{Name: "web_search"}}},
		},
		ToolConfig: &genai.ToolConfig{FunctionCallingConfig: calling},
	}, options...)
}

// The schema has its properties out of alphabetical order, and a bound past 2^53.
const (
	properties = `"zebra":{"type":"string"},"apple":`
	bound      = "9007199254740993"
	schema     = `{"type":"object","properties":{` + properties + `{"type":"integer","maximum":` + bound + `}},` +
		`"additionalProperties":false}`
)

// scene is a scripted service, a toolset, and a record of what both were asked.
type scene struct {
	api
	t      *testing.T
	stream bool
	url    string
	loop   runtime.Loop
	events []runtime.Event

	mutex    sync.Mutex
	turns    []scripted.Turn
	requests []scripted.Request
	ran      []string // The arguments of the calls that ran.
	keys     []string
}

func newScene(t *testing.T, api api, stream bool) *scene {
	s := &scene{api: api, t: t, stream: stream}
	server := scripted.Serve(s.reply)
	t.Cleanup(server.Close)
	var definitions []runtime.Definition
	for _, name := range []string{"echo", "fail", "silent", "draw", "abort", "refund"} {
		definitions = append(
			definitions,
			runtime.Definition{
				Name:        name,
				Description: "A tool.",
				Parameters:  json.RawMessage(schema),
				Approve:     name == "refund",
			},
		)
	}
	tools, err := runtime.NewToolset(
		definitions,
		func(name, arguments string) (runtime.Binding, []runtime.Remark, []runtime.Remark) {
			if !json.Valid([]byte(arguments)) {
				return nil, nil, []runtime.Remark{{Message: "is not JSON"}}
			}
			return binding{s, name, arguments}, nil, nil
		},
	)
	require.NoError(t, err)
	s.url, s.loop = server.URL, runtime.Loop{Model: api.model(t, server.URL), Tools: tools}
	return s
}

// everywhere runs a scenario on each API, plain and streamed.
func everywhere(t *testing.T, scenario func(*testing.T, *scene)) { everywhereBut(t, "", scenario) }

// everywhereBut leaves out an API that lacks what the scenario is about.
func everywhereBut(t *testing.T, lacking string, scenario func(*testing.T, *scene)) {
	for _, api := range apis {
		if api.name == lacking {
			continue
		}
		t.Run(api.name+"/plain", func(t *testing.T) { scenario(t, newScene(t, api, false)) })
		t.Run(api.name+"/streamed", func(t *testing.T) { scenario(t, newScene(t, api, true)) })
	}
}

// script sets the service's next turns. After them it answers "Done."
func (s *scene) script(turns ...scripted.Turn) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.turns = turns
}

func (s *scene) reply(request scripted.Request) scripted.Turn {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.requests = append(s.requests, request)
	assert.NoError(s.t, brokenRule(request.Body), request.Body.Raw)
	if len(s.turns) == 0 {
		return scripted.Turn{Text: "Done."}
	}
	turn := s.turns[0]
	s.turns = s.turns[1:]
	return turn
}

func (s *scene) sent() []scripted.Request {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.requests
}

func (s *scene) last() scripted.Request { return s.sent()[len(s.sent())-1] }

func (s *scene) play(turns ...scripted.Turn) (*runtime.Run, error) {
	s.script(turns...)
	run := new(runtime.Run)
	return run, s.resume(run, runtime.User("Go."))
}

func (s *scene) resume(run *runtime.Run, messages ...runtime.Message) error {
	if !s.stream {
		return s.loop.Continue(s.t.Context(), run, messages...)
	}
	for event, err := range s.loop.Stream(s.t.Context(), run, messages...) {
		if err != nil {
			return err
		}
		s.events = append(s.events, event)
	}
	return nil
}

// deltas returns the text that a user interface would show for a kind of delta.
func (s *scene) deltas(kind runtime.EventKind, position int) string {
	var finished, current string
	for _, event := range s.events {
		switch {
		case event.Kind == runtime.TurnRestarted:
			current = ""
		case event.Kind == runtime.StepFinished:
			finished, current = finished+current, ""
		case event.Kind == kind && event.Position == position:
			current += event.Text
		}
	}
	return finished + current
}

type binding struct {
	scene           *scene
	name, arguments string
}

func (b binding) Args() any { return b.arguments }

func (b binding) Run(ctx context.Context) (string, []runtime.Media, error) {
	output, err := b.run(ctx)
	return output.Text, output.Media, err
}

func (b binding) run(ctx context.Context) (runtime.Output, error) {
	b.scene.mutex.Lock()
	defer b.scene.mutex.Unlock()
	b.scene.ran, b.scene.keys = append(b.scene.ran, b.arguments), append(b.scene.keys, runtime.IdempotencyKey(ctx))
	switch b.name {
	case "fail":
		return runtime.Output{}, errors.New("out of stock")
	case "abort":
		return runtime.Output{}, runtime.Abort(nil)
	case "silent":
		return runtime.Output{}, nil
	case "draw":
		return runtime.Output{Media: []runtime.Media{
			{MIMEType: "image/png", Data: []byte("picture")},
			{MIMEType: "application/pdf", Data: []byte("document")},
			{MIMEType: "text/csv; charset=utf-8", Name: "rows.csv", Data: []byte("a,b")},
			{MIMEType: "application/zip", Data: []byte("archive")},
		}}, nil
	}
	return runtime.Output{Text: b.arguments}, nil
}

func call(id, name, arguments string) scripted.Call {
	return scripted.Call{ID: id, Name: name, Arguments: arguments}
}

func calling(calls ...scripted.Call) scripted.Turn { return scripted.Turn{Calls: calls} }

const signature = "c2lnbmVk"

// thoughtful is a turn with everything in it.
func thoughtful(calls ...scripted.Call) scripted.Turn {
	return scripted.Turn{
		Reasoning: "The user wants an echo.",
		Signature: signature,
		Text:      "One moment, prosím 🙂.",
		Calls:     calls,
	}
}
