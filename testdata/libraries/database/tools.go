// Package database has tools that take and return the types of database libraries.
package database

import (
	"database/sql"
	"math/big"
	"net/netip"

	gofrs "github.com/gofrs/uuid/v5"
	"github.com/google/uuid"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/shopspring/decimal"
)

//go:generate go tool toolgen

// Row has a column of each of pgx's types.
type Row struct {
	Text        pgtype.Text        `json:"text"` //toolgen:schema maxLength=5
	Bool        pgtype.Bool        `json:"bool"`
	Int2        pgtype.Int2        `json:"int2"`
	Int4        pgtype.Int4        `json:"int4"`
	Int8        pgtype.Int8        `json:"int8"`
	Uint32      pgtype.Uint32      `json:"uint32"`
	Uint64      pgtype.Uint64      `json:"uint64"`
	Float4      pgtype.Float4      `json:"float4"`
	Float8      pgtype.Float8      `json:"float8"`
	Numeric     pgtype.Numeric     `json:"numeric"` //toolgen:schema minimum=-100
	UUID        pgtype.UUID        `json:"uuid"`
	Date        pgtype.Date        `json:"date"`
	Timestamp   pgtype.Timestamp   `json:"timestamp"`
	Timestamptz pgtype.Timestamptz `json:"timestamptz"`
	Time        pgtype.Time        `json:"time"`
	Interval    pgtype.Interval    `json:"interval"`
}

// Values has the types that travel as strings, and their nullable forms.
type Values struct {
	Google      uuid.UUID           `json:"google,omitzero"`
	Gofrs       gofrs.UUID          `json:"gofrs,omitzero"`
	Decimal     decimal.Decimal     `json:"decimal,omitzero"`
	Big         *big.Int            `json:"big,omitzero"`
	Address     netip.Addr          `json:"address,omitzero"`
	NullGoogle  uuid.NullUUID       `json:"null_google,omitzero"`
	NullGofrs   gofrs.NullUUID      `json:"null_gofrs,omitzero"`
	NullDecimal decimal.NullDecimal `json:"null_decimal,omitzero"`
	NullBig     sql.Null[big.Int]   `json:"null_big,omitzero"`
}

// Table holds one row.
type Table struct{ Row Row }

// Store stores the row.
//
//toolgen:tool
func (t *Table) Store(row Row) { t.Row = row }

// Load returns the stored row.
//
//toolgen:tool
func (t *Table) Load() Row { return t.Row }

// Echo returns its arguments.
//
//toolgen:tool
func Echo(values Values) Values { return values }

// Area returns a value that only Postgres has a text for.
//
//toolgen:tool
func Area() pgtype.Circle { return pgtype.Circle{P: pgtype.Vec2{X: 1, Y: 2}, R: 3, Valid: true} }
