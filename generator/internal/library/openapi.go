package library

import (
	"go/types"
	"regexp"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/gotype"
	"github.com/toolgen/toolgen/generator/internal/model"
)

// This file has what the clients of oapi-codegen take and return.

const openAPITypesPath = "github.com/oapi-codegen/runtime/types"

// IsReply reports whether t is the response of such a client, or a pointer to one. The client returns a response and
// no error whatever the status is.
func IsReply(t types.Type) bool {
	t, _ = gotype.Deref(t)
	body, hasBody := gotype.FieldNamed(t, "Body")
	raw, hasRaw := gotype.FieldNamed(t, "HTTPResponse")
	if !hasBody || !hasRaw {
		return false
	}
	response, isPointer := gotype.Deref(raw.Type())
	return isPointer && types.Identical(body.Type(), types.NewSlice(types.Typ[types.Byte])) &&
		gotype.QualifiedName(response) == "net/http.Response" && gotype.HasMethod(t, "StatusCode")
}

var (
	// successField matches the names of a media type and a 2xx status, such as JSON200 or ApplicationxmlXML2XX.
	successField = regexp.MustCompile(`2([0-9]{2}|XX)$`)
	// otherField matches the fields of a response that hold no value of its body.
	otherField = regexp.MustCompile(`^(Body$|HTTPResponse$|Headers)`)
)

// ReplyValues returns the fields in which a response has the parsed body of a success, and those for other statuses.
// The client leaves all but at most one of them nil.
func ReplyValues(t types.Type) (successes, others []gotype.Field) {
	t, _ = gotype.Deref(t)
	for _, field := range gotype.Fields(t) {
		switch mayBeNil := types.AssignableTo(types.Typ[types.UntypedNil], field.Type()); {
		case !field.Exported() || !mayBeNil || otherField.MatchString(field.Name()):
		case successField.MatchString(field.Name()):
			successes = append(successes, field)
		default:
			others = append(others, field)
		}
	}
	return successes, others
}

// OneOfVariants returns the types that t may hold, if it is the struct that oapi-codegen writes for a oneOf. That
// struct keeps the JSON as it came, so its marshaler writes every field of a variant.
func OneOfVariants(t types.Type) (variants []gotype.Part) {
	if _, isOneOf := gotype.FieldNamed(t, "union"); !isOneOf {
		return nil
	}
	for selection := range types.NewMethodSet(t).Methods() {
		method := selection.Obj().(*types.Func)
		if results := method.Signature().Results(); strings.HasPrefix(method.Name(), "As") && results.Len() == 2 {
			variants = append(variants, gotype.Part{Path: "." + method.Name() + "()", Type: results.At(0).Type()})
		}
	}
	return variants
}

// isOpenAPINullable reports whether t is oapi-codegen's Nullable of a scalar. Its unmarshaler would read a struct
// without toolgen's keywords.
func isOpenAPINullable(t types.Type) bool {
	if gotype.QualifiedName(t) != "github.com/oapi-codegen/nullable.Nullable" {
		return false
	}
	value := types.Unalias(t).(*types.Named).TypeArgs().At(0)
	_, isBasic := value.Underlying().(*types.Basic)
	kind := gotype.WellKnown[gotype.QualifiedName(value)]
	return isBasic && kind == model.Invalid || kind == model.Time || isText(value)
}

func nullableArgument(t *types.Named, r Resolver) *model.Type {
	return &model.Type{Kind: model.As, Go: t, Elem: r.Value(t.TypeArgs().At(0)), OrNull: true}
}

func nullableResult(t *types.Named, _ Resolver) *model.Type {
	return &model.Type{Kind: model.Raw, Go: t}
}

// isOpenAPIEmail reports whether t is the string type whose JSON methods check an address.
func isOpenAPIEmail(t types.Type) bool { return gotype.QualifiedName(t) == openAPITypesPath+".Email" }

func emailArgument(t *types.Named, _ Resolver) *model.Type {
	return &model.Type{Kind: model.String, Go: t, Constraints: []model.Constraint{TextConstraint("format", "email")}}
}

func emailResult(t *types.Named, _ Resolver) *model.Type {
	return &model.Type{Kind: model.String, Go: t}
}
