package codec

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestWholeValues(t *testing.T) {
	for prefix, want := range map[string]string{
		``:                        `{`,
		"```js":                   `{`,
		"```json\n{\"a\":1}\n``":  `{"a":1}`,
		`{"a`:                     `{`,
		`{"a": `:                  `{`,
		`{"a": 12`:                `{`,
		`{"a": 12, "b"`:           `{"a": 12`,
		`{"a": tru`:               `{`,
		`{"a": true`:              `{"a": true`,
		`{"a": [{"b": "}`:         `{"a": [{"b": "}"`,
		`{"a": ["x", "y", `:       `{"a": ["x", "y"`,
		`{'a': 'x"`:               `{'a': 'x"'`,
		`{"a": "x\`:               `{"a": "x"`,
		`{"a": "x\"`:              `{"a": "x\""`,
		`{"a": "x\u00e`:           `{"a": "x"`,
		`{"a": "x\uD83D\uDE0`:     `{"a": "x"`,
		`{"a": "x\ud83d\ude00`:    `{"a": "x\ud83d\ude00"`,
		`{"a": "x` + "\xe5\xa4":   `{"a": "x"`,
		`{"a": {"b": 1}, "true":`: `{"a": {"b": 1}`,
	} {
		assert.Equal(t, want, wholeValues(prefix), prefix)
	}
}
