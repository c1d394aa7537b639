package redact_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/toolgen/toolgen/runtime/internal/redact"
)

func TestCredentialsGoAndTheRestStays(t *testing.T) {
	for text, want := range map[string]string{
		"at postgres://app:SECRET@db:5432/shop: refused":         "at postgres://db:5432/shop: refused",
		"mongodb+srv://app:S/E@C#R?ET@a.test,b.test/x failed":    "mongodb+srv://a.test,b.test/x failed",
		"amqp://app:12/SECRET@mq/ down":                          "amqp://mq/ down",
		"redis://:SECRET@[::1]:6379":                             "redis://[::1]:6379",
		"clone https://SECRET@git.test/a.git":                    "clone https://git.test/a.git",
		"smtp://me@a.test:SECRET@mail.test:587":                  "smtp://mail.test:587",
		`{"url":"mysql:\/\/a:SECRET@db","to":"b@c.test"}`:        `{"url":"mysql:\/\/db","to":"b@c.test"}`,
		"open app:SECRET@tcp(db:3306)/shop: refused":             "open (hidden)@tcp(db:3306)/shop: refused",
		"open app:SE@CR:ET@/shop":                                "open (hidden)@/shop",
		"open app:SE://CRET@unix(/tmp/db)/shop":                  "",
		"open app:SECRET@account/db?warehouse=w":                 "open (hidden)@account/db?warehouse=w",
		"jdbc:oracle:thin:scott/SECRET@db:1521:orcl":             "",
		"host=db user=app password=SE&CR;ET dbname=shop":         "host=db user=app password=(hidden) dbname=shop",
		`host=db password = 'SE CR\'ET' sslpassword=SECRET`:      "host=db password = (hidden) sslpassword=(hidden)",
		"Server=db;User Id=sa;Password=SE CRET;Encrypt=1 failed": "Server=db;User Id=sa;Password=(hidden);Encrypt=1 failed",
		"Driver={x};PWD={SE;CRET};UID=sa":                        "Driver={x};PWD=(hidden);UID=sa",
		"AccountName=a;AccountKey=SECRET==;Suffix=b":             "AccountName=a;AccountKey=(hidden);Suffix=b",
		"jdbc:postgresql://db/x?user=a&password=SECRET&ssl=1":    "jdbc:postgresql://db/x?user=a&password=(hidden)&ssl=1",
		"s3://b/f?X-Amz-Signature=SECRET&v=1&sig=SECRET":         "s3://b/f?X-Amz-Signature=(hidden)&v=1&sig=(hidden)",
		"https://a.test/?key=SECRET#access_token=SECRET failed":  "https://a.test/?key=(hidden)#access_token=(hidden) failed",
		"Password=SE CRET;User Id=sa failed":                     "Password=(hidden);User Id=sa failed",
		"cut short: password='SE CRET":                           "cut short: password=(hidden)",
		`"https://a.test/?a=1\u0026key=SECRET"`:                  `"https://a.test/?a=1\u0026key=(hidden)"`,
		`"postgres://app:SE\"CRET@db"`:                           `"postgres://db"`,
		"open scott/SECRET@db:1521/orcl: refused":                "open (hidden)@db:1521/orcl: refused",
		"cache:6379,password=SECRET":                             "cache:6379,password=(hidden)",
		"https://api.telegram.org/bot12:SECRET/getMe":            "https://api.telegram.org/bot(hidden)/getMe",
		"https://hooks.slack.com/services/T1/B2/SECRET: 404":     "https://hooks.slack.com/services/(hidden): 404",
		"private_key='BEGIN\nSECRET' is bad":                     "private_key=(hidden) is bad",
		`line 2: api_key = SECRET token = "SECRET"`:              "line 2: api_key = (hidden) token = (hidden)",
		`{:password=>"SECRET"}`:                                  `{:password=>(hidden)}`,
		"dsn:password=SECRET":                                    "dsn:password=(hidden)",
	} {
		got := redact.String(text)
		assert.NotContains(t, got, "CRET", text)
		if want != "" {
			assert.Equal(t, want, got)
			assert.Equal(t, want, redact.String(got), "a second pass changes nothing")
		}
	}
}

func TestTextWithoutCredentialsIsUnchanged(t *testing.T) {
	for _, text := range []string{
		"see https://help.test/errors?code=42&page_token=abc",
		"http://localhost:8080/users/ann@a.test and http://[::1]:80/@b",
		"https://a.test/@scope/name and https://a.test?to=b@c.test",
		"write to mailto:help@a.test, or owner:ann@a.test",
		"max_tokens=5 is too low; the password is wrong; sort key=name",
		"unexpected token = EOF, and token == nil, in signature = func()",
		"UPDATE users SET password = $1, token=? WHERE has_password=false AND password == hash",
		"build:example.test/lib@v1.2.3/a.go:12: undefined",
		"git@git.test:team/repo.git and @scope/name@1.2.3",
		"pull docker.io/library/go:1.26@sha256:0123",
	} {
		assert.Equal(t, text, redact.String(text))
	}
}

// BenchmarkHugeError shows that the time grows in step with the text, whatever that is made of.
func BenchmarkHugeError(b *testing.B) {
	for name, piece := range map[string]string{
		"page":     `<a href="https://a.test/%d?q=1" class="mail">ann@a.test</a> is the one to ask. `,
		"unclosed": "password={%d ",
		"members":  `{"token":"%d","page":{Token: is wrong, Secret:[a]}}`,
		"chain":    "token:token: 'token':%d:",
		"elements": "<token>%d</token></token><token>",
		"oneWord":  "app:%d@",
		"requests": `Get "https://a.test/?key=%d": EOF` + "\n",
	} {
		for _, times := range []int{1, 10} {
			var text strings.Builder
			for i := 0; text.Len() < times*100_000; i++ {
				fmt.Fprintf(&text, piece, i)
			}
			err := errors.New(text.String())
			b.Run(fmt.Sprintf("input=%s/with=x%d", name, times), func(b *testing.B) {
				b.SetBytes(int64(text.Len()))
				for b.Loop() {
					redact.Text(err)
				}
			})
		}
	}
}
