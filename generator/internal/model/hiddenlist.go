package model

import (
	"fmt"
	"regexp"
	"strings"
)

// A generated file lists the fields that are out of the model's reach, since its schemas
// cannot show what they leave out. Reviewers read the list, and so does toolgen diff, in
// files of any age. This file writes and reads it.

// HiddenField is a field or a parameter that the model does not see.
type HiddenField struct {
	Name   string // The name that it would have on the wire.
	Reason string // The keyword or the tag, such as skip or from=auth.UserID.
}

// HiddenPath is a hidden field of one tool.
type HiddenPath struct {
	Tool     string // See [ToolLabel].
	IsResult bool
	Path     string
	Reason   string
}

// ToolLabel returns a tool's name, after its set's if it has one.
func ToolLabel(set, name string) string { return strings.TrimPrefix(set+"/"+name, "/") }

// HiddenPaths returns the hidden fields of a tool, which has the given label.
func (t *Tool) HiddenPaths(label string) (paths []HiddenPath) {
	add := func(value *Type, root string) {
		for path, object := range value.Structs(root) {
			for _, hidden := range object.Hidden {
				paths = append(paths, HiddenPath{label, root == ResultPath, MemberPath(path, hidden.Name), hidden.Reason})
			}
		}
	}
	if t.Wrapper != nil {
		for _, hidden := range t.Wrapper.Hidden {
			paths = append(paths, HiddenPath{label, false, MemberPath("", hidden.Name), hidden.Reason})
		}
	}
	add(t.Args, "")
	add(t.Result, ResultPath)
	return paths
}

const (
	hiddenHeading = "These fields are hidden from the model, or filled by the host:"
	nothingHidden = "No field of these tools is hidden from the model or filled by the host."
)

// HiddenList returns the lines of the list. If results are also written by reflection,
// table is the variable that names the fields hidden there.
func HiddenList(paths []HiddenPath, table string) []string {
	if len(paths) == 0 && table == "" {
		return []string{nothingHidden}
	}
	lines := []string{hiddenHeading}
	for _, p := range paths {
		if !p.IsResult {
			p.Path = "argument " + p.Path
		}
		lines = append(lines, fmt.Sprintf("  - %s: %s (%s)", p.Tool, p.Path, p.Reason))
	}
	if table != "" {
		lines = append(lines, "  - those in "+table+", wherever a result holds them")
	}
	return lines
}

var hiddenLine = regexp.MustCompile(`(?m)^\s*- (\S+): (argument )?(.+) \((\S+)\)$`)

// ParseHiddenList reads the text of a comment, and reports whether it is the list.
func ParseHiddenList(comment string) (paths []HiddenPath, ok bool) {
	if !strings.HasPrefix(comment, hiddenHeading) {
		return nil, strings.HasPrefix(comment, nothingHidden)
	}
	for _, match := range hiddenLine.FindAllStringSubmatch(comment, -1) {
		paths = append(paths, HiddenPath{match[1], match[2] == "", match[3], match[4]})
	}
	return paths, true
}
