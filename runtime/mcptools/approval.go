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
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf16"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/toolgen/toolgen/runtime"
)

const (
	// questionKey names our question among a result's input requests.
	questionKey = "approval"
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
	case options == nil || options.Secret == nil && options.Claims == nil:
		return processApprover, nil
	case len(options.Secret) < 32:
		return nil, fmt.Errorf("ServerOptions.Secret has %d bytes; it needs at least 32", len(options.Secret))
	case options.Claims == nil:
		return nil, errors.New("ServerOptions.Secret needs Claims, or each process could use the same approval once")
	}
	return &approver{secret: bytes.Clone(options.Secret), claims: options.Claims}, nil
}

// ask returns the question for the client's user, or a refusal if the client
// has no way to put it.
func (a *approver) ask(request *mcp.CallToolRequest, callID, title string, needed *runtime.ApprovalError) *mcp.CallToolResult {
	if !showsForms(request.ClientCapabilities()) {
		return refusal(fmt.Errorf("%w, because this client cannot ask its user (it has no form elicitation)", needed))
	}
	message := "Allow " + title + " to run?\n\n"
	if needed.Reason != "" {
		message += needed.Reason + "\n\n"
	}
	question := &mcp.ElicitParams{
		Mode:            "form",
		Message:         message + "Arguments: " + legible(argumentsOf(request)),
		RequestedSchema: json.RawMessage(`{"type":"object","properties":{}}`),
	}
	return &mcp.CallToolResult{
		InputRequests: mcp.InputRequestMap{questionKey: question},
		RequestState:  a.ticket(request, callID, time.Now().Add(answerTime).Unix()),
	}
}

func showsForms(client *mcp.ClientCapabilities) bool {
	// A client that names no mode has forms, which were once the only mode.
	return client != nil && client.Elicitation != nil && (client.Elicitation.Form != nil || client.Elicitation.URL == nil)
}

// ticket ties a question to one call: its tool, its arguments and its caller.
func (a *approver) ticket(request *mcp.CallToolRequest, callID string, expiry int64) string {
	user := ""
	if request.Extra != nil && request.Extra.TokenInfo != nil {
		user = request.Extra.TokenInfo.UserID
	}
	mac := hmac.New(sha256.New, a.secret)
	fmt.Fprintf(mac, "%q %d %q %q %q %s", callID, expiry, user, request.Session.ID(), request.Params.Name, argumentsOf(request))
	return fmt.Sprintf("%s.%d.%x", callID, expiry, mac.Sum(nil))
}

// argumentsOf returns a call's arguments without white space.
func argumentsOf(request *mcp.CallToolRequest) string {
	return cmp.Or(gjson.GetBytes(request.Params.Arguments, "@ugly").Raw, "{}")
}

func answerIn(request *mcp.CallToolRequest) (*mcp.ElicitResult, bool) {
	answer, _ := request.Params.InputResponses[questionKey].(*mcp.ElicitResult)
	return answer, answer != nil
}

// redeem spends the ticket of an answered question. If the answer is yes, it
// returns the id that the call had when it was asked about.
func (a *approver) redeem(ctx context.Context, request *mcp.CallToolRequest, answer *mcp.ElicitResult) (callID string, err error) {
	ticket := request.Params.RequestState
	callID, rest, _ := strings.Cut(ticket, ".")
	rest, _, _ = strings.Cut(rest, ".")
	expiry, err := strconv.ParseInt(rest, 10, 64)
	if err != nil || !hmac.Equal([]byte(ticket), []byte(a.ticket(request, callID, expiry))) {
		return "", errors.New("the approval was not asked for this call, or not by this server; make the call again")
	}
	if time.Now().Unix() >= expiry {
		return "", errors.New("the approval came too late; make the call again")
	}
	sum := sha256.Sum256([]byte(ticket))
	if err := a.claims.Claim(ctx, hex.EncodeToString(sum[:16])); errors.Is(err, runtime.ErrClaimed) {
		return "", &maskedError{"this request for approval was already answered, and an answer counts once", err}
	} else if err != nil {
		return "", &maskedError{"the approval could not be recorded", err}
	}
	if answer.Action != "accept" {
		return "", fmt.Errorf("%w: the user did not approve it", runtime.ErrDeclined)
	}
	return callID, nil
}

// refusal is the reply to a call that did not get its approval.
func refusal(err error) *mcp.CallToolResult {
	reply := new(mcp.CallToolResult)
	reply.SetError(err)
	reply.Content = []mcp.Content{&mcp.TextContent{Text: "Error: " + err.Error() + "\nThe tool did not run."}}
	return reply
}

// maskedError has a text for the model, and a cause that only the host reads.
type maskedError struct {
	text  string
	cause error
}

func (e *maskedError) Error() string { return e.text }
func (e *maskedError) Unwrap() error { return e.cause }

var escapeOrNonASCII = regexp.MustCompile(`\\u[0-9a-fA-F]{4}|\\.|[^ -~]`)

// legible respells compact JSON for a person. Letters are shown as letters, and
// characters that are invisible or could rearrange the text as escapes.
func legible(text string) string {
	return escapeOrNonASCII.ReplaceAllStringFunc(text, func(match string) string {
		r := []rune(match)[0]
		if digits, ok := strings.CutPrefix(match, `\u`); ok {
			code, _ := strconv.ParseUint(digits, 16, 16) // The pattern matched four digits.
			r = rune(code)
		}
		switch {
		case unicode.IsPrint(r) && r != '"' && r != '\\':
			return string(r)
		case match[0] == '\\':
			return match
		}
		escaped := ""
		for _, unit := range utf16.AppendRune(nil, r) {
			escaped += fmt.Sprintf(`\u%04x`, unit)
		}
		return escaped
	})
}

// recentClaims is a [runtime.Claimer] that forgets a claim some time after its
// ticket has expired.
type recentClaims struct {
	mu           sync.Mutex
	newer, older map[string]bool
	rotated      time.Time
}

func (c *recentClaims) Claim(_ context.Context, id string) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if time.Since(c.rotated) > 2*answerTime {
		c.newer, c.older, c.rotated = map[string]bool{}, c.newer, time.Now()
	}
	if c.newer[id] || c.older[id] {
		return runtime.ErrClaimed
	}
	c.newer[id] = true
	return nil
}
