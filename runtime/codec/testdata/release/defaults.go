package release

import (
	"context"
	"fmt"
	"time"

	"github.com/toolgen/toolgen/runtime"
)

// Paging has a default.
type Paging struct {
	Size int `json:"size" jsonschema:"default=20"`
}

// Options has defaults at two depths, and a field without one.
type Options struct {
	Owner  string `json:"owner"`
	Sort   string `json:"sort" jsonschema:"default=name"`
	Paging Paging `json:"paging"`
}

// Retry is embedded by pointer.
type Retry struct {
	Tries int `json:"tries" jsonschema:"default=3"`
}

// Settings has a default of each kind.
type Settings struct {
	*Retry
	//toolgen:schema default=EUR
	Currency Currency `json:"currency"`
	//toolgen:schema default=true
	Enabled *bool `json:"enabled"`
	//toolgen:schema default=90s
	Wait time.Duration `json:"wait"`
	//toolgen:schema default="[1,2]"
	Ints []int `json:"ints"`
	//toolgen:schema default=`{"a":1}`
	Counts map[string]int `json:"counts"`
	//toolgen:schema default=`{"type":"circle","radius":1}`
	Shape Shape `json:"shape"`
	//toolgen:schema default=#ff8000
	Colour Colour `json:"colour"`
	//toolgen:schema default=none
	Label runtime.Nullable[string] `json:"label"`
	//toolgen:schema optional
	Options Options           `json:"options"`
	Maybe   *Paging           `json:"maybe"`
	Pages   []Paging          `json:"pages,omitempty" jsonschema:"uniqueItems=true"`
	ByName  map[string]Paging `json:"by_name,omitempty"`
}

// Configure returns its arguments.
//
//toolgen:tool
func Configure(v Settings) Settings { return v }

// Account has fields that the model cannot set or cannot read.
type Account struct {
	Name string `json:"name"`
	//toolgen:schema skip
	Admin    bool   `json:"admin"`
	Tenant   string `json:"tenant" jsonschema:"-"`
	ID       int    `json:"id" jsonschema:"readOnly=true"`
	Password string `json:"password,omitempty" jsonschema:"writeOnly=true"`
	//toolgen:schema nullable optional type=integer
	Age int `json:"age"`
}

// Register returns the account with its hidden fields set.
//
//toolgen:tool
func Register(v Account) Account {
	v.Admin, v.Tenant, v.ID = true, "north", 7
	return v
}

// Schedule has plain parameters.
//
//toolgen:tool
//toolgen:param day format=date
//toolgen:param ticketID default=1
func Schedule(_ context.Context, day time.Time, ticketID int, guests ...string) string {
	return fmt.Sprintf("%s #%d %q", day.Format(time.RFC3339), ticketID, guests)
}

// Snooze has a duration with bounds, and more values than a message lists.
//
//toolgen:tool
//toolgen:param wait minimum=15m maximum=8h
func Snooze(wait time.Duration, zone *Zone) string { return fmt.Sprint(wait, " ", zone != nil) }

// Zone is a long enum.
//
//toolgen:schema enum=z01 enum=z02 enum=z03 enum=z04 enum=z05 enum=z06 enum=z07 enum=z08 enum=z09 enum=z10
//toolgen:schema enum=z11 enum=z12 enum=z13 enum=z14 enum=z15 enum=z16 enum=z17 enum=z18 enum=z19 enum=z20
//toolgen:schema enum=z21 enum=z22 enum=z23 enum=z24 enum=z25 enum=z26 enum=z27 enum=z28 enum=z29 enum=z30
//toolgen:schema enum=Europe/Prague
type Zone string

// Narrow is checked as a type with more values than it can hold.
//
//toolgen:tool
//toolgen:param n as=int
func Narrow(n int8) int8 { return n }

// Ping has neither arguments nor a result.
//
//toolgen:tool
func Ping() {}

// Spawn declares a key that would otherwise be unwrapped.
//
//toolgen:tool
func Spawn(arguments map[string]string) map[string]string { return arguments }
