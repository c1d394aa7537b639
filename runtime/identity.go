package runtime

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/toolgen/toolgen/runtime/internal/host"
)

// hostRecord says whom a paused call was made for. Its hashes are salted with the call's key.
type hostRecord struct {
	// Identity has a hash of the value of each from= function of the tool, except those marked varies. It is nil until
	// the call has paused.
	Identity map[string]string `json:"identity,omitzero"`
	// HostValues takes the place of Identity in a turn from format 2. It is one hash of all the values that the call
	// used.
	HostValues string `json:"host_values,omitempty"`
}

func (r hostRecord) isTaken() bool { return r.Identity != nil || r.HostValues != "" }

// identity returns the from= values that say whom a bound call is for.
func (j *job) identity(ctx context.Context) []host.Value {
	if binding, ok := j.binding.(hostBinding); ok {
		return binding.Identity(withCall(ctx, &j.call))
	}
	return nil
}

// newHostRecord records a bound call's identity. The failure of a from= function is recorded too. A call that does not
// need the function's value can then resume for a user for whom the function fails again.
func newHostRecord(ctx context.Context, j *job) hostRecord {
	record := hostRecord{Identity: map[string]string{}}
	for _, value := range j.identity(ctx) {
		record.Identity[value.Function] = host.Hash(j.call.Key, value)
	}
	return record
}

// confirm returns an error unless the call is for the recorded user. A valid call must have been filled first.
func (r hostRecord) confirm(ctx context.Context, j *job) error {
	if binding, ok := j.binding.(hostBinding); ok && r.HostValues != "" {
		if j.filledIn == nil || r.HostValues == host.Hash(j.call.Key, binding.Filled()...) {
			return nil
		}
		// The hash cannot say which value differs, so the call goes on only if every value is marked varies.
		if identity := j.identity(ctx); len(identity) > 0 {
			return hostChangedError(j, identity...)
		}
		return nil
	}
	if r.Identity == nil {
		return nil
	}
	for _, value := range j.identity(ctx) {
		switch {
		case r.Identity[value.Function] == host.Hash(j.call.Key, value):
		case value.Err != nil:
			return &fillError{fmt.Errorf("%s: %w", value.Function, value.Err)}
		default:
			return hostChangedError(j, value)
		}
	}
	return nil
}

// hostChangedError says that one of these values differs.
func hostChangedError(j *job, values ...host.Value) error {
	var fields []string
	for _, value := range values {
		fields = append(fields, value.Name())
	}
	return &hostChange{tool: j.tool.Name, fields: cmp.Or(strings.Join(fields, " or "), "a from= value")}
}

// hostChange is an [ErrHostChanged] with the details that are for the application alone.
type hostChange struct{ tool, fields string }

func (e *hostChange) Error() string {
	return fmt.Sprintf("%v: in the call of %s, %s; continue as the user whom the call was made for, "+
		"or add the keyword varies if the value is no identity", ErrHostChanged, e.tool, e.fields)
}

func (e *hostChange) Unwrap() error { return ErrHostChanged }
