// Package db is a shop's queries, in the form that sqlc gives them. It knows nothing of tools.
package db

import (
	"context"
	"database/sql"
	_ "embed"
	"errors"

	_ "modernc.org/sqlite" // The driver.
)

//go:embed schema.sql
var schema string

// Open returns a database in memory, with two users and an order for each.
func Open(ctx context.Context) (*sql.DB, error) {
	pool, err := sql.Open("sqlite", ":memory:")
	if err != nil {
		return nil, err
	}
	pool.SetMaxOpenConns(1) // Each connection would have a database of its own.
	if _, err := pool.ExecContext(ctx, schema); err != nil {
		return nil, errors.Join(err, pool.Close())
	}
	return pool, nil
}

// Queries runs the shop's SQL.
type Queries struct{ db *sql.DB }

// New returns the queries on db.
func New(db *sql.DB) *Queries { return &Queries{db} }
