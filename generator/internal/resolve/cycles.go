package resolve

import (
	"math"

	"github.com/toolgen/toolgen/generator/internal/model"
)

// cycles marks the recursive declarations while they are resolved, by Tarjan's
// algorithm for strongly connected components.
type cycles struct {
	stack  []*model.Decl // Those that may still turn out to be in a cycle with others.
	index  map[*model.Decl]int
	lowest int // The lowest index that the declaration being resolved has reached.
}

// define calls resolve, which makes the body of a new declaration.
func (c *cycles) define(decl *model.Decl, resolve func()) {
	if c.index == nil {
		c.index = map[*model.Decl]int{}
	}
	index, outer := len(c.stack), c.lowest
	c.stack, c.index[decl], c.lowest = append(c.stack, decl), index, math.MaxInt
	resolve()
	decl.Recursive = c.lowest <= index
	if c.lowest >= index {
		for _, done := range c.stack[index:] {
			delete(c.index, done)
		}
		c.stack, c.lowest = c.stack[:index], outer
	}
	c.lowest = min(c.lowest, outer)
}

// reach records a use of a declaration that has been seen before.
func (c *cycles) reach(decl *model.Decl) {
	if index, ok := c.index[decl]; ok {
		c.lowest = min(c.lowest, index)
	}
}

// isOpen reports whether a declaration is being resolved, or is in a cycle with one that is.
func (c *cycles) isOpen(decl *model.Decl) bool {
	_, ok := c.index[decl]
	return ok
}
