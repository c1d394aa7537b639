// Package geminitools connects a toolset to Google's generateContent API. Use it for Gemini, on the Developer API or on
// Vertex AI. It works through the genai client that you have configured, with its credentials and retries. The
// SDK's import path is google.golang.org/genai.
//
// [GenerateContent] gives a model for a [runtime.Loop]. For a loop of your own, [Config] adds the tools to a request's
// configuration, and [Results] runs a turn's calls and gives the contents to send next.
package geminitools
