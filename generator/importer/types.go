package importer

import (
	"cmp"
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/generator/importer/internal/shape"
	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/internal/jsontree"
)

// builder declares the types of one schema.
type builder struct {
	*file
	tool     *tool
	isResult bool // The schema is of the tool's result, and not of its arguments.
	declared map[declKey]*decl
	pending  map[*shape.Schema]bool // The structs whose fields are being read.
}

// declKey tells declarations apart. An object that is a variant has no field for its tag.
type declKey struct {
	schema       *shape.Schema
	tag, variant string
}

// declareTypes declares the types of a tool's arguments and result.
func (f *file) declareTypes(t *tool) error {
	if t.parameters != nil {
		b, s, err := f.newBuilder(t, t.parameters, "")
		if err != nil {
			return err
		}
		t.args = b.arguments(s)
	}
	if t.output != nil {
		b, s, err := f.newBuilder(t, t.output, model.ResultPath)
		if err != nil {
			return err
		}
		s.Title = "" // One at the top level names the class in another language, and is not generated.
		t.result = b.element(s, use{tool: t, word: t.method + "Result", isResult: true})
	}
	return nil
}

func (f *file) newBuilder(t *tool, document *jsontree.Object, path string) (*builder, *shape.Schema, error) {
	s, losses, err := shape.Read(document, path)
	for _, loss := range losses {
		f.record(Loss{t.name, loss.Path, loss.Message}, loss.Kind)
	}
	b := &builder{
		file: f, tool: t, isResult: path != "", declared: map[declKey]*decl{}, pending: map[*shape.Schema]bool{},
	}
	return b, s, err
}

func (b *builder) lose(s *shape.Schema, format string, args ...any) {
	b.file.lose(b.tool.name, s.Path, format, args...)
}

// arguments returns the struct of a tool's arguments, or nil if there are none.
func (b *builder) arguments(s *shape.Schema) *goType {
	resolved := s.Resolved()
	if strings.TrimSpace(b.tool.description) == "" {
		b.tool.description = resolved.Description
	} else if resolved.Description != "" && resolved.Description != b.tool.description {
		b.lose(s, "the description of the arguments as a whole is left out; only the tool's is sent")
	}
	others, isOpen := b.tool.parameters.Lookup("additionalProperties")
	switch kind := resolved.Kind; {
	case kind == shape.Object && len(resolved.Properties) > 0:
		d := b.declare(s.Target(), declKey{}, use{tool: b.tool, word: b.tool.method + "Args"})
		if s.Target().Name == "" {
			d.argsOf = b.tool
		}
		return &goType{decl: d}
	case kind == shape.Map && isOpen && others != false, kind.JSONType() != "object" && kind != shape.Any:
		b.lose(s, "the arguments are not an object with named properties, so the tool takes none")
	}
	return nil
}

// goType returns the type of a value, without any pointer for null. It adds to n the
// keywords that the type itself does not hold.
func (b *builder) goType(s *shape.Schema, u use, n *notes) *goType {
	target := s.Target()
	mayBeRecursive := target != s && target.Elem != nil
	if target.Name != "" || mayBeRecursive || hasConstants(target) || target.Kind == shape.Object ||
		target.Kind == shape.Union {
		return &goType{decl: b.declare(target, declKey{}, u)}
	}
	return b.unnamed(target, u, n)
}

// hasConstants reports whether a schema is an enum that the generator finds by a type's constants.
func hasConstants(s *shape.Schema) bool { return s.Kind == shape.String && len(s.Enum) > 1 }

// unnamed returns the type of a scalar, a slice or a map, and adds its keywords to n.
func (b *builder) unnamed(s *shape.Schema, u use, n *notes) *goType {
	for _, value := range s.Enum {
		text := model.Literal{JSON: value.JSON}.Text()
		n.add("enum", text)
		if value.Description != "" {
			n.description = strings.TrimSpace(n.description + "\n- " + text + ": " + value.Description)
		}
	}
	if b.isTime(s) {
		if format, _ := s.Limit("format"); format.Text() == "date" {
			addLimits(s, n)
		}
		return builtin("time.Time")
	}
	addLimits(s, n)
	switch s.Kind {
	case shape.Boolean:
		return builtin("bool")
	case shape.Integer:
		return builtin(integerType(s))
	case shape.Number:
		return builtin("float64")
	case shape.String:
		if s.Base64 && s.Enum == nil {
			return builtin("[]byte")
		}
		return builtin("string")
	case shape.Array:
		u.word = singular(u.word)
		if isPlainScalar(s.Elem) { // A list's directive passes a scalar's keywords on to the items.
			return compose("[]%s", b.nullable(s.Elem, b.goType(s.Elem, u, n)))
		}
		return compose("[]%s", b.element(s.Elem, u))
	case shape.Map:
		key, value := u, u
		key.word, value.word = singular(u.word)+"Key", singular(u.word)
		return compose("map[%s]%s", b.element(s.Key, key), b.element(s.Elem, value))
	default:
		return builtin("any")
	}
}

