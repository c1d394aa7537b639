package mcptools

import (
	"bytes"
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
)

const (
	// questionKey names our question among a result's input requests.
	questionKey = "approval"
	// approvalForm has one box that the user must tick. A client may accept a form without fields by itself, and
	// would fill in a default by itself too.
	approvalForm = `{"type":"object","required":["` + approvalField + `"],` +
		`"properties":{"` + approvalField + `":{"type":"boolean","title":"Allow this call"}}}`
	approvalField = "approve"
	// answerTime is how long a person has to answer.
	answerTime = time.Hour
)

// approver asks for approval and checks the answers. The client repeats the call
// with its answer and a ticket that we signed, so nothing is stored for a
// question that is never answered. For a client on an older revision, the SDK
// asks and repeats the call itself.
type approver struct {
	secret []byte
	claims runtime.Claimer
}

// processApprover is shared because a server is often built anew for each request.
var processApprover = &approver{secret: []byte(rand.Text() + rand.Text()), claims: new(recentClaims)}

func newApprover(options *ServerOptions) (*approver, error) {
	switch {
	case options.Secret == nil && options.Claims == nil:
		return processApprover, nil
	case len(options.Secret) < 32:
		return nil, fmt.Errorf("ServerOptions.Secret has %d bytes; it needs at least 32", len(options.Secret))
	case options.Claims == nil:
		return nil, errors.New("ServerOptions.Secret needs Claims, or each process could use the same approval once")
	}
	return &approver{secret: bytes.Clone(options.Secret), claims: options.Claims}, nil
}

// ticket ties a question to one call. It travels through the client as its six
// fields with spaces between them.
type ticket struct {
	callID    string
	expiry    int64  // In Unix time.
	shown     string // The fingerprint of the call that the user was shown.
	identity  string // The fingerprint of the from= values that say whom the call is for.
	values    string // A fingerprint of each of those values, only to name one that has changed.
	signature string
}

// String returns the ticket as the client gets it.
func (t ticket) String() string {
	return fmt.Sprint(t.callID, " ", t.expiry, " ", t.shown, " ", t.identity, " ", t.values, " ", t.signature)
}

func parseTicket(text string) (t ticket, ok bool) {
	_, err := fmt.Sscan(text, &t.callID, &t.expiry, &t.shown, &t.identity, &t.values, &t.signature)
	return t, err == nil
}

// ask returns the question for the client's user, or the reason why it cannot be put.
func (a *approver) ask(
	ctx context.Context, call *servedCall, needed *runtime.ApprovalError,
) (*mcp.CallToolResult, error) {
	if !showsForms(call.request.ClientCapabilities()) {
		return nil, errors.New("this client cannot ask its user (it has no form elicitation)")
	}
	t := ticket{callID: call.ID, expiry: time.Now().Add(answerTime).Unix()}
	t.shown, t.identity = a.fingerprints(needed.Call)
	t.values = "-" // A field of a ticket cannot be empty.
	for _, hash := range call.hostHashes(call.ID) {
		t.values += a.sign("value", hash) + "-"
	}
	var err error
	if t.signature, err = a.signature(ctx, call, t); err != nil {
		return nil, err
	}
	form := &mcp.ElicitParams{Mode: "form", Message: question(needed), RequestedSchema: json.RawMessage(approvalForm)}
	reply := &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{questionKey: form}, RequestState: t.String()}
	if wireSize(reply) > maxPayload { // Escapes can make the question far longer than the call was.
		return nil, errors.New("its arguments are too long to show to the user")
	}
	return reply, nil
}

func showsForms(client *mcp.ClientCapabilities) bool {
	if client == nil || client.Elicitation == nil {
		return false
	}
	// A client that names no mode has forms, which were once the only mode.
	return client.Elicitation.Form != nil || client.Elicitation.URL == nil
}

// answerIn returns the user's answer to our question, or nil if the request has none.
func answerIn(request *mcp.CallToolRequest) *mcp.ElicitResult {
	answer, _ := request.Params.InputResponses[questionKey].(*mcp.ElicitResult)
	return answer
}

