package runtime

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strconv"
	"sync"

	"github.com/toolgen/toolgen/runtime/internal/digest"
)

// Claimer lets only one of all the copies of a paused run resume.
//
// A Claimer should also have the method
//
//	StoreID(ctx context.Context) (string, error)
//
// which returns a random id that is kept together with the claims. A run remembers the id when it pauses, and then
// refuses to resume against another store, or against one that was emptied and so has forgotten its claims.
type Claimer interface {
	// Claim records id, atomically. It returns nil the first time, and [ErrClaimed] ever after. An id is 32
	// hexadecimal digits.
	Claim(ctx context.Context, id string) error
}

type identifiedClaimer interface {
	StoreID(ctx context.Context) (string, error)
}

// The default claims belong to the process and not to a loop, which is often built anew for each request.
var (
	thisProcess   = rand.Text()
	processClaims sync.Map
)

// The values of a turn's Store that are not the hash of an id.
const (
	memoryStore  = "memory"  // The loop had no Claimer.
	unnamedStore = "unnamed" // Its Claimer had no StoreID method.
)

// markPaused notes that a turn must be claimed before it goes on, and in which store.
func (l Loop) markPaused(ctx context.Context, t *turn) (err error) {
	t.markPaused()
	if t.Store == "" && (l.Claims != nil || t.PausedBy == thisProcess) {
		// The pause stands even if the run was cancelled, so it needs its store then too.
		t.Store, err = l.storeID(context.WithoutCancel(ctx))
	}
	return err
}

func (l Loop) storeID(ctx context.Context) (string, error) {
	if l.Claims == nil {
		return memoryStore, nil
	}
	store, ok := l.Claims.(identifiedClaimer)
	if !ok {
		return unnamedStore, nil
	}
	id, err := store.StoreID(ctx)
	if err != nil {
		return "", fmt.Errorf("identifying the claim store: %w", err)
	}
	return digest.Of(id), nil
}

// claim takes the sole right to go on with a turn, if that was ever paused.
func (l Loop) claim(ctx context.Context, t *turn) error {
	if !t.paused() {
		return nil
	}
	if err := ctx.Err(); err != nil {
		return err // The run stays paused, and its one claim is not spent.
	}
	store, err := l.storeID(ctx)
	if err != nil {
		return fmt.Errorf("claiming the run: %w", err)
	}
	if err := t.checkStore(store); err != nil {
		return err
	}
	if l.Claims != nil {
		err = l.Claims.Claim(ctx, t.claimID())
	}
	if err == nil && t.needsProcessClaim(store) {
		if _, taken := processClaims.LoadOrStore(t.claimID(), struct{}{}); taken {
			err = ErrClaimed
		}
	}
	if err != nil {
		t.lostClaim = t.lostClaim || errors.Is(err, ErrClaimed)
		return fmt.Errorf("claiming the run: %w", err)
	}
	t.lostClaim = false // An earlier winner's transaction may have been rolled back.
	return nil
}

// checkStore returns an error if a store cannot know whether the turn has been resumed.
func (t *turn) checkStore(store string) error {
	switch {
	case t.Store != "" && t.Store != memoryStore && t.Store != store:
		return errors.New("the run was paused with another claim store, or the store was emptied since, so it may " +
			"have been resumed already; give Loop.Claims the same store, or close the turn with Run.Abandon")
	case t.PausedBy == thisProcess:
		return nil
	case t.Store == memoryStore:
		return errors.New("another process paused this run without Loop.Claims, so only that process can resume it; " +
			"close the turn with Run.Abandon, and give the loop that pauses a shared store, such as a DirClaimer")
	case store == memoryStore:
		return errors.New("another process paused this run; " +
			"set Loop.Claims to a store that both share, such as a DirClaimer")
	}
	return nil
}

// needsProcessClaim reports whether the turn must also be claimed in this process's memory. A turn that paused on the
// default claims must. So must a turn that this process paused without noting a store, since it could then be resumed
// against two stores. The exception is a Claimer without an id, which may allow retries on purpose.
func (t *turn) needsProcessClaim(store string) bool {
	return t.Store == memoryStore || t.Store == "" && t.PausedBy == thisProcess && store != unnamedStore
}

func (t *turn) claimID() string {
	if t.Round == 0 {
		return digest.Of(t.ID)
	}
	return digest.Of(t.ID, strconv.Itoa(t.Round))
}
