package aws

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/stretchr/testify/assert"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/testdata/libraries/internal/check"
)

// serve returns the tools of a service that always gives this reply, and where it stores the last request.
func serve(t *testing.T, status int, reply string) (*runtime.Toolset, *string) {
	request := new(string)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, received *http.Request) {
		body, _ := io.ReadAll(received.Body)
		*request = received.Header.Get("X-Amz-Target") + " " + string(body)
		w.WriteHeader(status)
		_, _ = io.WriteString(w, reply)
	}))
	t.Cleanup(server.Close)
	// The default credentials would probe a metadata address.
	dummy := sdk.CredentialsProviderFunc(func(context.Context) (sdk.Credentials, error) {
		return sdk.Credentials{AccessKeyID: "dummy", SecretAccessKey: "dummy"}, nil
	})
	return NewTools(sqs.New(sqs.Options{Region: "test", BaseEndpoint: &server.URL, Credentials: dummy})), request
}

func TestTheInputIsTheArguments(t *testing.T) {
	const page = `{"NextToken":"2","QueueUrls":["orders"]}`
	tools, request := serve(t, http.StatusOK, page)
	assert.JSONEq(t, page, check.Runs(t, tools, "list_queues", `{"MaxResults":1}`))
	assert.Equal(t, `AmazonSQS.ListQueues {"MaxResults":1}`, *request)
}

func TestAnOutputOfMetadataAloneIsASuccess(t *testing.T) {
	tools, _ := serve(t, http.StatusOK, "")
	assert.JSONEq(t, `{"ResultMetadata":{}}`, check.Runs(t, tools, "delete_queue", `{"QueueUrl":"orders"}`))
}

func TestTheModelReadsTheErrorOfTheService(t *testing.T) {
	tools, _ := serve(t, http.StatusBadRequest, `{"__type":"com.amazonaws.sqs#QueueDoesNotExist","message":"No queue."}`)
	result := tools.Dispatch(t.Context(), runtime.Call{Name: "delete_queue", Arguments: `{"QueueUrl":"orders"}`})
	assert.Equal(t, runtime.Failed, result.Outcome)
	assert.Contains(t, result.Content, "QueueDoesNotExist: No queue.")
}

func TestOnlyTheRequiredMembersAreRequired(t *testing.T) {
	tools, request := serve(t, http.StatusOK, "{}")
	check.Runs(t, tools, "receive_message", `{"QueueUrl":"orders"}`)
	assert.Equal(t, `AmazonSQS.ReceiveMessage {"QueueUrl":"orders"}`, *request)
	assert.Contains(t, check.Refused(t, tools, "receive_message", `{}`), "QueueUrl: is required")
}
