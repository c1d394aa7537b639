package protoname_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/toolgen/toolgen/internal/protoname"
)

func TestGo(t *testing.T) {
	for name, want := range map[string]string{
		"display_name": "DisplayName", "userID": "UserID", "line_1": "Line_1", "sha256sum": "Sha256Sum",
		"_id": "XId", "a__b": "A_B", "a_B": "A_B", "end_": "End_",
		"Order.Line": "Order_Line", "Order.line": "OrderLine", "Order._line": "Order_XLine",
	} {
		assert.Equal(t, want, protoname.Go(name))
	}
}

func TestJSON(t *testing.T) {
	assert.Equal(t, "displayName,address.zipCode,line_1", protoname.JSON("display_name,address.zipCode,line_1"))
}
