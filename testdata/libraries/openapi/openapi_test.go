package openapi

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/testdata/libraries/internal/check"
	"github.com/toolgen/toolgen/testdata/libraries/openapi/pets"
)

type reply struct {
	status            int
	contentType, body string
}

// serve returns the tools of a service that always gives this reply, and where it stores the last request.
func serve(t *testing.T, r reply) (*runtime.Toolset, *string) {
	request := new(string)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, received *http.Request) {
		body, _ := io.ReadAll(received.Body)
		*request = received.Method + " " + received.RequestURI + " " + string(body)
		w.Header().Set("Content-Type", r.contentType)
		w.Header().Set("Set-Cookie", "session=dummy")
		w.WriteHeader(r.status)
		_, _ = io.WriteString(w, r.body)
	}))
	t.Cleanup(server.Close)
	client, err := pets.NewClientWithResponses(server.URL)
	require.NoError(t, err)
	return NewTools(client), request
}

const (
	jsonType = "application/json"
	rex      = `{"born":"2020-02-29","chip":"77","keeper":"ada@example.com","name":"Rex"}`
)

func TestASuccessGivesTheValueOfItsStatus(t *testing.T) {
	for _, c := range []struct {
		tool, arguments, request string
		reply                    reply
		want                     string
	}{
		{"get_pet", `{"id":7}`, "GET /pets/7 ", reply{203, jsonType, rex}, rex},
		{"list_pets", `{"limit":1}`, "GET /pets?limit=1 ", reply{200, jsonType, "[" + rex + "]"}, `[{"name":"Rex"}]`},
		{"add_pet", rex, "POST /pets " + rex, reply{201, jsonType, rex}, `{"born":"2020-02-29","name":"Rex"}`},
		{"add_pet", rex, "POST /pets " + rex, reply{202, "application/vnd.api+json", `{"job":4}`}, `{"job":4}`},
	} {
		tools, request := serve(t, c.reply)
		assert.JSONEq(t, c.want, check.Runs(t, tools, c.tool, c.arguments))
		assert.Equal(t, c.request, *request)
	}
}

func TestOtherReplies(t *testing.T) {
	const withheld = "bytes that is not shown"
	for _, c := range []struct {
		tool, arguments string
		reply           reply
		outcome         runtime.Outcome
		want            string
	}{
		{"delete_pet", `{"id":7}`, reply{204, "", ""}, runtime.Succeeded, "OK"},
		{"delete_pet", `{"id":7}`, reply{202, jsonType, `{"job":4}`}, runtime.Succeeded, `{"job":4}`},
		{"get_pet", `{"id":7}`, reply{200, "image/png", "\x89PNG"}, runtime.Succeeded, "4 bytes that is not text"},
		{"get_pet", `{"id":7}`, reply{200, "text/plain", "A dog."}, runtime.Succeeded, "A dog."},
		// These hold the fields that keep= leaves out.
		{"list_pets", `{}`, reply{200, "text/plain", "[" + rex + "]"}, runtime.Succeeded, withheld},
		{"add_pet", rex, reply{200, jsonType, rex}, runtime.Succeeded, withheld},
		{"list_pets", `{}`, reply{200, "text/csv", "name,chip\nRex,77"}, runtime.Succeeded, withheld},
		{"add_pet", rex, reply{409, "text/yaml", "chip: 77"}, runtime.Failed, withheld},
		{"add_pet", rex, reply{409, jsonType, rex}, runtime.Failed, `409: {"born":"2020-02-29","name":"Rex"}`},
		{"add_pet", rex, reply{422, jsonType, `{"detail":"too old"}`}, runtime.Failed, `422: {"detail":"too old"}`},

		{"delete_pet", `{"id":7}`, reply{500, "", ""}, runtime.Failed, "HTTP status 500: (no body)"},
		{"delete_pet", `{"id":7}`, reply{304, "", ""}, runtime.Failed, "HTTP status 304"},
		{"list_pets", `{}`, reply{403, jsonType, `{"detail":"not yours"}`}, runtime.Failed, `403: {"detail":"not yours"}`},
	} {
		tools, _ := serve(t, c.reply)
		result := tools.Dispatch(t.Context(), runtime.Call{Name: c.tool, Arguments: c.arguments})
		assert.Equal(t, c.outcome, result.Outcome, c)
		assert.Contains(t, result.Content, c.want)
	}
}

func TestAWriteThatBecameAGetIsNoSuccess(t *testing.T) {
	for status, outcome := range map[int]runtime.Outcome{
		301: runtime.Failed, 302: runtime.Failed, 303: runtime.Succeeded, 307: runtime.Succeeded, 308: runtime.Succeeded,
	} {
		mux := http.NewServeMux()
		mux.Handle("/pets/7", http.RedirectHandler("/next", status))
		mux.Handle("/next", http.RedirectHandler("/last", http.StatusTemporaryRedirect))
		mux.HandleFunc("/last", func(http.ResponseWriter, *http.Request) {})
		server := httptest.NewServer(mux)
		t.Cleanup(server.Close)
		client, err := pets.NewClientWithResponses(server.URL)
		require.NoError(t, err)

		tools := NewTools(client)
		result := tools.Dispatch(t.Context(), runtime.Call{Name: "delete_pet", Arguments: `{"id":7}`})
		assert.Equal(t, outcome, result.Outcome, "%d: %s", status, result.Content)
		assert.NoError(t, tools.Dispatch(t.Context(), runtime.Call{Name: "get_pet", Arguments: `{"id":7}`}).Err)
	}
}

func TestNullClearsAValueAndAbsenceLeavesIt(t *testing.T) {
	for arguments, want := range map[string]string{`{}`: "left", `{"age":null}`: "cleared", `{"age":3}`: "set to 3"} {
		assert.Equal(t, want, check.Runs(t, NewTools(nil), "patch_pet", arguments))
	}
	assert.Contains(t, check.Refused(t, NewTools(nil), "patch_pet", `{"age":"old"}`), "age: must be an integer")
}

func TestFormatsAreChecked(t *testing.T) {
	tools, _ := serve(t, reply{})
	refusal := check.Refused(t, tools, "add_pet", `{"name":"Rex","born":"May","keeper":"Ada"}`)
	assert.Contains(t, refusal, "born: must be a date")
	assert.Contains(t, refusal, "keeper: must be an email address")
}
