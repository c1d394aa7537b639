package openaitools

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolgen/toolgen/runtime/internal/adapter"
)

// callPiece is one entry of tool_calls: a whole call, or a streamed part of one.
type callPiece struct {
	index, id, name string // Each may be empty.
	arguments       gjson.Result
	extra           adapter.JSON
	custom          bool
}

func readCallPiece(value gjson.Result) (piece callPiece) {
	for name, member := range adapter.Members(value) {
		switch name {
		case "index":
			piece.index = member.Raw
		case "id":
			piece.id = member.String()
		case "type":
			piece.custom = member.Str == "custom"
		case "extra_content":
			piece.extra = adapter.JSON(member.Raw)
		case "function":
			for name, member := range adapter.Members(member) {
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

type chatCall struct {
	position  int
	id, name  string
	arguments adapter.Text
	extra     adapter.JSON
}

// chatCalls puts streamed pieces together. Servers leave out indexes and ids,
// reuse them, and change them within one call, so neither decides alone.
type chatCalls struct {
	list    []*chatCall
	latest  *chatCall
	byIndex map[string]*chatCall
	byID    map[indexAndID]*chatCall
	early   map[string]adapter.JSON // Signatures that came before their calls, by index.
}

type indexAndID struct{ index, id string }

// add returns the call that the piece belongs to, if any, and the text that it
// added to the arguments.
func (c *chatCalls) add(piece callPiece, whole bool) (*chatCall, string) {
	if c.byIndex == nil {
		c.byIndex, c.byID, c.early = map[string]*chatCall{}, map[indexAndID]*chatCall{}, map[string]adapter.JSON{}
	}
	var call *chatCall
	if !whole {
		call = c.find(piece)
	}
	if call == nil && piece.id == "" && piece.name == "" && piece.arguments.String() == "" {
		c.early[piece.index] = cmp.Or(piece.extra, c.early[piece.index])
		return nil, ""
	}
	if call != nil && call.nameGoesOnIn(piece) {
		call.name += piece.name
	} else if call == nil || call.endsAt(piece) {
		call = &chatCall{position: len(c.list), extra: c.early[piece.index]}
		c.list = append(c.list, call)
		delete(c.early, piece.index)
	}
	if call.id == "" && piece.id != "" {
		call.id, c.byID[indexAndID{piece.index, piece.id}] = piece.id, call
	}
	call.name, call.extra = cmp.Or(call.name, piece.name), cmp.Or(piece.extra, call.extra)
	c.latest, c.byIndex[piece.index] = call, call
	if piece.name != "" && call.complete(piece) && piece.arguments.String() == call.arguments.String() {
		return call, "" // Some relays end with the whole call again.
	}
	return call, call.arguments.Add(piece.arguments)
}

// leftover gives a signature whose index no call ever had to the first call,
// which is the one that Gemini signs.
func (c *chatCalls) leftover() {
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

// nameGoesOnIn reports whether a piece holds the next part of the call's name.
// Taken as a new call, it would leave the first part to run as a tool.
func (c *chatCall) nameGoesOnIn(piece callPiece) bool {
	sameCall := piece.index != "" && c.id != "" && (piece.id == "" || piece.id == c.id)
	return sameCall && piece.name != "" && piece.name != c.name && c.arguments.String() == ""
}

// endsAt reports whether a piece that was matched to the call opens the next one.
func (c *chatCall) endsAt(piece callPiece) bool {
	switch {
	case piece.name == "" || c.name == "":
		return false
	case piece.id != "" && c.id != "" && piece.id != c.id:
		return true
	case piece.name != c.name:
		return true
	}
	return piece.id == "" && c.id == "" && c.complete(piece)
}

// complete reports whether the arguments are a whole object and the piece starts
// another. It only separates calls: none runs before the turn has ended.
func (c *chatCall) complete(piece callPiece) bool {
	arguments := strings.TrimSpace(c.arguments.String())
	return strings.HasPrefix(piece.arguments.String(), "{") && strings.HasSuffix(arguments, "}") && adapter.Sendable(arguments)
}
