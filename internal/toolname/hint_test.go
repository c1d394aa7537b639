package toolname_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/toolgen/toolgen/internal/toolname"
)

func TestHintSuggestsOneToolOnlyForASlip(t *testing.T) {
	names := []string{
		"delete_order", "set_limit", "card_charge", "shop_send_mail", "startJob", "list_users", "show_weather",
		"repay_loan", "untie_accounts", "sign",
	}
	for called, meant := range map[string]string{
		"show_weathr": "show_weather", "delete_odrer": "delete_order", "DeleteOrder": "delete_order",
		"functions.set-limit": "set_limit", "setlimit": "set_limit", "START_JOB": "startJob", "list_user": "list_users",
	} {
		assert.Equal(t, `did you mean "`+meant+`"?`, toolname.Hint(called, names), called)
	}
	for _, called := range []string{
		"undelete_order", "select_order", "get_limit", "reset_limit", "card_change", "shop_resend_mail",
		"shop_spend_mail", "starJob", "order", "", "删除",
		"replay_loan", "unite_accounts", "sing", "delet_order",
	} {
		assert.Contains(t, toolname.Hint(called, names), "the tools are delete_order, ", called)
	}
	assert.Equal(t, "the tools are get_user, getUsers", toolname.Hint("get_users", []string{"get_user", "getUsers"}))
}
