package library

import (
	"go/types"
	"regexp"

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
	response, _ := gotype.Deref(raw.Type())
	return types.Identical(body.Type(), types.NewSlice(types.Typ[types.Byte])) &&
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
		case !field.Exported() || otherField.MatchString(field.Name()):
		case mayBeNil && successField.MatchString(field.Name()):
			successes = append(successes, field)
		default:
			others = append(others, field)
		}
	}
	return successes, others
}

// isOpenAPIEmail reports whether t is the string type whose JSON methods check an address.
func isOpenAPIEmail(t types.Type) bool { return gotype.QualifiedName(t) == openAPITypesPath+".Email" }

func emailArgument(t *types.Named, _ Resolver) *model.Type {
	return &model.Type{Kind: model.String, Go: t, Constraints: []model.Constraint{TextConstraint("format", "email")}}
}

func emailResult(t *types.Named, _ Resolver) *model.Type {
	return &model.Type{Kind: model.String, Go: t}
}
