package mcptools

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/toolgen/toolgen/internal/spell"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/codec"
)

const (
	// maxArguments leaves room for the envelope in a message that the SDK reads.
	// A longer one would close the connection.
	maxArguments = mcp.DefaultMaxLineLength - 64<<10
	maxRepairs   = 20
)

type remoteTool struct {
	session *mcp.ClientSession
	name    string // As the server spells it.
	schema  outline
	// serverKeys gives the server's JSON key for each parameter that was respelt.
	serverKeys map[string]string
}

func (t *remoteTool) bind(arguments string) (_ runtime.Binding, repairs, faults []runtime.Remark) {
	if len(arguments) > maxArguments {
		return nil, nil, []runtime.Remark{{Message: fmt.Sprintf("the arguments have %d bytes; the limit is %d", len(arguments), maxArguments)}}
	}
	call := &remoteCall{tool: t, text: strings.Trim(arguments, " \t\r\n")}
	if call.text == "" || call.text == "null" {
		call.text, repairs = "{}", []runtime.Remark{{Message: "the arguments must be an object, even if it is empty"}}
	}
	if faults = call.decode(); len(faults) > 0 || len(t.serverKeys) == 0 && !strings.Contains(call.text, "null") {
		return call, repairs, faults
	}
	tr := translator{defs: t.schema.Defs}
	tr.copy(gjson.Parse(call.text), []*outline{&t.schema}, "", t.serverKeys)
	call.text = tr.out.String()
	return call, append(repairs, tr.repairs...), call.decode()
}

// decode reads the text as strictly as generated code reads a map.
func (c *remoteCall) decode() (faults []runtime.Remark) {
	c.args = nil
	return codec.Check(c.text, func(d *codec.Decoder) {
		for value := range codec.Map(d, &c.args, codec.StringKey) {
			*value = d.Any()
		}
	})
}

// outline is the structure of a portable schema.
type outline struct {
	Type       string              `json:"type"`
	Ref        string              `json:"$ref"`
	AnyOf      []*outline          `json:"anyOf"`
	Items      *outline            `json:"items"`
	Properties map[string]*outline `json:"properties"`
	Required   []string            `json:"required"`
	Defs       map[string]*outline `json:"$defs"`
}

// translator writes arguments as the server expects them. It leaves out each
// null that stands for an absent optional property: a strict model has no other
// way to omit one, and the server would refuse it.
type translator struct {
	defs    map[string]*outline
	out     strings.Builder
	repairs []runtime.Remark
}

// copy writes a value that is meant to fit one of the schemas. If it is an
// object, keys gives other spellings for its own keys.
func (tr *translator) copy(value gjson.Result, schemas []*outline, path string, keys map[string]string) {
	if schemas = tr.expand(schemas); len(schemas) == 0 || value.Type != gjson.JSON {
		tr.out.WriteString(value.Raw)
		return
	}
	isList, separator := value.IsArray(), ""
	tr.out.WriteByte(value.Raw[0])
	value.ForEach(func(key, member gjson.Result) bool {
		var inner []*outline
		optional := false
		for _, schema := range schemas {
			if isList {
				inner = append(inner, schema.Items)
			} else if property, ok := schema.Properties[key.Str]; ok {
				inner, optional = append(inner, property), optional || !slices.Contains(schema.Required, key.Str)
			}
		}
		label, innerPath := cmp.Or(keys[key.Str], key.Raw)+":", strings.TrimPrefix(path+"."+spell.Short(key.Str), ".")
		if isList {
			label, innerPath = "", fmt.Sprintf("%s[%d]", path, key.Int())
		}
		if member.Type == gjson.Null && optional && !slices.ContainsFunc(tr.expand(inner), acceptsNull) {
			if len(tr.repairs) < maxRepairs {
				tr.repairs = append(tr.repairs, runtime.Remark{Path: innerPath, Message: "must be left out, not null"})
			}
			return true
		}
		tr.out.WriteString(separator + label)
		separator = ","
		tr.copy(member, inner, innerPath, nil)
		return true
	})
	tr.out.WriteByte(value.Raw[len(value.Raw)-1])
}

func acceptsNull(schema *outline) bool { return schema.Type == "null" || schema.Type == "" }

// expand replaces references and unions with the schemas that they stand for.
func (tr *translator) expand(schemas []*outline) (plain []*outline) {
	seen := map[*outline]bool{nil: true}
	for queue := slices.Clone(schemas); len(queue) > 0; queue = queue[1:] {
		switch schema := queue[0]; {
		case seen[schema]:
		case schema.Ref != "":
			queue = append(queue, tr.defs[strings.TrimPrefix(schema.Ref, "#/$defs/")])
		case schema.AnyOf != nil:
			queue = append(queue, schema.AnyOf...)
		default:
			plain = append(plain, schema)
		}
		seen[queue[0]] = true
	}
	return plain
}
