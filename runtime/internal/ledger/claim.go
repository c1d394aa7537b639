package ledger

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/toolgen/toolgen/runtime/internal/digest"
)

// ErrClaimed is the answer to every claim of an id but the first.
var ErrClaimed = errors.New("the run was already resumed")

// The default claims belong to the process, not to a loop, which is often built
// anew for each request.
var (
	thisProcess   = rand.Text()
	processClaims sync.Map
)

// Store is runtime.Claimer.
type Store interface {
	Claim(ctx context.Context, id string) error
}

// Claim takes the sole right to answer the turn, if it was ever paused. A nil
// store stands for this process's memory.
func (l *Ledger[R]) Claim(ctx context.Context, store Store) error {
	if !l.Paused() {
		return nil
	}
	if err := ctx.Err(); err != nil {
		return err // The run stays paused, and its one claim unspent.
	}
	id := digest.Of(l.ID)
	if store != nil {
		if err := store.Claim(ctx, id); err != nil {
			return fmt.Errorf("claiming the run: %w", err)
		}
		return nil
	}
	if l.PausedBy != thisProcess {
		return errors.New("another process paused this run; set Loop.Claims to a store that both share, such as a DirClaimer")
	}
	if _, taken := processClaims.LoadOrStore(id, struct{}{}); taken {
		return ErrClaimed
	}
	return nil
}

// ClaimFile creates an empty file named id in dir, unless there is one.
func ClaimFile(dir, id string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(filepath.Join(dir, id), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return ErrClaimed
	} else if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}
