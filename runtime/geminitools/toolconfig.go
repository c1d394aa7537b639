package geminitools

// This file fits the user's ToolConfig to the tools of a request.

import (
	"cmp"
	"reflect"
	"slices"

	"google.golang.org/genai"
)

// hasFunctions reports whether a request declares a function, given how many are added to those in config.
func hasFunctions(config *genai.GenerateContentConfig, added int) bool {
	return added > 0 || slices.ContainsFunc(config.Tools, func(tool *genai.Tool) bool {
		return tool != nil && len(tool.FunctionDeclarations) > 0
	})
}

// isBuiltIn reports whether a tool holds anything but functions, such as Google Search.
func isBuiltIn(tool *genai.Tool) bool {
	return tool != nil && !reflect.DeepEqual(*tool, genai.Tool{FunctionDeclarations: tool.FunctionDeclarations})
}

// fitToolConfig returns config's ToolConfig without the parts that the service refuses in a request that has no
// functions, or no tools at all. It takes the number of functions that are added to those in config.
func fitToolConfig(config *genai.GenerateContentConfig, added int) *genai.ToolConfig {
	switch {
	case hasFunctions(config, added):
		return config.ToolConfig
	case config.ToolConfig == nil || len(config.Tools) == 0:
		return nil
	}
	rest := *config.ToolConfig
	rest.FunctionCallingConfig = nil
	return &rest
}

// combined returns a tool configuration that allows built-in tools beside functions. Gemini 3 needs the setting on the
// Developer API, while Vertex AI and older models refuse it.
func combined(config *genai.ToolConfig) *genai.ToolConfig {
	config = new(*cmp.Or(config, new(genai.ToolConfig)))
	config.IncludeServerSideToolInvocations = new(true)
	if calling := config.FunctionCallingConfig; calling != nil && calling.Mode == genai.FunctionCallingConfigModeAuto {
		config.FunctionCallingConfig = new(*calling)
		config.FunctionCallingConfig.Mode = genai.FunctionCallingConfigModeValidated // The setting does not go with AUTO.
	}
	return config
}

// unforced returns a tool configuration that lets the model answer. One allowed name is a forced tool; several are a
// subset, which stays in force.
func unforced(config *genai.ToolConfig) *genai.ToolConfig {
	if config == nil || config.FunctionCallingConfig == nil ||
		config.FunctionCallingConfig.Mode != genai.FunctionCallingConfigModeAny {
		return config
	}
	config, calling := new(*config), new(*config.FunctionCallingConfig)
	if config.FunctionCallingConfig = calling; len(calling.AllowedFunctionNames) > 1 {
		calling.Mode = genai.FunctionCallingConfigModeValidated
		return config
	}
	calling.Mode, calling.AllowedFunctionNames = genai.FunctionCallingConfigModeAuto, nil
	if isCombined := config.IncludeServerSideToolInvocations; isCombined != nil && *isCombined {
		return combined(config)
	}
	return config
}
