// Package importer writes Go for tools that exist only as JSON. It is the command toolgen import as a library. Use it
// when a program of yours has the tool list, such as one that has just asked an MCP server.
package importer

import (
	"fmt"
	"go/token"
	"strings"
)

// Loss is something that the JSON says and the Go source does not. A tool has one for each kind, at the first path
// that has it.
type Loss struct {
	Tool    string // Empty if the loss is about the list as a whole.
	Path    string // As in "lines[].sku" or "result.total"; empty for the tool itself.
	Message string
}

// String returns the loss as one line.
func (l Loss) String() string {
	switch {
	case l.Tool == "":
		return l.Message
	case l.Path == "":
		return l.Tool + ": " + l.Message
	}
	return l.Tool + ": " + l.Path + ": " + l.Message
}

// Import returns the source of a Go file in package pkg, with the types that the tools
// take and return, and one annotated interface for the user to implement. Generating
// from it gives the same tools, but for the losses.
//
// The list is the tools of a Chat Completions, Responses, Anthropic or Gemini request,
// that whole request, or the result of MCP's tools/list.
func Import(list []byte, pkg string) (source []byte, losses []Loss, err error) {
	if !token.IsIdentifier(pkg) || pkg == "_" {
		return nil, nil, fmt.Errorf("%q cannot be the name of a Go package", pkg)
	}
	f := &file{pkg: pkg, groups: map[[2]string]*lossGroup{}}
	if err := f.readList(list); err != nil {
		return nil, nil, err
	}
	f.nameTools()
	for _, t := range f.tools {
		if err := f.declareTypes(t); err != nil {
			return nil, nil, fmt.Errorf("%s: %w", t.name, err)
		}
	}
	f.shareTypes()
	f.nameTypes()
	source, err = f.print()
	return source, f.listLosses(), err
}

// file is the Go file that is being built.
type file struct {
	pkg    string
	tools  []*tool
	decls  []*decl // In the order of their first use.
	names  scope   // The names that are taken at the top level.
	losses []*lossGroup
	groups map[[2]string]*lossGroup // By tool and kind.
}

// lose records something that the Go source cannot say. The format tells its kind.
func (f *file) lose(tool, path, format string, args ...any) {
	f.record(Loss{tool, path, fmt.Sprintf(format, args...)}, format)
}

// lossGroup is the first loss of one kind in a tool, and the paths of the later ones.
type lossGroup struct {
	Loss
	others []string
	paths  map[string]bool
}

// record adds a loss. A tool gets one line for each kind, so that a keyword on every property does not bury the rest.
func (f *file) record(loss Loss, kind string) {
	key := [2]string{loss.Tool, kind}
	switch group := f.groups[key]; {
	case group == nil || loss.Tool == "":
		f.groups[key] = &lossGroup{Loss: loss, paths: map[string]bool{loss.Path: true}}
		f.losses = append(f.losses, f.groups[key])
	case !group.paths[loss.Path]:
		group.others, group.paths[loss.Path] = append(group.others, loss.Path), true
	}
}

// listLosses returns the losses in the order in which they were found.
func (f *file) listLosses() (losses []Loss) {
	const mostNamed = 5
	for _, group := range f.losses {
		loss, others := group.Loss, group.others
		if len(others) > mostNamed {
			others = append(others[:mostNamed:mostNamed], fmt.Sprintf("and %d more", len(others)-mostNamed))
		}
		if len(others) > 0 {
			loss.Message += " (likewise at " + strings.Join(others, ", ") + ")"
		}
		losses = append(losses, loss)
	}
	return losses
}