// integerType returns int, unless the bounds ask for all 64 bits of an unsigned integer.
func integerType(s *shape.Schema) string {
	low, hasLow := s.Limit("minimum")
	high, hasHigh := s.Limit("maximum")
	if hasLow && hasHigh && low.Rat().Sign() >= 0 && high.Rat().Cmp(big.NewRat(math.MaxInt64, 1)) > 0 {
		return "uint64"
	}
	return "int"
}

// isTime reports whether a time.Time can do all that the string does. In a result, it
// is always written with its time of day.
func (b *builder) isTime(s *shape.Schema) bool {
	format, _ := s.Limit("format")
	return len(s.Limits) == 1 && s.Enum == nil && (format.Text() == "date-time" || format.Text() == "date" && !b.isResult)
}

// isPlainScalar reports whether a schema is of a scalar that needs no comment of its own.
func isPlainScalar(s *shape.Schema) bool {
	r := s.Resolved()
	return r.Kind.IsScalar() && r.Title == "" && r.Description == "" && r.Default == "" && r.Examples == nil
}

// element returns the type of an item, a map's key or value, or a result. Those have
// no field to carry a comment, so one that needs a comment gets a declaration.
func (b *builder) element(s *shape.Schema, u use) *goType {
	n, firstNew := b.notes(s, u.word), len(b.decls)
	t := b.goType(s, u, &n)
	if n.description == "" && n.keywords == nil {
		return b.nullable(s, t)
	}
	if isOwnDecl := s.Ref == nil && s.Name == "" && firstNew < len(b.decls) && t.decl == b.decls[firstNew]; isOwnDecl {
		t.decl.description = n.description
		t.decl.keywords = append(t.decl.keywords, n.keywords...)
		return b.nullable(s, t)
	}
	d := &decl{notes: n, uses: []use{u}}
	d.define(t)
	b.decls = slices.Insert(b.decls, firstNew, d)
	return b.nullable(s, &goType{decl: d})
}

// define makes d another name for t. It is an alias where t has methods or keywords to keep.
func (d *decl) define(t *goType) {
	d.kind, d.underlying = definedDecl, t
	if t.decl != nil || t.format == "any" || t.format == "time.Time" {
		d.kind = aliasDecl
	}
}

// nullable returns a type that also holds null, if s allows that.
func (b *builder) nullable(s *shape.Schema, t *goType) *goType {
	switch resolved := s.Resolved(); {
	case !resolved.Nullable || resolved.Kind == shape.Any, b.isResult && resolved.Kind == shape.Union:
		return t
	case b.isResult:
		return compose("*%s", t)
	}
	return compose("runtime.Nullable[%s]", t)
}

// declare returns the declaration of a schema that is not a reference.
func (b *builder) declare(s *shape.Schema, key declKey, u use) *decl {
	if title := goName(s.Title); s.Name != "" {
		u.word, u.isStated = goName(s.Name), true
	} else if s.Kind == shape.Object && title == s.Title && title != "" && u.owner != nil {
		u.word, u.isStated = title, true
	}
	key.schema = s
	if d := b.declared[key]; d != nil {
		d.uses = append(d.uses, u)
		return d
	}
	d := &decl{uses: []use{u}, variant: key.variant}
	b.declared[key] = d
	b.decls = append(b.decls, d)
	if s.Name != "" {
		d.description = s.Description
	}
	inner := use{tool: b.tool, owner: d, word: u.word, isResult: b.isResult}
	switch {
	case s.Kind == shape.Object:
		addLimits(s, &d.notes)
		b.addFields(d, s, key.tag, inner)
	case s.Kind == shape.Union:
		b.addVariants(d, s, inner)
	case hasConstants(s):
		addLimits(s, &d.notes)
		d.kind, d.underlying, d.constants = definedDecl, builtin("string"), s.Enum
	default:
		d.define(b.unnamed(s, inner, &d.notes))
	}
	return d
}

func (b *builder) addVariants(d *decl, s *shape.Schema, u use) {
	d.kind = unionDecl
	if s.Tag != "type" {
		d.add("discriminator", s.Tag)
	}
	for _, v := range s.Variants {
		u.word = goName(v.Name)
		variant := b.declare(v.Schema.Target(), declKey{tag: s.Tag, variant: v.Name}, u)
		resolved := v.Schema.Resolved()
		variant.description = resolved.Description
		if tag := resolved.Property(s.Tag); tag != nil { // The struct has no field for the tag, so it takes the comment.
			variant.description = cmp.Or(resolved.Description, tag.Schema.Resolved().Description)
		}
		d.variants = append(d.variants, variant)
	}
}
