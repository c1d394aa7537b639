package generator_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/invopop/jsonschema"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// TestTagsMeanWhatTheyDoToInvopop compares the schemas of one-field structs.
func TestTagsMeanWhatTheyDoToInvopop(t *testing.T) {
	t.Parallel()
	fields := []struct {
		value any
		tag   reflect.StructTag
	}{
		{"", `json:"a"`},
		{"", `json:"a,omitempty"`},
		{"", `json:"-"`},
		{"", `jsonschema:"-"`},
		{"", `json:",omitempty" jsonschema:"required"`},
		{"", `jsonschema:"title=A title,description=Some words."`},
		{"", `jsonschema:"description=One\\, two,minLength=1"`},
		{"", `jsonschema_description:"One, two=three."`},
		{"", `jsonschema:"minLength=1,maxLength=9,pattern=^[a-z]+$"`},
		{"", `jsonschema:"pattern=^a{1\\,3}$"`},
		{"", `jsonschema:"format=email,example=a@example.com,example=b@example.com"`},
		{"", `json:",omitempty" jsonschema:"enum=red,enum=5,enum=true,default=5"`},
		{"", `jsonschema:"type=string"`},
		{0, `jsonschema:"minimum=-1,maximum=9,multipleOf=3"`},
		{0, `jsonschema:"exclusiveMinimum=0,exclusiveMaximum=10,example=4"`},
		{0, `json:",omitempty" jsonschema:"enum=1,enum=2,default=2"`},
		{0.0, `json:",omitempty" jsonschema:"minimum=0.5,maximum=1e3,multipleOf=0.25,default=1.5"`},
		{false, `json:",omitempty" jsonschema:"default=true"`},
		{[]string{}, `jsonschema:"minItems=1,maxItems=3,uniqueItems=true"`},
		{[]string{}, `jsonschema:"enum=a,enum=b"`},
		{[]string{}, `jsonschema:"format=uri,minLength=1,pattern=^h"`},
		{[]string{}, `json:",omitempty" jsonschema:"default=a,default=b"`},
		{[]int{}, `jsonschema:"minimum=1,maximum=5,description=Marks."`},
		{[2]float64{}, ``},
		{[]byte{}, ``},
		{time.Time{}, ``},
	}
	var source strings.Builder
	source.WriteString("package app\n\nimport \"time\"\n")
	for i, field := range fields {
		fmt.Fprintf(&source, "\n// T runs.\n//toolgen:tool\nfunc T%d(struct{ A %T %q }) {}\n", i, field.value, field.tag)
	}
	app := newApp(t)
	app.write(t, "tools.go", source.String())
	result := app.generate(t)
	require.Empty(t, result.Diagnostics)

	reflector := jsonschema.Reflector{DoNotReference: true, Anonymous: true}
	for i, field := range fields {
		goType := reflect.StructOf([]reflect.StructField{{Name: "A", Type: reflect.TypeOf(field.value), Tag: field.tag}})
		schema := reflector.ReflectFromType(goType)
		schema.Version = ""
		want, err := json.Marshal(schema)
		require.NoError(t, err)
		assert.JSONEq(t, string(want), string(result.Files[0].Tools[i].Parameters), "%T %s", field.value, field.tag)
	}
}
