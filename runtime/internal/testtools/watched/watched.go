// Package watched has a generated tool that counts each call of the application's code on its way.
package watched

import (
	"context"
	"fmt"
	"sync/atomic"
)

//go:generate go tool toolgen

// Calls counts the calls of the tool, and of its from= and check= functions.
var Calls atomic.Int64

func signedIn(context.Context) string {
	Calls.Add(1)
	return "ada"
}

func owns(context.Context, int) error {
	Calls.Add(1)
	return nil
}

// CloseAccount closes one of the user's accounts.
//
//toolgen:tool
//toolgen:param user from=signedIn
//toolgen:param account check=owns
func CloseAccount(user string, account int) string {
	Calls.Add(1)
	return fmt.Sprintf("closed account %d of %s", account, user)
}
