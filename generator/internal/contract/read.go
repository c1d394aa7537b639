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

// References and allOf let a short schema stand for an endless one. These limits
// are well above those of the generator.
const (
	maxDepth = 2000
	maxSteps = 500_000
)

// ErrTooLarge is the error of [Read] for a schema that has no end in sight.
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
		r.steps += maxSteps
	}
	return r.steps <= maxSteps
}

func (r *reader) leave() { r.depth-- }

// lose records that s does not have what a keyword says.
func (r *reader) lose(s *Schema, keyword string, value jsontree.Value, format string, args ...any) {
	s.Unread += jsontree.Text(jsontree.With(keyword, value))
	r.losses = append(r.losses, Loss{s.Path, fmt.Sprintf(format, args...)})
}

func (r *reader) read(value jsontree.Value, path string) *Schema {
	source, isObject := value.(*jsontree.Object)
	if known := r.schemas[source]; known != nil {
		return known
	}
	s := &Schema{Path: path}
	defer r.leave()
	switch {
	case !r.enter() || value == nil || value == true:
	case !isObject:
		r.lose(s, "schema", value, "%.40s is not a schema that a type can have, so any value is allowed", literal(value))
	default:
		r.schemas[source] = s
		r.fill(s, respell(source))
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

// readNotes keeps the notes that s already has, which are from further out.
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

func child(value jsontree.Value, key string) (jsontree.Value, bool) {
	list, _ := value.([]jsontree.Value)
	if i, err := strconv.Atoi(key); err == nil && i >= 0 && i < len(list) {
		return list[i], true
	}
	object, _ := value.(*jsontree.Object)
	return object.Lookup(key)
}
