package provider

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strings"

	"github.com/toolgen/toolgen/runtime"
)

// Call gathers one call from the pieces of a reply, and reports its arguments as deltas. Some streams send the
// placeholder {} before the arguments, and some send the arguments twice; a Call sees through both.
type Call struct {
	// ID and Name may be set late, for streams that do not start a call with them.
	ID, Name string

	reply    *Reply
	position int
	text     Text
	objects  objectScanner
	reported bool
}

// AddCall starts the turn's next call. It returns nil, and fails the turn, if the turn has too many parts.
func (r *Reply) AddCall(id, name string) *Call {
	if !r.AddPart() {
		return nil
	}
	call := &Call{ID: id, Name: name, reply: r, position: len(r.calls)}
	r.calls = append(r.calls, call)
	return call
}

// Calls returns the calls that were added to the turn, less those that a stream has resent. Use it once all of the
// reply has been read.
func (r *Reply) Calls() []runtime.Call {
	var calls []runtime.Call
	r.seen = nil
	for _, call := range r.calls {
		if whole := (runtime.Call{ID: call.ID, Name: call.Name, Arguments: call.Arguments()}); r.KeepCall(whole) {
			calls = append(calls, whole)
		}
	}
	return calls
}

// KeepCall is for readers that cannot use [Reply.Calls], because they keep more with each call. Give it each call of
// the finished turn once. It records the call, and reports false for a copy that a stream has resent. A copy has the id
// and the name of another call, and either the same arguments or none.
func (r *Reply) KeepCall(call runtime.Call) bool {
	if !r.streamed || call.ID == "" {
		return true
	}
	if r.seen == nil {
		r.seen = map[runtime.Call]bool{}
		for _, added := range r.calls {
			if added.objects.arguments != "" {
				r.seen[runtime.Call{ID: added.ID, Name: added.Name, Arguments: placeholder}] = true
			}
		}
	}
	call.Arguments = compact(cmp.Or(call.Arguments, placeholder))
	resent := r.seen[call]
	r.seen[call] = true
	return !resent
}

// Add appends a piece of the arguments' text, or all of it.
func (c *Call) Add(piece string) { c.read(c.text.add(piece)) }

// AddJSON is [Call.Add] for a piece that is still the JSON value that it came in, as [Text.AddJSON] takes it. Use it if
// the service may split a character between two pieces.
func (c *Call) AddJSON(value string) { c.read(c.text.AddJSON(value)) }

// read scans the text that was just added, and reports it unless it is a placeholder or a repeat.
func (c *Call) read(added string) {
	wasWhole := c.objects.arguments != ""
	c.objects.scan(c.text.joined.String())
	mayBePlaceholder := !c.reported && strings.TrimSpace(added) == placeholder
	if !wasWhole && !mayBePlaceholder {
		c.report(added)
	}
}

// Arguments returns the arguments so far.
func (c *Call) Arguments() string {
	if s := &c.objects; c.reply.streamed && s.count > 1 && s.depth == 0 && !s.irregular {
		return cmp.Or(s.arguments, placeholder)
	}
	return c.text.String()
}

// Complete reports whether the arguments so far end an object. It helps to tell calls apart and to notice a stream that
// was cut short; it is never a reason to run a call before the turn has ended.
func (c *Call) Complete() bool { return c.objects.count > 0 && c.objects.depth == 0 }

func (c *Call) report(text string) {
	c.reported = c.reported || text != ""
	c.reply.send(runtime.Event{
		Kind: runtime.ArgumentsDelta, Text: text, Position: c.position, Call: runtime.Call{ID: c.ID, Name: c.Name},
	})
}

// reportRest reports arguments that were held back, because they could have been a placeholder.
func (c *Call) reportRest() {
	if !c.reported && c.reply.emit != nil {
		c.report(c.Arguments())
	}
}

const placeholder = "{}"

// objectScanner finds where the top-level objects of a growing text end. It reads each byte once, and validates
// nothing.
type objectScanner struct {
	next, start, depth int // The next byte to read, the start of the open object, and how many braces are open.
	inString, escaped  bool

	count     int    // The objects that have ended.
	arguments string // The first object that is not a placeholder.
	irregular bool   // The text holds two objects that differ, or something that is not an object.
}

func (s *objectScanner) scan(text string) {
	for ; s.next < len(text); s.next++ {
		switch c := text[s.next]; {
		case s.escaped:
			s.escaped = false
		case s.inString:
			s.escaped, s.inString = c == '\\', c != '"'
		case c == '{':
			if s.depth++; s.depth == 1 {
				s.start = s.next
			}
		case s.depth == 0:
			s.irregular = s.irregular || !strings.ContainsRune(" \t\r\n", rune(c))
		case c == '"':
			s.inString = true
		case c == '}':
			if s.depth--; s.depth == 0 {
				s.endObject(text[s.start : s.next+1])
			}
		}
	}
}

func (s *objectScanner) endObject(object string) {
	s.count++
	switch {
	case s.irregular || isBlank(object[1:len(object)-1]):
	case s.arguments == "":
		s.arguments = object
	case object != s.arguments:
		s.irregular = compact(object) != compact(s.arguments)
	}
}

// compact returns JSON without its white space, and any other text as it is.
func compact(text string) string {
	var compacted bytes.Buffer
	if json.Compact(&compacted, []byte(text)) != nil {
		return text
	}
	return compacted.String()
}
