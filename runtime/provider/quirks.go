package provider

import (
	"errors"
	"regexp"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/profile"
)

// quirks are rules of a host that would cost other hosts something, so a model keeps them only where it must. A name is
// no sure sign of a host, since gateways and local servers choose their own, so a model also learns them from refusals.
type quirks struct {
	moonshotSchemas  bool
	oneSystemMessage bool
}

var (
	moonshotName         = regexp.MustCompile(`moonshot|\bkimi`)
	moonshotRefusal      = regexp.MustCompile(`(?i)moonshot flavored`)
	systemMessageRefusal = regexp.MustCompile(`(?i)system (message|role).{0,40}(beginning|first|only)|` +
		`only one system|unexpected role .system|must alternate`)
)

// quirksOf returns what is known of an API's host before the first request.
func quirksOf(api API) quirks {
	return quirks{moonshotSchemas: moonshotName.MatchString(api.Name), oneSystemMessage: !api.LateInstructions}
}

// after returns the quirks together with any that an error reveals.
func (q quirks) after(err error) quirks {
	if failure, ok := errors.AsType[*runtime.ServiceError](err); ok {
		q.moonshotSchemas = q.moonshotSchemas || moonshotRefusal.MatchString(failure.Message)
		q.oneSystemMessage = q.oneSystemMessage || systemMessageRefusal.MatchString(failure.Message)
	}
	return q
}

// fit returns an API and its rules for tools as the quirks change them.
func (q quirks) fit(api API, rules toolRules) (API, toolRules) {
	api.LateInstructions = !q.oneSystemMessage
	if q.moonshotSchemas && (rules.profile == "" || rules.profile == profile.Portable) {
		rules.profile = profile.Moonshot
	}
	return api, rules
}
