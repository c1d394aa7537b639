// Package preview lets tooltest decode a call without calling its from= and check= functions. Applications have no use
// for that, so package runtime provides it here and not in its API.
package preview

// Call is what decoding alone tells about a call.
type Call struct {
	Tool      string // The tool's name, which may be a repair of the name that was called.
	Arguments string // JSON: the effective arguments, or those that were sent if Err is not nil.
	IsSearch  bool   // The tool is the one that finds deferred tools.
	Err       error  // Why the name or the arguments are not valid.
}

// Decode binds a call to a tool of a *runtime.Toolset. It calls no from= or check= function, policy, middleware or
// tool. Package runtime sets it.
var Decode func(toolset any, name, arguments string) Call
