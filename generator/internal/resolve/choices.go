package resolve

import (
	"go/token"
	"go/types"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/annotation"
	"github.com/toolgen/toolgen/generator/internal/gotype"
	"github.com/toolgen/toolgen/generator/internal/model"
)

// choices is what keep=, text and byFields say of a place. Other keywords are applied to a type once it is resolved,
// but these decide how it is resolved. They pass through pointers, lists and maps.
type choices struct {
	keep     *selection
	text     token.Pos // Where the keyword text is, if it is given.
	byFields bool
}

// choiceKeywords has the keywords that reflection and marshalers know nothing of.
var choiceKeywords = []string{"keep", "text", "byFields", "name"}

// Choosing returns the site with the choices in the keywords of a tool's parameter or result.
func (u Site) Choosing(a annotation.List, tool string) Site {
	return u.with(a, selection{label: tool, isOfTool: true})
}

// with returns the site with the choices in a added. Choices that were made further out win. If a has a keep=, origin
// says where that keyword stands.
func (u Site) with(a annotation.List, origin selection) Site {
	u.keep = u.keep.orElse(a, origin)
	u.byFields = u.byFields || a.Has("byFields")
	if text, ok := a.Find("text"); ok {
		u.text = text.Pos
	}
	return u
}

func (u Site) withoutChoices() Site {
	u.choices = choices{}
	return u
}

// withChoicesOf adds the choices on the declaration of t.
func (r *Resolver) withChoicesOf(t types.Type, u Site) Site {
	declared, ok := t.(model.Declared)
	if !ok {
		return u
	}
	a := r.keywordsOf(declared)
	_, isStruct := t.Underlying().(*types.Struct)
	if byFields, ok := a.Find("byFields"); ok && (!isStruct || r.isKnown(t)) {
		r.Errorf(byFields.Pos, "byFields is for a struct that toolgen has no JSON form for, which %s is not; remove it",
			r.TypeString(t))
	}
	return u.with(a, selection{label: declared.Obj().Name(), isOwn: isStruct})
}

// keywordsOf returns the keywords on a type's declaration.
func (r *Resolver) keywordsOf(t model.Declared) annotation.List {
	obj := t.Obj()
	keywords, isKnown := r.typeKeywords[obj]
	if !isKnown {
		// Reading a declaration takes its package's source, which most have no need of.
		pkg := r.Program.Package(obj)
		if pkg != nil && (r.IsUserCode(obj) || pkg.HasSchemaDirectives() || r.typeOverrides(obj) != nil) {
			keywords = r.declaration(t, Site{}).annotations
		}
		r.typeKeywords[obj] = keywords
	}
	return keywords
}

// hasKeyword reports whether the declaration of t, or of an alias that leads to it, has one of the keywords.
func (r *Resolver) hasKeyword(t types.Type, keywords ...string) bool {
	declared, ok := t.(model.Declared)
	if ok && annotation.HasAnyOf(r.keywordsOf(declared), keywords) {
		return true
	}
	alias, ok := t.(*types.Alias)
	return ok && r.hasKeyword(alias.Rhs(), keywords...)
}

// isKnown reports whether toolgen has a JSON form of its own for t, whatever methods t has.
func (r *Resolver) isKnown(t types.Type) bool {
	return gotype.WellKnown[gotype.QualifiedName(t)] != model.Invalid || r.familyOf(t) != nil
}

// goesByFields reports whether byFields turns off a method of t. The keyword may be at the site, or on an embedded type
// that the method is promoted from.
func (r *Resolver) goesByFields(t types.Type, method string, u Site) bool {
	through, _ := gotype.Promotion(t, method)
	for _, embedded := range through {
		if pointee, _ := gotype.Deref(embedded.Type()); r.hasKeyword(pointee, "byFields") {
			return true
		}
	}
	return u.byFields
}

// checkKeepReaches reports whether keep= may look inside t. A JSON method of t may redact fields, so keep= bypasses the
// method only with byFields.
func (w *Walker) checkKeepReaches(t types.Type, u Site) bool {
	_, isAlias := t.(*types.Alias)
	if u.keep == nil || isAlias || w.isKnown(t) {
		return true
	}
	method := w.direction.jsonMethod(t)
	if method == "" || w.goesByFields(t, method, u) {
		return true
	}
	remedy := "remove the names inside it"
	if _, isStruct := t.Underlying().(*types.Struct); isStruct {
		remedy += ", or have the method ignored with //toolgen:type " + w.TypeString(t) + " byFields"
	}
	w.Errorf(u.keep.paths[0].pos, "keep= reaches into %s, whose %s method decides what travels; %s",
		w.TypeString(t), method, remedy)
	return false
}

