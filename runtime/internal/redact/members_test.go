package redact_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime/internal/redact"
)

func TestSecretMembersGoAndTheRestStays(t *testing.T) {
	// Each <…> is what must be hidden.
	for _, marked := range []string{
		`401: {"access_token":"<SE\"CRET>","expired":true,"next_page_token":"abc"}`,
		`{"user": "ann", "Password" : "<SE CRET\\>", "has_password": false}`,
		`body "{\"client_secret\":\"<SE\\\"CRET>\",\"id\":1}" is wrong`,
		`{'api_key': '<SECRET>', 'id': 1}`,
		`cut short: {"token":"<SECRET>`,
		"GET /me\r\nAuthorization: <Bearer SECRET>\r\nAccept: */*",
		`"GET /me\r\nX-Api-Key: <SECRET>\r\nAuthorization: <Basic U0VDUkVU==>\r\nAccept: */*"`,
		"sent authorization: <bearer secret>, and got 403",
		"Proxy-Authorization: <SSWS secret> was refused",
		`Authorization: <Digest username="a", response="SECRET"> failed`,
		"Cookie: <a=SECRET; b=SECRET>\nSet-Cookie: <id=SECRET; Path=/>; Secure",
		"x-auth-token: <secret>",
		"Authorization=<Bearer SECRET> failed",
		"db:\n  user: ann\n  password: <secret>\n  host: db",
		"invalid token: <eyJhbGci.SECRET>, try again",
		"password: <secret>",
		"config:password: <hunter2>: refused",
		"invalid API key: <sk-1>, and primary key: id7",
		"{Password:<[SE]CRET> Host:db}",
		"with password:<hunter2> failed",
		`user:"ann" password:"<SECRET>" id:1`,
		"{User:ann Password:<SE CR}ET> Host:db} failed",
		"&{Auth:{User:ann APIKey:<secret>}} failed",
		"map[password:<secret> user:ann]",
		"map[Accept:[*/*] Authorization:<[Bearer SECRET]> Host:[a]]",
		"{Credentials:<{Id:1 Key:SECRET}> Region:eu}",
		"{user: ann, password: <secret>}",
		"X-Auth: <SECRET>\nDD-APPLICATION-KEY: <SECRET>\nAuthorization: <sso-key SE:CRET>\nAccept: */*",
		`{"password_confirmation":"<is this a secret>","SecretString":"<SECRET>","signing_key":"<SECRET>"}`,
		`{"name":"Authorization","value":"Bearer <s3cret==>"}`,
		`invalid header field value "Bearer <abcdefghijKLMNOPQRSTuvwxyz>\n" for key Authorization`,
		"cannot verify <eyJhbGciOiJub25lIn0.eyJzdWIiOiJhIn0.c2ln>: too old",
		`get token: {"error":"invalid_client","client_secret":"<SECRET>"}`,
		`bad credentials: <{"user":"ann","key":"SECRET"}>`,
		"api_key: <live_secret>",
		"first pass: A1 failed with {User:ann Pass:<secret>}",
		"password: <秘密の言葉>",
		"Incorrect API key provided: <sk-proj-Ab1>. You can find your key online.",
		`{"message":"Invalid token supplied: <Ab1cd2>"}`,
	} {
		text := strings.NewReplacer("<", "", ">", "").Replace(marked)
		want := marked
		for before, rest, found := strings.Cut(want, "<"); found; before, rest, found = strings.Cut(want, "<") {
			_, after, _ := strings.Cut(rest, ">")
			want = before + "(hidden)" + after
		}
		assert.Equal(t, want, redact.String(text))
		assert.Equal(t, want, redact.String(want), "a second pass changes nothing")
	}
}

func TestSecretElementsGo(t *testing.T) {
	for _, layout := range []string{
		"400: <Login><User>ann</User><Password>%s</Password></Login>",
		`<wsse:Password Type="text">%s</wsse:Password>`,
		"<Credentials>\n <SecretAccessKey>%s</SecretAccessKey>\n <Region>eu</Region>\n</Credentials>",
	} {
		want := fmt.Sprintf(layout, "(hidden)")
		for _, secret := range []string{"secret", "SE CRET: a=b", "<![CDATA[SE<CR>ET]]>", "(hidden)"} {
			assert.Equal(t, want, redact.String(fmt.Sprintf(layout, secret)))
		}
	}
}

