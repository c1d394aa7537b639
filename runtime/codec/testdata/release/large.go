package release

// Block takes 4 KiB of memory, and can be written as {}.
type Block struct {
	Cells [512]int64 `json:"cells,omitzero"`
}

// Holder reaches a block through a pointer.
type Holder struct {
	Block *Block `json:"block,omitzero"`
}

// Cargo is a recursive union with large variants.
type Cargo interface{ isCargo() }

// Crate is cargo.
type Crate struct{ Block }

// Stack is two pieces of cargo.
type Stack struct {
	Block
	Top    Cargo `json:"top"`
	Bottom Cargo `json:"bottom"`
}

func (Crate) isCargo()  {}
func (*Stack) isCargo() {}

// Branch is recursive without a list or a map.
type Branch struct {
	Block
	Left  *Branch `json:"left,omitzero"`
	Right *Branch `json:"right,omitzero"`
}

// Seeded has a default that takes much more memory than {} has bytes.
type Seeded struct {
	//toolgen:schema default=[{},{},{},{}]
	Blocks []Block `json:"blocks"`
}

// Large has each way in which little text can stand for much memory.
type Large struct {
	Values   []Block           `json:"values,omitzero"`
	Pointers []*Block          `json:"pointers,omitzero"`
	Holders  []Holder          `json:"holders,omitzero"`
	Nested   [][]Block         `json:"nested,omitzero"`
	ByName   map[string]Block  `json:"by_name,omitzero"`
	RefsBy   map[string]*Block `json:"refs_by,omitzero"`
	Cargoes  []Cargo           `json:"cargoes,omitzero"`
	Seeded   []Seeded          `json:"seeded,omitzero"`
	Cargo    Cargo             `json:"cargo,omitzero"`
	Branch   *Branch           `json:"branch,omitzero"`
	Any      any               `json:"any,omitzero"`
	//toolgen:schema maxProperties=3
	Few map[string]Block `json:"few,omitzero"`
}

// Load takes large values.
//
//toolgen:tool
func Load(*Large) {}
