package parse

import (
	"go/types"
	"math/big"

	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/generator/internal/plan"
)

// checkBounds reports constraints that no value meets.
func (p *parser) checkBounds(t *model.Type) {
	for _, low := range t.Constraints {
		for _, high := range t.Constraints {
			if contradict(low, high) {
				p.errorAt(high.Pos, "%s=%s contradicts %s=%s; no value meets both", high.Name, high.Text(), low.Name, low.Text())
				return
			}
		}
	}
	last := t.Constraints[len(t.Constraints)-1]
	switch body := t.Underlying(); body.Kind {
	case model.Int, model.Uint:
		lowest, highest := t.Range()
		if divisor := t.Constraint("multipleOf"); divisor != nil {
			// Move highest down to a multiple. Those of p/q that are integers are those of p.
			highest.Sub(highest, new(big.Int).Mod(highest, divisor.Rat().Num()))
		}
		if lowest.Cmp(highest) > 0 {
			p.errorAt(last.Pos, "no %s meets these limits; widen them, or the type", types.Typ[t.Basic()])
		}
	case model.Struct:
		least := t.Constraint("minProperties")
		if least != nil && least.Rat().Cmp(big.NewRat(int64(len(body.Fields)), 1)) > 0 {
			p.errorAt(least.Pos, "minProperties=%s is more than the struct has fields; lower it", least.JSON)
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

// deferValueChecks checks t's default and examples once all its keywords are known.
func (p *parser) deferValueChecks(t *model.Type) {
	p.deferred = append(p.deferred, func() {
		inner := t.Unwrapped()
		if inner.Default != nil {
			p.checkLiteral("default", t, *inner.Default)
		}
		for _, example := range inner.Examples {
			p.checkLiteral("example", t, example)
		}
	})
}

func (p *parser) checkLiteral(what string, t *model.Type, value model.Literal) {
	if faults := plan.Check(t, value.JSON); len(faults) > 0 {
		p.errorAt(value.Pos, "the %s %s breaks its own schema (%s); change one of them", what, value.JSON, faults[0])
	}
}
