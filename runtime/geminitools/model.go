package geminitools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"

	"google.golang.org/genai"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/provider"
)

// maxContinuations is how many more requests one turn may take. Each can hold a whole output limit's worth of tokens.
const maxContinuations = 32

// GenerateContent returns the named model of the client's service. Every request has config, which may be nil and must
// not be changed afterwards; its own system instruction and tools come before the loop's. The mode ANY holds from each
// message of the user until the model makes a valid call. A turn that ends in CONTINUATION counts as cut off, unless
// config sets AutomaticContinuation.
//
// If config has CachedContent, the model sees the tools of that cache, since the API takes no others beside it. Make
// the cache with the Tools that [Config] gives for the loop's toolset.
func GenerateContent(
	client *genai.Client, name string, config *genai.GenerateContentConfig, options ...Option,
) runtime.Model {
	m := &model{name: name, config: ownConfig(config), isGemini3: gemini3OrLater.MatchString(name)}
	api, err := m.connect(client)
	if err != nil {
		return provider.Failing(err)
	}
	return provider.New(api, options...)
}

type model struct {
	models *genai.Models
	name   string
	config *genai.GenerateContentConfig
	// isGemini3 says that the model is Gemini 3 or later, which refuses the unsigned calls that Gemini 2.0 makes.
	isGemini3      bool
	onDeveloperAPI bool
}

var gemini3OrLater = regexp.MustCompile(`gemini-([3-9]|\d\d|[a-z-]+-latest)`)

func (m *model) connect(client *genai.Client) (provider.API, error) {
	api, err := describeAPI(m.config)
	switch {
	case err != nil:
		return api, err
	case client == nil:
		return api, errors.New("the genai client is nil")
	case m.config.CandidateCount > 1:
		return api, errors.New("the parameter CandidateCount cannot be above 1: a loop follows one candidate")
	case m.config.CachedContent != "" && (len(m.config.Tools) > 0 || m.config.ToolConfig != nil):
		return api, errors.New("the parameters Tools and ToolConfig cannot be used with CachedContent: put them in the cache")
	}
	given, own := client.ClientConfig().HTTPOptions, m.config.HTTPOptions
	if own.ExtrasRequestProvider == nil {
		own.ExtrasRequestProvider = given.ExtrasRequestProvider
	}
	base, err := url.Parse(cmp.Or(own.BaseURL, given.BaseURL))
	if err != nil {
		return api, err
	}
	api.Name, api.Send = provider.Name(base.JoinPath("/"), "")+"generateContent", m.send
	m.onDeveloperAPI = client.ClientConfig().Backend == genai.BackendGeminiAPI
	m.models, err = rawModels(client)
	return api, err
}

func (m *model) send(ctx context.Context, step provider.Step, reply *provider.Reply) (runtime.Message, error) {
	config, err := m.configFor(step)
	if err != nil {
		return runtime.Message{}, err
	}
	reader := &reader{reply: reply, continues: config.AutomaticContinuation != nil && *config.AutomaticContinuation}
	for continuations := 0; ; continuations++ {
		if err := m.post(ctx, config, step.Stream, reader); err != nil || reader.token == nil {
			return reader.message(), err
		}
		if continuations == maxContinuations {
			cause := fmt.Errorf("%w: %w", runtime.ErrCutOff, runtime.ErrReplyLimit)
			reply.Fail(cause, fmt.Sprintf("it was continued %d times", maxContinuations))
			return reader.message(), nil
		}
		config.ContinuationToken = reader.startContinuation()
	}
}

// configFor returns a configuration that writes the history and the tools into the body after the SDK has converted the
// rest.
func (m *model) configFor(step provider.Step) (*genai.GenerateContentConfig, error) {
	config := ownConfig(m.config)
	declarations, err := declare(step.Tools)
	if err != nil {
		return nil, err
	}
	for _, text := range step.Instructions {
		config.SystemInstruction = cmp.Or(config.SystemInstruction, new(genai.Content))
		config.SystemInstruction.Parts = append(slices.Clip(config.SystemInstruction.Parts), genai.NewPartFromText(text))
	}
	var contents []any
	if config.CachedContent != "" { // The API takes neither tools nor a system instruction beside a cache.
		if config.SystemInstruction != nil {
			contents = append(contents, genai.NewContentFromParts(config.SystemInstruction.Parts, genai.RoleUser))
		}
		config.SystemInstruction, declarations = nil, nil
	}
	for _, content := range encodeTurns(step.Turns, m.isGemini3) {
		contents = append(contents, content)
	}
	if config.ToolConfig = fitToolConfig(config, len(declarations)); !step.Forced {
		config.ToolConfig = unforced(config.ToolConfig)
	}
	if m.onDeveloperAPI && m.isGemini3 && hasFunctions(config, len(declarations)) &&
		slices.ContainsFunc(config.Tools, isBuiltIn) {
		config.ToolConfig = combined(config.ToolConfig)
	}
	editBody(config, func(body map[string]any) {
		body["contents"] = append(listOf(body["contents"]), contents...)
		if len(declarations) > 0 {
			body["tools"] = append(listOf(body["tools"]), map[string]any{"functionDeclarations": declarations})
		}
	})
	return config, nil
}

func (m *model) post(ctx context.Context, config *genai.GenerateContentConfig, stream bool, reader *reader) error {
	var err error
	call := &exchange{reader: reader}
	ctx = context.WithValue(ctx, exchangeKey{}, call)
	if stream {
		for _, streamErr := range m.models.GenerateContentStream(ctx, m.name, nil, config) {
			err = cmp.Or(err, streamErr)
		}
	} else {
		_, err = m.models.GenerateContent(ctx, m.name, nil, config)
	}
	if call.err != nil || err == nil {
		return call.err
	}
	return reader.reply.Explain(err)
}
