package library

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/gotype"
)

// IsAWSShape reports whether t is a struct of the AWS SDK for Go v2. Whether one of its fields is a pointer says
// nothing of whether the service requires that field.
func IsAWSShape(t types.Type) bool {
	_, found := gotype.FieldNamed(t, "noSmithyDocumentSerde")
	return found
}

// AWSRequires reports whether the comments on a field of such a struct have the line by which the SDK's generator marks
// a required member.
func AWSRequires(comments []*ast.CommentGroup) bool {
	return slices.ContainsFunc(comments, func(group *ast.CommentGroup) bool {
		return strings.Contains(group.Text(), "This member is required.\n")
	})
}
