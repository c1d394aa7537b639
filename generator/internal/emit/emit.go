// Package emit writes the Go file for a package's tools.
package emit

import (
	"bytes"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/dave/jennifer/jen"
	"golang.org/x/tools/imports"

	"github.com/toolgen/toolgen/generator/internal/model"
)

// Schemas is the text of a tool's schemas. Output may be empty.
type Schemas struct {
	Parameters, Output string
}

// emitter writes one file.
type emitter struct {
	names
	file *jen.File
	// pending writes the declarations that the code so far needs.
	pending []func()
	// The fields below hold the names of the functions and variables that are declared or pending.
	decoders      map[*model.Decl]string
	encoders      map[*model.Decl]string
	host          hostFuncs
	patterns      map[string]string
	lists         map[string]string
	messages      messageFuncs
	hidden        string // The variable that lists the hidden fields, once it is declared.
	validatorName string // The variable that runs the package's validator, once it is declared.
	// Several tools that return one type share the variable of its schema.
	outputUses map[string]int
	outputs    map[string]string
}

// File returns the generated file.
func File(pkg *model.Package, schemas map[*model.Tool]Schemas) ([]byte, error) {
	file := jen.NewFilePathName(pkg.Path, pkg.Name)
	e := &emitter{
		names: newNames(pkg, file), file: file,
		decoders: map[*model.Decl]string{}, encoders: map[*model.Decl]string{},
		host: hostFuncs{
			fillers: map[*model.Decl]string{}, checkers: map[*model.Decl]string{}, identifiers: map[string]string{},
		},
		messages: messageFuncs{checkers: map[*model.Decl]string{}, kept: map[*model.Decl]string{}},
		patterns: map[string]string{}, lists: map[string]string{},
		outputUses: map[string]int{}, outputs: map[string]string{},
	}
	header := model.Header
	if pkg.Constraint != "" {
		header += "\n\n//go:build " + pkg.Constraint
	}
	file.HeaderComment(header)
	file.Comment("If this does not compile, run: go get " + strings.TrimSuffix(model.RuntimePath, "/runtime") + "@latest")
	file.Const().Id("_").Op("=").Add(e.codec("IsAtLeastVersion3"))

	var tools []*tool
	sets := map[string][]*tool{}
	for _, t := range pkg.Tools {
		e.reserve(model.Constructor(t.Set))
		e.outputUses[schemas[t].Output]++
	}
	for _, answer := range pkg.Answers {
		e.reserve(model.AnswerVariable(answer.Func))
	}
	e.nameCheckReceivers()
	for _, t := range pkg.Tools {
		named := e.nameTool(t)
		tools, sets[t.Set] = append(tools, named), append(sets[t.Set], named)
	}
	for _, set := range slices.Sorted(maps.Keys(sets)) {
		e.constructor(set, sets[set])
	}
	for _, t := range tools {
		e.tool(t, schemas[t.Tool])
		e.writePending()
	}
	for _, answer := range pkg.Answers {
		e.answer(answer, schemas[answer])
		e.writePending()
	}
	return format(file)
}

// format renders the file as goimports would have it, with its imports in groups.
func format(file *jen.File) ([]byte, error) {
	var unformatted bytes.Buffer
	file.NoFormat = true
	if err := file.Render(&unformatted); err != nil {
		return nil, err
	}
	options := &imports.Options{FormatOnly: true, Comments: true, TabIndent: true, TabWidth: 8}
	content, err := imports.Process(model.OutputFile, unformatted.Bytes(), options)
	if err != nil {
		return nil, fmt.Errorf("the generated code is not valid, which is a fault in toolgen: %w", err)
	}
	return content, nil
}

// declare starts a top-level declaration.
func (e *emitter) declare(doc ...string) *jen.Statement {
	e.file.Line()
	for _, line := range doc {
		e.file.Comment(line)
	}
	return e.file.Add()
}

// enqueue queues a declaration, to follow the code that first needs it.
func (e *emitter) enqueue(write func()) { e.pending = append(e.pending, write) }

// writePending writes the queued declarations, and those that they need in turn.
func (e *emitter) writePending() {
	for len(e.pending) > 0 {
		next := e.pending[0]
		e.pending = e.pending[1:]
		next()
	}
}

// onePerLine returns items between the brackets, each on a line of its own.
func onePerLine(opener, closer string, items ...jen.Code) *jen.Statement {
	return jen.Custom(jen.Options{Open: opener, Close: closer, Separator: ",", Multi: true}, items...)
}

// text returns a string literal, which is raw if that avoids escapes.
func text(value string) *jen.Statement {
	hasInvisible := strings.ContainsFunc(value, func(r rune) bool { return !strconv.IsGraphic(r) })
	if strings.ContainsAny(value, `"\`) && strconv.CanBackquote(value) && !hasInvisible {
		return jen.Op("`" + value + "`")
	}
	return jen.Lit(value)
}

// maxLine is the length at which a long text is wrapped.
const maxLine = 90

var lineOfText = regexp.MustCompile(`.+\n*`)

// wrapped returns a string literal in pieces of about a line each.
func wrapped(value string) *jen.Statement {
	var pieces []string
	for _, line := range lineOfText.FindAllString(value, -1) {
		piece := ""
		for word := range strings.SplitAfterSeq(line, " ") {
			if piece != "" && utf8.RuneCountInString(piece+word) > maxLine {
				pieces, piece = append(pieces, piece), ""
			}
			piece += word
		}
		pieces = append(pieces, piece)
	}
	code := text(pieces[0])
	for _, piece := range pieces[1:] {
		code.Op("+").Line().Add(text(piece))
	}
	return code
}

// rawJSON returns indented JSON as a raw string literal. A raw literal cannot hold a backquote, so it is split around
// each one.
func rawJSON(json string, indent int) *jen.Statement {
	json = strings.ReplaceAll(json, "\n", "\n"+strings.Repeat("\t", indent))
	return jen.Op("`" + strings.ReplaceAll(json, "`", "` + \"`\" + `") + "`")
}
