package desk

import (
	"context"

	"github.com/toolgen/toolgen/examples/supportdesk/database"
	"github.com/toolgen/toolgen/runtime"
)

// Contact is how the shop and its couriers reach the customer.
type Contact struct {
	Phone        *string `json:"phone"`
	DeliveryNote *string `json:"delivery_note"`
}

func (c *Contact) columns() []any { return []any{&c.Phone, &c.DeliveryNote} }

// GetContact returns the customer's phone number and note for couriers.
//
//toolgen:tool readonly parallel
func (d *Desk) GetContact(ctx context.Context) (Contact, error) {
	contact, err := database.One(
		ctx,
		d.db,
		(*Contact).columns,
		`SELECT phone, delivery_note FROM customers WHERE id = ?`,
		customer(ctx),
	)
	return contact, notFound(err, "customer", customer(ctx).Int64)
}

// UpdateContact changes the customer's contact details. Leave a field out to keep
// it, and give null to remove it.
//
//toolgen:tool idempotent destructive
//toolgen:param phone pattern=`^\+[1-9][0-9]{6,14}$`
//toolgen:param note minLength=1 maxLength=200
func (d *Desk) UpdateContact(
	ctx context.Context,
	phone runtime.Nullable[string], // With its country code, such as +12025550123.
	note runtime.Nullable[string], // What couriers should know.
) (Contact, error) {
	_, err := d.db.Exec(ctx, `
		UPDATE customers SET
			phone = CASE WHEN NOT ? THEN phone WHEN NOT ? THEN ? END,
			delivery_note = CASE WHEN NOT ? THEN delivery_note WHEN NOT ? THEN ? END
		WHERE id = ?`,
		phone.Present, phone.Null, phone.Value, note.Present, note.Null, note.Value, customer(ctx))
	if err != nil {
		return Contact{}, err
	}
	return d.GetContact(ctx)
}
