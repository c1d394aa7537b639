package runtime

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
)

// Claimer lets one of all the copies of a paused run resume.
type Claimer interface {
	// Claim records id, atomically. It returns nil the first time, and
	// [ErrClaimed] ever after. An id is 32 hexadecimal digits.
	Claim(ctx context.Context, id string) error
}

// DirClaimer is a [Claimer] for processes that share a directory, named by the
// string. Each claim is an empty file, which must outlive the saved run.
type DirClaimer string

// Claim creates the file for id, unless it exists.
func (dir DirClaimer) Claim(_ context.Context, id string) error {
	if err := os.MkdirAll(string(dir), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(filepath.Join(string(dir), id), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return ErrClaimed
	} else if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}

// The default claims belong to the process, not to a Loop, which is often built
// anew for each request.
var (
	thisProcess   = rand.Text()
	processClaims sync.Map
)

// claim takes the sole right to answer a turn that was paused.
func (l Loop) claim(ctx context.Context, t *turn) error {
	if !slices.ContainsFunc(t.Calls, func(s callState) bool { return s.Held || s.Approved }) {
		return nil
	}
	if err := ctx.Err(); err != nil {
		return err // The run stays paused, and its one claim unspent.
	}
	id := digest(t.ID)
	if l.Claims != nil {
		if err := l.Claims.Claim(ctx, id); err != nil {
			return fmt.Errorf("claiming the run: %w", err)
		}
	} else if t.PausedBy != thisProcess {
		return errors.New("another process paused this run; set Loop.Claims to a store that both share, such as a DirClaimer")
	} else if _, taken := processClaims.LoadOrStore(id, struct{}{}); taken {
		return ErrClaimed
	}
	return nil
}
