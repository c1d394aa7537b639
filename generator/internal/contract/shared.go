package contract

import (
	"cmp"
	"go/types"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/gotype"
	"github.com/toolgen/toolgen/generator/internal/model"
)

// recorder records the values of a package's arguments, or those of its results.
type recorder struct {
	pkg       *model.Package
	isResult  bool
	shared    map[string]*Value      // By their names.
	names     map[*model.Decl]string // The name that each declaration has in shared.
	refs      map[string]int         // How many values refer to each shared type.
	inOutline bool                   // The value is inside a [model.Type.Outline], whose descriptions no model reads.
	// hasUnknownType means that some value's type is only known at run time.
	hasUnknownType bool
}

func newRecorder(pkg *model.Package, isResult bool) *recorder {
	return &recorder{
		pkg: pkg, isResult: isResult, shared: map[string]*Value{}, names: map[*model.Decl]string{}, refs: map[string]int{},
	}
}

// declare returns the name of a declaration's shared type, which it records on the first use.
func (r *recorder) declare(decl *model.Decl) string {
	if name, ok := r.names[decl]; ok {
		return name
	}
	goName, shared := r.goName(decl.Body.Go), new(Value)
	if selection, ok := strings.CutPrefix(decl.Name, model.Identifier(decl.Body.Go)); ok && selection != "" {
		goName += "#" + selection // It says which keep= made this form of the type.
	}
	if decl.Recursive { // The body needs the name.
		r.names[decl] = r.share(goName, shared, false)
	}
	*shared = *r.value(decl.Body)
	if !r.inOutline {
		shared.Description = decl.Description
	}
	if !decl.Recursive {
		r.names[decl] = r.share(goName, shared, true)
	}
	return r.names[decl]
}

// share adds a shared type, and returns its name. If the name is taken by another form of the type, a number follows
// it. A type that is complete takes the name of any equal one.
func (r *recorder) share(goName string, t *Value, isComplete bool) string {
	name := goName
	for n := 2; r.shared[name] != nil; n++ {
		if isComplete && reflect.DeepEqual(r.shared[name], t) {
			return name
		}
		name = goName + "#" + strconv.Itoa(n)
	}
	r.shared[name] = t
	return name
}

// refer makes a value refer to a shared type.
func (r *recorder) refer(v *Value, name string) {
	v.Ref = name
	r.refs[name]++
}

// sharedTypes returns the shared types that some value refers to, once all values are recorded.
func (r *recorder) sharedTypes() Types {
	maps.DeleteFunc(r.shared, func(name string, _ *Value) bool { return r.refs[name] == 0 })
	for name, t := range r.shared {
		t.Name = name
	}
	return slices.SortedFunc(maps.Values(r.shared), func(a, b *Value) int { return cmp.Compare(a.Name, b.Name) })
}

// goName spells a type as the package would. It has no import path, so a library's new major version keeps its names.
func (r *recorder) goName(t types.Type) string {
	return gotype.Spell(types.Unalias(t), r.qualifier)
}

func (r *recorder) qualifier(pkg *types.Package) string {
	if pkg.Path() == r.pkg.Path {
		return ""
	}
	return pkg.Name()
}
