package runtime

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"time"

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

// needsProcessClaim reports whether the turn is tied to no store, so that this process could have resumed it against
// another. A Claimer without an id may allow retries on purpose, so it has the last word unless the turn paused on the
// default claims.
func (t *turn) needsProcessClaim(store string) bool {
	return t.Store == memoryStore || t.Store == "" && t.PausedBy == thisProcess && store != unnamedStore
}

func (t *turn) claimID() string {
	if t.Round == 0 {
		return digest.Of(t.ID)
	}
	return digest.Of(t.ID, strconv.Itoa(t.Round))
}

// DirClaimer is a [Claimer] for processes that share a directory, which the string names. Each claim is an empty file,
// which must outlive the saved run.
type DirClaimer string

// Claim creates the file for id, unless it exists.
func (dir DirClaimer) Claim(_ context.Context, id string) error {
	return dir.write(id, os.O_EXCL, "")
}

// StoreID returns the directory's id, which it keeps in the file "store-id" and makes on first use.
func (dir DirClaimer) StoreID(context.Context) (string, error) {
	// The name does not start with a dot, so that "rm *" takes the id away together with the claims.
	path, fresh := filepath.Join(string(dir), "store-id"), rand.Text()
	if ids, err := os.ReadFile(path); err == nil && len(ids) >= len(fresh) {
		// A job that deletes old claims must not take the id of a store that is in use.
		_ = os.Chtimes(path, time.Now(), time.Now())
		return string(ids[:len(fresh)]), nil
	}
	// Processes that start together each append an id, and all take the first. That needs no locks or links, which
	// some shared file systems lack.
	if err := dir.write("store-id", os.O_APPEND, fresh); err != nil {
		return "", err
	}
	ids, err := os.ReadFile(path)
	return string(ids[:min(len(ids), len(fresh))]), err
}

// write opens a file of the directory with one more flag, creating both if need be, and puts content on the disk.
func (dir DirClaimer) write(name string, flag int, content string) error {
	if err := os.MkdirAll(string(dir), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(filepath.Join(string(dir), name), os.O_WRONLY|os.O_CREATE|flag, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return ErrClaimed
	}
	if err != nil {
		return err
	}
	_, err = file.WriteString(content)
	return errors.Join(err, file.Sync(), file.Close())
}
