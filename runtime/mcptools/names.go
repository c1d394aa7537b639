package mcptools

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
)

// maxNameLength is the most characters that every model service takes in a name.
const maxNameLength = 64

var (
	// Anthropic refuses a whole request over one parameter that does not match.
	legalParameter   = regexp.MustCompile(`^[A-Za-z0-9_.-]{1,64}$`)
	illegalCharacter = regexp.MustCompile(`[^A-Za-z0-9_-]`)
)

// respell returns a name in the characters that every service takes. It may still be too long.
func respell(name string) string {
	name = illegalCharacter.ReplaceAllString(name, "_")
	if name == "" || strings.ContainsAny(name[:1], "-0123456789") {
		return "_" + name
	}
	return name
}

// legalNames returns, for each name, one that every service accepts. A legal name is kept. A respelt name that is
// too long or not unique ends in a hash of the original, so that no name depends on the order of the list.
func legalNames(originals []string) []string {
	names, uses := make([]string, len(originals)), map[string]int{}
	for i, original := range originals {
		names[i] = respell(original)
		uses[names[i]]++
	}
	for i, name := range names {
		if len(name) > maxNameLength || name != originals[i] && uses[name] > 1 {
			sum := sha256.Sum256([]byte(originals[i]))
			suffix := fmt.Sprintf("_%x", sum[:4])
			names[i] = name[:min(len(name), maxNameLength-len(suffix))] + suffix
		}
	}
	return names
}

// adopt returns a tool's portable schema with legal names for its parameters,
// and keeps what calls need from it.
func (t *remoteTool) adopt(schema json.RawMessage) (_ json.RawMessage, err error) {
	var originals, members []string
	properties := gjson.GetBytes(schema, "properties")
	for key := range properties.ForEach {
		originals = append(originals, key.Str)
	}
	t.serverKeys, t.localNames = map[string]string{}, map[string]string{}
	legal := legalNames(originals)
	for key, property := range properties.ForEach {
		name := key.Str
		if !legalParameter.MatchString(name) {
			name = legal[len(members)]
			t.serverKeys[name], t.localNames[key.Str] = key.Raw, name
		}
		members = append(members, `"`+name+`":`+property.Raw)
	}
	if len(t.serverKeys) > 0 {
		required := []string{}
		for _, name := range gjson.GetBytes(schema, "required").Array() {
			required = append(required, cmp.Or(t.localNames[name.Str], name.Str))
		}
		if schema, err = sjson.SetBytes(schema, "required", required); err != nil {
			return nil, err
		}
		renamed := "{" + strings.Join(members, ",") + "}"
		if schema, err = sjson.SetRawBytes(schema, "properties", []byte(renamed)); err != nil {
			return nil, err
		}
	}
	return schema, json.Unmarshal(schema, &t.schema)
}
