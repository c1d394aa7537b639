package resolve

import (
	"go/types"

	"github.com/toolgen/toolgen/generator/internal/annotation"
	"github.com/toolgen/toolgen/generator/internal/model"
)

// Walker resolves Go types in one direction: as arguments, or as results. Its own methods hold for both.
type Walker struct {
	*Resolver
	direction direction
	hiding    hiding
	decls     map[declKey]*model.Decl
	cycles    cycles
}

func (r *Resolver) newWalker(h hiding) *Walker {
	return &Walker{Resolver: r, hiding: h, decls: map[declKey]*model.Decl{}}
}

// direction is all that differs between arguments, which generated code reads and checks, and results, which it writes.
// Its two implementations are [arguments] and [results].
type direction interface {
	// named resolves a named type that has no JSON form in the standard library.
	named(t *types.Named, u Site) *model.Type
	// object resolves a struct as the object of its fields.
	object(t types.Type, fields *types.Struct, u Site) *model.Type
	// key resolves a map's key, which JSON has as a string. It returns nil if t cannot be one.
	key(t types.Type, u Site) *model.Type
	// delegated resolves a slice or an interface that is left to encoding/json. It returns nil for any other type.
	delegated(t types.Type, u Site) *model.Type
	// variant completes a variant of a union whose tag has this key.
	variant(t *model.Type, tag string, u Site) *model.Type
	// substitute resolves t as the type that as= names. It returns nil if t stands for itself.
	substitute(t types.Type, a annotation.List, u Site) *model.Type
	// jsonMethod returns the name of the method by which t reads or writes itself, or "".
	jsonMethod(t types.Type) string
	// canMake reports whether generated code can write as much of t's name as it needs to.
	canMake(t types.Type) bool

	// ignoresInTag reports whether a keyword in a jsonschema tag is passed over, even if it is wrong.
	ignoresInTag(s annotation.Setting) bool
	// libraryKeywords returns the keywords in other libraries' tags on a field, which has its own beside them.
	libraryKeywords(field annotation.TaggedField, own annotation.List) []annotation.Setting
	// annotate applies annotations to one use of a type.
	annotate(t *model.Type, a annotation.List)
	// finishMember adds what a member's tags say besides its keywords.
	finishMember(m *member)
	// claimName reports whether m travels under its name, which every member of sameName has. It deals with a tie.
	claimName(m *member, sameName []member) bool
	// finishField completes a field or a parameter whose type is resolved.
	finishField(field *model.Field, a annotation.List, u Site)
	// finishNames completes an enum that is written by name.
	finishNames(t *model.Type, names []enumName)

	messageDirection
}