// redeem spends the ticket of an answered question, and returns it if the answer is yes.
func (a *approver) redeem(ctx context.Context, call *servedCall, answer *mcp.ElicitResult) (ticket, error) {
	t, ok := parseTicket(call.request.Params.RequestState)
	signature, err := a.signature(ctx, call, t)
	switch {
	case err != nil:
		return ticket{}, err
	case !ok || !hmac.Equal([]byte(t.signature), []byte(signature)):
		return ticket{}, errors.New("the approval was not asked for this call, or not by this server; make the call again")
	case time.Now().Unix() >= t.expiry:
		return ticket{}, errors.New("the approval came too late; make the call again")
	}
	switch err := a.claims.Claim(ctx, signature); {
	case errors.Is(err, runtime.ErrClaimed):
		return ticket{}, &maskedError{"this request for approval was already answered, and an answer counts once", err}
	case err != nil:
		return ticket{}, &maskedError{"the approval could not be recorded", err}
	case answer.Action == "accept" && answer.Content[approvalField] == nil:
		return ticket{}, errors.New("the user did not approve it, since the answer lacks the field " + approvalField)
	case answer.Action != "accept" || answer.Content[approvalField] != true:
		return ticket{}, errors.New("the user did not approve it")
	}
	return t, nil
}

var (
	errArgumentsChanged = errors.New("it has changed since it was approved; make the call again")
	errIdentityChanged  = &maskedError{text: errArgumentsChanged.Error(), cause: runtime.ErrHostChanged}
)

// hostChange returns an error that names the from= values that are not what they were when the user was asked.
func (a *approver) hostChange(t ticket, call *servedCall) error {
	var fields []string
	for field, hash := range call.hostHashes(t.callID) {
		if !strings.Contains(t.values, a.sign("value", hash)) {
			fields = append(fields, field)
		}
	}
	slices.Sort(fields)
	return fmt.Errorf("%w: %s; add the keyword varies if the value is no identity",
		runtime.ErrHostChanged, cmp.Or(strings.Join(fields, " and "), "a from= value"))
}

// confirm returns an error unless a call is what the user was asked about. Since the question, the tool's defaults or
// its from= values may have changed, even though the client has sent the same arguments.
func (a *approver) confirm(t ticket, call runtime.BoundCall) error {
	switch shown, identity := a.fingerprints(call); {
	case identity != t.identity:
		return errIdentityChanged
	case shown != t.shown:
		return errArgumentsChanged
	}
	return nil
}

// fingerprints returns one fingerprint of a call's effective arguments, and one of its identifying from= values.
func (a *approver) fingerprints(call runtime.BoundCall) (shown, identity string) {
	id := call.Call.ID
	return a.sign("arguments", id, string(call.JSON())), a.sign("identity", id, call.HostHash(id))
}

// signature binds a ticket to its tool, its arguments and its caller. It covers the claim store too, since another
// store, or an emptied one, would let the ticket be used again.
func (a *approver) signature(ctx context.Context, call *servedCall, t ticket) (string, error) {
	store, err := storeID(ctx, a.claims)
	if err != nil {
		return "", &maskedError{"the record of approvals could not be read", err}
	}
	user := ""
	if extra := call.request.Extra; extra != nil && extra.TokenInfo != nil {
		user = extra.TokenInfo.UserID
	}
	expiry := strconv.FormatInt(t.expiry, 10)
	return a.sign(t.callID, expiry, t.shown, t.identity, t.values,
		store, user, call.request.Session.ID(), call.Name, compact(call.Arguments)), nil
}

// sign returns 32 hexadecimal digits that cannot be worked out without the secret.
func (a *approver) sign(parts ...string) string {
	mac := hmac.New(sha256.New, a.secret)
	fmt.Fprintf(mac, "%q", parts)
	return hex.EncodeToString(mac.Sum(nil)[:16])
}
