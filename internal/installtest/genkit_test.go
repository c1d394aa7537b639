//go:build install

package installtest_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

// This holds genkit's column of the README's comparison to what it does. The other columns are in testdata/peers,
// which genkit cannot join: it needs an older invopop/jsonschema than the workspace has.
func TestWhatReachesAToolOfGenkit(t *testing.T) {
	p := newProject(t, "refund")
	p.shell(t, "go get github.com/firebase/genkit/go@v1.4.0 && go mod tidy && go build -o refund")
	for arguments, want := range map[string]string{
		`{}`:                               "refused",
		`{"order":1,"ordre":2}`:            "refused",
		`{"order":1,"reason":"bored"}`:     "1 0s bored",
		`{"order":9007199254740993}`:       "9007199254740992 0s ",
		`{"order":1,"delay":3600}`:         "1 3.6µs ",
		`{"order":"1","reason":"DAMAGED"}`: "refused",
	} {
		assert.Equal(t, want+"\n", p.shell(t, "./refund '"+arguments+"'"), arguments)
	}
}
