// Package database is the support desk's SQLite file: its tables, its sample
// data, and transactions that travel in a context.
package database

import (
	"context"
	"database/sql"
	_ "embed"
	"errors"
	"fmt"
	"net/url"

	_ "modernc.org/sqlite" // The driver.
)

//go:embed schema.sql
var schema string

// DB is a database that several processes may have open at once.
type DB struct{ pool *sql.DB }

// Open opens the file at path. If there is none, it makes one with sample data.
func Open(ctx context.Context, path string) (*DB, error) {
	// A transaction takes the write lock when it begins, so that what it has read
	// is still true when it writes.
	pool, err := sql.Open(
		"sqlite",
		"file:"+url.PathEscape(path)+"?_txlock=immediate&_pragma=busy_timeout(30000)&_pragma=foreign_keys(1)",
	)
	if err != nil {
		return nil, err
	}
	db := &DB{pool}
	err = db.Atomically(ctx, func(ctx context.Context) error {
		_, err := db.Exec(ctx, schema)
		return err
	})
	if err != nil {
		return nil, errors.Join(fmt.Errorf("opening %s: %w", path, err), pool.Close())
	}
	return db, nil
}

// Close closes the file.
func (db *DB) Close() error { return db.pool.Close() }

type txKey struct{}

type connection interface {
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

func (db *DB) connection(ctx context.Context) connection {
	if tx, ok := ctx.Value(txKey{}).(*sql.Tx); ok {
		return tx
	}
	return db.pool
}

// Atomically keeps all that work does with the context it is given or, if it
// fails, nothing. Calls may nest.
func (db *DB) Atomically(ctx context.Context, work func(context.Context) error) error {
	if tx, ok := ctx.Value(txKey{}).(*sql.Tx); ok {
		return nested(ctx, tx, work)
	}
	tx, err := db.pool.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // It does nothing after a commit.
	if err := work(context.WithValue(ctx, txKey{}, tx)); err != nil {
		return err
	}
	return tx.Commit()
}

func nested(ctx context.Context, tx *sql.Tx, work func(context.Context) error) (err error) {
	if _, err := tx.ExecContext(ctx, `SAVEPOINT work`); err != nil {
		return err
	}
	end := `ROLLBACK TO work; RELEASE work`
	defer func() {
		_, endErr := tx.ExecContext(context.WithoutCancel(ctx), end)
		err = errors.Join(err, endErr)
	}()
	if err = work(ctx); err == nil {
		end = `RELEASE work`
	}
	return err
}

// Exec runs a statement, and reports whether it changed a row.
func (db *DB) Exec(ctx context.Context, query string, args ...any) (changed bool, err error) {
	result, err := db.connection(ctx).ExecContext(ctx, query, args...)
	if err != nil {
		return false, err
	}
	rows, err := result.RowsAffected()
	return rows > 0, err
}

// All returns the rows of a query. Columns says where in a T each column goes.
func All[T any](ctx context.Context, db *DB, columns func(*T) []any, query string, args ...any) (all []T, err error) {
	rows, err := db.connection(ctx).QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, rows.Close()) }()
	for rows.Next() {
		var row T
		if err := rows.Scan(columns(&row)...); err != nil {
			return nil, err
		}
		all = append(all, row)
	}
	return all, rows.Err()
}

// One returns the first row of a query, or [sql.ErrNoRows].
func One[T any](ctx context.Context, db *DB, columns func(*T) []any, query string, args ...any) (T, error) {
	all, err := All(ctx, db, columns, query, args...)
	if err == nil && len(all) == 0 {
		err = sql.ErrNoRows
	}
	if err != nil {
		return *new(T), err
	}
	return all[0], nil
}

// Value is the columns argument for a query with one column.
func Value[T any](v *T) []any { return []any{v} }
