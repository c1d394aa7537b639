package geminitools

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"

	"google.golang.org/genai"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/adapter"
)

// GenerateContent returns the named model of the client's service. Every request
// has config, which may be nil and must not be changed afterwards; its own system
// instruction and tools come before the loop's. The mode ANY holds for the first
// step after each message from the user. A turn that ends in CONTINUATION counts
// as cut off, unless config sets AutomaticContinuation.
func GenerateContent(client *genai.Client, name string, config *genai.GenerateContentConfig, options ...Option) runtime.Model {
	m := &model{name: name, config: ownConfig(config)}
	if err := m.connect(client, options); err != nil {
		return &adapter.Model{Err: err}
	}
	return &m.Model
}

type model struct {
	adapter.Model
	models *genai.Models
	name   string
	config *genai.GenerateContentConfig
}

func (m *model) connect(client *genai.Client, options []Option) (err error) {
	if client == nil {
		return errors.New("the genai client is nil")
	}
	if m.config.CandidateCount > 1 {
		return errors.New("the parameter CandidateCount cannot be above 1: a loop follows one candidate")
	}
	if m.Tools, err = newTools(m.config, options); err != nil {
		return err
	}
	given, own := client.ClientConfig().HTTPOptions, m.config.HTTPOptions
	if own.ExtrasRequestProvider == nil {
		own.ExtrasRequestProvider = given.ExtrasRequestProvider
	}
	base, err := url.Parse(cmp.Or(own.BaseURL, given.BaseURL))
	if err != nil {
		return err
	}
	m.Target, m.Send = target, m.send
	m.Target.Provider = adapter.Provider(base.JoinPath("/"), "") + "generateContent"
	m.models, err = rawModels(client)
	return err
}

func (m *model) send(ctx context.Context, step adapter.Step) (adapter.Reader, error) {
	config := m.configFor(step)
	reader := &reader{Reply: adapter.Reply{Emit: step.Emit}, resumes: config.AutomaticContinuation != nil && *config.AutomaticContinuation}
	for {
		err := m.post(ctx, config, reader)
		if config.ContinuationToken = reader.resume(); err != nil || len(config.ContinuationToken) == 0 {
			return reader, err
		}
	}
}

// configFor returns a configuration that writes the history and the tools into
// the body after the SDK has converted the rest.
func (m *model) configFor(step adapter.Step) *genai.GenerateContentConfig {
	config := ownConfig(m.config)
	system, contents := encodeTurns(step.Turns)
	for _, text := range system {
		config.SystemInstruction = cmp.Or(config.SystemInstruction, new(genai.Content))
		config.SystemInstruction.Parts = append(slices.Clip(config.SystemInstruction.Parts), genai.NewPartFromText(text))
	}
	if !step.First {
		config.ToolConfig = unforced(config.ToolConfig)
	}
	editBody(config, func(body map[string]any) {
		body["contents"] = appendEncoded(listOf(body["contents"]), contents...)
		if len(step.Tools) > 0 {
			declarations := adapter.Object{}.With("functionDeclarations", adapter.Array(step.Tools...))
			body["tools"] = appendEncoded(listOf(body["tools"]), declarations.JSON())
		}
	})
	return config
}

// unforced returns a tool configuration that lets the model answer. One allowed
// name is a forced tool; several are a subset, which stays in force.
func unforced(config *genai.ToolConfig) *genai.ToolConfig {
	if config == nil || config.FunctionCallingConfig == nil || config.FunctionCallingConfig.Mode != genai.FunctionCallingConfigModeAny {
		return config
	}
	config, calling := new(*config), new(*config.FunctionCallingConfig)
	if config.FunctionCallingConfig = calling; len(calling.AllowedFunctionNames) > 1 {
		calling.Mode = genai.FunctionCallingConfigModeValidated
	} else {
		calling.Mode, calling.AllowedFunctionNames = genai.FunctionCallingConfigModeAuto, nil
	}
	return config
}

func (m *model) post(ctx context.Context, config *genai.GenerateContentConfig, reader *reader) (err error) {
	call := &exchange{reader: reader}
	ctx = context.WithValue(ctx, exchangeKey{}, call)
	if reader.Emit == nil {
		_, err = m.models.GenerateContent(ctx, m.name, nil, config)
	} else {
		for _, streamErr := range m.models.GenerateContentStream(ctx, m.name, nil, config) {
			err = cmp.Or(err, streamErr)
		}
	}
	if _, ok := errors.AsType[genai.APIError](err); ok {
		return adapter.ServiceError(call.status, call.errorBody.String(), err)
	}
	return cmp.Or(call.err, err)
}
