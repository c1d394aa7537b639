// Package openaitools connects a toolset to OpenAI's Chat Completions and Responses APIs, and to the many services that
// speak them. It works through the openai-go client that you have configured, with its credentials, retries and
// middleware.
//
// [Chat] and [Responses] give a model for a [runtime.Loop]. For a loop of your own, [ChatTools] and [ResponsesTools]
// give the tools as SDK values, and [ChatResults] and [ResponsesResults] run a turn's calls and give the messages to
// send next. [SupportsTools] asks a gateway's catalogue about a model.
package openaitools
