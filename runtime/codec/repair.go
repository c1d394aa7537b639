package codec

import (
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/runtime"
)

const space = " \t\r\n"

// startArguments has the decoder read a call's arguments, less any wrapping.
func (d *Decoder) startArguments(text string) {
	d.text, d.large = text, len(text) > maxPooled
	if len(text) > maxBytes {
		d.reject("the arguments have " + strconv.Itoa(len(text)) + " bytes; the limit is " + strconv.Itoa(maxBytes))
		return
	}
	if d.pos = skipSpace(text, 0); d.peek() == '{' {
		return
	}
	if rest, ok := strings.CutPrefix(text, "\ufeff"); ok {
		d.repair("the arguments must not start with a byte order mark")
		text = rest
	}
	if text = strings.Trim(text, space); text == "" || text == "null" {
		d.repair("the arguments must be an object, even if it is empty")
		text = "{}"
	} else if inner, ok := unfence(text); ok {
		d.repair("the arguments must not be in a code fence")
		text = inner
	} else if strings.HasPrefix(text, "```") && strings.Count(text, "```") == 1 {
		d.reject(cutOff)
		return
	}
	d.source = source{text: text}
	if d.peek() == '"' {
		// Unlike a quoted object further in, this one may have other slips as well.
		inner := strings.Trim(d.readString(), space)
		if d.pos == len(d.text) && strings.HasPrefix(inner, "{") {
			d.repair("the arguments must be an object, not a string that holds one")
			d.text, d.mended = inner, false
		}
		d.seek(0)
	}
}

// unfence returns what is inside a complete Markdown code fence.
func unfence(text string) (inner string, ok bool) {
	inner, opened := strings.CutPrefix(text, "```")
	inner, closed := strings.CutSuffix(inner, "```")
	if len(inner) >= len("json") && strings.EqualFold(inner[:len("json")], "json") {
		inner = inner[len("json"):]
	}
	inner = strings.Trim(inner, space)
	return inner, opened && closed && strings.HasPrefix(inner, "{")
}

// unwrapArguments deals with an unknown key whose value the decoder stands on. If
// that is the whole call under "arguments" or "parameters", the decoder goes on
// inside it.
func (d *Decoder) unwrapArguments(f *frame) bool {
	if d.unwrapped || d.depth != 1 || f.count != 1 || f.quoted || f.key != "arguments" && f.key != "parameters" {
		return false
	}
	d.unwrapped = true
	start, inner, quoted := d.pos, "", d.lead() == '"'
	if quoted {
		inner = strings.Trim(d.readString(), space)
	} else if d.skip(); !d.halted {
		inner = d.text[start:d.pos]
	}
	count := 1
	if !strings.HasPrefix(inner, "{") || d.more(&count, '}') || d.halted || skipSpace(d.text, d.pos) < len(d.text) {
		d.seek(start)
		return false
	}
	d.repair("must be left out; send what is inside it as the arguments")
	d.source, d.mended, f.count = source{text: inner, pos: 1}, d.mended && !quoted, 0
	d.setToken("")
	return true
}

// mend repairs the syntax of the input, the first time that it is called, and
// reports whether that changed it. What has been read was valid and stays as it
// is, so the caller can try again from the same position.
func (d *Decoder) mend() bool {
	if d.mended || d.halted || len(d.suspended) > 0 {
		return false
	}
	d.mended = true
	text, slips := mendSyntax(d.text)
	for slip, message := range slipMessages {
		if slips[slip] && len(d.repairs) < maxRemarks {
			d.repairs = append(d.repairs, runtime.Remark{Message: message})
		}
	}
	d.text = text
	return slips != slipSet{}
}

// The slips of syntax that have exactly one reading.
const (
	trailingComma = iota
	singleQuotes
	pythonLiteral
	rawControl
)

type slipSet [len(slipMessages)]bool

var slipMessages = [...]string{
	trailingComma: "the JSON must not have a comma before a closing bracket",
	singleQuotes:  "the JSON must have double quotes around strings",
	pythonLiteral: "the JSON must have true, false and null, not True, False and None",
	rawControl:    "the JSON must have newlines and tabs in strings escaped",
}

var pythonLiterals = [...][2]string{{"True", "true"}, {"False", "false"}, {"None", "null"}}

// mendSyntax rewrites the slips in text. It never adds a closing quote or
// bracket, so text that was cut off stays so.
func mendSyntax(text string) (string, slipSet) {
	var slips slipSet
	out := make([]byte, 0, len(text)+len(text)/16)
	previous := byte(',') // The last byte outside strings that is not white space.
	for i := 0; i < len(text); {
		c := text[i]
		switch c {
		case '"', '\'':
			out, i = mendString(out, text, i, &slips)
			previous = '"'
			continue
		case ',':
			next := skipSpace(text, i+1)
			if next < len(text) && (text[next] == '}' || text[next] == ']') && strings.IndexByte("{[,:", previous) < 0 {
				c, slips[trailingComma] = ' ', true // A space keeps the positions.
			}
		case 'T', 'F', 'N':
			for _, literal := range pythonLiterals {
				if strings.HasPrefix(text[i:], literal[0]) {
					last := len(literal[1]) - 1
					out, c, i = append(out, literal[1][:last]...), literal[1][last], i+last
					slips[pythonLiteral] = true
					break
				}
			}
		}
		if out, i = append(out, c), i+1; c > ' ' {
			previous = c
		}
	}
	return string(out), slips
}

// mendString appends the string that starts at text[i], and returns where it ends.
func mendString(out []byte, text string, i int, slips *slipSet) ([]byte, int) {
	quote := text[i]
	slips[singleQuotes] = slips[singleQuotes] || quote == '\''
	out = append(out, '"')
	for i++; i < len(text); i++ {
		if quote == '"' {
			end := plainEnd(text, i)
			if out, i = append(out, text[i:end]...), end; i == len(text) {
				break
			}
		}
		switch c := text[i]; {
		case c == quote:
			return append(out, '"'), i + 1
		case c == '\\' && i+1 < len(text):
			if i++; text[i] != '\'' || quote != '\'' {
				out = append(out, '\\')
			}
			out = append(out, text[i])
		case c == '"':
			out = append(out, '\\', c)
		case c == '\n' || c == '\r' || c == '\t':
			out, slips[rawControl] = appendEscape(out, c), true
		default:
			out = append(out, c)
		}
	}
	return out, i
}
