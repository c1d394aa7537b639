package shape

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/normal"
)

// Loss is something that a JSON Schema says and a [Schema] cannot.
type Loss struct {
	Path, Message string
	Kind          string // It is the same for the losses of one keyword that have one cause.
}

// Alternatives that refer to each other can be merged without end, so reading has limits. They are well above what any
// generated schema needs.
const (
	maxDepth = 2000
	maxSteps = 500_000
)

var errTooLarge = errors.New("the schema is nested too deeply, or its alternatives expand without end")

// reader reads one document.
type reader struct {
	normal.Document
	schemas      map[*jsontree.Object]*Schema
	losses       []Loss
	depth, steps int
}

// Read reads a schema, whose own path is given; that of a tool's arguments is "". Where
// a [Schema] cannot say what the JSON does, it allows more values if it can, and a loss
// says so.
func Read(source *jsontree.Object, path string) (*Schema, []Loss, error) {
	document, err := normal.ForTypes(source)
	if err != nil {
		return nil, nil, err
	}
	r := &reader{Document: document, schemas: map[*jsontree.Object]*Schema{}}
	s := r.read(document.Root, path)
	if r.steps > maxSteps {
		return nil, nil, errTooLarge
	}
	return s, r.losses, nil
}

// lose records a keyword that s cannot hold, with a message for the user.
func (r *reader) lose(s *Schema, keyword, format string, args ...any) {
	r.losses = append(r.losses, Loss{s.Path, fmt.Sprintf(format, args...), keyword + format})
}

// read returns the schema of a subschema in normal form, or of any value if there is none. Each is read once, which is
// how a recursive type gets its cycle.
func (r *reader) read(value jsontree.Value, path string) *Schema {
	source, _ := value.(*jsontree.Object)
	if known := r.schemas[source]; known != nil {
		return known
	}
	s := &Schema{Path: path}
	if source != nil {
		r.schemas[source] = s
		r.fill(s, source.Clone())
	}
	return s
}

// fill reads the keywords of o into s. It removes each from o as it does, so that
// those left at the end are limits.
func (r *reader) fill(s *Schema, o *jsontree.Object) {
	defer func() { r.depth-- }()
	if r.depth, r.steps = r.depth+1, r.steps+1; r.depth > maxDepth || r.steps > maxSteps {
		r.steps += maxSteps // This makes every later step fail too.
		return
	}
	readNotes(s, o)
	r.reportNotes(s, o)
	o.Delete(normal.VariantKey)
	switch {
	case o.Has("anyOf"):
		r.readChoice(s, o)
	case o.Has("$ref"):
		r.readReference(s, o)
	default:
		r.readShape(s, o)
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

// reportNotes reports the constraints that the normal form could not hold.
func (r *reader) reportNotes(s *Schema, o *jsontree.Object) {
	for _, note := range normal.Notes(o) {
		items := jsontree.Get[*jsontree.Object](o, "items")
		switch keyword := note.Keyword; {
		case keyword == "never send", keyword == "oneOf" && note.Text == normal.ExactlyOne:
			// A struct refuses what it lacks, and oneOf is anyOf wherever the alternatives can be a Go type.
		case keyword == "prefixItems" && len(jsontree.Get[[]jsontree.Value](items, "anyOf")) == 1:
			// All of the tuple's positions agree.
		case keyword == "prefixItems":
			r.lose(s, keyword, "a slice has no type for each position, so its items may be any values")
			o.Delete("items")
		case keyword == "$ref":
			r.lose(s, keyword, "$ref %q points to nothing in this schema, so any value is allowed", note.Text)
		case keyword == "enum":
			r.lose(s, keyword, noEnum)
		case keyword == "also":
			r.lose(s, keyword, "the keywords beside a recursive $ref are left out: %.60s", note.Text)
		case keyword == "anyOf" || keyword == "oneOf" || keyword == "type" || model.FindKeyword(keyword) != nil:
			r.lose(s, keyword, "%q is given twice, and only the first is kept", keyword)
		default:
			r.lose(s, keyword, "%q is left out: toolgen has no such keyword", keyword)
		}
	}
	o.Delete(normal.NotesKey)
}

func (r *reader) readReference(s *Schema, o *jsontree.Object) {
	name := normal.Referent(o)
	target := r.read(r.definition(o), s.Path)
	if target.Target() == s {
		r.lose(s, "$ref", "its $ref leads only to itself, so any value is allowed")
		return
	}
	if s.Ref = target; r.IsNamed[name] {
		target.Name = cmp.Or(target.Name, name)
	}
}

// definition returns the schema that o refers to, or nil if o is no reference.
func (r *reader) definition(o *jsontree.Object) *jsontree.Object {
	return jsontree.Get[*jsontree.Object](r.Defs, normal.Referent(o))
}

// target returns the schema at the end of a subschema's references, which may be that subschema.
func (r *reader) target(value jsontree.Value) *jsontree.Object {
	o, _ := value.(*jsontree.Object)
	for steps := 0; o.Has("$ref") && steps <= r.Defs.Len(); steps++ {
		o = r.definition(o)
	}
	return o
}
