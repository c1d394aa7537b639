// Package openaitools connects a toolset to OpenAI's Chat Completions and Responses APIs. Use it for OpenAI's models,
// and for the many services that speak those APIs, such as llama.cpp, Ollama and OpenRouter. It works through the
// client that you have configured, with its credentials, retries and middleware. The SDK's import path is
// github.com/openai/openai-go/v3.
//
// [Chat] and [Responses] give a model for a [runtime.Loop]. For a loop of your own, [ChatTools] and [ResponsesTools]
// give the tools as SDK values, and [ChatResults], [ChatStreamResults] and [ResponsesResults] run a turn's calls and
// give the messages to send next. [SupportsTools] asks a gateway's catalogue about a model.
package openaitools
