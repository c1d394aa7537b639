package geminitools

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolgen/toolgen/internal/spell"
	"github.com/toolgen/toolgen/runtime/internal/adapter"
)

// partialCall gathers a call's arguments: an object sent whole, or values that
// Vertex streams one by one under their JSON paths.
type partialCall struct {
	part     *part
	whole    string
	root     node
	inString bool // The last value has more to come.
}

// node is a value under construction. Strings stay as they were escaped, so that
// nothing in them changes.
type node struct {
	kind     byte // '{', '[', '"', or 'v' for any other value; zero until known.
	names    []string
	children map[string]*node
	text     strings.Builder
}

const maxPathSteps = 128

// pathStep matches .name, [0], ['name'] or ["name"].
var pathStep = regexp.MustCompile(`^(?:\.([^.\[]+)|\[(\d+)\]|\['((?:[^'\\]|\\.)*)'\]|\[("(?:[^"\\]|\\.)*")\])`)

var unescapeStep = strings.NewReplacer(`\'`, `'`, `\\`, `\`)

func (c *partialCall) add(whole, pieces gjson.Result) error {
	if whole.Type != gjson.Null {
		c.whole = whole.Raw
	}
	for piece := range adapter.Elements(pieces) {
		path := piece.Get("jsonPath").Str
		if leaf := c.root.find(path); leaf == nil || !leaf.set(piece) {
			return fmt.Errorf("a streamed argument does not fit its path %s", spell.Quote(path))
		}
		c.inString = piece.Get("willContinue").Bool()
	}
	return nil
}

func (c *partialCall) arguments() string {
	if c.root.kind == 0 {
		return cmp.Or(c.whole, "{}")
	}
	var text strings.Builder
	c.root.write(&text)
	return text.String()
}

// find returns the node at a path, which it makes if need be. It returns nil if
// the path is malformed or contradicts an earlier one.
func (n *node) find(path string) *node {
	rest, ok := strings.CutPrefix(path, "$")
	for steps := 0; ok && rest != ""; steps++ {
		step := pathStep.FindStringSubmatch(rest)
		if step == nil || steps == maxPathSteps {
			return nil
		}
		kind, name := byte('{'), step[1]+unescapeStep.Replace(step[3])+gjson.Parse(step[4]).Str
		if step[2] != "" {
			kind, name = '[', step[2]
		}
		if n = n.child(kind, name); n == nil {
			return nil
		}
		rest = rest[len(step[0]):]
	}
	if !ok {
		return nil
	}
	return n
}

func (n *node) child(kind byte, name string) *node {
	if n.kind == 0 {
		n.kind, n.children = kind, map[string]*node{}
	}
	if n.kind != kind {
		return nil
	}
	if n.children[name] == nil {
		if kind == '[' && name != strconv.Itoa(len(n.names)) {
			return nil
		}
		n.names, n.children[name] = append(n.names, name), new(node)
	}
	return n.children[name]
}

// set gives a leaf its value, or the next piece of its string.
func (n *node) set(piece gjson.Result) bool {
	value := cmp.Or(piece.Get("numberValue").Raw, piece.Get("boolValue").Raw)
	if piece.Get("nullValue").Exists() {
		value = "null"
	}
	kind := byte('v')
	if value == "" {
		kind = '"'
		if text := piece.Get("stringValue"); text.Type == gjson.String {
			value = text.Raw[1 : len(text.Raw)-1]
		}
	}
	if n.kind != 0 && (n.kind != '"' || kind != '"') {
		return false
	}
	n.kind = kind
	n.text.WriteString(value)
	return true
}

func (n *node) write(text *strings.Builder) {
	switch n.kind {
	case '"':
		text.WriteString(`"` + n.text.String() + `"`)
	case 'v':
		text.WriteString(n.text.String())
	case '{', '[':
		text.WriteByte(n.kind)
		for i, name := range n.names {
			if i > 0 {
				text.WriteByte(',')
			}
			if n.kind == '{' {
				text.WriteString(string(adapter.Quote(name)) + ":")
			}
			n.children[name].write(text)
		}
		text.WriteString(map[byte]string{'{': "}", '[': "]"}[n.kind])
	}
}
