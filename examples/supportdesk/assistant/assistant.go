// Package assistant puts a model in front of the desk. It keeps each conversation
// in the database, so that one process can chat while another approves refunds.
package assistant

import (
	"context"
	"crypto/rand"

	"github.com/toolgen/toolgen/examples/supportdesk/database"
	"github.com/toolgen/toolgen/examples/supportdesk/desk"
	"github.com/toolgen/toolgen/runtime"
)

// Assistant serves any number of conversations at once.
type Assistant struct {
	db   *database.DB
	loop runtime.Loop
}

// New returns an assistant on db. One that only answers approvals needs no model.
func New(db *database.DB, model runtime.Model) *Assistant {
	service := desk.New(db)
	tools := desk.NewTools(service).WithPolicy(service.ScreenRefunds)
	return &Assistant{db, runtime.Loop{Model: model, Tools: tools, Claims: claims{db}}}
}

// claims lets a paused run resume once, whichever processes try.
type claims struct{ db *database.DB }

func (c claims) Claim(ctx context.Context, id string) error {
	if first, err := c.db.Exec(ctx, `INSERT OR IGNORE INTO claims VALUES (?)`, id); err != nil || first {
		return err
	}
	return runtime.ErrClaimed
}

// StoreID keeps a run from resuming against another database, or after the claims were deleted. The id is a row among
// the claims, so that it goes when they do.
func (c claims) StoreID(ctx context.Context) (string, error) {
	const stored = `SELECT id FROM claims WHERE id GLOB 'store-*'`
	_, err := c.db.Exec(ctx, `INSERT INTO claims SELECT ? WHERE NOT EXISTS (`+stored+`)`, "store-"+rand.Text())
	if err != nil {
		return "", err
	}
	return database.One(ctx, c.db, database.Value[string], stored)
}
