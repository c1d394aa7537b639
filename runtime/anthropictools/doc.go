// Package anthropictools connects a toolset to Anthropic's Messages API. Use it for Claude, and for other services that
// speak that API. It works through the anthropic-sdk-go client that you have configured, with its credentials, retries
// and middleware.
//
// [Messages] gives a model for a [runtime.Loop]. For a loop of your own, [Tools] gives the tools as SDK values, and
// [Results] and [StreamResults] run a turn's calls and give the messages to send next.
package anthropictools