// findChoice looks inside t for one of the keywords. It returns the keyword and its place, in words for a message.
func (r *Resolver) findChoice(t types.Type, keywords ...string) (place string, found bool) {
	for _, keyword := range keywords {
		if path, found := r.findKeyword(t, strings.TrimSuffix(keyword, "=")); found {
			return "the " + keyword + " of " + r.TypeString(t) + path, true
		}
	}
	return "", false
}

// holdsChoice reports whether a keyword inside t changes its JSON in a way that only generated code can follow.
func (r *Resolver) holdsChoice(t types.Type) bool {
	_, found := r.findChoice(t, "keep=", "name=", "text")
	return found
}

// checkMarshalerChoices reports whether the named marshaler of t can reach no keep=, name= or text. The marshaler would
// ignore such a keyword, which is an error.
func (w results) checkMarshalerChoices(t types.Type, method string, u Site) bool {
	_, declarer := gotype.Promotion(t, method)
	place, found := w.findChoice(declarer, "keep=", "name=", "text")
	if found {
		w.Errorf(u.Pos, "%s has the method %s, which would ignore %s; leave the value out, "+
			"or have the method ignored with //toolgen:type %[1]s byFields", w.TypeString(t), method, place)
	}
	return !found
}

// checkAsChoices reports the choices that the as= of t would defeat, since encoding/json gets the JSON as it came.
func (w arguments) checkAsChoices(t *model.Type, u Site) {
	takesAnyKey := t.Elem.Holds(func(wire *model.Type) bool {
		return wire.Kind == model.Any || wire.Kind == model.Raw || wire.Kind == model.Map
	})
	place, found := w.findChoice(t.Elem.Go, "name=", "text")
	if !found && takesAnyKey {
		place, found = w.findChoice(t.Go, "keep=")
	}
	if found {
		w.Unsupported(t.Go, u, "is unmarshaled because of as=, which would ignore "+place,
			"give as= a struct whose json tags name just the fields that the model may set, or use byFields instead")
	}
}

// applyChoices marks bytes as text, and reports whether the choices fit the value that is inside any containers.
func (r *Resolver) applyChoices(t *model.Type, u Site) bool {
	value := t.Unwrapped()
	for value.Kind == model.List || value.Kind == model.Array || value.Kind == model.Map {
		value = value.Elem.Unwrapped()
	}
	kind := value.Underlying().Kind
	isContainer := kind == model.List || kind == model.Map // It holds itself, and its own elements have been checked.
	switch {
	case kind == model.Invalid || isContainer:
	case u.keep != nil && kind == model.Union:
		r.Errorf(u.keep.paths[0].pos, "keep= cannot choose among the fields of the union %s; put it on the variants",
			r.TypeString(value.Go))
		return false
	case u.keep != nil && kind != model.Struct:
		r.Errorf(u.keep.paths[0].pos, "keep= names %q, but %s has no fields to choose from; remove it",
			u.keep.paths[0].text, r.TypeString(value.Go))
		return false
	case u.text.IsValid() && (kind != model.Bytes || value.Reader != ""):
		r.Errorf(u.text, "text is for a plain []byte, and does not fit %s; remove it", r.TypeString(value.Go))
		return false
	case u.text.IsValid():
		value.IsText = true
	}
	return true
}

// partsLeftToReflection matches the types that are written by reflection, unless they are inside a kept field.
func (r *Resolver) partsLeftToReflection(t types.Type) []gotype.Part {
	named, isNamed := t.(*types.Named)
	_, isBasic := t.Underlying().(*types.Basic)
	switch {
	case isBasic || r.isKnown(t) && gotype.QualifiedName(t) != gotype.NullableName:
		return nil
	case isNamed && !r.IsUserCode(named.Obj()) || embeddedTime(t) != "":
		return []gotype.Part{{IsMatch: true}}
	}
	parts := gotype.Elements(t)
	for _, field := range gotype.Fields(t) {
		parts = append(parts, field.Part())
	}
	return parts
}

// embeddedTime returns the name of the embedded time.Time whose marshaler writes the struct t, or "".
func embeddedTime(t types.Type) string {
	through, _ := gotype.Promotion(t, gotype.MarshalerOf(t))
	if len(through) == 1 && gotype.QualifiedName(through[0].Type()) == "time.Time" && through[0].Exported() {
		return through[0].Name()
	}
	return ""
}
