package release

// Patch is a new text, or null to clear the old one.
//
//toolgen:schema as=string nullable
type Patch struct{ JSON string }

// UnmarshalJSON keeps what it is given.
func (p *Patch) UnmarshalJSON(data []byte) error {
	p.JSON = string(data)
	return nil
}

// Notes has a patch in each place.
type Notes struct {
	Value   Patch            `json:"value,omitzero"`
	Pointer *Patch           `json:"pointer,omitzero"`
	List    []Patch          `json:"list,omitzero"`
	ByName  map[string]Patch `json:"by_name,omitzero"`
}

// Amend takes patches.
//
//toolgen:tool
func Amend(Notes) {}
