package contract

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// Loss is something that a JSON Schema says and a [Schema] cannot.
type Loss struct {
	Path, Message string
}

// References and allOf let a short schema expand without end, so reading has limits. They are well above what any
// generated schema needs.
const (
	maxDepth = 2000
	maxSteps = 500_000
)

// ErrTooLarge is the error of [Read] for a schema that passes its limits.
var ErrTooLarge = errors.New("the schema is nested too deeply, or its allOf and anyOf expand without end")

// reader reads one document.
type reader struct {
	root         jsontree.Value
	schemas      map[*jsontree.Object]*Schema
	losses       []Loss
	depth, steps int
}

// Read reads a schema, whose own path is given; that of a tool's arguments is "". Where
// a [Schema] cannot say what the JSON does, it allows more values if it can, and a loss
// says so.
func Read(document jsontree.Value, path string) (*Schema, []Loss, error) {
	r := &reader{root: document, schemas: map[*jsontree.Object]*Schema{}}
	s := r.read(document, path)
	if r.steps > maxSteps {
		return nil, nil, ErrTooLarge
	}
	return s, r.losses, nil
}

// enter counts one step of recursion, which [reader.leave] ends. It reports
// whether the step is within the limits.
func (r *reader) enter() bool {
	r.depth++
	r.steps++
	if r.depth > maxDepth {
		r.steps += maxSteps // This makes every later step fail too.
	}
	return r.steps <= maxSteps
}

func (r *reader) leave() { r.depth-- }

// lose records a keyword that s cannot hold, with a message for the user.
func (r *reader) lose(s *Schema, keyword string, value jsontree.Value, format string, args ...any) {
	s.Unsupported += jsontree.Text(jsontree.With(keyword, value))
	r.losses = append(r.losses, Loss{s.Path, fmt.Sprintf(format, args...)})
}

// read returns the schema of a JSON value. Each JSON object is read once, which is how a recursive type gets its cycle.
func (r *reader) read(value jsontree.Value, path string) *Schema {
	source, isObject := value.(*jsontree.Object)
	if known := r.schemas[source]; known != nil {
		return known
	}
	s := &Schema{Path: path}
	defer r.leave()
	switch {
	case !r.enter() || value == nil || value == true:
		// Any value is allowed.
	case !isObject:
		r.lose(s, "schema", value, "%.40s is not a schema that a type can have, so any value is allowed", literal(value))
	default:
		r.schemas[source] = s
		r.fill(s, normalize(source))
	}
	return s
}

// fill reads the keywords of o into s. It removes each from o as it does, so that
// those left at the end are limits.
func (r *reader) fill(s *Schema, o *jsontree.Object) {
	defer r.leave()
	if !r.enter() {
		return
	}
	if o.Delete("nullable") == true {
		s.Nullable = true
	}
	readNotes(s, o)
	alternatives, isChoice := takeAlternatives(s, o)
	parts := jsontree.Get[[]jsontree.Value](o, "allOf")
	switch {
	case isChoice && len(alternatives) == 1:
		o.Delete("discriminator")
		r.fill(s, r.combine(s, o, alternatives[0]))
	case isChoice:
		r.readChoice(s, o, alternatives)
	case len(parts) == 1:
		o.Delete("allOf")
		r.fill(s, r.combine(s, o, parts[0]))
	case o.Has("$ref") && o.Len() == 1:
		r.readReference(s, jsontree.Get[string](o, "$ref"))
	case o.Has("$ref") || o.Has("allOf"):
		r.fill(s, r.flatten(s, o))
	default:
		r.readShape(s, o)
		r.readLimits(s, o)
	}
}

// readNotes reads the keywords that only describe. Any that s already has are from an enclosing schema, and win.
func readNotes(s *Schema, o *jsontree.Object) {
	if title, ok := o.Delete("title").(string); ok && s.Title == "" {
		s.Title = title
	}
	if description, ok := o.Delete("description").(string); ok && s.Description == "" {
		s.Description = description
	}
	if value, ok := o.Lookup("default"); ok && s.Default == "" {
		s.Default = literal(value)
	}
	o.Delete("default")
	if examples, ok := o.Delete("examples").([]jsontree.Value); ok && s.Examples == nil {
		for _, example := range examples {
			s.Examples = append(s.Examples, literal(example))
		}
	}
}

func (r *reader) readReference(s *Schema, ref string) {
	value, name := r.follow(s, ref)
	target := r.read(value, s.Path)
	if target.Target() == s {
		r.lose(s, "$ref", ref, "$ref %q leads only to itself, so any value is allowed", ref)
		return
	}
	s.Ref, target.Name = target, cmp.Or(target.Name, name)
}

// follow returns the schema that a reference points to, and its name if it is a definition.
func (r *reader) follow(s *Schema, ref string) (value jsontree.Value, name string) {
	pointer, err := url.PathUnescape(ref)
	if err != nil {
		pointer = ref
	}
	steps := strings.Split(pointer, "/")
	value, found := r.root, steps[0] == "#"
	parent := ""
	for _, step := range steps[1:] {
		parent, name = name, strings.NewReplacer("~1", "/", "~0", "~").Replace(step)
		if value, found = child(value, name); !found {
			break
		}
	}
	switch {
	case !found || steps[0] != "#":
		r.lose(s, "$ref", ref, "$ref %q points to nothing in this schema, so any value is allowed", ref)
		return true, ""
	case parent == "properties" || len(steps) < 3 || name == "items":
		return value, ""
	}
	return value, name
}

// child returns the item or the member that one step of a JSON Pointer names.
func child(value jsontree.Value, key string) (jsontree.Value, bool) {
	list, _ := value.([]jsontree.Value)
	if i, err := strconv.Atoi(key); err == nil && i >= 0 && i < len(list) {
		return list[i], true
	}
	object, _ := value.(*jsontree.Object)
	return object.Lookup(key)
}
