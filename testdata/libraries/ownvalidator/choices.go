package ownvalidator

// Terms has rules for the validator on fields that one tool renames and another leaves out.
type Terms struct {
	Code  string `json:"ccy" validate:"omitempty,iso4217"` //toolgen:schema name=currency optional
	Price *Price `json:"price"`
}

// Offer has the fields of its terms beside the item.
//
//toolgen:tool set=Offer
//toolgen:param terms inline
func Offer(item string, terms *Terms) string { return item + terms.Code }

// Reprice leaves the currency out.
//
//toolgen:tool set=Offer
//toolgen:param terms keep=price
func Reprice(terms Terms) Terms { return terms }
