// Package runtime runs the tools that toolgen generates. Use it to dispatch one call, or to hold a whole conversation
// with a language model. Most programs need only ten of its names:
//
//   - [Toolset], [Call] and [Result] to run a tool.
//   - [Loop], [Run] and [User] to hold a conversation, and [Event] to show it as it happens.
//   - [Policy], [ErrPaused] and [Pending] to let the application or a person decide what runs.
//
// # One call
//
// The generated NewTools function returns a [Toolset]. In a loop of your own, send its [Toolset.Definitions] to the
// model and pass each [Call] that comes back to [Toolset.Dispatch]:
//
//	result := tools.Dispatch(ctx, runtime.Call{ID: id, Name: name, Arguments: arguments})
//
// The tool runs only if the arguments fit its schema and every [Policy] allows it. Either way, the [Result] has the
// text to send to the model.
//
// # A conversation
//
// A [Loop] does all of that, on a [Model] from one of the packages openaitools, anthropictools, geminitools and
// tooltest:
//
//	loop := runtime.Loop{Model: model, Tools: tools}
//	run, err := loop.Run(ctx, runtime.User("Should I take an umbrella in Prague?"))
//
// However it ends, the [Run] holds a history that can be sent again. A Run is plain JSON, so a call can wait for
// approval while the process restarts.
//
// The package uses only the standard library.
package runtime
