package resolve

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strconv"

	"github.com/toolgen/toolgen/generator/internal/load"
	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/generator/internal/prose"
)

// findEnum makes an enum of a type of the user's that has several constants: any
// of a string type, or those of an integer type that count by iota.
func (r *Resolver) findEnum(t *model.Type, named *types.Named) {
	if t.Kind != model.String && !t.IsInteger() {
		return
	}
	owner := r.ownerOfConstants(named)
	if owner == nil || !r.IsUserCode(owner.Obj()) || t.IsInteger() && !r.countsByIota(owner) {
		return
	}
	if constants := r.enumConstants(owner); len(constants) > 1 && slices.ContainsFunc(constants, isUnknown) {
		// That is a mistake only if no keyword says which values are allowed.
		r.unknownEnums[t] = true
		r.Later(func() {
			if r.unknownEnums[t] {
				r.constants(t)
			}
		})
	} else if len(constants) > 1 {
		if values := r.constants(t); len(values) > 1 {
			t.Enum, t.EnumIsImplied = values, true
		}
	}
}

// ownerOfConstants returns t if it has constants, or else the type with some that
// it is defined from, or nil.
func (r *Resolver) ownerOfConstants(t types.Type) *types.Named {
	for named, _ := types.Unalias(t).(*types.Named); named != nil; named = r.definedFrom(named) {
		if len(r.Program.Constants(named)) > 0 {
			return named
		}
	}
	return nil
}

// enumConstants returns a type's exported constants, or all if none is exported.
func (r *Resolver) enumConstants(owner *types.Named) []*types.Const {
	all := r.Program.Constants(owner)
	if !slices.ContainsFunc(all, (*types.Const).Exported) {
		return all
	}
	return slices.DeleteFunc(all, func(c *types.Const) bool { return !c.Exported() })
}

func isUnknown(c *types.Const) bool { return c.Val().Kind() == constant.Unknown }

// constants returns the distinct values of the constants of t's type, and reports
// those whose value is not known.
func (r *Resolver) constants(t *model.Type) []model.EnumValue {
	owner := r.ownerOfConstants(t.Go)
	if owner == nil || t.Kind == model.Name || t.Kind == model.Text && t.Basic() != types.String {
		return nil // For text, only MarshalText knows how they are written.
	}
	r.warnOfOtherBuilds(owner)
	var values []model.EnumValue
	listed := map[string]bool{}
	for _, c := range r.enumConstants(owner) {
		if isUnknown(c) {
			r.Errorf(c.Pos(), "the value of %s is not known while generating (%s); write it out, "+
				"or give %s its values with //toolgen:schema enum=, or mark it open",
				c.Name(), r.TypeError(c.Pos()), owner.Obj().Name())
		} else if text := constantJSON(c.Val(), t); !listed[text] {
			description := prose.Description(c.Name(), model.Literal{JSON: text}.Text(), r.Program.Site(c).Comments...)
			values = append(values, model.EnumValue{JSON: text, Description: description, Constant: c.Name()})
			listed[text] = true
		}
	}
	if t.IsInteger() && r.countsByIota(owner) {
		r.explainByName(values, owner)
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

// warnOfOtherBuilds reports the constants of an enum that only other builds have.
// The generated code refuses their values in every build.
func (r *Resolver) warnOfOtherBuilds(enum *types.Named) {
	pkg := r.Program.Package(enum.Obj())
	if !r.IsUserCode(enum.Obj()) {
		return
	}
	for _, file := range r.OtherBuildsOf(pkg).NonTests {
		for _, name := range constantsOfType(file, enum.Obj().Name()) {
			if name.IsExported() && pkg.Source().Types.Scope().Lookup(name.Name) == nil {
				r.Warnf(name.Pos(), "%s is not among the values of %s, since build constraints exclude its file; "+
					"move it to a file of every build, or pass -tags", name.Name, enum.Obj().Name())
			}
		}
	}
}

// constantsOfType returns the constants that a file declares with the named type.
func constantsOfType(file *ast.File, typeName string) []*ast.Ident {
	var names []*ast.Ident
	for _, decl := range file.Decls {
		if decl, ok := decl.(*ast.GenDecl); ok && decl.Tok == token.CONST {
			for _, spec := range decl.Specs {
				if spec := spec.(*ast.ValueSpec); load.BaseName(spec.Type).String() == typeName {
					names = append(names, spec.Names...)
				}
			}
		}
	}
	return names
}
