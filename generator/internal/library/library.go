// Package library knows the types of other libraries, and how each is written in JSON. It goes by their names and
// shapes, so that the generator imports none of them.
package library

import (
	"go/types"
	"slices"

	"github.com/toolgen/toolgen/generator/internal/gotype"
	"github.com/toolgen/toolgen/generator/internal/model"
)

// Family is a row of [families]: types of other libraries that are described in one way.
type Family struct {
	// matches reports whether t is of the family. isHidden tells the fields that a keyword hides.
	matches func(t *types.Named, isHidden func(gotype.Field) bool) bool
	// Argument and Result describe a type of the family in each direction.
	Argument, Result func(t *types.Named, r Resolver) *model.Type
	// HasOwnForm means that reflection would write such a type differently from generated code.
	HasOwnForm bool
}

// Resolver describes the parts of a library's type that may have keywords of the user's.
type Resolver interface {
	// Value describes a Go type that stands inside the library's.
	Value(t types.Type) *model.Type
	// Message describes the JSON of a protobuf message.
	Message(t *types.Named) *model.Type
	// Enum describes a protobuf enum.
	Enum(t *types.Named) *model.Type
	// Unsupported reports a type that cannot travel, and returns an Invalid one.
	Unsupported(t types.Type, problem, remedy string) *model.Type
}

// families lists the families. The first that matches a type wins.
var families = []Family{
	{matches: byType(IsNumberText), Argument: textArgument, Result: textResult, HasOwnForm: true},
	{matches: byType(isText), Argument: textArgument, Result: textResult},
	{matches: byType(IsMessage), Argument: messageArgument, Result: messageResult, HasOwnForm: true},
	{matches: byType(isDefinedFromMessage), Argument: refuseDefined, Result: refuseDefined, HasOwnForm: true},
	{matches: byType(isBuilder), Argument: refuseBuilder, Result: refuseBuilder, HasOwnForm: true},
	{matches: byType(IsProtoEnum), Argument: protoEnum, Result: protoEnum, HasOwnForm: true},
	{matches: isDatabaseNull, Argument: nullArgument, Result: nullResult, HasOwnForm: true},
	{matches: byType(isOtherPgx), Argument: refusePgx, Result: otherPgxResult, HasOwnForm: true},
	{matches: byType(isOpenAPIEmail), Argument: emailArgument, Result: emailResult},
	{matches: byType(isOpenAPINullable), Argument: nullableArgument, Result: nullableResult},
}

// Find returns the family of t, or nil.
func Find(t *types.Named, isHidden func(gotype.Field) bool) *Family {
	if i := slices.IndexFunc(families, func(f Family) bool { return f.matches(t, isHidden) }); i >= 0 {
		return &families[i]
	}
	return nil
}

// byType makes a family's test of one that needs only the type.
func byType(matches func(types.Type) bool) func(*types.Named, func(gotype.Field) bool) bool {
	return func(t *types.Named, _ func(gotype.Field) bool) bool { return matches(t) }
}

func messageArgument(t *types.Named, r Resolver) *model.Type {
	return &model.Type{Kind: model.Message, Go: t, Elem: r.Message(t), Validates: gotype.HasMethod(t, "Validate")}
}

func messageResult(t *types.Named, r Resolver) *model.Type {
	return &model.Type{Kind: model.Message, Go: t, Elem: r.Message(t)}
}

func protoEnum(t *types.Named, r Resolver) *model.Type { return r.Enum(t) }

// TextConstraint returns a keyword with a text as its value.
func TextConstraint(keyword, text string) model.Constraint {
	return model.Constraint{Keyword: model.FindKeyword(keyword), Literal: model.Literal{JSON: model.Quote(text)}}
}
