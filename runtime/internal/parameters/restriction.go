package parameters

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/toolgen/toolgen/internal/spell"
)

// Restriction limits the strings at one path in a call to a list of values.
type Restriction struct {
	Path   string
	Values []string

	allowed  map[string]bool
	required string // The argument's own name, if it has a default that is not allowed.
}

// Check reports each value at the restriction's path that is not allowed.
//
// Arguments are canonical if toolgen's decoder wrote them. Others go to a decoder of which nothing is known, so every
// key that it might take for the argument is checked: each repeat of the key, and the key in any case. They also lack
// their defaults, so an argument whose default is not allowed must be given.
func (r Restriction) Check(arguments string, canonical bool, report func(path, message string)) {
	if strings.TrimSpace(arguments) == "" {
		arguments = "{}"
	}
	if !canonical && !json.Valid([]byte(arguments)) {
		report("", "the JSON is not valid")
		return
	}
	c := checker{Restriction: r, tokens: json.NewDecoder(strings.NewReader(arguments)), exact: canonical, report: report}
	c.tokens.UseNumber()
	if err := c.value("", r.Path); err != nil {
		report("", "the JSON is not valid")
	}
}

type checker struct {
	Restriction
	tokens *json.Decoder
	exact  bool
	report func(path, message string)
}

// value checks the next value, which stands at place and has the rest of the restriction's path below it.
func (c checker) value(place, rest string) error {
	token, err := c.tokens.Token()
	if err != nil || token == nil && (rest != "" || !c.mustBeGiven()) {
		return err
	}
	if token == json.Delim('[') {
		return c.list(place, rest)
	}
	text, isString := token.(string)
	switch {
	case rest == "" && !isString:
		c.report(place, "must be "+spell.OneOf(c.Values, true))
	case rest == "" && !c.allowed[text]:
		c.report(place, "must be "+spell.OneOf(c.Values, true)+"; got "+spell.Quote(text))
	case rest != "" && isString && !c.exact:
		c.report(place, "must be an object") // The other decoder might read one out of the string.
	}
	if token == json.Delim('{') {
		return c.object(place, rest)
	}
	return nil
}

func (c checker) list(place, rest string) error {
	for i := 0; c.tokens.More(); i++ {
		if err := c.value(fmt.Sprintf("%s[%d]", place, i), rest); err != nil {
			return err
		}
	}
	_, err := c.tokens.Token()
	return err
}

func (c checker) object(place, path string) error {
	if place != "" {
		place += "."
	}
	missing := c.mustBeGiven() && path == c.required
	for c.tokens.More() {
		token, err := c.tokens.Token()
		if err != nil {
			return err
		}
		key, _ := token.(string)
		missing = missing && key != path
		if rest, onPath := c.below(path, key); onPath && path != "" {
			err = c.value(place+key, rest)
		} else {
			err = c.tokens.Decode(new(json.RawMessage))
		}
		if err != nil {
			return err
		}
	}
	if missing {
		c.report(place+path, "is required, and must be "+spell.OneOf(c.Values, true))
	}
	_, err := c.tokens.Token()
	return err
}

// mustBeGiven reports whether a missing or null argument could become a default that is not allowed.
func (c checker) mustBeGiven() bool { return !c.exact && c.required != "" }

func (c checker) below(path, key string) (rest string, ok bool) {
	if rest, ok := below(path, key); ok || c.exact {
		return rest, ok
	}
	name, rest, _ := strings.Cut(path, ".")
	return rest, strings.EqualFold(name, key)
}
