// Package mcptools connects toolsets to the Model Context Protocol, on the official Go SDK. Use it to offer your tools
// to MCP clients, or to give your own model the tools of an MCP server.
//
// [AddTools] serves a toolset from an [mcp.Server], over any transport:
//
//	server := mcp.NewServer(&mcp.Implementation{Name: "weather", Version: "1.0.0"}, nil)
//	err := mcptools.AddTools(server, NewTools(), nil)
//
// Arguments reach the generated decoder as they were sent, so large integers
// stay exact, and the toolset's policies and middleware apply to every call. A
// call that needs approval asks the client's user, through elicitation.
//
// [RemoteTools] goes the other way. It returns another server's tools as a
// toolset, which [runtime.Merge] joins with generated ones.
package mcptools
