package importer

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/normal"
)

// tool is an entry of the list, and what it becomes in Go.
type tool struct {
	name, title, description string
	flags                    []string
	parameters, output       *jsontree.Object

	method       string
	args, result *goType // Nil if the tool takes nothing, or says nothing of its result.
}

// The keys under which the formats have a list of tools, a tool, and a tool's schemas.
var (
	listKeys      = []string{"tools", "functionDeclarations", "functions", "result"}
	parameterKeys = []string{"parameters", "inputSchema", "parametersJsonSchema"}
	outputKeys    = []string{"outputSchema", "responseJsonSchema", "response"}
)

// ownFlag matches what toolgen schema puts under "flags".
var ownFlag = regexp.MustCompile(
	`^(readonly|idempotent|destructive|approve|parallel|(destructive|openWorld)=false|(set|timeout)=[\pL\d_.]+)$`)

// eventStream matches what curl prints of an MCP server's reply over HTTP.
var eventStream = regexp.MustCompile(`^\s*(event|data|id):`)

func (f *file) readList(text []byte) error {
	document, err := parseJSON(text)
	if err != nil {
		return err
	}
	if err := f.readEntry(document, "the top level", false); err != nil {
		return fmt.Errorf("this is not a list of tools: %w", err)
	}
	if len(f.tools) == 0 {
		return errors.New("the list has no function tools")
	}
	seen := map[string]bool{}
	for _, t := range f.tools {
		if seen[t.name] {
			return fmt.Errorf("two tools are named %q; remove or rename one", t.name)
		}
		seen[t.name] = true
	}
	return nil
}

func parseJSON(text []byte) (jsontree.Value, error) {
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, errors.New("the input is empty")
	}
	if !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 {
		return nil, errors.New("the input is not UTF-8 text; if it is in UTF-16 or another encoding, save it as UTF-8")
	}
	if eventStream.Match(text) {
		return nil, errors.New(`the input is a stream of server-sent events; keep only the JSON after "data:"`)
	}
	document, err := jsontree.Parse(text)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		line := 1 + bytes.Count(text[:max(syntax.Offset-1, 0)], []byte("\n"))
		return nil, fmt.Errorf("line %d: the input is not one JSON value: %w", line, err)
	}
	return document, err
}

// readEntry reads a tool, a list of entries, or an object that holds such a list. For messages, where names the entry.
func (f *file) readEntry(value jsontree.Value, where string, isInList bool) error {
	if list, ok := value.([]jsontree.Value); ok {
		for i, entry := range list {
			if err := f.readEntry(entry, "entry "+strconv.Itoa(i+1), true); err != nil {
				return err
			}
		}
		return nil
	}
	source, ok := value.(*jsontree.Object)
	if !ok {
		return fmt.Errorf("%s is %.40s, not a list or an object", where, jsontree.Text(value))
	}
	entry := withCamelCase(source)
	if jsontree.Get[string](entry, "nextCursor") != "" {
		f.lose("", "", "the list has a nextCursor, so the server has more tools than these")
	}
	if key := findKey(entry, listKeys); key != "" && findKey(entry, parameterKeys) == "" {
		list, _ := entry.Lookup(key)
		return f.readEntry(list, strconv.Quote(key), false)
	}
	if function, ok := entry.Delete("function").(*jsontree.Object); ok { // Chat Completions nests the tool.
		entry.Set("type", "function").SetAll(withCamelCase(function))
	}
	kind := jsontree.Get[string](entry, "type")
	// Gemini lets a tool without arguments leave out its parameters.
	isBareTool := kind == "" && entry.Has("description") || entry.Len() == 1 && jsontree.Get[string](entry, "name") != ""
	switch {
	case jsontree.Get[string](entry, "answer") != "": // This is how toolgen schema marks one.
		f.lose("", "", "%s is left out: it is a typed answer, and not a function", where)
	case findKey(entry, parameterKeys) != "", kind == "function", isInList && isBareTool:
		return f.readTool(entry, where)
	case isInList && kind != "":
		f.lose("", "", "%s is left out: it has the type %q, and is not a function", where, kind)
	case isInList && entry.Len() == 1 && jsontree.Get[*jsontree.Object](entry, entry.Keys()[0]) != nil:
		f.lose("", "", "%s is left out: %q is not a function", where, source.Keys()[0]) // Such as Gemini's googleSearch.
	case entry.Has("error"):
		return fmt.Errorf("%s is an error: %.200s", where, jsontree.Text(entry.Delete("error")))
	default:
		return fmt.Errorf(`%s has no "tools", "parameters", "input_schema" or "inputSchema"; its keys are %.200s`,
			where, jsontree.Text(append([]string{}, source.Keys()...)))
	}
	return nil
}

