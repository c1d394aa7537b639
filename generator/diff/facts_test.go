package diff

import (
	"encoding/json"
	"reflect"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/generator/internal/contract"
	"github.com/toolgen/toolgen/internal/testmodule"
)

func changesBetween(before, after *contract.Contract) []Change {
	var report Report
	report.compare([]*toolPackage{{Contract: *before}}, []*toolPackage{{Contract: *after}})
	return report.Changes
}

// allValues returns every value of a contract.
func allValues(c *contract.Contract) (values []*contract.Value) {
	queue := slices.Concat(c.ArgumentTypes, c.ResultTypes)
	for _, tool := range c.Tools {
		queue = append(queue, tool.Arguments, tool.Result)
	}
	for ; len(queue) > 0; queue = queue[1:] {
		if v := queue[0]; v != nil {
			values, queue = append(values, v), slices.Concat(queue, v.Fields, v.Variants, contract.Types{v.Key, v.Items})
		}
	}
	return values
}

// sample returns the frozen contract, with the facts that only other libraries' types have.
func sample(t testing.TB) *contract.Contract {
	c, err := contract.Read([]byte(testmodule.Read(t, "../internal/contract/testdata/format1/tools_gen.json")))
	require.NoError(t, err)
	c.Tools[0].HidesBody = []string{"failure"}
	c.ResultTypes[0].Go = "lib.Receipt"
	for _, argument := range c.Tools[0].Arguments.Fields {
		argument.Oneof, argument.OrType = "way", "string"
	}
	return c
}

// A fact that is added to the contract fails this test until the sample has it, and diff notices that it is gone.
func TestEveryFactHasAVerdict(t *testing.T) {
	// These say nothing by themselves, or must be there.
	noticed := map[string]bool{
		"Tool.Tokens": true, "Tool.Arguments": true, "Value.DefaultIsZero": true, "Value.Items": true, "Value.Ref": true,
		"Tool.Results": true, "Value.GoField": true, // These matter only when they move, which TestChanges covers.
	}
	before, after := sample(t), sample(t)
	var holders []reflect.Value
	for _, tool := range after.Tools {
		holders = append(holders, reflect.ValueOf(tool).Elem())
	}
	for _, value := range allValues(after) {
		holders = append(holders, reflect.ValueOf(value).Elem())
	}
	for _, holder := range holders {
		for field, fact := range holder.Fields() {
			name, saved := holder.Type().Name()+"."+field.Name, reflect.ValueOf(fact.Interface())
			if noticed[name] || fact.IsZero() {
				continue
			}
			fact.SetZero()
			text, err := json.Marshal(after)
			require.NoError(t, err)
			edited, err := contract.Read(text)
			// Without any of these a value has no type, so the file is refused.
			isRefused := err != nil && slices.Contains([]string{"Hidden", "From", "Type"}, field.Name)
			noticed[name] = isRefused || err == nil && len(changesBetween(before, edited)) > 0
			fact.Set(saved)
		}
	}
	for _, holder := range []reflect.Type{reflect.TypeFor[contract.Tool](), reflect.TypeFor[contract.Value]()} {
		for field := range holder.Fields() {
			assert.True(t, noticed[holder.Name()+"."+field.Name], "%s.%s", holder.Name(), field.Name)
		}
	}
}

// A committed file may have been edited by hand. Whatever it holds, diff either refuses it or compares it.
func FuzzContract(f *testing.F) {
	whole := sample(f)
	text, err := json.Marshal(whole)
	require.NoError(f, err)
	f.Add(text)
	f.Fuzz(func(_ *testing.T, text []byte) {
		if c, err := contract.Read(text); err == nil {
			changesBetween(whole, c)
			changesBetween(c, whole)
		}
	})
}
