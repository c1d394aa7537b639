package load

import (
	"bytes"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/model"
)

// header matches the line that marks a generated file. It may follow a byte order mark,
// a licence or a conflict marker.
var header = regexp.MustCompile(`(?m)^\x{FEFF}?` + regexp.QuoteMeta(model.Header) + `\r?$`)

// IsGenerated reports whether toolgen may replace an output file with this content.
func IsGenerated(content []byte) bool {
	top, _, _ := bytes.Cut(content, []byte("\npackage "))
	return header.Match(top) && !bytes.HasPrefix(top, []byte("package ")) || len(bytes.TrimSpace(content)) == 0
}

// likeDirective matches the start of a comment that is a directive, or a slip for one. An import path does not match,
// and neither does go:generate.
var likeDirective = regexp.MustCompile(
	`(?i)(//|/\*)[\s\p{Zs}]*(go:|[+@])?toolgen\s*[:：]|//toolgen[ ._-]|[.!?]\s+toolgen:\w`)

// isRoot reports whether the package has a generated file or a directive, or a file that cannot be searched for one.
// No other package is parsed, or has its imports compiled.
func (p *Package) isRoot() bool {
	concernsToolgen := func(path string) bool {
		content, err := os.ReadFile(path)
		hasNUL := bytes.Contains(content, []byte{0}) // As text in UTF-16 has.
		return err != nil || hasNUL || isOutput(path, content) || mayHoldDirective(content)
	}
	if _, err := os.Stat(filepath.Join(p.Dir(), model.ContractFile)); err == nil {
		return true
	}
	return len(p.rejectedFiles()) > 0 || slices.ContainsFunc(append(p.otherPaths(), p.listed.GoFiles...), concernsToolgen)
}

func mayHoldDirective(text []byte) bool {
	// The search for the name is far quicker than the pattern.
	return bytes.Contains(bytes.ToLower(text), []byte("toolgen")) && likeDirective.Match(text)
}

// FilesWithDirectives returns the files that have a directive, or a comment like one.
func (p *Package) FilesWithDirectives() []*ast.File {
	holdsDirective := func(group *ast.CommentGroup) bool {
		return slices.ContainsFunc(group.List, func(c *ast.Comment) bool { return mayHoldDirective([]byte(c.Text)) })
	}
	return slices.DeleteFunc(slices.Clone(p.Files()), func(file *ast.File) bool {
		return !slices.ContainsFunc(file.Comments, holdsDirective)
	})
}

func isOutput(path string, content []byte) bool {
	return filepath.Base(path) == model.OutputFile && IsGenerated(content)
}

// otherPaths returns the Go files in the package's directory that are not in this build.
func (p *Package) otherPaths() []string {
	entries, _ := os.ReadDir(p.Dir()) // The go command has just read it.
	var paths []string
	for _, entry := range entries {
		name := entry.Name()
		path := filepath.Join(p.Dir(), name)
		isGoFile := strings.HasSuffix(name, ".go") && name[0] != '.' && name[0] != '_' && !entry.IsDir()
		if isGoFile && !slices.Contains(p.listed.GoFiles, path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// rejectedFiles returns an error for each file that the go command could not read, as for a NUL in it or a broken
// build line. The go command lists such a file neither in the build nor outside it.
func (p *Package) rejectedFiles() (problems scanner.ErrorList) {
	if len(p.listed.Errors) == 0 || len(p.listed.GoFiles) == 0 {
		return nil
	}
	for _, path := range p.otherPaths() {
		content, err := os.ReadFile(path)
		if strings.HasSuffix(path, "_test.go") || slices.Contains(p.listed.IgnoredFiles, path) ||
			err == nil && isOutput(path, content) {
			continue
		}
		problems.Add(token.Position{Filename: path, Line: 1, Column: 1},
			fmt.Sprintf("the go command cannot read this file (%s)", strings.TrimSpace(p.listed.Errors[0].Msg)))
	}
	return problems
}

// strayFiles returns an error for each file that names another package than the first does. The type checker would
// pass over it.
func (p *Package) strayFiles(files []*ast.File) (problems scanner.ErrorList) {
	for _, file := range files {
		if first := files[0]; file.Name.Name != first.Name.Name {
			firstPath := p.program.Fset.File(first.Package).Name()
			problems.Add(p.program.Fset.Position(file.Name.Pos()),
				fmt.Sprintf("this file is in package %s, and %s in package %s", file.Name, filepath.Base(firstPath), first.Name))
		}
	}
	return problems
}

func (p *Package) parse(paths []string) (files []*ast.File, problems scanner.ErrorList) {
	for _, path := range slices.Sorted(slices.Values(paths)) {
		content, err := os.ReadFile(path)
		if err != nil {
			problems.Add(token.Position{Filename: path, Line: 1, Column: 1}, err.Error())
			continue
		}
		if isOutput(path, content) {
			continue // It may be stale, or full of conflict markers.
		}
		file, err := parser.ParseFile(p.program.Fset, path, content, parser.ParseComments|parser.SkipObjectResolution)
		if list, ok := errors.AsType[scanner.ErrorList](err); ok {
			problems = append(problems, list...)
		}
		if file.Name.Name != "" {
			files, p.program.byFile[p.program.Fset.File(file.FileStart)] = append(files, file), p
		}
	}
	return files, problems
}
