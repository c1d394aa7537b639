package parse

import (
	"go/types"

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
	"math/big.Int":                          {pattern: `^-?[0-9]+$`, reader: "IntegerText"},
	"net/netip.Addr":                        {pattern: `^[0-9A-Fa-f.:]+(%.+)?$`, description: "An IPv4 or IPv6 address."},
}

// isNumber reports whether the type's own marshaler may write a JSON number, whose
// digits the reader of a result could lose.
func (text libraryText) isNumber() bool { return text.reader != "" }

func (text libraryText) resolve(t types.Type, u useSite) *model.Type {
	resolved := &model.Type{Kind: model.Text, Go: t, Reader: text.reader, IsStringer: text.isNumber()}
	if u.result {
		return resolved
	}
	resolved.Description = text.description
	if text.format != "" {
		resolved.Constraints = append(resolved.Constraints, textConstraint("format", text.format))
	}
	if text.pattern != "" {
		resolved.Constraints = append(resolved.Constraints, textConstraint("pattern", text.pattern))
	}
	return resolved
}
