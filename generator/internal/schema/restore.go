package schema

import (
	"cmp"
	"encoding/json"
	"regexp"
	"strings"

	"github.com/invopop/jsonschema"
)

var (
	// notesOnUse matches the lines at the end of a description that are about one use of a type.
	notesOnUse = regexp.MustCompile(`(?s)\n(A duration with units, |The value in the string has ).*`)
	// explainedValues matches the lines of a description that explain an enum's values.
	explainedValues = regexp.MustCompile(`(?ms)^- .*`)
)

// Repeats has the text that each pointer in a schema stands for, such as "See the description of from.".
type Repeats map[string]string

// ReadRepeats finds them in the JSON of a generated schema. Which use of a type keeps the text depends on the order of
// the fields, so two schemas can only be compared once the texts are back in place.
func ReadRepeats(text string) (Repeats, error) {
	if !strings.Contains(text, seeDescription) && !strings.Contains(text, seeValues) {
		return nil, nil
	}
	var root jsonschema.Schema
	if err := json.Unmarshal([]byte(text), &root); err != nil {
		return nil, err
	}
	texts := Repeats{}
	walk(&root, func(s *jsonschema.Schema, path string) {
		if s.Description != "" {
			description := texts.Restore(notesOnUse.ReplaceAllString(s.Description, ""))
			texts[seeDescription+path+"."] = description
			texts[seeValues+path+"."] = explainedValues.FindString(description)
		}
	})
	return texts, nil
}

// Restore returns a description with each pointer replaced by the text that it stands for.
func (r Repeats) Restore(description string) string {
	if len(r) == 0 {
		return description
	}
	lines := strings.Split(description, "\n")
	for i, line := range lines {
		lines[i] = cmp.Or(r[line], line)
	}
	return strings.Join(lines, "\n")
}
