package geminitools

// This file assembles the arguments that Vertex AI streams one value at a time, under JSON paths such as
// $.rows[0].name.

import (
	"encoding/json"
	"regexp"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/runtime/provider"
)

const maxPathSteps = 128

// pathStep matches .name, [0], ['name'] or ["name"].
var pathStep = regexp.MustCompile(`^(?:\.([^.\[]+)|\[(\d{1,9})\]|\['((?:[^'\\]|\\.)*)'\]|\[("(?:[^"\\]|\\.)*")\])`)

var unescapeStep = strings.NewReplacer(`\'`, `'`, `\\`, `\`)

type nodeKind int

const (
	emptyNode nodeKind = iota
	literalNode
	stringNode
	listNode
	objectNode
)

// node is a JSON value that is being assembled. Its members keep their order, and its numbers and strings stay as the
// service wrote them.
type node struct {
	kind     nodeKind
	text     strings.Builder // A literal, or the inside of a string.
	children []*node
	names    []string // The names of an object's children.
	byName   map[string]*node
}

// addAt adds a value, which is valid JSON, at a path. Strings at one path are joined. It reports false for a path that
// is malformed or contradicts an earlier one, and when the reply has too many parts.
func (n *node) addAt(path, value string, reply *provider.Reply) bool {
	steps, ok := strings.CutPrefix(path, "$")
	for depth := 0; ok && steps != ""; depth++ {
		step := pathStep.FindStringSubmatch(steps)
		if step == nil || depth == maxPathSteps {
			return false
		}
		n, steps = n.child(step), steps[len(step[0]):]
		ok = n != nil && (n.kind != emptyNode || reply.AddPart())
	}
	return ok && n.addValue(value)
}

// child returns the child that a match of pathStep names, and adds it if it is new. It returns nil if there can be no
// such child.
func (n *node) child(step []string) *node {
	if index, err := strconv.Atoi(step[2]); err == nil {
		if !n.become(listNode) || index > len(n.children) {
			return nil
		}
		if index == len(n.children) {
			n.children = append(n.children, new(node))
		}
		return n.children[index]
	}
	name := step[1] + unescapeStep.Replace(step[3])
	if step[4] != "" && json.Unmarshal([]byte(step[4]), &name) != nil || !n.become(objectNode) {
		return nil
	}
	if n.byName == nil {
		n.byName = map[string]*node{}
	}
	if n.byName[name] == nil {
		n.byName[name] = new(node)
		n.names, n.children = append(n.names, name), append(n.children, n.byName[name])
	}
	return n.byName[name]
}

// become gives an empty node a kind, and reports whether the node has that kind.
func (n *node) become(kind nodeKind) bool {
	if n.kind == emptyNode {
		n.kind = kind
	}
	return n.kind == kind
}

func (n *node) addValue(value string) bool {
	switch {
	case strings.HasPrefix(value, `"`) && n.become(stringNode):
		n.text.WriteString(value[1 : len(value)-1])
	case n.kind == emptyNode:
		n.kind = literalNode
		n.text.WriteString(value)
	default:
		return false
	}
	return true
}

// appendJSON appends the node's JSON to text.
func (n *node) appendJSON(text []byte) []byte {
	switch n.kind {
	case emptyNode, literalNode:
		return append(text, n.text.String()...)
	case stringNode:
		return append(text, `"`+n.text.String()+`"`...)
	case listNode:
		return append(n.appendChildren(append(text, '[')), ']')
	default:
		return append(n.appendChildren(append(text, '{')), '}')
	}
}

func (n *node) appendChildren(text []byte) []byte {
	for i, child := range n.children {
		if i > 0 {
			text = append(text, ',')
		}
		if n.kind == objectNode {
			name, _ := json.Marshal(n.names[i]) // Every string can be encoded.
			text = append(append(text, name...), ':')
		}
		text = child.appendJSON(text)
	}
	return text
}
