package parse

import (
	"slices"
	"strconv"

	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/runtime/codec"
)

// keyword is a row of the table that drives parsing, applicability and help.
type keyword struct {
	name    string
	takes   valueKind
	repeats bool
	where   place  // Zero for anywhere.
	fits    *class // Nil for every type.
	// enforce makes the keyword a constraint. It calls the decoder's method of the
	// same name, as generated code will, so that defaults are checked exactly.
	enforce func(d *codec.Decoder, value string)
	help    string
}

// valueKind is what follows a keyword. Its text stands for that in the help.
type valueKind string

const (
	flag     valueKind = ""
	anyText  valueKind = "TEXT"
	count    valueKind = "COUNT"
	number   valueKind = "NUMBER"
	ownValue valueKind = "VALUE" // Of the type that the keyword is on.
	goType   valueKind = "TYPE"
)

// place is where a keyword stands.
type place int

const (
	onField place = 1 << iota
	onParam
	onType
)

// class is the types that a keyword fits.
type class struct {
	name  string
	kinds []model.Kind
	// viaList passes the keyword from a list to its elements.
	viaList bool
}

var (
	texts    = &class{"strings", []model.Kind{model.String, model.Bytes, model.Time, model.Duration, model.URL, model.Text}, true}
	numbers  = &class{"numbers", []model.Kind{model.Int, model.Uint, model.Float, model.Number}, true}
	amounts  = &class{"numbers and durations", append([]model.Kind{model.Duration}, numbers.kinds...), true}
	scalars  = &class{"strings, numbers and booleans", append([]model.Kind{model.String, model.Text, model.Bool}, numbers.kinds...), true}
	growable = &class{"slices", []model.Kind{model.List}, false}
	lists    = &class{"slices and arrays", []model.Kind{model.List, model.Array}, false}
	objects  = &class{"maps and structs", []model.Kind{model.Map, model.Struct}, false}
	structs  = &class{"structs", []model.Kind{model.Struct}, false}
	unions   = &class{"unions", []model.Kind{model.Union}, false}
)

var keywords = []keyword{
	{name: "description", takes: anyText, help: "What the model reads, in place of the comment."},
	{name: "title", takes: anyText, help: "A short name for people."},
	{name: "default", takes: ownValue, help: "The value when it is absent; makes it optional."},
	{name: "example", takes: ownValue, repeats: true, help: "A value to show the model."},
	{name: "enum", takes: ownValue, repeats: true, fits: scalars, help: "An allowed value. Without one: the type's constants."},
	{name: "open", fits: scalars, help: "Any value is allowed, although the type has constants."},
	{name: "minimum", takes: number, fits: amounts, enforce: withNumber((*codec.Decoder).Minimum), help: "The least value."},
	{name: "maximum", takes: number, fits: amounts, enforce: withNumber((*codec.Decoder).Maximum), help: "The greatest value."},
	{name: "exclusiveMinimum", takes: number, fits: amounts, enforce: withNumber((*codec.Decoder).ExclusiveMinimum), help: "The value is above this."},
	{name: "exclusiveMaximum", takes: number, fits: amounts, enforce: withNumber((*codec.Decoder).ExclusiveMaximum), help: "The value is below this."},
	{name: "multipleOf", takes: number, fits: numbers, enforce: (*codec.Decoder).MultipleOf, help: "The value is a whole multiple of this."},
	{name: "minLength", takes: count, fits: texts, enforce: withCount((*codec.Decoder).MinLength), help: "The fewest code points."},
	{name: "maxLength", takes: count, fits: texts, enforce: withCount((*codec.Decoder).MaxLength), help: "The most code points."},
	{name: "pattern", takes: anyText, fits: texts, enforce: enforcePattern, help: "A regular expression that matches somewhere in the string."},
	{name: "format", takes: anyText, fits: texts, enforce: (*codec.Decoder).Format, help: "One of the formats below."},
	{name: "minItems", takes: count, fits: growable, enforce: withCount((*codec.Decoder).MinItems), help: "The fewest items."},
	{name: "maxItems", takes: count, fits: growable, enforce: withCount((*codec.Decoder).MaxItems), help: "The most items."},
	{name: "uniqueItems", fits: lists, enforce: func(d *codec.Decoder, _ string) { d.UniqueItems() }, help: "No two items are equal."},
	{name: "minProperties", takes: count, fits: objects, enforce: withCount((*codec.Decoder).MinProperties), help: "The fewest members."},
	{name: "maxProperties", takes: count, fits: objects, enforce: withCount((*codec.Decoder).MaxProperties), help: "The most members."},
	{name: "required", where: onField | onParam, help: "The model must give it."},
	{name: "optional", where: onField | onParam, help: "The model may leave it out."},
	{name: "nullable", help: "Null is allowed, and gives the zero value."},
	{name: "skip", where: onField | onParam, help: "The model can neither set it nor read it in a result."},
	{name: "readOnly", where: onField, help: "The model cannot set it, but reads it in a result."},
	{name: "writeOnly", where: onField, help: "The model sets it, but cannot read it in a result."},
	{name: "as", takes: goType, help: "Describe and check it as this Go type, then unmarshal it."},
	{name: "type", takes: anyText, where: onField, help: "The JSON type, which must be the one that the Go type has."},
	{name: "discriminator", takes: anyText, where: onType, fits: unions, help: `The key that names the variant, in place of "type".`},
	{name: "variant", takes: anyText, where: onType, fits: structs, help: "Its name in a union, in place of the snake_case type name."},
}

func findKeyword(name string) *keyword {
	if i := slices.IndexFunc(keywords, func(k keyword) bool { return k.name == name }); i >= 0 {
		return &keywords[i]
	}
	return nil
}

func withNumber(check func(*codec.Decoder, float64)) func(*codec.Decoder, string) {
	return func(d *codec.Decoder, value string) {
		bound, _ := strconv.ParseFloat(value, 64) // See checkValue.
		check(d, bound)
	}
}

func withCount(check func(*codec.Decoder, int)) func(*codec.Decoder, string) {
	return func(d *codec.Decoder, value string) {
		n, _ := parseCount(value) // See checkValue.
		check(d, n)
	}
}

func enforcePattern(d *codec.Decoder, value string) { d.Pattern(codec.NewPattern(value)) }
