package provider

// This file watches a request on its way: it enforces the limits on a reply's size and silence, and keeps what is
// needed to explain a failure.

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"time"

	"github.com/toolgen/toolgen/runtime"
)

const (
	defaultMaxReplyBytes = 64 << 20
	defaultMaxSilence    = 10 * time.Minute
	// patience multiplies the limit on silence before a reply begins, since a model may think or read for a long time.
	patience = 6
	// maxErrorBytes is how much of an error's body is read.
	maxErrorBytes = 1 << 20
)

// replyLimits are the arguments of [WithReplyLimits].
type replyLimits struct {
	maxBytes   int
	maxSilence time.Duration
}

// bytes and silence return the limits in force. A limit that is off is huge, but can be multiplied without overflow.
func (l replyLimits) bytes() int {
	if l.maxBytes < 0 {
		return math.MaxInt / 2
	}
	return min(cmp.Or(l.maxBytes, defaultMaxReplyBytes), math.MaxInt/2)
}

func (l replyLimits) silence() time.Duration {
	if l.maxSilence < 0 {
		return math.MaxInt64 / patience
	}
	return min(cmp.Or(l.maxSilence, defaultMaxSilence), math.MaxInt64/patience)
}

// attempt is what is known of the latest try at a request. An SDK may make several.
type attempt struct {
	request   *http.Request // A service may repeat its credentials in an error.
	progress  time.Time     // When the request was sent, or its last event was read.
	status    int           // An error's status, or else zero.
	errorBody string
}

// Do sends a request with next, which may be the Do method of an [http.Client], and holds the response to the reply's
// limits. It has the shape of the middleware in the SDKs of OpenAI and Anthropic. Pass an error from it, or from an SDK
// that uses it, to [Reply.Explain].
func (r *Reply) Do(request *http.Request, next func(*http.Request) (*http.Response, error)) (*http.Response, error) {
	r.attempt = attempt{request: request, progress: time.Now()}
	ctx, cancel := context.WithCancelCause(request.Context())
	body := &limitedBody{reply: r, ctx: ctx, cancel: cancel}
	body.timer = time.AfterFunc(patience*r.limits.silence(), func() { cancel(errStalled) })
	response, err := next(request.WithContext(ctx))
	body.timer.Stop()
	if err != nil {
		defer cancel(nil)
		return response, body.orStalled(err)
	}
	body.source = cmp.Or[io.ReadCloser](response.Body, http.NoBody)
	// Closing the body also ends a read from a transport that does not watch the context.
	body.stopWatching = context.AfterFunc(ctx, func() { _ = body.source.Close() })
	if response.Body = body; response.StatusCode >= http.StatusBadRequest {
		r.keepError(response)
	}
	return response, nil
}

// keepError reads the start of an error's body, and leaves a copy for the SDK.
func (r *Reply) keepError(response *http.Response) {
	received := r.received
	text, _ := io.ReadAll(io.LimitReader(response.Body, maxErrorBytes)) // The status says enough if the body breaks off.
	_ = response.Body.Close()
	response.Body = io.NopCloser(bytes.NewReader(text))
	r.attempt.status, r.attempt.errorBody, r.received = response.StatusCode, string(text), received
	if failure := r.parseError(response.StatusCode, string(text), nil); !failure.Temporary &&
		response.StatusCode >= http.StatusInternalServerError && response.Header != nil {
		response.Header.Set("X-Should-Retry", "false") // The SDKs read this, and would otherwise retry in vain.
	}
}

var errStalled = fmt.Errorf("%w: the service sent nothing for too long", runtime.ErrReplyLimit)

// limitedBody is a response's body that fails when it grows too large or stalls.
type limitedBody struct {
	reply        *Reply
	source       io.ReadCloser
	ctx          context.Context
	cancel       context.CancelCauseFunc
	timer        *time.Timer // It runs only during a read, so a slow consumer of the deltas does not count.
	stopWatching func() bool
	begun        bool
}

func (b *limitedBody) Read(p []byte) (int, error) {
	r := b.reply
	wait := patience*r.limits.silence() - time.Since(r.attempt.progress)
	if wait <= 0 {
		return 0, b.stalled()
	}
	if b.begun {
		wait = min(wait, r.limits.silence())
	}
	b.timer.Reset(wait)
	n, err := b.source.Read(p)
	b.timer.Stop()
	b.begun = b.begun || n > 0

	limit := r.limits.bytes()
	if r.streamed {
		limit *= 2
	}
	if r.received += n; r.received > limit {
		return 0, fmt.Errorf("%w: the reply has more than %d bytes; see provider.WithReplyLimits",
			runtime.ErrReplyLimit, limit)
	}
	if err != nil && (!isEnd(err) || b.ctx.Err() != nil) {
		if err = b.orStalled(err); !errors.Is(err, errStalled) {
			err = r.connectionError(http.StatusOK, err)
		}
	}
	return n, err
}

// isEnd reports whether a body has ended properly. A broken connection may wrap io.EOF, so errors.Is would not do.
func isEnd(err error) bool { return err == io.EOF } //nolint:errorlint // See above.

func (b *limitedBody) Close() error {
	b.stopWatching()
	defer b.cancel(nil)
	return b.source.Close()
}

// orStalled returns the error of a stall if that is what caused err.
func (b *limitedBody) orStalled(err error) error {
	if errors.Is(context.Cause(b.ctx), errStalled) {
		return b.stalled()
	}
	return err
}

func (b *limitedBody) stalled() error {
	silence := b.reply.limits.silence()
	return &runtime.ServiceError{Err: errStalled, Temporary: true, Message: fmt.Sprintf(
		"the reply stalled: it was silent for %v, or made no progress for %v; see provider.WithReplyLimits",
		silence, patience*silence)}
}
