// Package anthropictools connects a toolset to Anthropic's Messages API. It works
// through the anthropic-sdk-go client that you have configured, with its
// credentials, retries and middleware.
//
// [Messages] gives a model for a [runtime.Loop]. For a loop of your own, [Tools]
// gives the tools as SDK values, and [Results] runs a turn's calls and gives the
// messages to send next.
package anthropictools
