// Package auth keeps the signed-in user in a context, as a service's HTTP middleware would.
package auth

import "context"

type userKey struct{}

// WithUser returns a context in which the user with this id is signed in.
func WithUser(ctx context.Context, id int64) context.Context {
	return context.WithValue(ctx, userKey{}, id)
}

// UserID returns the id of the signed-in user, if there is one.
func UserID(ctx context.Context) (int64, bool) {
	id, ok := ctx.Value(userKey{}).(int64)
	return id, ok
}
