package desk

import (
	"errors"
	"strings"
	"time"
)

// maxConditions keeps a filter well inside SQLite's limits on an expression.
const maxConditions = 100

// query is SQL under construction. Its text is made of this package's constants
// alone: every value goes into args.
type query struct {
	text       strings.Builder
	args       []any
	conditions int
}

func (q *query) write(text string, args ...any) {
	q.text.WriteString(text)
	q.args = append(q.args, args...)
}

// condition writes a filter in parentheses, so that an OR inside it cannot escape
// the test for the customer.
func (q *query) condition(filter Filter) {
	q.conditions++
	q.write(`(`)
	filter.compile(q)
	q.write(`)`)
}

func (q *query) join(operator string, filters []Filter) {
	for i, filter := range filters {
		if i > 0 {
			q.write(operator)
		}
		q.condition(filter)
	}
}

// Filter is a condition on orders.
type Filter interface{ compile(*query) }

// AllOf matches orders that match every one of the filters.
type AllOf struct {
	//toolgen:schema minItems=1
	Filters []Filter `json:"filters"`
}

func (f AllOf) compile(q *query) { q.join(` AND `, f.Filters) }

// AnyOf matches orders that match at least one of the filters.
type AnyOf struct {
	//toolgen:schema minItems=1
	Filters []Filter `json:"filters"`
}

func (f AnyOf) compile(q *query) { q.join(` OR `, f.Filters) }

// Not matches orders that do not match the filter.
type Not struct {
	Filter Filter `json:"filter"`
}

func (f Not) compile(q *query) {
	q.write(`NOT `)
	q.condition(f.Filter)
}

// HasStatus matches orders with this status.
type HasStatus struct {
	Status Status `json:"status"`
}

func (f HasStatus) compile(q *query) { q.write(`status = ?`, f.Status) }

// HasProduct matches orders with a product whose name contains the text.
type HasProduct struct {
	//toolgen:schema minLength=1 maxLength=100
	Text string `json:"text"`
}

func (f HasProduct) compile(q *query) {
	q.write(`EXISTS (SELECT 1 FROM order_lines WHERE order_id = orders.id AND instr(lower(product), lower(?)))`, f.Text)
}

// TotalAtLeast matches orders that cost this much or more.
type TotalAtLeast struct {
	//toolgen:schema minimum=0
	Cents int64 `json:"cents"`
}

func (f TotalAtLeast) compile(q *query) { q.write(`total_cents >= ?`, f.Cents) }

// PlacedBetween matches orders placed at or after from, and before until.
type PlacedBetween struct {
	From  time.Time `json:"from"`
	Until time.Time `json:"until"`
}

// Validate reports a period that holds no time.
func (f PlacedBetween) Validate() error {
	if !f.From.Before(f.Until) {
		return errors.New("from must be before until")
	}
	return nil
}

func (f PlacedBetween) compile(q *query) {
	q.write(`unixepoch(placed_at) >= ? AND unixepoch(placed_at) < ?`, f.From.Unix(), f.Until.Unix())
}
