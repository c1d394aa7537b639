package resolve

import (
	"go/ast"
	"maps"
	"slices"

	"github.com/toolgen/toolgen/generator/internal/annotation"
)

var hidingKeywords = slices.Concat(annotation.HidesFromResults, annotation.HidesFromArguments)

// InheritOverrides adds the directives of another package, whose tools this package uses.
// Where both give a declaration the same keyword, this package's wins, but cannot undo hiding.
func (r *Resolver) InheritOverrides(comments []*ast.CommentGroup) {
	own := r.overrides
	r.readOverrides(comments)
	for name, settings := range r.overrides.types {
		own.types[name] = r.inherit(own.types[name], settings)
	}
	for pos, settings := range r.overrides.fields {
		own.fields[pos] = r.inherit(own.fields[pos], settings)
	}
	maps.Copy(own.packages, r.overrides.packages)
	r.overrides = own
}

// inherit returns a declaration's earlier keywords together with those that another package gives it. It reports the
// keywords that conflict.
func (r *Resolver) inherit(earlier annotation.List, inherited []annotation.Setting) []annotation.Setting {
	all := earlier
	for _, s := range inherited {
		other, isRepeated := earlier.Find(s.Key)
		isOwn := isRepeated && r.Program.PackageAt(other.Pos) == r.Pkg
		switch {
		case !isRepeated || s.Key == "check":
			all = append(all, s)
		case isOwn && other.Value == "false" && annotation.HasAnyOf([]annotation.Setting{s}, hidingKeywords):
			r.Errorf(other.Pos, "this would undo the %s of the package whose tool is used; remove it", s.Key)
		case !isOwn && (other.Value != s.Value || s.Key == "from"): // One name may be two packages' functions.
			r.Errorf(s.Pos, "another package whose tool is used has a %s for this too, at %s; "+
				"say which holds in a directive of package %s", s.Key, r.Position(other.Pos), r.Pkg.Name())
		}
	}
	return all
}
