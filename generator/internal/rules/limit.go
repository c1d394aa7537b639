package rules

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"time"

	"github.com/toolgen/toolgen/generator/internal/model"
)

// limit defines a rule that bounds a number, or the length of anything that has one.
func limit(sides ...model.Limit) definition {
	return definition{
		apply: func(v *value, parameter string) error {
			for _, side := range sides {
				if err := v.limit(side, parameter); err != nil {
					return err
				}
			}
			return nil
		},
		passesZero: func(parameter, _ string) bool {
			for _, side := range sides {
				if !holds(side, -sign(parameter)) {
					return false
				}
			}
			return true
		},
	}
}

// holds reports whether a value is within a limit, given how it compares with the bound.
func holds(side model.Limit, order int) bool {
	if order == 0 {
		return !side.IsExclusive()
	}
	return (order > 0) == side.IsLower()
}

// sign compares a bound with zero. A time's bound is the present, which needs no parameter.
func sign(parameter string) int {
	if n, err := parseDuration(parameter); err == nil {
		return cmp.Compare(n, 0)
	}
	if n, err := strconv.ParseFloat(parameter, 64); err == nil {
		return cmp.Compare(n, 0)
	}
	return 1
}

var errNotInteger = errors.New("needs a whole number that the type can hold; write one, as in min=1")

func parseInteger(parameter string) (int64, error) {
	n, err := strconv.ParseInt(parameter, 0, 64)
	if err != nil {
		return 0, errNotInteger
	}
	return n, nil
}

// parseDuration reads a duration with its unit, or a number of nanoseconds.
func parseDuration(parameter string) (time.Duration, error) {
	if n, err := parseInteger(parameter); err == nil {
		return time.Duration(n), nil
	}
	duration, err := time.ParseDuration(parameter)
	if err != nil {
		return 0, errors.New("needs a duration; write one, as in max=90s")
	}
	return duration, nil
}

var boundKeywords = map[model.Limit]string{
	model.AtLeast: "minimum", model.Above: "exclusiveMinimum", model.AtMost: "maximum", model.Below: "exclusiveMaximum",
}

// sizeKeywords has what follows "min" and "max" in the keywords for each kind's size.
var sizeKeywords = map[model.Kind]string{model.String: "Length", model.List: "Items", model.Map: "Properties"}

// limit adds one bound, which applies to the length or to the value, as the kind of the value decides.
func (v *value) limit(side model.Limit, parameter string) error {
	kind := v.Kind
	if kind == model.Ref {
		kind = v.Underlying().Kind
	}
	switch {
	case sizeKeywords[kind] != "" || kind == model.Bytes || kind == model.Array || kind == model.Name:
		n, err := parseInteger(parameter)
		if err != nil {
			return err
		}
		if kind == model.Name {
			return v.keepNames(func(value int64) bool { return holds(side, cmp.Compare(value, n)) })
		}
		return v.limitSize(kind, side, n)
	case kind == model.Time && parameter != "":
		return errors.New("compares a time with the present, whatever its parameter; write gt or lt alone")
	case kind == model.Time && side.IsLower():
		v.check("It must be in the future.", "InFuture")
	case kind == model.Time:
		v.check("It must be in the past.", "InPast")
	default:
		bound, err := v.boundJSON(parameter)
		if err != nil {
			return err
		}
		v.tighten(boundKeywords[side], bound)
	}
	return nil
}

// boundJSON returns the bound of a number or a duration as JSON.
func (v *value) boundJSON(parameter string) (string, error) {
	switch {
	case v.Kind == model.Int:
		n, err := parseInteger(parameter)
		return strconv.FormatInt(n, 10), err
	case v.Kind == model.Uint:
		n, err := strconv.ParseUint(parameter, 0, 64)
		if err != nil {
			return "", errNotInteger
		}
		return strconv.FormatUint(n, 10), nil
	case v.Kind == model.Duration:
		duration, err := parseDuration(parameter)
		return model.Quote(duration.String()), err
	// Of the exact numbers, only a database's is a number to the validator. A json.Number is a string.
	case v.Kind == model.Float || v.Kind == model.Number && v.outer.HasValid:
		n, err := strconv.ParseFloat(parameter, 64)
		if err != nil || math.IsInf(n, 0) || math.IsNaN(n) {
			return "", errors.New("needs a number; write one, as in min=0.5")
		}
		return strconv.FormatFloat(n, 'f', -1, 64), nil
	}
	return "", v.wrongKind("numbers, strings, lists and maps")
}

// limitSize bounds the length of a string, a list or a map.
func (v *value) limitSize(kind model.Kind, side model.Limit, n int64) error {
	n = min(max(n, -1), math.MaxInt32) // No call can be longer, and the count must fit an int everywhere.
	prefix, words := "min", "least"
	if side.IsUpper() {
		prefix, words = "max", "most"
	}
	switch side {
	case model.Above:
		n++
	case model.Below:
		n--
	default:
	}
	switch count := strconv.FormatInt(n, 10); {
	case side.IsLower() && n <= 0:
		// Every length is within it.
	case n < 0, n > math.MaxInt32:
		return errNoValueLeft
	case kind == model.Array:
		if n != v.Len && !holds(side, cmp.Compare(v.Len, n)) {
			return errNoValueLeft
		}
	case kind == model.Bytes:
		v.check(fmt.Sprintf("It must hold at %s %d bytes.", words, n), model.Capital(prefix)+"Bytes", count)
	default:
		v.tighten(prefix+sizeKeywords[kind], count)
	}
	return nil
}
