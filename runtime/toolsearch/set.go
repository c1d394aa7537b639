package toolsearch

type set map[string]bool

func setOf(members ...string) set {
	s := make(set, len(members))
	for _, member := range members {
		s[member] = true
	}
	return s
}

// add adds a member, and reports whether it is new.
func (s set) add(member string) bool {
	isNew := !s[member]
	s[member] = true
	return isNew
}
