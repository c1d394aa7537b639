// Package validation has tools whose validate and binding tags the decoder enforces by
// itself, for comparison with go-playground/validator. The decoder is stricter in three places:
//   - It checks the rules inside a struct that is given as {} under omitempty.
//   - It takes only printable characters in the quoted part of an address.
//   - Under unique, it refuses two items with the same JSON even if they hold different pointers.
package validation

import (
	"context"
	"database/sql"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/toolgen/toolgen/runtime"
)

//go:generate go tool toolgen

//toolgen:package required=tagged

// Address has a rule that its zero value breaks.
type Address struct {
	Zip  string `json:"zip" validate:"required,len=3"`
	Note string `json:"note" validate:"max=3"`
}

// Window has no rule of its own.
type Window struct {
	From int `json:"from"`
	To   int `json:"to"`
}

// Audit is embedded.
type Audit struct {
	Author string `json:"author" validate:"min=2"`
}

// Every has each rule on each kind of value.
type Every struct {
	Audit

	Name     string  `json:"name" validate:"required"`
	Login    string  `json:"login" validate:"gt=1,lt=5"`
	Bio      string  `json:"bio" validate:"omitempty,min=3,max=5"`
	Late     string  `json:"late" validate:"min=1,omitempty,max=3"`
	Nick     *string `json:"nick" validate:"omitempty,min=2"`
	Title    *string `json:"title" validate:"max=3"`
	Speed    string  `json:"speed" validate:"oneof=a 'a b' a0x2Cb"`
	Mode     string  `json:"mode" validate:"omitempty,oneof=a abc"`
	Blank    string  `json:"blank" validate:"required,oneof='' a"`
	Both     string  `json:"both" validate:"omitempty,min=2" binding:"max=3"`
	Either   string  `json:"either" validate:"omitempty,min=2" binding:"required"`
	Email    string  `json:"email" validate:"omitempty,email"`
	Site     string  `json:"site" binding:"omitempty,url"`
	ID       string  `json:"id" validate:"uuid"`
	Exempted string  `json:"exempted" validate:"-"`

	Seats   int           `json:"seats" validate:"required"`
	Count   uint8         `json:"count" validate:"required,lte=0x10"`
	Age     int           `json:"age" validate:"omitempty,gte=2,lte=17"`
	Debt    int64         `json:"debt" validate:"lt=0"`
	Floor   *int          `json:"floor" validate:"required"`
	Level   *int          `json:"level" validate:"omitnil,gt=0"`
	Months  int           `json:"months" validate:"omitempty,oneof=1 -1 16"`
	Exactly int           `json:"exactly" validate:"len=2"`
	Price   float64       `json:"price" validate:"gt=0,max=2.5"`
	Ratio   float32       `json:"ratio" validate:"omitempty,gte=0.1,lt=1"`
	Delta   float64       `json:"delta" validate:"required,lt=2"`
	Agreed  bool          `json:"agreed" validate:"required"`
	Chosen  *bool         `json:"chosen" validate:"required"`
	Wait    time.Duration `json:"wait" validate:"omitempty,min=1s,max=1h"`
	Pause   time.Duration `json:"pause" validate:"required"`
	Due     time.Time     `json:"due" validate:"gt"`
	Born    time.Time     `json:"born" validate:"required,lte"`
	Owner   uuid.UUID     `json:"owner" validate:"required,uuid"`
	Data    []byte        `json:"data" validate:"min=1,max=2"`
	Extra   any           `json:"extra" validate:"required"`

	Teams  []string          `json:"teams" validate:"required"`
	Tags   []string          `json:"tags" validate:"omitempty,min=1,max=2,unique,dive,omitempty,min=2"`
	Codes  []int             `json:"codes" validate:"omitnil,gt=1,dive,required"`
	Scales []float32         `json:"scales" validate:"unique"`
	Waits  []time.Duration   `json:"waits" validate:"unique"`
	Grid   [][]int           `json:"grid" validate:"dive,len=1,dive,gte=0"`
	Pair   [2]int            `json:"pair" validate:"dive,gt=0"`
	Labels map[string]string `json:"labels" validate:"max=2,dive,keys,min=2,endkeys,required"`
	Ranks  map[string]int    `json:"ranks" validate:"unique"`

	Home   Address            `json:"home"`
	Work   *Address           `json:"work"`
	Office *Address           `json:"office" validate:"required"`
	Window Window             `json:"window" validate:"required"`
	Slots  []Window           `json:"slots" validate:"dive,required"`
	Loose  Address            `json:"loose" validate:"-"`
	Stops  []Address          `json:"stops" validate:"unique=Zip,dive"`
	Depots map[string]Address `json:"depots" validate:"dive"`
}

// Check takes every kind of rule.
//
//toolgen:tool
func Check(Every) {}

// Line is a line of an order.
type Line struct {
	SKU      string  `json:"sku" validate:"required,min=4,max=12"`
	Quantity int     `json:"quantity" validate:"gt=0,lte=100"`
	Price    float64 `json:"price" validate:"gte=0"`
}

// Order is what a service with validator tags typically takes.
type Order struct {
	Cart  string   `json:"cart" validate:"required,uuid"`
	Email string   `json:"email" validate:"required,email"`
	Speed string   `json:"speed" validate:"oneof=ground air express"`
	Note  string   `json:"note" validate:"omitempty,min=3,max=200"`
	Tags  []string `json:"tags" validate:"max=5,unique,dive,min=2"`
	Lines []Line   `json:"lines" validate:"required,min=1,dive"`
}

// Place places an order.
//
//toolgen:tool
func Place(Order) {}

// Role is what a user may do.
type Role string

// The roles.
const (
	Admin  Role = "admin" // May do anything.
	Member Role = "member"
)

// Priority is how soon something is due.
//
//toolgen:schema byName
type Priority int

// The priorities.
const (
	PriorityNone Priority = iota
	PriorityLow
	PriorityHigh
)

// Row has the types whose rules mean more here than to a plain validator.
type Row struct {
	Name     sql.NullString        `json:"name" validate:"required,max=3"`
	Age      pgtype.Int4           `json:"age" validate:"gte=18"`
	Amount   pgtype.Numeric        `json:"amount" validate:"omitempty,gt=0"`
	Team     runtime.Nullable[int] `json:"team" validate:"required"`
	Places   []Address             `json:"places"`
	Role     Role                  `json:"role" validate:"omitempty,oneof=admin guest"`
	Priority Priority              `json:"priority" validate:"omitempty,gt=1"`
	Size     int                   `json:"size" validate:"required,max=50" default:"20"`
	Serial   int64                 `json:"serial,string" validate:"omitempty,min=10"`
	Limit    int                   `json:"limit" validate:"omitempty,max=50" minimum:"1" maximum:"9"`
}

// Save stores a row.
//
//toolgen:tool
func Save(row Row) Row { return row }

// UserKey is the key of the signed-in user in a context.
type UserKey struct{}

func user(ctx context.Context) int64 { return ctx.Value(UserKey{}).(int64) }

func account(ctx context.Context) uuid.UUID { return uuid.UUID{byte(user(ctx) - 1)} }

// Transfer has fields that the host fills.
type Transfer struct {
	Amount int `json:"amount" validate:"gt=0"`
	//toolgen:schema from=user
	From int64 `json:"-" validate:"required,lt=100"`
	//toolgen:schema from=account
	Account uuid.UUID `json:"-" validate:"required"`
}

// Send sends money.
//
//toolgen:tool
func Send(Transfer) {}
