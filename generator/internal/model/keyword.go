package model

import (
	"slices"
	"strings"
)

// Keyword is a word that a directive or a tag may say of a value. Its row in
// [Keywords] drives parsing, help, the schema and the generated check.
type Keyword struct {
	Name        string
	Synonym     string // What other libraries call it, for suggestions.
	Takes       ValueKind
	Repeats     bool
	Where       Place      // Zero means anywhere.
	Fits        *TypeClass // Nil means every type.
	Contradicts string     // A keyword that cannot stand beside this one.
	Help        string
	// IsPlainWord marks a keyword that is also an everyday word, which may stand between commas in a tag's description.
	IsPlainWord bool

	// Check names the method of codec.Decoder that enforces the keyword, which makes the keyword a [Constraint]. The
	// method's one parameter, if any, gets the keyword's value.
	Check string
	// BeforeRead has the method called before the value is read, not after.
	BeforeRead bool
	// Limit is set if the keyword is a lower or an upper limit. A lower and an upper limit that fit the same types
	// apply to the same quantity.
	Limit Limit
}

// Keywords lists every keyword. A schema states its constraints in this order.
var Keywords = []*Keyword{
	{Name: "description", Synonym: "desc", Takes: TextValue, Help: "What the model reads, in place of the comment."},
	{Name: "title", Takes: TextValue, Help: "A short name for people."},
	{Name: "default", Takes: OwnValue, Help: "The value when it is absent; makes it optional."},
	{Name: "example", Takes: OwnValue, Repeats: true, Help: "A value to show the model."},
	{Name: "enum", Takes: OwnValue, Repeats: true, Fits: scalars,
		Help: "An allowed value. Without one: the type's constants."},
	{Name: "open", Fits: scalars, Contradicts: "enum", Help: "Any value is allowed, although the type has constants."},
	{Name: "byName", Fits: integers, Help: "An integer enum is read and written as its constants' names."},

	{Name: "format", Takes: FormatValue, Fits: texts, Check: "Format", Help: "One of the formats below."},
	{Name: "pattern", Synonym: "regex", Takes: PatternValue, Fits: texts, Check: "Pattern",
		Help: "A regular expression that matches somewhere in the string."},
	{Name: "minimum", Synonym: "min", Takes: BoundValue, Fits: amounts, Check: "Minimum", Limit: AtLeast,
		Help: "The least value."},
	{Name: "exclusiveMinimum", Takes: BoundValue, Fits: amounts, Check: "ExclusiveMinimum", Limit: Above,
		Help: "The value is above this."},
	{Name: "maximum", Synonym: "max", Takes: BoundValue, Fits: amounts, Check: "Maximum", Limit: AtMost,
		Help: "The greatest value."},
	{Name: "exclusiveMaximum", Takes: BoundValue, Fits: amounts, Check: "ExclusiveMaximum", Limit: Below,
		Help: "The value is below this."},
	{Name: "multipleOf", Takes: DivisorValue, Fits: numbers, Check: "MultipleOf",
		Help: "The value is a whole multiple of this."},
	{Name: "minLength", Takes: CountValue, Fits: texts, Check: "MinLength", Limit: AtLeast,
		Help: "The fewest code points."},
	{Name: "maxLength", Takes: CountValue, Fits: texts, Check: "MaxLength", Limit: AtMost,
		Help: "The most code points."},
	{Name: "minItems", Takes: CountValue, Fits: growable, Check: "MinItems", Limit: AtLeast,
		Help: "The fewest items."},
	{Name: "maxItems", Takes: CountValue, Fits: growable, Check: "MaxItems", Limit: AtMost, BeforeRead: true,
		Help: "The most items."},
	{Name: "uniqueItems", Synonym: "unique", Fits: lists, Check: "UniqueItems", BeforeRead: true,
		Help: "No two items are equal."},
	{Name: "minProperties", Takes: CountValue, Fits: objects, Check: "MinProperties", Limit: AtLeast,
		Help: "The fewest members."},
	{Name: "maxProperties", Takes: CountValue, Fits: objects, Check: "MaxProperties", Limit: AtMost,
		Help: "The most members."},

	{Name: "required", Where: OnField | OnParam, Help: "The model must give it."},
	{Name: "optional", Where: OnField | OnParam, Contradicts: "required", Help: "The model may leave it out."},
	{Name: "nullable", Help: "Null is allowed, and gives the zero value."},
	{Name: "skip", Where: OnField | OnParam, Contradicts: "required",
		Help: "The model can neither set it nor read it in a result."},
	{Name: "readOnly", Where: OnField, Help: "The model cannot set it, but reads it in a result."},
	{Name: "writeOnly", Where: OnField, Help: "The model sets it, but cannot read it in a result."},
	{Name: "from", Takes: FuncValue, Where: OnField | OnParam,
		Help: "The host fills it from this function of a context; the model neither sees nor sets it."},
	{Name: "varies", Where: OnField | OnParam,
		Help: "Beside from=: the value is no identity, so a paused call may resume with another."},
	{Name: "check", Takes: FuncValue, Repeats: true,
		Help: "The host vouches for the model's value with this func(context.Context, T) error, or such a method."},
	{Name: "keep", Synonym: "only", Takes: PathsValue, Repeats: true,
		Help: "Only these fields travel, in either direction. A dot leads to a field inside one."},
	{Name: "inline", Where: OnParam, IsPlainWord: true, Help: "A struct's fields stand beside the other arguments."},
	{Name: "name", Takes: NameValue, Where: OnField | OnParam, Help: "The name that the model sees."},
	{Name: "text", Contradicts: "as", IsPlainWord: true, Help: "A []byte travels as UTF-8 text, and not as base64."},
	{Name: "byFields", Where: OnType, Contradicts: "as",
		Help: "A struct travels by its fields and tags, and its own JSON methods are not called."},
	{Name: "as", Takes: TypeValue, Help: "Describe and check it as this Go type, then unmarshal it."},
	{Name: "type", Takes: TextValue, Where: OnField, Help: "The JSON type, which must be the one that the Go type has."},
	{Name: "discriminator", Takes: NameValue, Where: OnType, Fits: unions,
		Help: `The key that names the variant, in place of "type".`},
	{Name: "variant", Takes: NameValue, Where: OnType, Fits: structs,
		Help: "Its name in a union, in place of the snake_case type name."},
}

