// Package constraint adds a keyword's limit to a type of the model, and checks that some value meets its limits.
package constraint

import (
	"errors"
	"go/token"
	"go/types"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/annotation"
	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/generator/internal/report"
)

// Add adds a constraint to t, or replaces the constraint with the same keyword. Messages call the type typeName.
func Add(log *report.Log, t *model.Type, typeName string, k *model.Keyword, s annotation.Setting) {
	c := model.Constraint{Keyword: k, Literal: model.Literal{JSON: JSON(k, s.Value), Pos: log.Position(s.Pos)}}
	_, hasUnit := model.ParseDuration(s.Value)
	switch {
	case c.IsBound() && hasUnit != (t.Kind == model.Duration):
		log.Errorf(s.Pos, "%s=%s does not fit %s; give a duration's bound with its unit, as in 90s, and a number's without",
			s.Key, s.Value, typeName)
		return
	case c.IsBound() && t.Kind == model.Number && !survivesFloat(c.Literal):
		log.Errorf(s.Pos, "%s=%s has too many digits to be enforced exactly on %s; "+
			"round it to 15 digits, or use an integer type", s.Key, s.Value, typeName)
		return
	case t.Kind == model.Ref && (t.Decl.Body.Constraint(s.Key) != nil || s.Key == "uniqueItems"):
		log.Errorf(s.Pos, "%s cannot be changed for one use of %s; give it on the type alone", s.Key, typeName)
		return
	case s.Key == "format" && t.Kind == model.Time && s.Value != "date" && s.Value != "date-time",
		s.Key == "format" && t.Kind == model.Duration && s.Value != "duration":
		log.Errorf(s.Pos, "format=%s does not fit %s; remove it, or use a string", s.Value, typeName)
		return
	}
	if earlier := t.Constraint(s.Key); earlier != nil {
		*earlier = c
	} else {
		t.Constraints = append(t.Constraints, c)
	}
}

// JSON returns a keyword's value, which [annotation.CheckValue] has accepted, as JSON.
func JSON(k *model.Keyword, value string) string {
	switch k.Takes {
	case model.NoValue:
		return "true"
	case model.CountValue:
		n, _ := annotation.ParseCount(value)
		return strconv.Itoa(n)
	case model.BoundValue, model.DivisorValue:
		if _, hasUnit := model.ParseDuration(value); !hasUnit {
			return value
		}
	default:
	}
	return model.Quote(value)
}

// survivesFloat reports whether a number is unchanged by conversion to a float64 and back
// to text. That text is what the decoder compares a json.Number with.
func survivesFloat(number model.Literal) bool {
	nearest, _ := number.Rat().Float64()
	return model.Literal{JSON: strconv.FormatFloat(nearest, 'e', -1, 64)}.Rat().Cmp(number.Rat()) == 0
}

// CheckBounds reports constraints that no value meets.
func CheckBounds(log *report.Log, t *model.Type) {
	for _, low := range t.Constraints {
		for _, high := range t.Constraints {
			if contradict(low, high) {
				log.ErrorAt(high.Pos, "%s=%s contradicts %s=%s; no value meets both", high.Name, high.Text(), low.Name, low.Text())
				return
			}
		}
	}
	last := t.Constraints[len(t.Constraints)-1]
	switch body := t.Underlying(); body.Kind {
	case model.Int, model.Uint:
		lowest, highest := t.Range()
		if divisor := t.Constraint("multipleOf"); divisor != nil {
			// Move highest down to a multiple of the divisor. The integer multiples of a fraction p/q are the multiples
			// of p.
			highest.Sub(highest, new(big.Int).Mod(highest, divisor.Rat().Num()))
		}
		if lowest.Cmp(highest) > 0 {
			log.ErrorAt(last.Pos, "no %s meets these limits; widen them, or the type", types.Typ[t.Basic()])
		}
	case model.Struct:
		least := t.Constraint("minProperties")
		if least != nil && least.Rat().Cmp(big.NewRat(int64(len(body.Fields)), 1)) > 0 {
			log.ErrorAt(least.Pos, "minProperties=%s is more than the struct has fields; lower it", least.JSON)
		}
	default:
	}
}

// contradict reports whether low and high are the two limits of an empty range.
func contradict(low, high model.Constraint) bool {
	if !low.Limit.IsLower() || !high.Limit.IsUpper() || low.Fits != high.Fits {
		return false
	}
	order := low.Rat().Cmp(high.Rat())
	return order > 0 || order == 0 && (low.Limit.IsExclusive() || high.Limit.IsExclusive())
}

// Try gives t a constraint, as the keyword name=value would. If generation would
// refuse that, t stays as it was and the error says why.
func Try(t *model.Type, name, value string) error {
	k := model.FindKeyword(name)
	switch {
	case k == nil:
		return errors.New("toolgen has no such keyword")
	case !k.IsConstraint():
		return errors.New("toolgen's keyword of that name means something else")
	case !k.Fits.Has(t.Kind):
		return errors.New("it is only for " + k.Fits.Name)
	}
	s := annotation.Setting{Key: name, Value: value, HasValue: k.Takes != model.NoValue}
	problem, trial := annotation.CheckValue(s, k.Takes, ""), *t
	if problem == "" {
		log := report.New(token.NewFileSet(), nil)
		trial.Constraints = slices.Clone(t.Constraints)
		if Add(log, &trial, types.TypeString(t.Go, nil), k, s); log.Diagnostics == nil {
			CheckBounds(log, &trial)
		}
		if log.Diagnostics != nil {
			problem = log.Diagnostics[0].Message
		}
	}
	if problem != "" {
		cause, _, _ := strings.Cut(problem, "; ") // The remedy is for those who wrote a directive.
		return errors.New(cause)
	}
	t.Constraints = trial.Constraints
	return nil
}
