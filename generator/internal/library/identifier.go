package library

import (
	"go/types"

	"github.com/toolgen/toolgen/generator/internal/gotype"
	"github.com/toolgen/toolgen/generator/internal/model"
)

// libraryText is a type that reads itself from a string, and what tells the model
// how to write that.
type libraryText struct {
	format, pattern, description string
	// reader is set for a number. It names the decoder's method that gives the digits.
	reader string
}

var (
	uuidText    = libraryText{format: "uuid"}
	decimalText = libraryText{pattern: `^-?[0-9]+(\.[0-9]+)?$`, reader: "DecimalText"}
)

var libraryTexts = map[string]libraryText{
	"uuid.UUID":                             uuidText,
	"github.com/google/uuid.UUID":           uuidText,
	"github.com/gofrs/uuid.UUID":            uuidText,
	"github.com/gofrs/uuid/v5.UUID":         uuidText,
	"github.com/shopspring/decimal.Decimal": decimalText,
	openAPITypesPath + ".Date":              {format: "date"},
	"math/big.Int":                          {pattern: `^-?[0-9]+$`, reader: "IntegerText"},
	"net/netip.Addr":                        {pattern: `^[0-9A-Fa-f.:]+(%.+)?$`, description: "An IPv4 or IPv6 address."},
}

func isText(t types.Type) bool {
	_, ok := libraryTexts[gotype.QualifiedName(t)]
	return ok
}

// IsNumberText reports whether t is a number that travels as a string. Its own marshaler may write a JSON number,
// whose digits the reader of a result could lose.
func IsNumberText(t types.Type) bool { return libraryTexts[gotype.QualifiedName(t)].reader != "" }

func textResult(t *types.Named, _ Resolver) *model.Type {
	text := libraryTexts[gotype.QualifiedName(t)]
	return &model.Type{Kind: model.Text, Go: t, Reader: text.reader, IsStringer: IsNumberText(t)}
}

func textArgument(t *types.Named, r Resolver) *model.Type {
	text, resolved := libraryTexts[gotype.QualifiedName(t)], textResult(t, r)
	resolved.Description = text.description
	if text.format != "" {
		resolved.Constraints = append(resolved.Constraints, TextConstraint("format", text.format))
	}
	if text.pattern != "" {
		resolved.Constraints = append(resolved.Constraints, TextConstraint("pattern", text.pattern))
	}
	return resolved
}
