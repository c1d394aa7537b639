package resolve

import (
	"go/types"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/internal/protoname"
)

// An update clears each field that its mask names and its message lacks. So a mask must not name a field that is
// withheld from the model: one that is hidden, filled by the host or left out by keep=.

// maxMaskDepth is the most names in a path that is worked out. Messages can hold one another without end.
const maxMaskDepth = 4

// LimitFieldMasks restricts the field masks in the arguments of the tools that write.
func LimitFieldMasks(tools []*model.Tool) {
	writers := slices.DeleteFunc(slices.Clone(tools), func(tool *model.Tool) bool { return tool.ReadOnly })
	model.Walk(func(t *model.Type) bool {
		if t.Object != nil {
			for _, field := range t.Fields {
				if isUpdateMask(field) && withholds(t) {
					limitMask(field, t)
				}
			}
		}
		return true
	}, argumentsOf(writers)...)
}

// isUpdateMask reports whether a field is a mask, other than the two that by convention select the fields of the
// result. Those can show nothing hidden, since hiding comes after them. A name such as readers_mask is an update's.
func isUpdateMask(field *model.Field) bool {
	name := strings.ToLower(strings.ReplaceAll(field.Name, "_", ""))
	return field.Type.Unwrapped().Reader == "FieldMask" && name != "readmask" && name != "responsemask"
}

// limitMask lists the paths that a mask may have. No descriptor says where a path starts: that may be a message beside
// the mask, or the mask's holder. So a path is listed only if it is safe from each of those.
func limitMask(mask *model.Field, holder *model.Type) {
	var roots []*model.Type
	for _, field := range holder.Fields {
		if body := field.Type.Underlying(); body.Object != nil {
			roots = append(roots, body)
		}
	}
	roots = append(roots, holder)
	value := mask.Type.Unwrapped()
	value.Reader = "FieldMaskWithin"
	for _, root := range roots {
		for _, path := range settablePaths(root, maxMaskDepth) {
			isUnsafe := slices.ContainsFunc(roots, func(other *model.Type) bool { return reachesWithheld(other, path) })
			if !isUnsafe && path != mask.Name && !slices.Contains(value.MaskPaths, path) {
				value.MaskPaths = append(value.MaskPaths, path)
			}
		}
	}
	// To some services, an update without a mask replaces every field.
	mask.Required = mask.Required || !mask.SaysOptional && value.Default == nil && mask.Oneof == ""
}

// withholds reports whether a field inside t is withheld from the model. A field that the service ignores in a request
// does not count.
func withholds(t *model.Type) bool {
	return t.Holds(func(t *model.Type) bool {
		if t.Object == nil {
			return false
		}
		for _, inlined := range t.Inlined {
			if withholds(inlined.Type) {
				return true
			}
		}
		return t.IsKept || slices.ContainsFunc(t.Hidden, func(hidden model.HiddenField) bool { return !hidden.IsOutputOnly })
	})
}

// settablePaths returns the shortest paths in a struct that lead to values with nothing withheld inside.
func settablePaths(t *model.Type, depth int) (paths []string) {
	for _, field := range t.Fields {
		if body := field.Type.Underlying(); !withholds(body) {
			paths = append(paths, field.Name)
		} else if body.Object != nil && body != t && depth > 1 {
			for _, inner := range settablePaths(body, depth-1) {
				paths = append(paths, field.Name+"."+inner)
			}
		}
	}
	return paths
}

// reachesWithheld reports whether a path that starts at t names a withheld field, or a value with one inside.
func reachesWithheld(t *model.Type, path string) bool {
	if t.Object == nil || path == "" {
		return withholds(t)
	}
	name, rest, _ := strings.Cut(path, ".")
	if i := slices.IndexFunc(t.Fields, func(field *model.Field) bool { return field.Name == name }); i >= 0 {
		return reachesWithheld(t.Fields[i].Type.Underlying(), rest)
	}
	isHidden := slices.ContainsFunc(t.Hidden, func(hidden model.HiddenField) bool { return hidden.Name == name })
	return isHidden || t.IsKept && declaresField(t.Go, name)
}

// declaresField reports whether a struct, or a message of any API, has a field that a mask would call by this name.
func declaresField(t types.Type, name string) bool {
	field, _, _ := types.LookupFieldOrMethod(t, true, nil, protoname.Go(name))
	getter, _, _ := types.LookupFieldOrMethod(t, true, nil, "Get"+protoname.Go(name))
	return field != nil || getter != nil
}