// FindKeyword returns the keyword with this name, or nil.
func FindKeyword(name string) *Keyword {
	if i := slices.IndexFunc(Keywords, func(k *Keyword) bool { return k.Name == name }); i >= 0 {
		return Keywords[i]
	}
	return nil
}

// IsConstraint reports whether the decoder has a check for the keyword.
func (k *Keyword) IsConstraint() bool { return k.Check != "" }

// IsBound reports whether the keyword is a minimum or a maximum of a number or a duration.
func (k *Keyword) IsBound() bool { return k.Takes == BoundValue }

// ValueKind is what follows the "=" of a keyword or an option.
type ValueKind int

// The kinds of value.
const (
	NoValue      ValueKind = iota // The word stands alone.
	TextValue                     // Any text.
	NameValue                     // Text that is not empty.
	PatternValue                  // A regular expression.
	FormatValue                   // The name of a string format.
	CountValue                    // A whole number of zero or more.
	BoundValue                    // A number, or a duration with its unit.
	DivisorValue                  // A number above zero, kept as decimal text.
	OwnValue                      // A value of the type that the keyword is on.
	TypeValue                     // A Go type.
	FuncValue                     // The name of a Go function.
	PathsValue                    // Paths of fields with commas between, such as title,user.login.
)

// String returns the placeholder that stands for such a value in help and messages.
func (v ValueKind) String() string {
	return map[ValueKind]string{
		TextValue: "TEXT", NameValue: "TEXT", PatternValue: "TEXT", FormatValue: "TEXT", CountValue: "COUNT",
		BoundValue: "NUMBER", DivisorValue: "NUMBER", OwnValue: "VALUE", TypeValue: "TYPE", FuncValue: "FUNC",
		PathsValue: "NAME,NAME.NAME",
	}[v]
}

// Limit says on which side of a keyword's value the allowed values lie.
type Limit int

// The limits. The zero value is for a keyword that is not one.
const (
	AtLeast Limit = iota + 1
	Above
	AtMost
	Below
)

// IsLower reports whether the allowed values are the greater ones.
func (l Limit) IsLower() bool { return l == AtLeast || l == Above }

// IsUpper reports whether the allowed values are the lesser ones.
func (l Limit) IsUpper() bool { return l == AtMost || l == Below }

// IsExclusive reports whether the limit's own value is refused.
func (l Limit) IsExclusive() bool { return l == Above || l == Below }

// Place is a set of the kinds of declaration that a keyword can stand on.
type Place int

// The places of a keyword.
const (
	OnField Place = 1 << iota
	OnParam
	OnType
)

// String names the places, for messages.
func (p Place) String() string {
	var names []string
	for i, name := range []string{"a field", "a parameter", "a type"} {
		if p&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, " or ")
}

// TypeClass is the set of types that a keyword fits.
type TypeClass struct {
	Name  string
	Kinds []Kind
	// OnElements means that on a list the keyword applies to the elements.
	OnElements bool
}

// Has reports whether the class includes types of this kind.
func (c *TypeClass) Has(kind Kind) bool { return slices.Contains(c.Kinds, kind) }

var (
	texts   = &TypeClass{"strings", []Kind{String, Bytes, Time, Duration, URL, Text}, true}
	numbers = &TypeClass{"numbers", []Kind{Int, Uint, Float, Number}, true}
	amounts = &TypeClass{"numbers and durations", []Kind{Int, Uint, Float, Number, Duration}, true}
	scalars = &TypeClass{
		"strings, numbers and booleans", []Kind{String, Text, Name, Bool, Int, Uint, Float, Number}, true,
	}
	integers = &TypeClass{"integers", []Kind{Int, Uint, Name, Text}, true}
	growable = &TypeClass{"slices", []Kind{List}, false}
	lists    = &TypeClass{"slices and arrays", []Kind{List, Array}, false}
	objects  = &TypeClass{"maps and structs", []Kind{Map, Struct}, false}
	structs  = &TypeClass{"structs", []Kind{Struct}, false}
	unions   = &TypeClass{"unions", []Kind{Union}, false}
)
