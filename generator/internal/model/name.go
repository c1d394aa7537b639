package model

import (
	"go/types"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// mixedCase respells the words whose capitals would make them look like two.
var mixedCase = strings.NewReplacer("OAuth", "Oauth", "IPv", "Ipv", "GraphQL", "Graphql")

// Words splits a Go name, keeping initialisms and their plurals whole.
func Words(name string) []string {
	var words []string
	for part := range strings.SplitSeq(mixedCase.Replace(name), "_") {
		letters, start := []rune(part), 0
		lower := func(i int) bool { return i < len(letters) && unicode.IsLower(letters[i]) }
		for i := 1; i < len(letters); i++ {
			plural := lower(i+1) && letters[i+1] == 's' && !lower(i+2)
			endsInitialism := lower(i+1) && !plural
			if unicode.IsUpper(letters[i]) && (!unicode.IsUpper(letters[i-1]) || endsInitialism) {
				words, start = append(words, string(letters[start:i])), i
			}
		}
		if part != "" {
			words = append(words, string(letters[start:]))
		}
	}
	return words
}

// Snake returns a Go name in snake_case.
func Snake(name string) string { return strings.ToLower(strings.Join(Words(name), "_")) }

var initialisms = []string{"api", "html", "http", "id", "ip", "json", "sku", "sql", "uri", "url", "uuid"}

// Capital capitalizes the first word of a Go name, so "id" becomes "ID" and "user" becomes "User".
func Capital(name string) string {
	name = strings.TrimLeft(name, "_")
	if name == "" {
		return ""
	}
	if word := strings.TrimSuffix(Words(name)[0], "s"); slices.Contains(initialisms, word) {
		return strings.ToUpper(word) + name[len(word):]
	}
	first, size := utf8.DecodeRuneInString(name)
	return string(unicode.ToUpper(first)) + name[size:]
}

// Exported is like [Capital], but puts an X before a name whose script has no capitals.
func Exported(name string) string {
	name = Capital(name)
	if first, _ := utf8.DecodeRuneInString(name); !unicode.IsUpper(first) {
		return "X" + name
	}
	return name
}

// Unexported returns a Go name with its first word in lower case.
func Unexported(name string) string {
	name = strings.TrimLeft(name, "_")
	if first, _ := utf8.DecodeRuneInString(name); !unicode.IsLetter(first) {
		return "x" + name
	}
	size := len(Words(name)[0])
	return strings.ToLower(name[:size]) + name[size:]
}

// Declared is a named type or an alias.
type Declared interface {
	types.Type
	Obj() *types.TypeName
	TypeArgs() *types.TypeList
}

// Identifier returns a Go identifier that stands for a type, such as PageOfUser for Page[User].
func Identifier(t types.Type) string {
	switch t := t.(type) {
	case Declared:
		name := Capital(t.Obj().Name())
		for arg := range t.TypeArgs().Types() {
			name += "Of" + Identifier(arg)
		}
		return name
	case *types.Basic:
		return Capital(t.Name())
	case *types.Pointer:
		return Identifier(t.Elem())
	case *types.Map:
		return Identifier(t.Elem()) + "Map"
	case interface{ Elem() types.Type }:
		return Identifier(t.Elem()) + "List"
	}
	return "Value"
}

// Camel converts a wire name, such as list_issues, to a part of a Go name.
func Camel(wire string) string {
	name := ""
	isSeparator := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for _, word := range strings.FieldsFunc(wire, isSeparator) {
		name += Capital(word)
	}
	return name
}
