package database

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgtype"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/toolgen/toolgen/testdata/libraries/internal/check"
)

func TestValuesSurviveTheWireFormatOfPostgres(t *testing.T) {
	const sent = `{"text":"","bool":false,"int2":-32768,"int4":0,"int8":9007199254740993,"uint32":4294967295,` +
		`"uint64":18446744073709551615,"float4":0.1,"float8":1e+21,"numeric":12345678901234567890.120,` +
		`"uuid":"6ba7b810-9dad-11d1-80b4-00c04fd430c8","date":"2026-03-01",` +
		`"timestamp":"2026-03-01T10:30:00+01:00","timestamptz":"2026-03-01T10:30:00+01:00",` +
		`"time":"24:00:00.000000","interval":"14 mon -2 day 100:30:00.000001"}`
	table := new(Table)
	tools := NewTools(table)
	check.Runs(t, tools, "store", sent)

	types, row := pgtype.NewMap(), &table.Row
	for oid, column := range map[uint32]any{
		pgtype.TextOID: &row.Text, pgtype.Int8OID: &row.Int8, pgtype.NumericOID: &row.Numeric,
		pgtype.UUIDOID: &row.UUID, pgtype.DateOID: &row.Date, pgtype.TimestampOID: &row.Timestamp,
		pgtype.TimeOID: &row.Time, pgtype.IntervalOID: &row.Interval,
	} {
		data, err := types.Encode(oid, pgtype.BinaryFormatCode, column, []byte{})
		require.NoError(t, err)
		require.NoError(t, types.Scan(oid, pgtype.BinaryFormatCode, data, column))
	}
	want := strings.Replace(sent, "10:30:00+01:00", "09:30:00Z", 1)
	assert.Equal(t, want, check.Runs(t, tools, "load", `{}`))
}

func TestNullAndAbsentAreNotValid(t *testing.T) {
	table := new(Table)
	tools := NewTools(table)
	nulls := check.Runs(t, tools, "load", `{}`)
	var columns map[string]*json.RawMessage
	require.NoError(t, json.Unmarshal([]byte(nulls), &columns))
	require.Len(t, columns, 16)
	for name, value := range columns {
		assert.Nil(t, value, name)
	}
	for _, arguments := range []string{`{}`, nulls} {
		table.Row.Text.Valid = true
		check.Runs(t, tools, "store", arguments)
		assert.Zero(t, table.Row)
	}
}

func TestInfinitiesInResults(t *testing.T) {
	result := check.Runs(t, NewTools(&Table{Row{
		Numeric:     pgtype.Numeric{NaN: true, Valid: true},
		Date:        pgtype.Date{InfinityModifier: pgtype.Infinity, Valid: true},
		Timestamp:   pgtype.Timestamp{InfinityModifier: pgtype.NegativeInfinity, Valid: true},
		Timestamptz: pgtype.Timestamptz{Time: time.Now(), InfinityModifier: pgtype.Infinity, Valid: true},
	}}), "load", `{}`)
	columns := gjson.Get(result, "[numeric,date,timestamp,timestamptz]")
	assert.Equal(t, `["NaN","infinity","-infinity","infinity"]`, columns.Raw)
}

func TestTextsOfPostgres(t *testing.T) {
	table := new(Table)
	check.Runs(t, NewTools(table), "store", `{"time":"00:00:01.5","interval":"1 year 2 mons 3 days -00:00:04"}`)
	assert.Equal(t, pgtype.Time{Microseconds: 1_500_000, Valid: true}, table.Row.Time)
	assert.Equal(t, pgtype.Interval{Months: 14, Days: 3, Microseconds: -4_000_000, Valid: true}, table.Row.Interval)
	assert.Equal(t, `"<(1,2),3>"`, check.Runs(t, NewTools(table), "area", `{}`))
}

func TestNumericInAnyNotation(t *testing.T) {
	tools := NewTools(new(Table))
	for sent, want := range map[string]string{"1.5e3": "1500", "-25E-4": "-0.0025", "0e9": "0", "12e-1": "1.2"} {
		check.Runs(t, tools, "store", `{"numeric":`+sent+`}`)
		assert.Equal(t, want, gjson.Get(check.Runs(t, tools, "load", `{}`), "numeric").Raw)
	}
}

func TestStrings(t *testing.T) {
	const id = `"6ba7b810-9dad-11d1-80b4-00c04fd430c8"`
	tools := NewTools(nil)
	for _, arguments := range []string{
		`{"google":` + id + `,"gofrs":` + id + `,"null_google":` + id + `,"null_gofrs":` + id + `}`,
		`{"decimal":"-12345678901234567890.5","big":"123456789012345678901234567890"}`,
		`{"address":"fe80::1%eth0","null_decimal":"0.1","null_big":"-7"}`,
	} {
		assert.Equal(t, arguments, check.Runs(t, tools, "echo", arguments))
	}
	for sent, want := range map[string]string{
		`{"decimal":12345678901234567890.123456789}`: `{"decimal":"12345678901234567890.123456789"}`,
		`{"decimal":1.5e-3,"big":2.5e3}`:             `{"decimal":"0.0015","big":"2500"}`,
		`{"big":9007199254740993.0}`:                 `{"big":"9007199254740993"}`,
		`{"big":"-010"}`:                             `{"big":"-10"}`,
	} {
		assert.Equal(t, want, check.Runs(t, tools, "echo", sent))
	}
}

func TestRefusals(t *testing.T) {
	tools := NewTools(new(Table))
	for _, c := range [][3]string{
		{"store", `{"text":"too long"}`, "text: must have at most 5 characters"},
		{"store", `{"text":{"String":"a","Valid":true}}`, "text: must be a string"},
		{"store", `{"int2":32768}`, "int2: must be at most 32767"},
		{"store", `{"numeric":-100.5}`, "numeric: must be at least -100"},
		{"store", `{"numeric":"NaN"}`, "numeric: must be a number"},
		{"store", `{"numeric":1e999999999}`, "numeric: must be a number of at most 1000 digits"},
		{"store", `{"time":"25:00:00"}`, "time: must match"},
		{"store", `{"interval":"9999999999 days 00:00:00"}`, "interval: must match"},
		{"store", `{"uuid":"12"}`, "uuid: must be"},
		{"store", `{"date":"2026-03-01T00:00:00Z"}`, "date: must be a date"},
		{"echo", `{"google":"urn:uuid:6ba7b810-9dad-11d1-80b4-00c04fd430c8"}`, "google: must be"},
		{"echo", `{"decimal":"1e999999999"}`, "decimal: must match"},
		{"echo", `{"decimal":1e-999999999}`, "decimal: must be a number of at most 1000 digits"},
		{"echo", `{"decimal":true}`, "decimal: must be a number in a string"},
		{"echo", `{"big":1.5}`, "big: must match"},
		{"echo", `{"big":"0x10"}`, "big: must match"},
		{"echo", `{"big":"` + strings.Repeat("9", 1<<20) + `"}`, "big: must be a number of at most 1000 digits"},
		{"echo", `{"address":""}`, "address: must match"},
		{"echo", `{"address":"1.2.3"}`, "address: "},
	} {
		assert.Contains(t, check.Refused(t, tools, c[0], c[1]), "- "+c[2])
	}
}
