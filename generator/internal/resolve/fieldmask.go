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
	visited := map[*model.Type]bool{}
	var visit func(t *model.Type)
	visit = func(t *model.Type) {
		if t == nil || visited[t] {
			return
		}
		visited[t] = true
		if t.Object != nil {
			for _, field := range t.Fields {
				if isUpdateMask(field) && withholds(t, map[*model.Type]bool{}) {
					limitMask(field, t)
				}
			}
		}
		for _, child := range t.Children() {
			visit(child)
		}
	}
	for _, tool := range tools {
		if !tool.ReadOnly {
			visit(tool.Args)
		}
	}
}

// isUpdateMask reports whether a field is a mask whose name does not say that it is about the result.
func isUpdateMask(field *model.Field) bool {
	name := strings.ToLower(field.Name)
	return field.Type.Unwrapped().Reader == "FieldMask" &&
		!strings.HasPrefix(name, "read") && !strings.HasPrefix(name, "response")
}

// limitMask gives a mask the paths that it may have. No descriptor says where those start, so they may start at a
// message beside the mask or at the holder, and must be safe from each.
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

// withholds reports whether a field inside t is withheld from the model. Those that the service ignores do not count.
func withholds(t *model.Type, visited map[*model.Type]bool) bool {
	if visited[t] {
		return false
	}
	visited[t] = true
	inside := t.Children()
	if t.Object != nil {
		if t.IsKept || slices.ContainsFunc(t.Hidden, func(hidden model.HiddenField) bool { return !hidden.IsOutputOnly }) {
			return true
		}
		for _, inlined := range t.Inlined {
			inside = append(inside, inlined.Type)
		}
	}
	return slices.ContainsFunc(inside, func(child *model.Type) bool { return withholds(child, visited) })
}

// settablePaths returns the shortest paths in a struct that lead to values with nothing withheld inside.
func settablePaths(t *model.Type, depth int) (paths []string) {
	for _, field := range t.Fields {
		if body := field.Type.Underlying(); !withholds(body, map[*model.Type]bool{}) {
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
		return withholds(t, map[*model.Type]bool{})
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
