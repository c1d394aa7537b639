package peers

// These tools take the kinds of input on which a decoder could do more than
// linear work.

// Unique counts ids that must differ.
//
//toolgen:tool
//toolgen:param ids uniqueItems
func Unique(ids []int64) Size { return Size{len(ids)} }

// Lists counts small lists.
//
//toolgen:tool
func Lists(lists [][]int) Size { return Size{len(lists)} }

// Filter is a recursive union.
type Filter interface{ depth() int }

// Not inverts a filter.
type Not struct {
	Filter Filter `json:"filter"`
}

// In matches any of some words.
type In struct {
	Words []string `json:"words"`
}

func (n Not) depth() int { return 1 + n.Filter.depth() }
func (In) depth() int    { return 0 }

// Depth measures a filter.
//
//toolgen:tool
func Depth(filter Filter) Size { return Size{filter.depth()} }
