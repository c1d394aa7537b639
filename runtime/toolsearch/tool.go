package toolsearch

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/toolname"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/codec"
)

// The description names no tools, since a later Filter or Prefix would make it wrong.
var searchTool = runtime.Definition{
	Name: ToolName,
	Description: "Finds more tools, which you can then call. Many tools are not shown until a search has found them, " +
		"so search before you conclude that you cannot do something. Search for one task at a time.",
	Parameters: codec.Schema(`{"type": "object", "properties": {
		"query": {"type": "string", "description": "A few keywords for the action and its object, or tools' exact names."}
	}, "required": ["query"], "additionalProperties": false}`),
	ReadOnly:   true,
	Idempotent: true,
	Parallel:   true,
}

// newSearchTool returns a set with only the search tool. It decodes as generated code does, for the same repairs and
// messages. It is not generated because its binding needs a method that generated ones lack.
func newSearchTool(options Options) *runtime.Toolset {
	return codec.NewToolset(func(d *codec.Decoder, _ string) runtime.Binding {
		return search{codec.Bind(d, decodeSearchArgs, runWithoutToolset).(decodedCall), options}
	}, searchTool)
}

type searchArgs struct {
	Query string `json:"query"`
}

var searchArgsFields = codec.NewFields([]codec.Field{{Name: "query", Required: true}})

// maxQueryLength bounds the work of a search. It is far above any real query, so the schema spends no tokens on it.
const maxQueryLength = 10_000

func decodeSearchArgs(d *codec.Decoder, args *searchArgs) {
	for obj := d.Object(searchArgsFields); obj.Next(); {
		args.Query = d.String()
		d.MaxLength(maxQueryLength)
	}
}

func runWithoutToolset(context.Context, *codec.Encoder, *searchArgs) error {
	return errors.New("a search needs the toolset that it is in")
}

// A decodedCall is a binding as package codec makes it.
type decodedCall interface {
	runtime.Binding
	EffectiveArguments(arguments string) json.RawMessage
}

// A search is one call of the search tool.
type search struct {
	decodedCall
	options Options
}

// Search is what the runtime calls in place of Run, with the tools of the set that dispatches the call. It returns the
// text for the model and the names of the tools to offer from now on.
func (s search) Search(
	ctx context.Context, deferred, all []runtime.Definition,
) (text string, found []string, err error) {
	if len(deferred) == 0 {
		return "There are no more tools than those that you already have.", nil, nil
	}
	query := s.Args().(*searchArgs).Query
	ranked, err := s.options.Ranker(ctx, query, deferred)
	if err != nil {
		return "", nil, err
	}
	found, leftOut := s.options.choose(ranked, deferred, query)
	offered := slices.DeleteFunc(all, func(tool runtime.Definition) bool { return tool.Deferred })
	had, _ := toolsNamedIn(query, offered, s.options.Limit)
	var sentences []string
	say := func(opening string, names []string) {
		if len(names) > 0 {
			sentences = append(sentences, opening+toolname.List(names))
		}
	}
	if len(found) > 0 {
		sentences = append(sentences, toolname.Announce(found))
	}
	say("You already have: ", had)
	say("To call one of these, search for its name: ", leftOut)
	if len(sentences) == 0 { // The names tell the model which words the tools use.
		say("No tool matches. Search again with other words, or for one of these names: ", namesOf(deferred))
	}
	return strings.Join(sentences, " "), found, nil
}

// choose returns the tools that the query asks for by name, followed by the best tools that fit the limits. Those in
// leftOut are only named to the model: good matches that are too large, and tools that the query may have named.
func (o Options) choose(ranked, deferred []runtime.Definition, query string) (found, leftOut []string) {
	sizes, room, chosen := make(map[string]int, len(deferred)), o.MaxBytes, set{}
	for _, tool := range deferred {
		sizes[tool.Name] = len(tool.Name) + len(tool.Description) + len(tool.Parameters)
	}
	asked, possible := toolsNamedIn(query, deferred, o.Limit)
	for _, name := range asked {
		if chosen.add(name) {
			found, room = append(found, name), room-sizes[name]
		}
	}
	for _, tool := range ranked {
		size, isDeferred := sizes[tool.Name]
		switch {
		case !isDeferred || len(chosen) >= o.Limit || !chosen.add(tool.Name):
		case size <= room || len(found) == 0 || strings.Contains(query, tool.Name):
			found, room = append(found, tool.Name), room-size
		default:
			leftOut = append(leftOut, tool.Name)
		}
	}
	for _, name := range possible {
		if chosen.add(name) {
			leftOut = append(leftOut, name)
		}
	}
	return found, leftOut
}
