// Package anthropictools connects a toolset to Anthropic's Messages API. Use it for Claude, and for other services that
// speak that API. It works through the client that you have configured, with its credentials, retries and middleware.
// The SDK's import path is github.com/anthropics/anthropic-sdk-go/v2.
//
// [Messages] gives a model for a [runtime.Loop]. For a loop of your own, [Tools] gives the tools as SDK values, and
// [Results] and [StreamResults] run a turn's calls and give the messages to send next.
package anthropictools
