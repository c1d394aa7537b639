package openaitools

import "github.com/tidwall/gjson"

// responseIDs follows the ids of a stream's chunks. A gateway that retries starts the stream again under a new id, and
// the calls of both tries must not all run. Other gateways give each chunk an id of its own, so a new id proves
// nothing.
type responseIDs struct {
	current string
	changed bool // The latest chunk has another id than the one before.
	stable  bool // Two chunks in a row have had one id.
	hadRole bool // The last delta named the role.
	// reopened is the id of an empty opening chunk in mid-stream, which came before any id had been seen to last.
	reopened string
}

func (ids *responseIDs) see(id string) {
	ids.changed = id != "" && ids.current != "" && id != ids.current
	if id != "" {
		ids.stable, ids.current = ids.stable || id == ids.current, id
	}
}

// restartsAt reports whether a choice is the start of another try. That is so if a new response names the role again,
// or if it starts a call in the place of an earlier response's call.
func (r *chatReader) restartsAt(choice *chatChoice) bool {
	ids := &r.ids
	hasRole, hadRole := choice.delta.Get("role").Str != "", ids.hadRole
	ids.hadRole = hasRole
	if ids.changed && r.started && hasRole {
		empty := choice.delta.Get("content").String() == "" && !choice.delta.Get("tool_calls.0").Exists()
		// Some services name the role in every chunk, and others again in the last.
		opens := empty && choice.reason == "" && !r.chunkHasUsage || !empty && !hadRole
		if opens && ids.stable {
			return true
		}
		if opens && empty {
			ids.reopened = ids.current
		}
	} else if ids.reopened != "" && ids.reopened == ids.current && ids.stable {
		ids.reopened = ""
		return true
	}
	return r.replacesCall(choice.delta.Get("tool_calls.0"))
}

func (r *chatReader) replacesCall(value gjson.Result) bool {
	if len(r.calls.list) == 0 || r.calls.list[0].response == r.ids.current {
		return false
	}
	piece, first := readCallPiece(value), r.calls.list[0]
	earlier := r.calls.byIndex[piece.index]
	switch {
	case piece.name == "" || earlier == nil || earlier.response == r.ids.current:
		return false
	case piece.index != "" && (r.ids.stable || r.ids.reopened != ""):
		// Some servers repeat the name and the id in every piece of a call.
		return piece.id != "" && piece.id != earlier.ID || piece.name != earlier.Name ||
			piece.startsObject() && earlier.Arguments() != ""
	}
	// Where ids may change with every chunk, only the very same call is taken for another try.
	return piece.name == first.Name && first.Complete() && piece.arguments.String() == first.Arguments()
}
