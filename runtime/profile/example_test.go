package profile_test

import (
	"encoding/json"
	"fmt"
	"log"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/profile"
)

func ExampleProfile_Apply() {
	definitions := []runtime.Definition{
		{Name: "search", Parameters: json.RawMessage(`{
			"type": "object",
			"properties": {"n": {"type": "integer", "maximum": 50}},
			"additionalProperties": false
		}`)},
		{Name: "label", Parameters: json.RawMessage(`{
			"type": "object",
			"properties": {"labels": {"type": "object", "additionalProperties": {"type": "string"}}}
		}`)},
	}

	tools, err := profile.AnthropicStrict.Apply(definitions)
	if err != nil {
		log.Fatal(err)
	}
	for _, tool := range tools {
		if tool.Strict {
			fmt.Printf("%s\n", tool.Parameters)
		} else {
			fmt.Printf("%s is not strict: %s\n", tool.Name, tool.Reason)
		}
	}
	// Output:
	// {"type":"object","properties":{"n":{"type":"integer","description":"(maximum: 50)"}},"additionalProperties":false}
	// label is not strict: labels has keys that the schema does not list
}
