// Package toolsearch lets a model work with hundreds of tools while it reads the definitions of only a few.
//
// Use it when a toolset's definitions cost more tokens on each step than you want to pay, or when it has more tools
// than a provider accepts. [Defer] holds the tools back and adds one, search_tools, with which the model finds them:
//
//	loop.Tools, err = toolsearch.Defer(tools, ToolGetOrder)
//
// An [Index] is the search itself, for choosing tools in code of your own. It matches words, in memory, and needs no
// service. To rank in another way, such as by embeddings, set [Options.Ranker].
package toolsearch
