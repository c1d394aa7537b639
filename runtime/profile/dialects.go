package profile

// dialect is the part of JSON Schema that one profile sends.
type dialect struct {
	// column picks the profile's rule from a row of the keyword table.
	column func(keyword) rule
	// overLimit says which limit a tool would exceed, given what the request has
	// spent. Only strict dialects have it.
	overLimit func(tool, spent usage) string

	inlinesRefs     bool // There is no $ref.
	bareRefs        bool // Nothing may stand beside $ref.
	optionalLoops   bool // Recursion must pass through an optional property.
	requiresAll     bool // Every property is required, and null stands for absent.
	listsOrder      bool // Objects have propertyOrdering.
	onlyNamedFields bool // There is no additionalProperties.
	fitsGrammar     bool // Patterns and counts are those that llama.cpp can compile.
	explicitTypes   bool // A value that may be anything, or have any keys, must say so.

	// reservedNames are those that no property may have.
	reservedNames []string
}

func (d dialect) strict() bool { return d.overLimit != nil }

var dialects = map[Profile]dialect{
	Portable: {
		column:   func(k keyword) rule { return k.portable },
		bareRefs: true, fitsGrammar: true, explicitTypes: true,
	},
	OpenAIStrict: {
		column:    func(k keyword) rule { return k.openAI },
		overLimit: overOpenAILimit, bareRefs: true, requiresAll: true,
	},
	AnthropicStrict: {
		column:    func(k keyword) rule { return k.anthropic },
		overLimit: overAnthropicBudget, inlinesRefs: true,
	},
	Gemini: {
		column:   func(k keyword) rule { return k.gemini },
		bareRefs: true, optionalLoops: true, listsOrder: true,
	},
	Minimal: {
		column:      func(k keyword) rule { return k.minimal },
		inlinesRefs: true, onlyNamedFields: true,
	},
	Moonshot: {
		column:   func(k keyword) rule { return k.portable },
		bareRefs: true, fitsGrammar: true, explicitTypes: true,
		reservedNames: []string{"$defs", "$ref", "anyOf", "required", "additionalProperties"},
	},
}

// asText is the dialect of a schema that is quoted in a description, where it may
// have every keyword.
var asText = dialect{column: func(keyword) rule { return always }, inlinesRefs: true}

// accepts returns a keyword's value as the dialect sends it, or false if it must
// move into the description.
func (d dialect) accepts(name string, v value, at place) (value, bool) {
	if rule := d.column(keywordNamed(name)); rule == nil || !rule(v) {
		return nil, false
	}
	if d.fitsGrammar {
		return fitGrammar(name, v, max(at.repeats, 1))
	}
	return v, true
}
