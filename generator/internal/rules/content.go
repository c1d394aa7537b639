package rules

import (
	"errors"
	"fmt"
	"go/types"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/model"
)

// This file has the rules about what a value holds: oneof, the formats, and unique.

// choice matches one of the values of oneof, which single quotes keep together.
var choice = regexp.MustCompile(`'[^']*'|\S+`)

// choices returns the distinct values in the parameter of oneof.
func choices(parameter string) []string {
	var values []string
	for _, quoted := range choice.FindAllString(parameter, -1) {
		if value := strings.ReplaceAll(quoted, "'", ""); !slices.Contains(values, value) {
			values = append(values, value)
		}
	}
	return values
}

func isChoice(parameter, value string) bool { return slices.Contains(choices(parameter), value) }

// oneOf limits a string or an integer to the listed values.
func (v *value) oneOf(parameter string) error {
	if v.Kind == model.Name {
		return v.keepNames(func(n int64) bool { return isChoice(parameter, strconv.FormatInt(n, 10)) })
	}
	if v.Kind == model.Duration {
		return errLeftOver
	}
	if v.Kind != model.String && !v.IsInteger() {
		return v.wrongKind("strings and integers")
	}
	values := choices(parameter)
	for i, value := range values {
		if v.Kind == model.String {
			values[i] = model.Quote(value)
		} else if !v.canHold(value) {
			return fmt.Errorf("has %q, which is not a value of the type; list plain integers that it can hold", value)
		}
	}
	if v.EnumIsImplied { // The tag's values replace the type's constants, which only lend their descriptions.
		constants := v.Enum
		v.Enum = nil
		for _, json := range values {
			v.Enum = append(v.Enum, model.EnumValue{JSON: json})
			if i := slices.IndexFunc(constants, func(c model.EnumValue) bool { return c.JSON == json }); i >= 0 {
				v.Enum[len(v.Enum)-1] = constants[i]
			}
		}
	}
	return v.keepValues(func(json string) bool { return slices.Contains(values, json) }, values...)
}

// canHold reports whether text is how some value of the integer type is printed.
func (v *value) canHold(text string) bool {
	lowest, highest := v.Limits()
	n, ok := new(big.Int).SetString(text, 10)
	return ok && n.String() == text && n.Cmp(lowest) >= 0 && n.Cmp(highest) <= 0
}

// format defines a rule that the schema shows as a format. The decoder's method may
// differ from that format's, since it follows the validator.
func format(name, method string) definition {
	keyword := model.FindKeyword("format")
	if method != keyword.Check {
		keyword = &model.Keyword{Name: keyword.Name, Fits: keyword.Fits, Check: method}
	}
	apply := func(v *value, _ string) error {
		c := model.Constraint{Keyword: keyword, Literal: model.Literal{JSON: model.Quote(name), Pos: v.tag.Pos}}
		isSame := func(other model.Constraint) bool { return other.Keyword == keyword && other.JSON == c.JSON }
		switch {
		case slices.ContainsFunc(v.Constraints, isSame): // A UUID type has its format already.
		case v.Kind != model.String:
			return v.wrongKind("strings")
		default:
			v.Constraints = append(v.Constraints, c)
		}
		return nil
	}
	return definition{apply, never}
}

// unique refuses a list with two items, or a map with two values, that are equal in Go.
// With a parameter, it compares that field of the items.
func (v *value) unique(goField string) error {
	switch {
	case v.Kind == model.Map && goField == "":
		v.check("Its values must be unique.", "Distinct")
		return nil
	case v.Kind != model.List && v.Kind != model.Array:
		return errLeftOver // Elsewhere the parameter names a field to differ from.
	case goField != "":
		return v.uniqueBy(goField)
	}
	v.tighten("uniqueItems", "true")
	// Other types have values that differ as JSON and are equal in Go, such as "1h" and "60m".
	if !slices.Contains([]model.Kind{model.String, model.Int, model.Uint, model.Bool, model.Name}, v.Elem.Kind) ||
		v.Elem.OrNull {
		v.check("", "Distinct")
	}
	return nil
}

// uniqueBy refuses a list of structs in which two have the same value in one field.
func (v *value) uniqueBy(goField string) error {
	item := v.Elem
	if item.Kind == model.Pointer {
		item = item.Elem
	}
	if _, isStruct := item.Go.Underlying().(*types.Struct); !isStruct {
		return errors.New("names a field, and the items have none; write unique alone")
	}
	// The fields of a recursive type are not known yet, and a hidden one has no name to give.
	if object := item.Underlying().Object; object != nil && item == item.Unwrapped() {
		for _, field := range object.Fields {
			if len(field.Selector) == 1 && field.Selector[0].Name == goField {
				note := fmt.Sprintf("No two items may have the same %s.", field.Name)
				v.check(note, "DistinctBy", strconv.Quote(goField), strconv.Quote(field.Name))
				return nil
			}
		}
	}
	return errLeftOver
}
