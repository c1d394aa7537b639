package redact_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime/internal/redact"
)

func get(address string) error { return &url.Error{Op: "Get", URL: address, Err: io.EOF} }

func parse(address string) error {
	_, err := url.Parse(address)
	return err
}

func TestText(t *testing.T) {
	const spaced = "https://a.test/?q=New York&key=SECRET"
	for _, c := range []struct {
		err  error
		want string
	}{
		{get("https://ann:SECRET@a.test/p?key=SECRET#SECRET"), `Get "https://a.test/p": EOF`},
		{get("https://a.test?email=a@b.test&key=SECRET"), `Get "https://a.test": EOF`},
		{get("https://a.test/@scope/Иркутск"), `Get "https://a.test/@scope/Иркутск": EOF`},
		{get(`https://a.test/?q="x"&key=SECRET`), `Get "https://a.test/": EOF`},
		{get("/next?key=SECRET"), `Get "/next": EOF`},
		{get("ann:SECRET@a.test/p"), `Get "(hidden)": EOF`},
		{get("https://ann:12/SECRET@a.test"), `Get "(hidden)": EOF`},
		{get(""), `Get "": EOF`},
		{parse("https://ann:SECRET/1@a.test"), `parse "(hidden)": invalid port after host`},
		{parse("https://ann:%SECRET@a.test"), `parse "(hidden)": invalid URL escape`},
		{fmt.Errorf("at %s: %w", spaced, get(spaced)), `at https://a.test/: Get "https://a.test/": EOF`},
		{fmt.Errorf("flat: %s", get(spaced).Error()), `flat: Get "https://a.test/": EOF`},
		{
			fmt.Errorf("at https://a.test?k=1SECRET: %w",
				errors.Join(get("https://a.test?k=1"), get("https://a.test?k=1SECRET"))),
			"at https://a.test: Get \"https://a.test\": EOF\nGet \"https://a.test\": EOF",
		},
		{
			&url.Error{Op: "Post", URL: "https://a.test?key=SECRET", Err: get("https://b.test?key=SECRET")},
			`Post "https://a.test": Get "https://b.test": EOF`,
		},
		{errors.New("sign in at https://a.test/login?next=cart"), "sign in at https://a.test/login?next=cart"},
		{errors.New(`cannot parse "when?": not a date`), `cannot parse "when?": not a date`},
	} {
		assert.Equal(t, c.want, redact.Text(c.err))
	}
}

func TestErrorsOfARealClient(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/loop":
			w.Header().Set("Location", "/loop?token=SECRET")
		case "/malformed":
			w.Header().Set("Location", "/%zz?token=SECRET")
		case "/moved":
			w.Header().Set("Location", "/dropped?token=SECRET")
		default:
			panic(http.ErrAbortHandler)
		}
		w.WriteHeader(http.StatusFound)
	}))
	defer server.Close()
	for path, cause := range map[string]string{
		"/loop": "stopped after", "/malformed": "Location header", "/moved": "EOF", "/dropped": "EOF",
	} {
		address := strings.Replace(server.URL, "//", "//ann:SECRET@", 1) + path + "?key=SECRET"
		_, err := server.Client().Get(address) //nolint:bodyclose // There is no open body after an error.
		require.ErrorContains(t, err, "SECRET")
		text := redact.Text(fmt.Errorf("fetching %s: %w", address, err))
		assert.NotContains(t, text, "SECRET")
		assert.Contains(t, text, "fetching "+server.URL+path+": ")
		assert.Contains(t, text, cause)
	}
}
