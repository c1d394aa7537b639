package parse

import (
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

const directivePrefix = "toolgen:"

// directive is a //toolgen:name comment.
type directive struct {
	pos     token.Pos
	name    string
	args    string
	argsPos token.Pos
}

func asDirective(comment *ast.Comment) (directive, bool) {
	rest, ok := strings.CutPrefix(comment.Text, "//"+directivePrefix)
	end := len(firstWord(rest))
	argsPos := comment.Pos() + token.Pos(len(comment.Text)-len(rest)+end)
	return directive{comment.Pos(), rest[:end], rest[end:], argsPos}, ok
}

func firstWord(text string) string {
	if end := strings.IndexFunc(text, unicode.IsSpace); end >= 0 {
		return text[:end]
	}
	return text
}

// directives returns those with this name in the comments.
func directives(name string, comments ...*ast.CommentGroup) []directive {
	var found []directive
	for _, group := range comments {
		if group == nil {
			continue
		}
		for _, comment := range group.List {
			if d, ok := asDirective(comment); ok && d.name == name {
				found = append(found, d)
			}
		}
	}
	return found
}

// setting is a word or a key=value, from a directive or a tag.
type setting struct {
	pos      token.Pos
	key      string
	value    string
	hasValue bool
	fromTag  bool
}

// settings returns what a directive says. After a syntax error, which it reports, it returns
// only the settings before that, and false.
func (p *parser) settings(d directive) (settings []setting, whole bool) {
	settings, offset, err := splitDirective(d.args, d.argsPos)
	if err != nil {
		p.errorf(d.argsPos+token.Pos(offset), "%v", err)
	}
	return settings, err == nil
}

// splitDirective reads the arguments of a directive, which start at pos. After a
// mistake it returns the settings before it, and the mistake's offset.
func splitDirective(text string, pos token.Pos) (settings []setting, offset int, err error) {
	for rest := text; ; {
		rest = strings.TrimLeftFunc(rest, unicode.IsSpace)
		if offset = len(text) - len(rest); rest == "" || strings.HasPrefix(rest, "//") {
			return settings, 0, nil
		}
		word := firstWord(rest)
		s := setting{pos: pos + token.Pos(offset)}
		if s.key, s.value, s.hasValue = strings.Cut(word, "="); s.key == "" {
			// The keyword is probably the word before, which is then not a setting of its own.
			settings = settings[:max(len(settings)-1, 0)]
			return settings, offset, errors.New(`"=" has no keyword before it; write key=value without spaces`)
		}
		switch {
		case s.hasValue && s.value == "":
			return settings, offset, fmt.Errorf(`%s= has no value; write it right after the "=", or "" for an empty one`, s.key)
		case s.hasValue && strings.ContainsAny(s.value[:1], "\"`"):
			quoted, err := strconv.QuotedPrefix(rest[len(s.key)+1:])
			if err != nil {
				return settings, offset, fmt.Errorf("the value of %s is not a Go string literal; "+
					"close the quote, and use `backquotes` around backslashes", s.key)
			}
			s.value, _ = strconv.Unquote(quoted) // QuotedPrefix has checked it.
			word = rest[:len(s.key)+1+len(quoted)]
			if after := rest[len(word):]; after != "" && after == strings.TrimLeftFunc(after, unicode.IsSpace) {
				return settings, offset, fmt.Errorf("text follows the quoted value of %s; separate keywords with spaces", s.key)
			}
		case strings.HasPrefix(s.value, "“") || strings.HasPrefix(s.value, "„") || strings.HasPrefix(s.value, "'"):
			return settings, offset, fmt.Errorf(`the value of %s is not in Go's quotes; write %s="..."`, s.key, s.key)
		case s.key == "enum" && strings.ContainsAny(s.value, ",|"):
			return settings, offset, fmt.Errorf(`%s is one value; `+
				`repeat the keyword, as in enum=a enum=b, or put the value in quotes`, word)
		case s.key == "results" || s.key == "names": // Their lists may hold any word.
		case strings.HasSuffix(word, ",") || slices.ContainsFunc(strings.Split(word, ",")[1:], isSetting):
			return settings, offset, fmt.Errorf(`a comma does not end %s in a directive; `+
				`separate keywords with spaces, or put the value in quotes`, strings.Split(word, ",")[0])
		}
		settings, rest = append(settings, s), rest[len(word):]
	}
}