// withCamelCase returns a shallow copy without nulls, in which input_schema is inputSchema.
func withCamelCase(source *jsontree.Object) *jsontree.Object {
	entry := new(jsontree.Object)
	for key, value := range source.All() {
		if value != nil {
			entry.Set(normal.CamelCase(key), value)
		}
	}
	return entry
}

// findKey returns the first of the keys that an entry has, or "".
func findKey(entry *jsontree.Object, keys []string) string {
	if i := slices.IndexFunc(keys, entry.Has); i >= 0 {
		return keys[i]
	}
	return ""
}

func (f *file) readTool(entry *jsontree.Object, where string) error {
	hints := withCamelCase(jsontree.Get[*jsontree.Object](entry, "annotations"))
	t := &tool{
		name:        jsontree.Get[string](entry, "name"),
		title:       cmp.Or(jsontree.Get[string](entry, "title"), jsontree.Get[string](hints, "title")),
		description: jsontree.Get[string](entry, "description"),
	}
	if t.name == "" {
		return fmt.Errorf(`%s has no "name" that is a string`, where)
	}
	var err error
	if t.parameters, err = schemaUnder(entry, parameterKeys); err == nil {
		t.output, err = schemaUnder(entry, outputKeys)
	}
	if err != nil {
		return fmt.Errorf("%s (%q): %w", where, t.name, err)
	}
	t.flags = readFlags(entry, hints)
	f.tools = append(f.tools, t)
	return nil
}

// readFlags returns the options of a tool's directive, from MCP's hints and from the key that toolgen schema adds.
func readFlags(entry, hints *jsontree.Object) (flags []string) {
	isReadOnly := jsontree.Get[bool](hints, "readOnlyHint")
	if isReadOnly {
		flags = append(flags, "readonly")
	}
	if jsontree.Get[bool](hints, "idempotentHint") {
		flags = append(flags, "idempotent")
	}
	switch destructive, _ := hints.Lookup("destructiveHint"); {
	case isReadOnly: // MCP gives the hint no meaning for such a tool.
	case destructive == true:
		flags = append(flags, "destructive")
	case destructive == false:
		flags = append(flags, "destructive=false")
	}
	if openWorld, _ := hints.Lookup("openWorldHint"); openWorld == false {
		flags = append(flags, "openWorld=false")
	}
	for _, flag := range jsontree.Get[[]jsontree.Value](entry, "flags") {
		if flag, _ := flag.(string); ownFlag.MatchString(flag) && !slices.Contains(flags, flag) {
			flags = append(flags, flag)
		}
	}
	return flags
}

// schemaUnder returns the schema under the first of the keys that an entry has, or nil.
func schemaUnder(entry *jsontree.Object, keys []string) (*jsontree.Object, error) {
	key := findKey(entry, keys)
	value, _ := entry.Lookup(key)
	schema, ok := value.(*jsontree.Object)
	if key != "" && !ok {
		return nil, fmt.Errorf("%q is %.40s, not a JSON Schema object", key, jsontree.Text(value))
	}
	return schema, nil
}
