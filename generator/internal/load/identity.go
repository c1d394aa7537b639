package load

import (
	"go/types"
	"strings"
)

// SameType reports whether two types are identical to the compiler. To go/types
// they are not if one comes from a package's source and one from its export data.
func SameType(a, b types.Type) bool {
	return types.Identical(a, b) || canonical(a) == canonical(b)
}

// canonical spells a type with full import paths, and without aliases.
func canonical(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		return types.Typ[t.Kind()].Name() // It is the same for byte and uint8.
	case *types.Named:
		var arguments []string
		for argument := range t.TypeArgs().Types() {
			arguments = append(arguments, canonical(argument))
		}
		return t.Origin().String() + "[" + strings.Join(arguments, ",") + "]"
	case *types.Pointer:
		return "*" + canonical(t.Elem())
	case *types.Slice:
		return "[]" + canonical(t.Elem())
	case *types.Map:
		return "map[" + canonical(t.Key()) + "]" + canonical(t.Elem())
	default:
		return t.String()
	}
}
