package mcptools

import (
	"context"
	"sync"
	"time"

	"github.com/toolgen/toolgen/runtime"
)

// recentClaims is a [runtime.Claimer] that forgets a claim some time after its
// ticket has expired.
type recentClaims struct {
	mu           sync.Mutex
	newer, older map[string]bool
	rotated      time.Time
}

// Claim records id, unless it has been claimed within the last hours.
func (c *recentClaims) Claim(_ context.Context, id string) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if time.Since(c.rotated) > 2*answerTime {
		c.newer, c.older, c.rotated = map[string]bool{}, c.newer, time.Now()
	}
	if c.newer[id] || c.older[id] {
		return runtime.ErrClaimed
	}
	c.newer[id] = true
	return nil
}

// storeID identifies a claim store, if it has the optional method for that.
func storeID(ctx context.Context, claims runtime.Claimer) (string, error) {
	store, ok := claims.(interface {
		StoreID(ctx context.Context) (string, error)
	})
	if !ok {
		return "", nil
	}
	return store.StoreID(ctx)
}
