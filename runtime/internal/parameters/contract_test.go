package parameters_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/toolgen/toolgen/runtime/internal/parameters"
)

func contract(schema string) string { return parameters.New([]byte(schema)).Contract() }

const order = `{"type":"object","properties":{
	"description":{"type":"string","description":"Old.","enum":["a","b"]},
	"extra":{"type":"object","default":{"title":"x"}},
	"next":{"$ref":"#"}
},"required":["description","extra"]}`

func TestContractIgnoresOnlyWordingAndLayout(t *testing.T) {
	assert.Equal(t, "e3a6ed71f20295a688a2249465b16a63", contract(order), "saved runs hold this hash")
	for _, c := range []struct {
		from, to string
		same     bool
	}{
		{`"Old."`, `"New.","title":"T","examples":["a"]`, true},
		{`["description","extra"]`, `["extra","description"]`, true},
		{`["a","b"]`, `["b","a"]`, true},
		{`["a","b"]`, `["a"]`, false},
		{`"description":{`, `"title":{`, false},
		{`{"title":"x"}`, `{"title":"y"}`, false},
		{`"type":"string"`, `"type":"string","maxLength":9`, false},
		{`,"extra"]`, `]`, false},
	} {
		changed := strings.Replace(order, c.from, c.to, 1)
		assert.Equal(t, c.same, contract(changed) == contract(order), changed)
	}
}

func TestContractLooksThroughReferences(t *testing.T) {
	const shared = `{"properties":{"a":{"$ref":"#/$defs/T","default":1},"b":{"$ref":"#/$defs/T"}},"$defs":{"T":%s}}`
	inline := contract(`{"properties":{"a":{"type":"integer","default":1},"b":{"type":"integer"}}}`)
	assert.Equal(t, inline, contract(fmt.Sprintf(shared, `{"type":"integer","description":"Long."}`)))
	assert.NotEqual(t, inline, contract(fmt.Sprintf(shared, `{"type":"number"}`)))
}

func TestContractHashesASharedDefinitionOnce(t *testing.T) {
	levels := func(last string) string {
		var defs strings.Builder
		for i := range 100 {
			fmt.Fprintf(&defs, `"%d":{"properties":{"a":{"$ref":"#/$defs/%d"},"b":{"$ref":"#/$defs/%[2]d"}}},`, i, i+1)
		}
		return contract(`{"$ref":"#/$defs/0","$defs":{` + defs.String() + `"100":{"type":"` + last + `"}}}`)
	}
	assert.NotEqual(t, levels("string"), levels("number"))
}
