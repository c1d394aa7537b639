package openaitools

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolgen/toolgen/runtime/provider"
)

// callPiece is one entry of tool_calls: a whole call, or a streamed part of one.
type callPiece struct {
	index, id, name string // Each may be empty.
	arguments       gjson.Result
	extra           string // The JSON of extra_content.
	custom          bool
	attempt         attempt
}

func readCallPiece(value gjson.Result) (piece callPiece) {
	for name, member := range members(value) {
		switch name {
		case "index":
			piece.index = member.Raw
		case "id":
			piece.id = member.String()
		case "type":
			piece.custom = member.Str == "custom"
		case "extra_content":
			piece.extra = member.Raw
		case "function":
			for name, member := range members(member) {
				switch name {
				case "name":
					piece.name = member.Str
				case "arguments":
					piece.arguments = member
				}
			}
		}
	}
	return piece
}

func (p callPiece) startsObject() bool {
	return strings.HasPrefix(strings.TrimSpace(p.arguments.String()), "{")
}

type chatCall struct {
	*provider.Call
	extra   string
	attempt attempt // The try in which the call started.
}

// chatCalls puts streamed pieces together. Servers leave out indexes and ids, reuse them, and change them within one
// call, so neither decides alone.
type chatCalls struct {
	reply   *provider.Reply
	list    []*chatCall
	latest  *chatCall
	byIndex map[string]*chatCall
	byID    map[indexAndID]*chatCall
	early   map[string]string // Signatures that came before their calls, by index.
}

type indexAndID struct{ index, id string }

func newChatCalls(reply *provider.Reply) *chatCalls {
	return &chatCalls{
		reply: reply, byIndex: map[string]*chatCall{}, byID: map[indexAndID]*chatCall{}, early: map[string]string{},
	}
}

// add gives a piece to its call. Each piece of a whole message is a call of its own.
func (c *chatCalls) add(piece callPiece, whole bool) {
	var call *chatCall
	if !whole {
		call = c.find(piece)
	}
	switch {
	case call == nil && piece.id == "" && piece.name == "" && piece.arguments.String() == "":
		if piece.extra != "" && c.reply.AddPart() {
			c.early[piece.index] = piece.extra
		}
		return
	case call != nil && call.nameGoesOnIn(piece):
		call.Name += piece.name
	case call == nil || call.endsAt(piece):
		started := c.reply.AddCall("", "")
		if started == nil {
			return
		}
		call = &chatCall{Call: started, extra: c.early[piece.index], attempt: piece.attempt}
		c.list = append(c.list, call)
		delete(c.early, piece.index)
	}
	if call.ID == "" && piece.id != "" {
		call.ID, c.byID[indexAndID{piece.index, piece.id}] = piece.id, call
	}
	call.Name, call.extra = cmp.Or(call.Name, piece.name), cmp.Or(piece.extra, call.extra)
	c.latest, c.byIndex[piece.index] = call, call
	call.AddJSON(piece.arguments.Raw)
}

// placeEarlySignature handles a signature that came at an index where no call followed. The turn's first call gets it,
// since that is the call that Gemini signs.
func (c *chatCalls) placeEarlySignature() {
	if len(c.list) > 0 && len(c.early) == 1 {
		for _, extra := range c.early {
			c.list[0].extra = cmp.Or(c.list[0].extra, extra)
		}
	}
}

func (c *chatCalls) find(piece callPiece) *chatCall {
	if call := c.byID[indexAndID{piece.index, piece.id}]; call != nil {
		return call
	}
	if piece.index == "" {
		return c.latest
	}
	return c.byIndex[piece.index]
}

// nameGoesOnIn reports whether a piece holds the next part of the call's name. If such a piece started a new call, the
// first part of the name could run another tool. A name stops growing at a length that no real name has.
func (c *chatCall) nameGoesOnIn(piece callPiece) bool {
	const maxName = 1024
	sameCall := piece.index != "" && c.ID != "" && (piece.id == "" || piece.id == c.ID)
	return sameCall && piece.name != "" && piece.name != c.Name && len(c.Name) < maxName && c.Arguments() == ""
}

// endsAt reports whether a piece that was matched to the call starts the next one.
func (c *chatCall) endsAt(piece callPiece) bool {
	switch {
	case piece.name == "" || c.Name == "":
		return false
	case piece.name != c.Name:
		return true
	case piece.id != "" && c.ID != "" && piece.id != c.ID:
		// Some servers give every piece the name and a fresh id. If such a piece started a new call, the earlier call
		// would run without its arguments.
		goesOn := piece.arguments.String() != "" && !c.Complete() && (c.Arguments() == "" || !piece.startsObject())
		return piece.index == "" && c.Arguments() != "" || !goesOn
	}
	// Without ids, a piece starts a new call only if its arguments differ from the whole ones that the call has.
	return piece.id == "" && c.ID == "" && c.Complete() && piece.startsObject() &&
		c.Arguments() != "{}" && c.Arguments() != piece.arguments.String()
}