func TestJSONStaysJSON(t *testing.T) {
	assert.JSONEq(t, `{"password":"(hidden)","a":{"token":"(hidden)"},"credentials":"(hidden)","secret":null,"id":1}`,
		redact.String(`{"password":1234,"a":{"token":12},"credentials":{"a":["}"]},"secret":null,"id":1}`))
}

func TestSecretsAsGoPrintsThem(t *testing.T) {
	type login struct {
		User, Password string
		PrivateKey     []byte
		Headers        http.Header
		Extra          map[string]any
		Zone           string
	}
	request := httptest.NewRequest(http.MethodGet, "/me", nil)
	request.SetBasicAuth("ann", "SECRET")
	request.AddCookie(&http.Cookie{Name: "session", Value: "SECRET"})
	request.Header.Set("X-Goog-Api-Key", "SECRET")
	request.Header.Set("Zone", "north")
	value := login{"ann", "SECRET", []byte{222}, request.Header, map[string]any{"token": "SECRET"}, "north"}
	dump, err := httputil.DumpRequest(request, false)
	require.NoError(t, err)
	encoded, err := json.MarshalIndent(value, "", " ")
	require.NoError(t, err)
	for _, text := range []string{
		fmt.Sprintf("%+v", &value), fmt.Sprintf("%#v", value), fmt.Sprintf("%q", request.Header), fmt.Sprint(request),
		string(dump), fmt.Sprintf("%q", dump), string(encoded), fmt.Sprintf("%q", encoded),
	} {
		got := redact.String(text)
		assert.NotRegexp(t, `SECRET|YW5u|\[222|0xde|3g==`, got)
		assert.Contains(t, got, "north")
	}
}

func TestProseAfterTheNameOfASecretStays(t *testing.T) {
	for _, text := range []string{
		"cannot refresh token: oauth2: timed out",
		"invalid token: malformed",
		"get token: 401 Unauthorized",
		"read secret: /etc/app/key: no such file",
		`unexpected token: "}" at line 3`,
		"- password: must have at least 8 characters\n- X-Api-Key: is required\n- api_key: required",
		"- authorization: is not a known field",
		`field "password": is too short`,
		`{"message":"bad signature: mismatch"}`,
		"arn:aws:secretsmanager:eu-west-1:1:secret:db-2 and http://auth-token:8080/x",
		"dial tcp my-secret:443: refused",
		"{User:ann Password: Token:<nil> NextPageToken:abc}",
		"thinking.signature: Field required",
		"get secret: AccessDeniedException: not allowed",
		"refresh token: HTTP 401",
		"- access_token: Required",
		"get token: GET https://a.test/b: 401 Bad credentials",
		"update password: ERROR: duplicate key (SQLSTATE 23505)",
		"get token: unauthorized_client",
		"reset password: user_id is required",
		"token: can't be blank; csrf_token: mismatch",
		"get token: 已过期",
		"no token provided: set one first",
		"send Bearer <token> in <b>every</b> request",
		"<NextToken>abc</NextToken><Token></Token><HasPassword>true</HasPassword>",
		`failed to get token: {"error":"invalid_client"}`,
		`{"errors":{"password":["is too short (minimum is 8 characters)"],"token":"must be a UUID"}}`,
		`{"password":["This field is required."]}`,
		`send a Bearer token; WWW-Authenticate: Bearer realm="api"`,
	} {
		assert.Equal(t, text, redact.String(text))
	}
}

func FuzzString(f *testing.F) {
	f.Add(`{"token":[\"a\"], Password:b Cookie: a="b"; 'secret':`)
	f.Fuzz(func(t *testing.T, text string) {
		assert.NotContains(t, redact.String(`{"password":"<SECRET>"}`+strings.ReplaceAll(text, "<", "")), "<SECRET>")
	})
}
