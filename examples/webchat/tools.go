package main

import (
	"context"
	"fmt"
	"net/http"
)

//go:generate go tool toolgen

// CancelOrder cancels one of the user's orders.
//
//toolgen:tool approve destructive
//toolgen:param user from=signedIn
func CancelOrder(user string, order int) string {
	return fmt.Sprintf("Order %d of %s is cancelled.", order, user)
}

type userKey struct{}

func signedIn(ctx context.Context) (string, bool) {
	user, ok := ctx.Value(userKey{}).(string)
	return user, ok
}

// signIn stands in for real authentication: it believes the header X-User.
func signIn(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		user := r.Header.Get("X-User")
		if user == "" {
			http.Error(w, "the header X-User must name a user", http.StatusUnauthorized)
			return
		}
		next.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), userKey{}, user)))
	})
}
