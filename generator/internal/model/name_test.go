package model

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSnake(t *testing.T) {
	for name, want := range map[string]string{
		"TicketID": "ticket_id", "userIDs": "user_ids", "ListURLsByHost": "list_urls_by_host", "HTTPServer": "http_server",
		"GetOAuthToken": "get_oauth_token", "parseIPv6": "parse_ipv6",
		"UploadToS3": "upload_to_s3", "Base64Encode": "base64_encode",
		"IsOK": "is_ok", "already_snake": "already_snake", "_x__y": "x_y", "ČasObědu": "čas_obědu", "_": "",
	} {
		assert.Equal(t, want, Snake(name), name)
	}
}

func TestCases(t *testing.T) {
	for name, want := range map[string][2]string{
		"ids": {"IDs", "ids"}, "urlPath": {"URLPath", "urlPath"}, "HTTPServer": {"HTTPServer", "httpServer"},
		"天気": {"X天気", "天気"}, "_1": {"X1", "x1"},
	} {
		assert.Equal(t, want, [2]string{Exported(name), Unexported(name)}, name)
	}
}
