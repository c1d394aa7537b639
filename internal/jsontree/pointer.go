package jsontree

import (
	"strconv"
	"strings"
)

var unescapeStep = strings.NewReplacer("~1", "/", "~0", "~")

// Follow returns the value that a JSON Pointer such as /a/0 leads to, or nil. It also returns the pointer's steps, and
// whether any of them went into a list.
func Follow(root Value, pointer string) (value Value, steps []string, throughList bool) {
	if pointer != "" && pointer[0] != '/' {
		return nil, nil, false
	}
	value, steps = root, strings.Split(pointer, "/")[1:]
	for i := range steps {
		steps[i] = unescapeStep.Replace(steps[i])
		list, _ := value.([]Value)
		members, _ := value.(*Object)
		value = Get[Value](members, steps[i])
		if index, err := strconv.Atoi(steps[i]); err == nil && index >= 0 && index < len(list) {
			value, throughList = list[index], true
		}
	}
	return value, steps, throughList
}
