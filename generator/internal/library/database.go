package library

import (
	"go/types"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/gotype"
	"github.com/toolgen/toolgen/generator/internal/model"
)

// This file has the nullable types of databases. Each is a struct with a value and a
// field Valid, and is written as the plain value or null.

// databaseNull says how one such type is written.
type databaseNull struct {
	// field holds the value. It is empty if the type unmarshals that itself.
	field string
	// argument and result replace the type of that field, if they are set.
	argument, result func(t *types.Named) *model.Type
}

const pgtypePath = "github.com/jackc/pgx/v5/pgtype"

// pgxNulls has the types of pgx, by their names.
var pgxNulls = map[string]databaseNull{
	"Text": {field: "String"}, "Bool": {field: "Bool"},
	"Int2": {field: "Int16"}, "Int4": {field: "Int32"}, "Int8": {field: "Int64"},
	"Uint32": {field: "Uint32"}, "Uint64": {field: "Uint64"},
	"Float4": {field: "Float32"}, "Float8": {field: "Float64"},

	"Numeric": {argument: pgxNumeric, result: pgxNumberOrText},
	"UUID":    {argument: pgxUUID, result: pgxText},
	// A time in a result may be "infinity", which the type's own marshaler knows.
	"Date":        {field: "Time", argument: pgxDate, result: pgxText},
	"Timestamp":   {field: "Time", argument: pgxTimeInUTC, result: pgxTextWithOffset},
	"Timestamptz": {field: "Time", result: pgxText},

	// These have no JSON form, and their Scan methods do not check ranges.
	"Time": {result: sqlText, argument: sqlTextLike(
		`^(([01][0-9]|2[0-3])`+minutesAndSeconds+`|24:00:00(\.0{1,6})?)$`, `A time of day, such as "09:30:00".`)},
	"Interval": {result: sqlText, argument: sqlTextLike(
		`^(-?[0-9]{1,6} years? )?(-?[0-9]{1,8} mons? )?(-?[0-9]{1,8} days? )?-?[0-9]{1,9}`+minutesAndSeconds+`$`,
		`An interval that ends in hours, minutes and seconds, such as "01:30:00" or "1 mon 2 days 00:00:00".`)},
}

const minutesAndSeconds = `:[0-5][0-9]:[0-5][0-9](\.[0-9]{1,6})?`

func sqlText(t *types.Named) *model.Type {
	return &model.Type{Kind: model.Text, Go: t, IsSQLText: true}
}

// sqlTextLike describes an argument that is Postgres's own text for a value.
func sqlTextLike(pattern, description string) func(*types.Named) *model.Type {
	return func(t *types.Named) *model.Type {
		text := sqlText(t)
		text.Constraints = append(text.Constraints, TextConstraint("pattern", pattern))
		text.Description = description
		return text
	}
}

// isOtherPgx reports whether t is one of the nullable types of pgx that have neither a row in [pgxNulls] nor a JSON
// form, such as a range or a polygon. Its fields would have the model read and write Valid.
func isOtherPgx(t types.Type) bool {
	_, hasValid := gotype.FieldNamed(t, "Valid")
	return strings.HasPrefix(gotype.QualifiedName(t), pgtypePath+".") && hasValid && gotype.MarshalerOf(t) == ""
}

func refusePgx(t *types.Named, r Resolver) *model.Type {
	return r.Unsupported(t, "has no form in JSON", "use a type of your own, or mark the field skip")
}

// otherPgxResult writes Postgres's own text for a value, if its type can give that.
func otherPgxResult(t *types.Named, r Resolver) *model.Type {
	if !gotype.HasMethod(t, "Scan") { // In pgx, Scan and Value go together.
		return refusePgx(t, r)
	}
	return &model.Type{Kind: model.Nullable, Go: t, HasValid: true, Elem: sqlText(t)}
}

func pgxNumeric(t *types.Named) *model.Type {
	digits := &model.Type{Kind: model.Number, Go: types.Typ[types.String], Reader: "DecimalNumber"}
	return &model.Type{Kind: model.As, Go: t, Elem: digits}
}

func pgxUUID(t *types.Named) *model.Type {
	text := &model.Type{Kind: model.String, Go: types.Typ[types.String]}
	text.Constraints = append(text.Constraints, TextConstraint("format", "uuid"))
	return &model.Type{Kind: model.As, Go: t, Elem: text}
}

