package runtime

// Defer returns the tools with [Definition.Deferred] set to what deferred says of each. A [Loop] offers a deferred
// tool to the model only once a result in the history has listed it in [Result.Found]. Deferring is not access
// control: the tool runs whenever it is called.
//
// Most programs use toolsearch.Defer, which also adds the tool that does the finding.
func (s *Toolset) Defer(deferred func(Definition) bool) *Toolset {
	return s.change(func(t *tool) { t.Deferred = deferred(t.Definition) })
}

// offered returns the definitions that a model gets after this history. Found tools come last and in the order in
// which they were found, so that a search only adds to the end of the list.
func (s *Toolset) offered(history []Message) []Definition {
	s = s.orEmpty()
	if len(s.deferred) == 0 {
		return s.Definitions()
	}
	var offered []Definition
	for _, t := range s.tools {
		if !t.Deferred {
			offered = append(offered, t.Definition)
		}
	}
	added := map[string]bool{}
	for _, message := range history {
		for _, result := range message.Results {
			for _, name := range result.Found {
				if t := s.find(name); t.Deferred && !added[t.Name] {
					added[t.Name] = true
					offered = append(offered, t.Definition)
				}
			}
		}
	}
	return offered
}
