package openaitools

import "github.com/tidwall/gjson"

// attempt identifies one try at a turn, as far as a stream shows it.
type attempt struct {
	id       string // The id of the response.
	openings int    // How often the stream has named the role anew since the turn began.
}

// attempts follows a stream's tries. A gateway that retries starts the stream again, usually under a new id, and the
// calls of both tries must not all run. Other gateways give each chunk an id of its own, so a new id proves nothing.
type attempts struct {
	current attempt
	changed bool // The latest chunk has another id than the one before.
	stable  bool // Two chunks in a row have had one id.
	hadRole bool // The last delta named the role.
	// candidateID is the new id of a chunk that may have begun another try, at a time when ids were not yet known to be
	// stable. The next chunk confirms the new try if it has the same id.
	candidateID string
}

// noteID records the id of the next chunk.
func (a *attempts) noteID(id string) {
	a.changed = id != "" && a.current.id != "" && id != a.current.id
	if id != "" {
		a.stable, a.current.id = a.stable || id == a.current.id, id
	}
}

// trackAttempt updates the attempts with the next choice, and reports whether the choice starts another try. It does
// if a new response names the role again, or if a call starts in the place of an earlier try's call.
func (r *chatReader) trackAttempt(choice *chatChoice) (restarted bool) {
	a := &r.attempts
	hasRole, hadRole := choice.delta.Get("role").Str != "", a.hadRole
	a.hadRole = hasRole
	if a.candidateID != "" && a.candidateID == a.current.id && a.stable {
		a.candidateID = ""
		return true
	}
	if r.started && hasRole {
		// Some services name the role in every chunk, and others again in the last.
		empty := choice.delta.Get("content").String() == "" && !choice.delta.Get("tool_calls.0").Exists()
		isLast := choice.reason != "" || empty && r.chunkHasUsage
		opening := empty && !isLast
		switch {
		case a.changed && a.stable && (opening || !empty && !hadRole):
			return true
		case a.changed && opening:
			a.candidateID = a.current.id
			a.current.openings++
		case !isLast && (!hadRole || r.abandonsCall(choice.delta.Get("tool_calls.0"))):
			a.current.openings++
		}
	}
	return len(r.calls.list) > 0 && r.calls.list[0].attempt != a.current &&
		r.replacesCall(choice.delta.Get("tool_calls.0"))
}

// abandonsCall reports whether an entry of tool_calls only names a call, at the index of a call that is not yet whole.
func (r *chatReader) abandonsCall(value gjson.Result) bool {
	piece := readCallPiece(value)
	earlier := r.calls.byIndex[piece.index]
	return earlier != nil && !earlier.Complete() && piece.id != "" && piece.id != earlier.ID &&
		piece.name != "" && piece.arguments.String() == ""
}

// replacesCall reports whether an entry of tool_calls starts a call at an index that an earlier try has used.
func (r *chatReader) replacesCall(value gjson.Result) bool {
	piece, first, current := readCallPiece(value), r.calls.list[0], r.attempts.current
	earlier := r.calls.byIndex[piece.index]
	switch {
	case piece.name == "" || earlier == nil || earlier.attempt == current:
		return false
	case piece.index != "" && (r.attempts.stable || earlier.attempt.openings != current.openings):
		// Some servers repeat the name and the id in every piece of a call.
		return piece.id != "" && piece.id != earlier.ID || piece.name != earlier.Name ||
			piece.startsObject() && earlier.Arguments() != ""
	}
	// Where ids may change with every chunk, only the very same call is taken for another try.
	return piece.name == first.Name && first.Complete() && piece.arguments.String() == first.Arguments()
}
