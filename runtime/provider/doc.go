// Package provider is the kit for writing a [runtime.Model]. Use it to connect a model API that has no adapter yet;
// the adapters for OpenAI, Anthropic and Gemini are built on it and on nothing private.
//
// Describe the API with an [API], and [New] returns the model. For each request the model checks the tools and brings
// the history into a form that services accept, which gives a [Step]. Your Send function writes that step in the API's
// format, sends it through [Reply.Do], and has [Reply.Read] pass the response to your [Reader]. The model then makes
// sure that the turn ended properly before it returns any call.
//
// The package providertest checks the result against the promises that a [runtime.Loop] relies on.
package provider
