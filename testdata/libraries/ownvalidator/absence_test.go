package ownvalidator

import (
	"reflect"
	"strings"
	"testing"

	"github.com/go-playground/validator/v10"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/toolgen/toolgen/testdata/libraries/internal/check"
)

func schemaOfPatch() gjson.Result { return gjson.ParseBytes(NewTools().Definitions()[0].Parameters) }

func TestSchemaRequiresTheFieldsWhoseAbsenceTheValidatorRefuses(t *testing.T) {
	var failures validator.ValidationErrors
	require.ErrorAs(t, validate.Struct(Sparse{}), &failures)
	var refused []any
	for _, failure := range failures {
		field, _ := reflect.TypeFor[Sparse]().FieldByName(strings.Split(failure.StructNamespace(), ".")[1])
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		refused = append(refused, name)
		assert.NotContains(t, schemaOfPatch().Get("properties."+name).Raw, `"null"`, name)
	}
	assert.Equal(t, refused, schemaOfPatch().Get("required").Value())
}

func TestNullAndZeroAgreeWithTheSchema(t *testing.T) {
	const required = `{"code":"EUR","equal":"x","digits":"1","neither":"a@b.co","phone":"+420123456789","step":1,
		"agreed":true,"pair":["",""],"ends":[0,1],"pointer":"","price":{"currency":"EUR"},"only_pointer":{"currency":"EUR"},
		"nickname":"","title":"","column":"","key":"k"}`
	check.Runs(t, NewTools(), "patch", required)
	check.Runs(t, NewTools(), "patch", `{"motto":null,"tip":null,"spare":null,`+required[1:])

	assert.Equal(t, "1", schemaOfPatch().Get("properties.key.minLength").Raw)
	for given, fault := range map[[2]string]string{
		{`"nickname":""`, `"nickname":null`}: "nickname: must be a string",
		{`"key":"k"`, `"key":""`}:            "key: must ",
		{`"code":"EUR"`, `"code":"euro"`}:    "code: must meet the rule iso4217",
	} {
		assert.Contains(t, check.Refused(t, NewTools(), "patch", strings.Replace(required, given[0], given[1], 1)), fault)
	}
}
