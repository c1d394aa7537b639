package mcptools

import "context"

// callWatcher is what package runtime looks for in a call's context, under a nil pointer to this type. Both packages
// declare the type as an alias, which makes the key the same in both.
type callWatcher = interface {
	WatchCall(id string, isGenerated func(content string) bool, hostHashes func(salt string) map[string]string)
}

// watchedCall has what the runtime knows about a served call, and middleware cannot see.
type watchedCall struct {
	isGenerated func(content string) bool           // Reports whether generated code wrote a result.
	hostHashes  func(salt string) map[string]string // Has a hash of each identifying from= value, by its field.

	id      string
	isKnown bool
}

// watch returns the context in which to dispatch the call with this id.
func watch(ctx context.Context, id string) (context.Context, *watchedCall) {
	watched := &watchedCall{
		id:          id,
		isGenerated: func(string) bool { return false },
		hostHashes:  func(string) map[string]string { return nil },
	}
	return context.WithValue(ctx, (*callWatcher)(nil), callWatcher(watched)), watched
}

// WatchCall keeps the functions, unless they are those of a call which the served tool dispatched itself.
func (w *watchedCall) WatchCall(id string, isGenerated func(string) bool, hostHashes func(string) map[string]string) {
	if id == w.id && !w.isKnown {
		w.isGenerated, w.hostHashes, w.isKnown = isGenerated, hostHashes, true
	}
}
