package codec

import (
	"strings"

	"github.com/toolgen/toolgen/internal/jsonstring"
	"github.com/toolgen/toolgen/runtime"
)

// The mistakes of syntax that have exactly one reading.
const (
	trailingComma = iota
	singleQuotes
	pythonLiteral
	rawControl
)

var mistakeMessages = [...]string{
	trailingComma: "the JSON must not have a comma before a closing bracket",
	singleQuotes:  "the JSON must have double quotes around strings",
	pythonLiteral: "the JSON must have true, false and null, not True, False and None",
	rawControl:    "the JSON must have newlines and tabs in strings escaped",
}

// mistakes tells which of them a text has.
type mistakes [len(mistakeMessages)]bool

// repairSyntax fixes the syntax of the whole input, at most once for a call, and
// reports whether that changed it. What has been read was valid and stays as it
// is, so the caller can try again from the same position.
func (d *Decoder) repairSyntax() bool {
	if d.syntaxIsFinal || d.halted || len(d.outerInputs) > 0 {
		return false
	}
	d.syntaxIsFinal = true
	text, found := fixSyntax(d.text)
	for mistake, message := range mistakeMessages {
		if found[mistake] && len(d.repairs) < maxRemarks {
			d.repairs = append(d.repairs, runtime.Remark{Message: message})
		}
	}
	d.text = text
	return found != mistakes{}
}

// fixSyntax returns text with its mistakes rewritten. It never adds a closing
// quote or bracket, so text that was cut off stays so.
func fixSyntax(text string) (fixed string, found mistakes) {
	fixer := syntaxFixer{text: text, out: make([]byte, 0, len(text)+len(text)/16)}
	for fixer.pos < len(text) {
		switch text[fixer.pos] {
		case '"', '\'':
			fixer.copyString()
		case ',':
			fixer.copyComma()
		case 'T', 'F', 'N':
			fixer.copyLiteral()
		default:
			fixer.copyByte()
		}
	}
	return string(fixer.out), fixer.found
}

// syntaxFixer copies text to out, and fixes it on the way.
type syntaxFixer struct {
	text  string
	pos   int
	out   []byte
	found mistakes
}

func (s *syntaxFixer) copyByte() {
	s.out = append(s.out, s.text[s.pos])
	s.pos++
}

// copyComma writes a space for a comma between a value and a closing bracket. The
// space keeps the positions of what follows.
func (s *syntaxFixer) copyComma() {
	next := skipSpace(s.text, s.pos+1)
	if next < len(s.text) && (s.text[next] == '}' || s.text[next] == ']') {
		before := strings.TrimRight(s.text[:s.pos], whitespace)
		if before != "" && strings.IndexByte("{[,:", before[len(before)-1]) < 0 {
			s.found[trailingComma] = true
			s.out = append(s.out, ' ')
			s.pos++
			return
		}
	}
	s.copyByte()
}

var pythonLiterals = [...]struct{ python, json string }{{"True", "true"}, {"False", "false"}, {"None", "null"}}

func (s *syntaxFixer) copyLiteral() {
	for _, literal := range pythonLiterals {
		if strings.HasPrefix(s.text[s.pos:], literal.python) {
			s.found[pythonLiteral] = true
			s.out = append(s.out, literal.json...)
			s.pos += len(literal.python)
			return
		}
	}
	s.copyByte()
}

// copyString copies a string in either kind of quotes.
func (s *syntaxFixer) copyString() {
	quote := s.text[s.pos]
	if quote == '\'' {
		s.found[singleQuotes] = true
	}
	s.out = append(s.out, '"')
	for s.pos++; s.pos < len(s.text); s.pos++ {
		switch c := s.text[s.pos]; {
		case c == quote:
			s.out = append(s.out, '"')
			s.pos++
			return
		case c == '\\' && s.pos+1 < len(s.text):
			s.pos++
			if escaped := s.text[s.pos]; escaped == '\'' && quote == '\'' {
				s.out = append(s.out, escaped)
			} else {
				s.out = append(s.out, '\\', escaped)
			}
		case c == '"':
			s.out = append(s.out, '\\', c)
		case c == '\n' || c == '\r' || c == '\t':
			s.found[rawControl] = true
			s.out = jsonstring.AppendEscape(s.out, c)
		default:
			s.out = append(s.out, c)
		}
	}
}
