package provider

import (
	"encoding/json"
	"regexp"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/spell"
	"github.com/toolgen/toolgen/runtime"
)

// AddAt adds one value to the arguments, for APIs that stream them under JSON paths such as $.rows[0].name, as Vertex
// AI does. The value is valid JSON, and strings at one path are joined. A path that is malformed, or that contradicts
// an earlier one, fails the turn.
func (c *Call) AddAt(path, value string) {
	steps, ok := strings.CutPrefix(path, "$")
	var tree jsontree.Value
	if ok {
		tree, ok = c.insert(c.tree, steps, value, 0)
	}
	if !ok {
		c.reply.Fail(runtime.ErrBrokenTurn, "a streamed argument does not fit its path "+spell.Quote(path))
		return
	}
	c.tree = tree
}

const maxPathSteps = 128

// pathStep matches .name, [0], ['name'] or ["name"].
var pathStep = regexp.MustCompile(`^(?:\.([^.\[]+)|\[(\d{1,9})\]|\['((?:[^'\\]|\\.)*)'\]|\[("(?:[^"\\]|\\.)*")\])`)

var unescapeStep = strings.NewReplacer(`\'`, `'`, `\\`, `\`)

// insert returns node, which is nil if it does not exist yet, with a value added at the end of some steps.
func (c *Call) insert(node jsontree.Value, steps, value string, depth int) (_ jsontree.Value, ok bool) {
	if node == nil && !c.reply.AddPart() {
		return node, false
	}
	if steps == "" {
		return addToLeaf(node, value)
	}
	step := pathStep.FindStringSubmatch(steps)
	if step == nil || depth == maxPathSteps {
		return node, false
	}
	rest := steps[len(step[0]):]
	if index, err := strconv.Atoi(step[2]); err == nil {
		list, isList := node.([]jsontree.Value)
		if !isList && node != nil || index > len(list) {
			return node, false
		}
		if index == len(list) {
			list = append(list, nil)
		}
		list[index], ok = c.insert(list[index], rest, value, depth+1)
		return list, ok
	}
	name := step[1] + unescapeStep.Replace(step[3])
	if step[4] != "" && json.Unmarshal([]byte(step[4]), &name) != nil {
		return node, false
	}
	if node == nil {
		node = new(jsontree.Object)
	}
	object, isObject := node.(*jsontree.Object)
	if !isObject {
		return node, false
	}
	child, _ := object.Lookup(name)
	child, ok = c.insert(child, rest, value, depth+1)
	return object.Set(name, child), ok
}

func addToLeaf(node jsontree.Value, value string) (jsontree.Value, bool) {
	if !strings.HasPrefix(value, `"`) {
		return json.RawMessage(value), node == nil && json.Valid([]byte(value))
	}
	if node == nil {
		node = new(escapedString)
	}
	text, isString := node.(*escapedString)
	if !isString || !json.Valid([]byte(value)) {
		return node, false
	}
	text.WriteString(value[1:strings.LastIndexByte(value, '"')])
	return text, true
}

// escapedString is the inside of a JSON string. It stays as it was escaped, so that nothing in it changes.
type escapedString struct{ strings.Builder }

func (s *escapedString) MarshalJSON() ([]byte, error) { return []byte(`"` + s.String() + `"`), nil }
