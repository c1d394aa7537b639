// Package ownvalidator has tools with rules that only the package's validator enforces.
package ownvalidator

import (
	"context"
	"slices"

	"github.com/go-playground/validator/v10"

	"github.com/toolgen/toolgen/runtime"
)

//go:generate go tool toolgen

//toolgen:package validator=validate names=json,form

var validate = validator.New()

// Span is embedded.
type Span struct {
	LowCents  int `json:"floor,omitempty"`
	HighCents int `form:"ceiling" validate:"omitempty,gtfield=LowCents"`
}

// Price is an amount in a currency.
type Price struct {
	CurrencyCode string `json:"currency" validate:"iso4217"`
}

// Payment is a way to pay.
type Payment interface{ payment() }

// Card is a payment by card.
type Card struct {
	CardNumber string `json:"number" validate:"credit_card"`
}

func (Card) payment() {}

// Quote has rules at every kind of place.
type Quote struct {
	Span
	PhoneNumber string                   `json:"phone" validate:"required_with=MailBox,omitempty,e164"`
	MailBox     string                   `json:"mail" validate:"omitempty,email|eqfield=PhoneNumber"`
	Base        *Price                   `json:"base"`
	Dived       []Price                  `json:"dived,omitempty" validate:"dive"`
	Plain       [][]*Price               `json:"plain,omitempty"`
	ByShop      map[string]Price         `json:"by_shop,omitempty" validate:"dive"`
	Changed     runtime.Nullable[Price]  `json:"changed"`
	Coupon      runtime.Nullable[string] `json:"coupon" validate:"omitempty,min=2,uppercase"`
	Payment     Payment                  `json:"payment,omitempty"`
}

// GetQuote takes one struct.
//
//toolgen:tool
func GetQuote(Quote) {}

// Compare takes plain parameters.
//
//toolgen:tool
func Compare(first Price, others []Price) bool { return slices.Contains(others, first) }

// TenantKey is the key of the tenant in a context.
type TenantKey struct{}

func tenant(ctx context.Context) string { return ctx.Value(TenantKey{}).(string) }

// Move has a rule that needs the host's value.
type Move struct {
	SourceTenant string `json:"-" validate:"lowercase"` //toolgen:schema from=tenant
	TargetTenant string `json:"to" validate:"nefield=SourceTenant"`
}

// MoveData moves data to another tenant.
//
//toolgen:tool
func MoveData(Move) {}

// Verdict is an answer.
//
//toolgen:answer
type Verdict struct {
	CountryCode string `json:"country" validate:"iso3166_1_alpha2"`
}
