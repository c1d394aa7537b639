package resolve

import (
	"go/types"

	"github.com/toolgen/toolgen/generator/internal/annotation"
	"github.com/toolgen/toolgen/generator/internal/gotype"
	"github.com/toolgen/toolgen/generator/internal/library"
	"github.com/toolgen/toolgen/internal/hidingtag"
)

// This file has the fields that are hidden with no word from toolgen's user. The runtime
// knows each of these rules too, for the values that it writes by reflection.

// impliedHiding returns the keywords that other libraries' tags or a field's type stand for.
func (r *Resolver) impliedHiding(field gotype.Field) (implied []annotation.Setting) {
	if IsHTTP(field.Type()) {
		implied = append(implied, annotation.Setting{Key: "writeOnly"})
	}
	if !r.options.IgnoresLibraryTags {
		for _, tag := range hidingtag.In(field.Tag) {
			implied = append(implied, annotation.Setting{Key: tag.Keyword, FromTag: true})
		}
	}
	return implied
}

// IsHTTP reports whether t is an HTTP request or response, or a pointer, list or map of them.
// Their headers hold credentials, so no result shows them.
func IsHTTP(t types.Type) bool {
	// Only those two have this field, and so does a type that is defined from one of them.
	version, found := gotype.FieldNamed(gotype.Innermost(t), "ProtoMajor")
	return found && version.Pkg().Path() == "net/http"
}

// behaviorHiding returns the keywords that a field's google.api.field_behavior stands for.
func behaviorHiding(f library.MessageField) (implied []annotation.Setting) {
	if f.Descriptor.OutputOnly {
		implied = append(implied, annotation.Setting{Key: "readOnly"})
	}
	if f.Descriptor.InputOnly {
		implied = append(implied, annotation.Setting{Key: "writeOnly"})
	}
	return implied
}

// withImplied returns a field's own settings, followed by the implied ones. An own readOnly=false undoes an implied
// readOnly, and an own from= takes the place of every implied keyword. Nothing else can be undone, since the runtime
// applies the other keywords by itself.
func withImplied(own, implied []annotation.Setting) []annotation.Setting {
	all := own
	for _, s := range implied {
		stated, isStated := annotation.List(own).Find(s.Key)
		isUndone := isStated && stated.Value == "false" && s.Key == "readOnly"
		if !isUndone && !annotation.List(own).Has("from") {
			all = append(all, s)
		}
	}
	return all
}

// addImplied adds the implied keywords to those of a field, and reports an attempt to undo one.
func (r *Resolver) addImplied(a annotation.List, field gotype.Field, implied []annotation.Setting) annotation.List {
	if len(implied) == 0 {
		return a
	}
	written := r.writtenSettings(field)
	for _, s := range withImplied(written, implied)[len(written):] {
		s.Pos = r.Program.Site(field.Var).Pos
		if stated, isStated := annotation.List(written).Find(s.Key); isStated && stated.Value == "false" {
			r.Errorf(s.Pos, "%s=false cannot show %s, which another library's tag, its type or its "+
				"field_behavior hides; remove it, or for a tag write //toolgen:package tags=none", s.Key, field.Name())
		}
		if !a.Has(s.Key) {
			a = append(a, s)
		}
	}
	return a
}
