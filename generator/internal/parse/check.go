package parse

import (
	"go/types"
	"math/big"
	"strings"
	"time"

	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/runtime/codec"
)

var boundPairs = [][2]string{
	{"minimum", "maximum"}, {"minimum", "exclusiveMaximum"}, {"exclusiveMinimum", "maximum"}, {"exclusiveMinimum", "exclusiveMaximum"},
	{"minLength", "maxLength"}, {"minItems", "maxItems"}, {"minProperties", "maxProperties"},
}

// checkBounds reports constraints that no value meets.
func (p *parser) checkBounds(t *model.Type) {
	for _, pair := range boundPairs {
		low, high := t.Constraint(pair[0]), t.Constraint(pair[1])
		if low == nil || high == nil {
			continue
		}
		if order := low.Rat().Cmp(high.Rat()); order > 0 || order == 0 && strings.Contains(pair[0]+pair[1], "exclusive") {
			p.errorAt(high.Pos, "%s=%s contradicts %s=%s; no value meets both", high.Keyword, high.Text(), low.Keyword, low.Text())
			return
		}
	}
	last := t.Constraints[len(t.Constraints)-1]
	switch shape := t.Underlying(); shape.Kind {
	case model.Int, model.Uint:
		lowest, highest := t.Range()
		if divisor := t.Constraint("multipleOf"); divisor != nil {
			// Move highest down to a multiple. Those of p/q that are integers are those of p.
			highest.Sub(highest, new(big.Int).Mod(highest, divisor.Rat().Num()))
		}
		if lowest.Cmp(highest) > 0 {
			p.errorAt(last.Pos, "no %s meets these limits; widen them, or the type", types.Typ[t.Basic()])
		}
	case model.Struct:
		if least := t.Constraint("minProperties"); least != nil && least.Rat().Cmp(big.NewRat(int64(len(shape.Fields)), 1)) > 0 {
			p.errorAt(least.Pos, "minProperties=%s is more than the struct has fields; lower it", least.JSON)
		}
	default:
	}
}

// maxValues is far more than any request can describe. Only recursive types are
// shared in a schema, so a few lines of Go can double its size again and again.
const maxValues = 100_000

// checkSize reports a tool whose schemas would take too long to write.
func (p *parser) checkSize(tool *model.Tool) {
	values, defined := 0, map[*model.Decl]bool{}
	var count func(*model.Type)
	count = func(t *model.Type) {
		if values++; t == nil || values > maxValues || defined[t.Decl] {
			return
		}
		if t.Decl != nil && t.Decl.Recursive {
			defined[t.Decl] = true
		}
		for _, part := range t.Children() {
			count(part)
		}
	}
	count(tool.Args)
	if count(tool.Result); values > maxValues {
		p.errorAt(tool.Pos, "the schemas of %s would describe more than %d values; give it types of its own, with only what a model needs", tool.GoName(), maxValues)
	}
}

// deferValueChecks checks t's default and examples once all its keywords are known.
func (p *parser) deferValueChecks(t *model.Type) {
	p.deferred = append(p.deferred, func() {
		inner := t.Unwrapped()
		if inner.Default != nil {
			p.checkLiteral("default", t, *inner.Default)
		}
		for _, example := range inner.Examples {
			p.checkLiteral("example", t, example)
		}
	})
}

func (p *parser) checkLiteral(what string, t *model.Type, value model.Literal) {
	if faults := codec.Check(value.JSON, func(d *codec.Decoder) { read(d, t) }); len(faults) > 0 {
		p.errorAt(value.Pos, "the %s %s breaks its own schema (%s); change one of them", what, value.JSON, faults[0])
	}
}

// read does with the decoder what the code generated for t will, but for calling
// the user's own methods.
func read(d *codec.Decoder, t *model.Type) {
	if (t.OrNull || t.Kind == model.Nullable) && d.Null() {
		return
	}
	if t.Quoted {
		inner := *t
		inner.Quoted, inner.OrNull = false, false
		_, quoting := t.Quoting()
		d.Quoted(quoting, func() { read(d, &inner) })
		return
	}
	enforce(d, t.Preconditions())
	switch t.Kind {
	case model.Pointer, model.Nullable, model.As:
		read(d, t.Elem)
	case model.Ref:
		read(d, t.Decl.Body)
	case model.List:
		for range codec.List(d, new([]struct{})) {
			read(d, t.Elem)
		}
	case model.Array:
		for range codec.Array(d, make([]struct{}, t.Len)) {
			read(d, t.Elem)
		}
	case model.Map:
		entries := 0 // Stands in for the keys, which read does not return.
		for range codec.Map(d, new(map[int]struct{}), func(d *codec.Decoder, key *int) { entries++; *key = entries; read(d, t.Key) }) {
			read(d, t.Elem)
		}
	case model.Struct:
		readStruct(d, t)
	case model.Union:
		variants := map[string]*model.Type{}
		for _, variant := range t.Variants {
			variants[variant.Name] = variant.Type
		}
		if variant := variants[d.Variant(t.Tag, t.Names()...)]; variant != nil {
			read(d, variant)
		}
	default:
		readScalar(d, t)
	}
	enforce(d, t.Checks())
}

func enforce(d *codec.Decoder, constraints []model.Constraint) {
	for _, c := range constraints {
		findKeyword(c.Keyword).enforce(d, c.Text())
	}
}

func readStruct(d *codec.Decoder, t *model.Type) {
	var members []codec.Field
	byName := map[string]*model.Type{}
	for _, field := range t.Fields {
		members, byName[field.Name] = append(members, field.Member()), field.Type
	}
	for obj := d.Object(codec.NewFields(members)); obj.Next(); {
		read(d, byName[obj.Name])
	}
}

func readScalar(d *codec.Decoder, t *model.Type) {
	switch t.Kind {
	case model.Bool:
		d.Bool()
	case model.Int, model.Uint:
		if lowest, highest := t.Range(); t.Kind == model.Int {
			d.Int(lowest.Int64(), highest.Int64())
		} else {
			d.Uint(lowest.Uint64(), highest.Uint64())
		}
	case model.Float:
		if t.Bits() == 32 {
			d.Float32()
		} else {
			d.Float64()
		}
	case model.Number:
		d.Number()
	case model.String, model.Text:
		if len(t.Enum) > 0 {
			d.Enum(t.EnumTexts()...)
		} else {
			_ = d.String()
		}
		return
	case model.Bytes:
		d.Bytes()
	case model.Time:
		if t.IsDate() {
			d.Date()
		} else {
			d.Time()
		}
	case model.Duration:
		lowest, highest := t.Range()
		d.DurationWithin(time.Duration(lowest.Int64()), time.Duration(highest.Int64()))
	case model.URL:
		d.URL()
	case model.Any:
		d.Any()
	default:
		d.Raw()
	}
	if len(t.Enum) > 0 {
		d.OneOf(t.EnumTexts()...)
	}
}
