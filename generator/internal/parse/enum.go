package parse

import (
	"go/constant"
	"go/types"
	"slices"
	"strconv"

	"github.com/toolgen/toolgen/generator/internal/model"
)

// findEnum makes an enum of a type of the user's that has several constants: any
// of a string type, or those of an integer type that count by iota.
func (p *parser) findEnum(t *model.Type, named *types.Named) {
	if t.Kind != model.String && !t.IsInteger() {
		return
	}
	owner := p.ownerOfConstants(named)
	if owner == nil || !p.isUserCode(owner.Obj()) || t.IsInteger() && !p.countsByIota(owner) {
		return
	}
	if constants := p.enumConstants(owner); len(constants) > 1 && slices.ContainsFunc(constants, isUnknown) {
		// That is a mistake only if no keyword says which values are allowed.
		p.unknownEnums[t] = true
		p.deferred = append(p.deferred, func() {
			if p.unknownEnums[t] {
				p.constants(t)
			}
		})
	} else if len(constants) > 1 {
		if values := p.constants(t); len(values) > 1 {
			t.Enum, t.EnumIsImplied = values, true
		}
	}
}

// ownerOfConstants returns t if it has constants, or else the type with some that
// it is defined from, or nil.
func (p *parser) ownerOfConstants(t types.Type) *types.Named {
	for named, _ := types.Unalias(t).(*types.Named); named != nil; named = p.definedFrom(named) {
		if len(p.program.Constants(named)) > 0 {
			return named
		}
	}
	return nil
}

// enumConstants returns a type's exported constants, or all if none is exported.
func (p *parser) enumConstants(owner *types.Named) []*types.Const {
	all := p.program.Constants(owner)
	if !slices.ContainsFunc(all, (*types.Const).Exported) {
		return all
	}
	return slices.DeleteFunc(all, func(c *types.Const) bool { return !c.Exported() })
}

func isUnknown(c *types.Const) bool { return c.Val().Kind() == constant.Unknown }

// constants returns the distinct values of the constants of t's type, and reports
// those whose value is not known.
func (p *parser) constants(t *model.Type) []model.EnumValue {
	owner := p.ownerOfConstants(t.Go)
	if owner == nil || t.Kind == model.Name || t.Kind == model.Text && t.Basic() != types.String {
		return nil // For text, only MarshalText knows how they are written.
	}
	p.warnOfOtherBuilds(owner)
	var values []model.EnumValue
	listed := map[string]bool{}
	for _, c := range p.enumConstants(owner) {
		if isUnknown(c) {
			p.errorf(c.Pos(), "the value of %s is not known while generating (%s); write it out, "+
				"or give %s its values with //toolgen:schema enum=, or mark it open",
				c.Name(), p.typeError(c.Pos()), owner.Obj().Name())
		} else if text := constantJSON(c.Val(), t); !listed[text] {
			description := Description(c.Name(), model.Literal{JSON: text}.Text(), p.program.Site(c).Comments...)
			values, listed[text] = append(values, model.EnumValue{JSON: text, Description: description}), true
		}
	}
	if t.IsInteger() && p.countsByIota(owner) {
		p.explainByName(values, owner)
	}
	return values
}

func constantJSON(value constant.Value, t *model.Type) string {
	switch {
	case value.Kind() == constant.String:
		return model.Quote(constant.StringVal(value))
	case t.Kind == model.Float:
		nearest, _ := constant.Float64Val(value)
		return strconv.FormatFloat(nearest, 'f', -1, t.Bits())
	}
	return value.ExactString()
}
