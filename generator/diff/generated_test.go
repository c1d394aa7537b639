package diff

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/internal/testmodule"
)

func compareFiles(before, after string) (report Report, err error) {
	var versions [2][]*toolPackage
	for i, content := range []string{before, after} {
		if versions[i], err = readPackages(map[string][]byte{model.OutputFile: []byte(content)}); err != nil {
			return report, err
		}
	}
	err = report.compare(versions[0], versions[1])
	return report, err
}

// message is what diff reads of the code for a protobuf message, which this module cannot generate.
const message = model.Header + `

package shop

func NewTools() *runtime.Toolset {
	return codec.NewToolset(func(d *codec.Decoder, name string) runtime.Binding {
		switch name {
		case "pay":
			return codec.Bind(d, checkPayment, runPay)
		}
	}, payTool)
}

var payTool = runtime.Definition{Name: "pay",
	Parameters: codec.Schema("{\"properties\": {\"card\": {}, \"cash\": {}}}")}

func checkPayment(d *codec.Decoder) {
	switch obj.Name {
	case "card":
		methodOneof.Add(d, obj.Name)
	case "cash":
		%s
	}
}
`

func TestFieldThatJoinsAOneof(t *testing.T) {
	apart, together := fmt.Sprintf(message, "d.Any()"), fmt.Sprintf(message, "methodOneof.Add(d, obj.Name)")
	report, err := compareFiles(apart, together)
	require.NoError(t, err)
	assert.Equal(t, []Change{{"pay", "cash", Breaking, `it can no longer be given with "card"`}}, report.Changes)
	for _, after := range []string{together, apart} {
		report, err = compareFiles(together, after)
		require.NoError(t, err)
		assert.Empty(t, report.Changes)
	}
}

// A committed file may have been edited by hand. Whatever it holds, it equals itself.
func FuzzGeneratedFile(f *testing.F) {
	released := testmodule.Read(f, "testdata/release/tools_gen.go.txt")
	f.Add(released)
	f.Add(fmt.Sprintf(message, "for range x { checkPayment(d) }"))
	f.Fuzz(func(t *testing.T, content string) {
		if report, err := compareFiles(content, content); err == nil {
			assert.Empty(t, report.Changes)
			_, err = compareFiles(released, content)
			assert.NoError(t, err)
		}
	})
}
