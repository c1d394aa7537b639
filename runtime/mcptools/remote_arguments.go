package mcptools

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/codec"
)

// maxRepairs is how many repairs are reported for one call, as for a generated tool.
const maxRepairs = 20

// remoteTool is what calls need to know of a server's tool.
type remoteTool struct {
	session *mcp.ClientSession
	name    string // As the server spells it.
	schema  shape

	// These pair the spellings of each parameter that was respelt.
	serverKeys map[string]string // From the model's name to the server's key, as JSON.
	localNames map[string]string // From the server's name to the model's.
}

// bind checks that the arguments are one JSON object, and translates them for the server.
func (t *remoteTool) bind(arguments string) (_ runtime.Binding, repairs, faults []runtime.Remark) {
	if len(arguments) > maxPayload {
		message := fmt.Sprintf("the arguments have %d bytes; the limit is %d", len(arguments), maxPayload)
		return nil, nil, []runtime.Remark{{Message: message}}
	}
	call := &remoteCall{tool: t, text: strings.Trim(arguments, " \t\r\n")}
	if call.text == "" || call.text == "null" {
		call.text, repairs = "{}", []runtime.Remark{{Message: "the arguments must be an object, even if it is empty"}}
	}
	if faults = call.decode(); len(faults) > 0 {
		return nil, nil, faults
	}
	// A second spelling of a parameter would get past Toolset.Narrow, which knows only one.
	for _, name := range slices.Sorted(maps.Keys(t.localNames)) {
		if _, sent := (*call.Args().(*map[string]any))[name]; sent {
			return nil, nil, []runtime.Remark{{Path: name, Message: fmt.Sprintf("must be named %q", t.localNames[name])}}
		}
	}
	if len(t.serverKeys) == 0 && !strings.Contains(call.text, "null") {
		return call, repairs, nil
	}
	tr := translator{defs: t.schema.Defs}
	tr.copy(gjson.Parse(call.text), []*shape{&t.schema}, "", t.serverKeys)
	call.text = tr.out.String()
	return call, append(repairs, tr.repairs...), call.decode()
}

// decode reads the text as strictly as generated code reads a map.
func (c *remoteCall) decode() (faults []runtime.Remark) {
	return codec.Check(c.text, func(d *codec.Decoder) { c.decoded = codec.Bind(d, decodeObject, c.call) })
}

func decodeObject(d *codec.Decoder, object *map[string]any) {
	for value := range codec.Map(d, object, codec.StringKey) {
		*value = d.Any()
	}
}

// shape is the structure of a portable schema.
type shape struct {
	Type       string            `json:"type"`
	Ref        string            `json:"$ref"`
	AnyOf      []*shape          `json:"anyOf"`
	Items      *shape            `json:"items"`
	Properties map[string]*shape `json:"properties"`
	Required   []string          `json:"required"`
	Defs       map[string]*shape `json:"$defs"`
}

// translator writes arguments as the server expects them. It leaves out each
// null that stands for an absent optional property: a strict model has no other
// way to omit one, and the server would refuse it.
type translator struct {
	defs    map[string]*shape
	out     strings.Builder
	repairs []runtime.Remark
}

// copy writes a value that is meant to fit one of the schemas. If it is an
// object, keys gives other spellings for its own keys.
func (tr *translator) copy(value gjson.Result, schemas []*shape, path string, keys map[string]string) {
	if schemas = tr.expand(schemas); len(schemas) == 0 || value.Type != gjson.JSON {
		tr.out.WriteString(value.Raw)
		return
	}
	if value.IsArray() {
		tr.copyList(value, schemas, path)
	} else {
		tr.copyObject(value, schemas, path, keys)
	}
}

func (tr *translator) copyList(list gjson.Result, schemas []*shape, path string) {
	var items []*shape
	for _, schema := range schemas {
		items = append(items, schema.Items)
	}
	tr.out.WriteByte('[')
	for i, element := range list.ForEach {
		if i.Int() > 0 {
			tr.out.WriteByte(',')
		}
		tr.copy(element, items, fmt.Sprintf("%s[%d]", path, i.Int()), nil)
	}
	tr.out.WriteByte(']')
}

func (tr *translator) copyObject(object gjson.Result, schemas []*shape, path string, keys map[string]string) {
	tr.out.WriteByte('{')
	separator := ""
	for key, member := range object.ForEach {
		property, optional := propertyIn(schemas, key.Str)
		memberPath := strings.TrimPrefix(path+"."+shorten(key.Str, maxNameLength), ".")
		if member.Type == gjson.Null && optional && !slices.ContainsFunc(tr.expand(property), acceptsNull) {
			if len(tr.repairs) < maxRepairs {
				tr.repairs = append(tr.repairs, runtime.Remark{Path: memberPath, Message: "must be left out, not null"})
			}
			continue
		}
		tr.out.WriteString(separator + cmp.Or(keys[key.Str], key.Raw) + ":")
		tr.copy(member, property, memberPath, nil)
		separator = ","
	}
	tr.out.WriteByte('}')
}

// propertyIn returns what each schema says of a property, and whether any lets it be left out.
func propertyIn(schemas []*shape, name string) (property []*shape, optional bool) {
	for _, schema := range schemas {
		if declared, ok := schema.Properties[name]; ok {
			property = append(property, declared)
			optional = optional || !slices.Contains(schema.Required, name)
		}
	}
	return property, optional
}

func acceptsNull(schema *shape) bool { return schema.Type == "null" || schema.Type == "" }

// expand replaces references and unions with the schemas that they stand for.
func (tr *translator) expand(schemas []*shape) (plain []*shape) {
	seen := map[*shape]bool{nil: true}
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
