package model

// Walk calls visit once for each of the roots that is not nil, and for each type inside them. It does not go into a
// type for which visit returns false.
func Walk(visit func(*Type) bool, roots ...*Type) {
	seen := map[*Type]bool{}
	var walk func(types []*Type)
	walk = func(types []*Type) {
		for _, t := range types {
			if t == nil || seen[t] {
				continue
			}
			if seen[t] = true; visit(t) {
				walk(t.Children())
			}
		}
	}
	walk(roots)
}

// Walk is [Walk] with t as the only root.
func (t *Type) Walk(visit func(*Type) bool) { Walk(visit, t) }

// Holds reports whether t, or a type inside it, matches.
func (t *Type) Holds(matches func(*Type) bool) (found bool) {
	t.Walk(func(t *Type) bool {
		found = found || matches(t)
		return !found
	})
	return found
}
