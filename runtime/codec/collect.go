package codec

// Collected is the first items of an iterator that a tool has returned.
type Collected[T any] struct {
	Items     []T
	Truncated bool // The iterator had more.
}

// Collect returns at most limit items of an iterator, which may have no end.
func Collect[T any](items func(yield func(T) bool), limit int) Collected[T] {
	var collected Collected[T]
	if items != nil {
		items(func(item T) bool { return collected.add(item, limit) })
	}
	return collected
}

// CollectOrError is [Collect] for an iterator that can fail. It stops at the first error.
func CollectOrError[T any](items func(yield func(T, error) bool), limit int) (Collected[T], error) {
	var collected Collected[T]
	if items == nil {
		return collected, nil
	}
	for item, err := range items {
		if err != nil && len(collected.Items) < limit {
			return Collected[T]{}, err
		}
		// An error past the limit only shows that this was not the end.
		if !collected.add(item, limit) {
			break
		}
	}
	return collected, nil
}

// add adds an item, and reports whether there was room for it.
func (c *Collected[T]) add(item T, limit int) bool {
	if c.Truncated = len(c.Items) == limit; !c.Truncated {
		c.Items = append(c.Items, item)
	}
	return !c.Truncated
}
