package parameters

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/spell"
)

// Restriction limits the strings at one path in a call to a list of values.
type Restriction struct {
	Path   string
	Values []string

	allowed map[string]bool
	demands map[string]*demand // For each object on the way, by the rest of the path below it.
}

// demand is what an object must have, for the tool to get an allowed string.
type demand struct {
	member     string // The member that cannot be null, if there is one.
	isRequired bool   // Nor can it be left out, since it has no default that is allowed.

	// The tags of a union's variants that do not have the member, and of those that do.
	exempt, bound []tag
}

// tag is a member of an object, with its value as JSON.
type tag struct{ key, value string }

// allowsAbsence reports whether an object with these other members may lack the one on the path.
func (d *demand) allowsAbsence(others []tag) bool {
	hasAny := func(tags []tag) bool {
		return slices.ContainsFunc(others, func(member tag) bool { return slices.Contains(tags, member) })
	}
	return !d.isRequired || hasAny(d.exempt) && !hasAny(d.bound)
}

// Check reports each value at the restriction's path that is not allowed, and each that is missing.
//
// Arguments are canonical if toolgen's decoder wrote them. Other arguments go to an unknown decoder, so Check looks at
// every key that such a decoder might take for the argument: each repeat of the key, in upper or lower case.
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
	if err := c.value("", r.Path, true); err != nil {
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
func (c checker) value(place, rest string, isNeeded bool) error {
	token, err := c.tokens.Token()
	if err != nil || token == nil && !isNeeded {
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
	case rest != "" && token == nil:
		c.report(place, "must not be null")
	case rest != "" && isString && !c.exact:
		c.report(place, "must be an object") // The other decoder might read one out of the string.
	}
	if token == json.Delim('{') {
		return c.object(place, rest)
	}
	return nil
}

func (c checker) list(place, rest string) error {
	if rest == "" && !c.tokens.More() {
		c.report(place, "must have at least one item, which must be "+spell.OneOf(c.Values, true))
	}
	for i := 0; c.tokens.More(); i++ {
		if err := c.value(fmt.Sprintf("%s[%d]", place, i), rest, true); err != nil {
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
	demand, isGiven := cmp.Or(c.demands[path], new(demand)), false
	var others []tag
	for c.tokens.More() {
		token, err := c.tokens.Token()
		if err != nil {
			return err
		}
		key, _ := token.(string)
		isGiven = isGiven || key == demand.member
		if rest, onPath := c.below(path, key); onPath && path != "" {
			err = c.value(place+key, rest, demand.member != "")
		} else {
			var value json.RawMessage
			if err = c.tokens.Decode(&value); len(demand.exempt) > 0 {
				others = append(others, tag{key, string(value)})
			}
		}
		if err != nil {
			return err
		}
	}
	if !isGiven && !demand.allowsAbsence(others) {
		c.report(place+path, "is required, and must be "+spell.OneOf(c.Values, true))
	}
	_, err := c.tokens.Token()
	return err
}

func (c checker) below(path, key string) (rest string, ok bool) {
	if rest, ok := below(path, key); ok || c.exact {
		return rest, ok
	}
	name, rest, _ := strings.Cut(path, ".")
	return rest, strings.EqualFold(name, key)
}
