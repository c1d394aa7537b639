package ownvalidator

import (
	"database/sql"
	"database/sql/driver"
	"reflect"

	"github.com/toolgen/toolgen/runtime"
)

func init() {
	validate.RegisterCustomTypeFunc(func(field reflect.Value) any {
		value, _ := field.Interface().(driver.Valuer).Value()
		return value
	}, sql.NullString{})
}

// Sparse has fields that their json tags would let the model leave out.
type Sparse struct {
	Code     string   `json:"code,omitempty" validate:"iso4217"`
	Omitted  string   `json:"omitted,omitempty" validate:"omitempty,iso4217"`
	Plain    string   `json:"plain,omitempty" validate:"ascii,excludes=x,startsnotwith=x,ne=x,noneof=x y"`
	Equal    string   `json:"equal,omitempty" validate:"eq=x"`
	Digits   string   `json:"digits,omitempty" validate:"numeric"`
	Either   string   `json:"either,omitempty" validate:"len=0|email"`
	Neither  string   `json:"neither,omitempty" validate:"url|email"`
	Same     string   `json:"same,omitempty" validate:"eqfield=Omitted"`
	Phone    string   `json:"phone,omitempty" validate:"required_with=Omitted,e164"`
	Latitude float64  `json:"latitude,omitempty" validate:"latitude"`
	Step     int      `json:"step,omitempty" validate:"ne=0"`
	Agreed   bool     `json:"agreed,omitempty" validate:"eq=true"`
	Blocked  bool     `json:"blocked,omitempty" validate:"eq=false"`
	Pair     []string `json:"pair,omitempty" validate:"eq=2"`
	Codes    []string `json:"codes,omitempty" validate:"dive,iso4217"`
	Ends     [2]int   `json:"ends,omitempty" validate:"unique"`

	Pointer *string `json:"pointer" validate:"ascii"`
	OmitNil *string `json:"omit_nil" validate:"omitnil,ascii"`
	Needed  *string `json:"needed" validate:"required_with=Omitted"`
	Default *string `json:"default" validate:"isdefault"`

	Price       Price  `json:"price,omitzero"`
	OmitPrice   Price  `json:"omit_price,omitzero" validate:"omitempty"`
	PricePtr    *Price `json:"price_ptr"`
	OnlyPointer *Price `json:"only_pointer" validate:"structonly"`

	Nickname runtime.Nullable[string] `json:"nickname" validate:"max=3"`
	Motto    runtime.Nullable[string] `json:"motto" validate:"omitempty,max=3"`
	Title    runtime.Nullable[string] `json:"title" validate:"required"`
	Tip      runtime.Nullable[Price]  `json:"tip"`
	Column   sql.NullString           `json:"column" validate:"max=3"`
	Spare    sql.NullString           `json:"spare" validate:"omitempty,max=3"`
	Key      sql.NullString           `json:"key" validate:"required"`
}

// Validate checks something else than the tags do.
func (Sparse) Validate() error { return nil }

// Patch takes fields that may seem optional.
//
//toolgen:tool
func Patch(Sparse) {}