func pgxDate(t *types.Named) *model.Type {
	field, _ := gotype.FieldNamed(t, "Time")
	format := TextConstraint("format", "date")
	return &model.Type{Kind: model.Time, Go: field.Type(), Constraints: []model.Constraint{format}}
}

// pgxTimeInUTC keeps the instant that the model meant. pgx drops the offset of a
// Timestamp when it stores one, and reads it back as UTC.
func pgxTimeInUTC(t *types.Named) *model.Type {
	field, _ := gotype.FieldNamed(t, "Time")
	return &model.Type{Kind: model.Time, Go: field.Type(), Reader: "TimeInUTC"}
}

func pgxText(t *types.Named) *model.Type { return &model.Type{Kind: model.Text, Go: t} }

// pgxTextWithOffset writes a Timestamp as a Timestamptz, so that the model can send it back.
func pgxTextWithOffset(t *types.Named) *model.Type {
	return &model.Type{Kind: model.Text, Go: t, Base: t.Obj().Pkg().Scope().Lookup("Timestamptz").Type()}
}

// pgxNumberOrText is a Numeric in a result, where it may be "NaN" or "Infinity".
func pgxNumberOrText(t *types.Named) *model.Type {
	return &model.Type{Kind: model.Number, Go: t, OtherJSONType: "string"}
}

// databaseNullOf reports whether t is a nullable type, and how it is written. Those of
// database/sql, sqlc and their like are known by their shape.
func databaseNullOf(t *types.Named) (databaseNull, bool) {
	if t.Obj().Pkg() == nil {
		return databaseNull{}, false
	}
	if t.Obj().Pkg().Path() == pgtypePath {
		null, ok := pgxNulls[t.Obj().Name()]
		return null, ok
	}
	fields := gotype.Fields(t)
	if !strings.HasPrefix(t.Obj().Name(), "Null") || len(fields) != 2 || !gotype.HasMethod(t, "Scan") {
		return databaseNull{}, false
	}
	value, valid := fields[0], fields[1]
	if valid.Name() != "Valid" || !types.Identical(valid.Type(), types.Typ[types.Bool]) || !value.IsInJSON() {
		return databaseNull{}, false
	}
	// A type with marshalers of its own is left to them, unless it comes from the library of the value that it holds,
	// as uuid.NullUUID does.
	_, isKnown := libraryTexts[gotype.QualifiedName(value.Type())]
	isKnown = isKnown && strings.HasPrefix(gotype.QualifiedName(value.Type()), t.Obj().Pkg().Path()+".")
	return databaseNull{field: value.Name()}, isKnown || gotype.MarshalerOf(t) == "" && gotype.UnmarshalerOf(t) == ""
}

// isDatabaseNull reports whether t is a nullable type. If its value is hidden, t counts as a struct like any other.
func isDatabaseNull(t *types.Named, isHidden func(gotype.Field) bool) bool {
	_, ok := databaseNullOf(t)
	return ok && (t.Obj().Pkg().Path() == pgtypePath || !isHidden(gotype.Fields(t)[0]))
}

func nullArgument(t *types.Named, r Resolver) *model.Type {
	null, _ := databaseNullOf(t)
	resolved := &model.Type{Kind: model.Nullable, Go: t, HasValid: true, ValueField: null.field}
	resolved.Validates = gotype.HasMethod(t, "Validate")
	if null.argument != nil {
		resolved.Elem = null.argument(t)
	} else {
		resolved.Elem = null.value(t, r)
	}
	return resolved
}

func nullResult(t *types.Named, r Resolver) *model.Type {
	null, _ := databaseNullOf(t)
	if null.result != nil {
		return &model.Type{Kind: model.Nullable, Go: t, HasValid: true, Elem: null.result(t)}
	}
	return &model.Type{Kind: model.Nullable, Go: t, HasValid: true, ValueField: null.field, Elem: null.value(t, r)}
}

// value describes the field of t that holds the value.
func (null databaseNull) value(t *types.Named, r Resolver) *model.Type {
	field, _ := gotype.FieldNamed(t, null.field)
	return r.Value(field.Type())
}
