package ownvalidator

import (
	"context"
	"testing"

	"github.com/go-playground/validator/v10"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/codec"
	"github.com/toolgen/toolgen/testdata/libraries/internal/check"
)

func faultsOf(t *testing.T, ctx context.Context, name, arguments string) (faults []string) {
	var refusal *runtime.ArgumentsError
	require.ErrorAs(t, NewTools().Dispatch(ctx, runtime.Call{Name: name, Arguments: arguments}).Err, &refusal, arguments)
	for _, fault := range refusal.Faults {
		faults = append(faults, fault.String())
	}
	return faults
}

func TestValidCallsRun(t *testing.T) {
	check.Runs(t, NewTools(), "get_quote", `{}`)
	check.Runs(t, NewTools(), "get_quote", `{"floor":1,"ceiling":2,"plain":[[{"currency":"EUR"}]],"changed":null,
		"coupon":"AB","payment":{"type":"card","number":"4111111111111111"}}`)
}

func TestFaultsHaveWireNames(t *testing.T) {
	const bad, currency = `{"currency":"EURO"}`, ".currency: must meet the rule iso4217"
	for arguments, want := range map[string][]string{
		`{"floor":2,"ceiling":2,"base":` + bad + `}`: {"ceiling: must be greater than floor", "base" + currency},
		`{"mail":"a@b.co"}`:                          {"phone: must meet the rule required_with=mail"},
		`{"phone":"+420123456789","mail":"x"}`:       {"mail: must meet the rule email|eqfield=phone"},
		`{"dived":[{"currency":"EUR"},` + bad + `]}`: {"dived[1]" + currency},
		`{"plain":[[],[` + bad + `]]}`:               {"plain[1][0]" + currency},
		`{"by_shop":{"a].b":` + bad + `}}`:           {`by_shop["a].b"]` + currency},
		`{"changed":` + bad + `}`:                    {"changed" + currency},
		`{"coupon":"ab"}`:                            {"coupon: must meet the rule uppercase"},
		`{"payment":{"type":"card","number":"1"}}`:   {"payment.number: must meet the rule credit_card"},
	} {
		assert.Equal(t, want, faultsOf(t, t.Context(), "get_quote", arguments))
	}
	assert.Equal(t, []string{"first" + currency, "others[0]" + currency},
		faultsOf(t, t.Context(), "compare", `{"first":`+bad+`,"others":[`+bad+`]}`))
}

func TestValidatorRunsAfterTheHostFills(t *testing.T) {
	acme := context.WithValue(t.Context(), TenantKey{}, "acme")
	require.NoError(t, NewTools().Dispatch(acme, runtime.Call{Name: "move_data", Arguments: `{"to":"other"}`}).Err)
	assert.Equal(t, []string{"to: must be different from another value"}, faultsOf(t, acme, "move_data", `{"to":"acme"}`))

	shouted := context.WithValue(t.Context(), TenantKey{}, "ACME")
	result := NewTools().Dispatch(shouted, runtime.Call{Name: "move_data", Arguments: `{"to":"other"}`})
	assert.ErrorContains(t, result.Err, "SourceTenant")
	assert.NotContains(t, result.Content, "Tenant")
}

func TestValidatorHoldsForAnswers(t *testing.T) {
	_, err := VerdictAnswer.Decode(`{"country":"Narnia"}`)
	assert.ErrorContains(t, err, "country: must meet the rule iso3166_1_alpha2")
	assert.Equal(t, "Nar", VerdictAnswer.Partial(`{"country":"Nar`).CountryCode)
}

func TestValidatorMustReadTheTagThatHasTheRules(t *testing.T) {
	assert.Equal(t, "validate", toolValidator.Tag)
	deaf := &codec.Validator{Check: validator.New().Struct, Tag: "binding"}
	const message = `the package's validator does not read binding tags; call its SetTagName("binding")`
	assert.PanicsWithValue(t, message, func() {
		codec.Check(`{}`, func(d *codec.Decoder) { d.RunValidator(deaf, new(Price)) })
	})
}
