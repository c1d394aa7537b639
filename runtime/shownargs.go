package runtime

import (
	"errors"
	"reflect"
)

var errEditedArgs = errors.New("the Args of a pending call were modified, which does not change what runs; " +
	"give the new arguments to Loop.Amend, or decline the call")

// shownArgs remembers the arguments that Pending gave the application, in order to notice an edit. The tool runs on a
// fresh decoding, so an approver who edited them would otherwise get something that they did not approve.
type shownArgs struct {
	given     any
	untouched any
}

// showArgs takes two decodings of a call's arguments, remembers both, and returns the one to give the application. It
// returns the same value each time, so that an edit is noticed whichever Pending it was made through.
func (s *callState) showArgs(args, again any) any {
	if s.shown != nil && reflect.DeepEqual(s.shown.untouched, again) {
		return s.shown.given
	}
	s.Edited, s.shown = s.edited(), nil
	if reflect.DeepEqual(args, again) { // A type's own unmarshaler may give another value each time.
		s.shown = &shownArgs{given: args, untouched: again}
	}
	return args
}

func (s *callState) edited() bool {
	return s.Edited || s.shown != nil && !reflect.DeepEqual(s.shown.given, s.shown.untouched)
}
