// Package annotation reads the text of directives and tags as settings, and reports those that are malformed or
// misplaced. It knows nothing of the Go types that they are on.
package annotation

import (
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/toolgen/toolgen/generator/internal/report"
)

const directivePrefix = "toolgen:"

// Directive is a //toolgen:name comment.
type Directive struct {
	Pos     token.Pos
	Name    string
	args    string
	argsPos token.Pos
}

// AsDirective reads a comment as a directive, and reports whether it is one.
func AsDirective(comment *ast.Comment) (Directive, bool) {
	rest, ok := strings.CutPrefix(comment.Text, "//"+directivePrefix)
	end := len(firstWord(rest))
	argsPos := comment.Pos() + token.Pos(len(comment.Text)-len(rest)+end)
	return Directive{comment.Pos(), rest[:end], rest[end:], argsPos}, ok
}

func firstWord(text string) string {
	if end := strings.IndexFunc(text, unicode.IsSpace); end >= 0 {
		return text[:end]
	}
	return text
}

// Directives returns the comments' directives that have this name.
func Directives(name string, comments ...*ast.CommentGroup) []Directive {
	var found []Directive
	for _, group := range comments {
		if group == nil {
			continue
		}
		for _, comment := range group.List {
			if d, ok := AsDirective(comment); ok && d.Name == name {
				found = append(found, d)
			}
		}
	}
	return found
}

// Setting is a word or a key=value, from a directive or a tag.
type Setting struct {
	Pos      token.Pos
	Key      string
	Value    string
	HasValue bool
	FromTag  bool
}

// Settings returns what a directive says. It reports a syntax error, and then returns only the settings before the
// error, and false.
func (d Directive) Settings(log *report.Log) (settings []Setting, whole bool) {
	settings, offset, err := splitDirective(d.args, d.argsPos)
	if err != nil {
		log.Errorf(d.argsPos+token.Pos(offset), "%v", err)
	}
	return settings, err == nil
}

// splitDirective reads the arguments of a directive, which start at pos. After a
// mistake it returns the settings before it, and the mistake's offset.
func splitDirective(text string, pos token.Pos) (settings []Setting, offset int, err error) {
	for rest := text; ; {
		rest = strings.TrimLeftFunc(rest, unicode.IsSpace)
		if offset = len(text) - len(rest); rest == "" || strings.HasPrefix(rest, "//") {
			return settings, 0, nil
		}
		word := firstWord(rest)
		s := Setting{Pos: pos + token.Pos(offset)}
		if s.Key, s.Value, s.HasValue = strings.Cut(word, "="); s.Key == "" {
			// The keyword is probably the word before, which is then not a setting of its own.
			settings = settings[:max(len(settings)-1, 0)]
			return settings, offset, errors.New(`"=" has no keyword before it; write key=value without spaces`)
		}
		switch {
		case s.HasValue && s.Value == "":
			return settings, offset, fmt.Errorf(`%s= has no value; write it right after the "=", or "" for an empty one`, s.Key)
		case s.HasValue && strings.ContainsAny(s.Value[:1], "\"`"):
			quoted, err := strconv.QuotedPrefix(rest[len(s.Key)+1:])
			if err != nil {
				return settings, offset, fmt.Errorf("the value of %s is not a Go string literal; "+
					"close the quote, and use `backquotes` around backslashes", s.Key)
			}
			s.Value, _ = strconv.Unquote(quoted) // QuotedPrefix has checked it.
			word = rest[:len(s.Key)+1+len(quoted)]
			if after := rest[len(word):]; after != "" && after == strings.TrimLeftFunc(after, unicode.IsSpace) {
				return settings, offset, fmt.Errorf("text follows the quoted value of %s; separate keywords with spaces", s.Key)
			}
		case strings.HasPrefix(s.Value, "“") || strings.HasPrefix(s.Value, "„") || strings.HasPrefix(s.Value, "'"):
			return settings, offset, fmt.Errorf(`the value of %s is not in Go's quotes; write %s="..."`, s.Key, s.Key)
		case s.Key == "enum" && strings.ContainsAny(s.Value, ",|"):
			return settings, offset, fmt.Errorf(`%s is one value; `+
				`repeat the keyword, as in enum=a enum=b, or put the value in quotes`, word)
		case s.Key == "results" || s.Key == "names" || s.Key == "keep": // Their lists may hold any word.
		case strings.HasSuffix(word, ",") || slices.ContainsFunc(strings.Split(word, ",")[1:], isSetting):
			return settings, offset, fmt.Errorf(`a comma does not end %s in a directive; `+
				`separate keywords with spaces, or put the value in quotes`, strings.Split(word, ",")[0])
		}
		settings, rest = append(settings, s), rest[len(word):]
	}
}
