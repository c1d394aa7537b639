package importer

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/toolgen/toolgen/generator/internal/model"
)

// goType is a type expression, such as []*Address.
type goType struct {
	format string    // With a %s for each of the parts, as in "map[%s]%s".
	parts  []*goType // The types inside it.
	decl   *decl     // Set for a declared type, in place of the rest.
}

func builtin(name string) *goType { return &goType{format: name} }

func compose(format string, parts ...*goType) *goType { return &goType{format: format, parts: parts} }

// source returns the expression, with each declared type as name gives it.
func (t *goType) source(name func(*decl) string) string {
	if t.decl != nil {
		return name(t.decl)
	}
	parts := make([]any, len(t.parts))
	for i, part := range t.parts {
		parts[i] = part.source(name)
	}
	return fmt.Sprintf(t.format, parts...)
}

// notes is what the comment on a field or a type holds.
type notes struct {
	description string
	keywords    []string // As they stand in a directive.
}

func (n *notes) add(keyword, value string) { n.keywords = append(n.keywords, setting(keyword, value)) }

// setting returns key=value for a directive, with the value in quotes unless it is one plain word.
func setting(key, value string) string {
	isPlain := func(r rune) bool {
		return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_-+.:", r)
	}
	isInvisible := func(r rune) bool { return !strconv.IsPrint(r) }
	switch {
	case value != "" && strings.TrimFunc(value, isPlain) == "":
		return key + "=" + value
	case strings.ContainsAny(value, `"\`) && !strings.Contains(value, "`") && !strings.ContainsFunc(value, isInvisible):
		return key + "=`" + value + "`"
	}
	return key + "=" + strconv.Quote(value)
}

// declKind is the form of a declaration.
type declKind int

const (
	structDecl  declKind = iota
	unionDecl            // An interface with an unexported method.
	definedDecl          // Defined from another type, perhaps with constants.
	aliasDecl
)

// decl is the declaration of a type.
type decl struct {
	kind declKind
	notes
	fields     []field           // Of a struct.
	variant    string            // A struct's name in a union, if it is in one.
	variants   []*decl           // Of a union.
	underlying *goType           // Of a defined type or an alias.
	constants  []model.EnumValue // Of a defined type.

	uses   []use
	argsOf *tool // Set if the type is only there to hold this tool's arguments.
	shared *decl // The equal declaration that stands for this one, which may be itself.
	name   string
}

// field is a field of a struct.
type field struct {
	notes
	name   string // Its name on the wire.
	tag    string // Its whole struct tag.
	goType *goType
}

// use is a place where a type is needed, which suggests its name.
type use struct {
	tool     *tool
	owner    *decl  // The type that holds it; nil for a tool's arguments or result.
	word     string // What it is called there, as a Go name.
	isStated bool   // The word is the schema's own name for the type.
	isResult bool
}
