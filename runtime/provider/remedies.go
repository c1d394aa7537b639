package provider

// This file holds every case in which a model changes a refused request and asks again.

import (
	"errors"
	"net/http"
	"regexp"
	"slices"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/profile"
)

// adjustments are changes to a request that some hosts need, and that other hosts are better off without. A model
// learns them from refusals, because the name of a gateway or a local server does not show what it needs.
type adjustments struct {
	// A model keeps these for later requests, once a request with them has succeeded.
	moonshotSchemas  bool
	oneSystemMessage bool
	alternateRoles   bool
	refusedMedia     attachmentSet

	// These hold only until the turn has been received.
	dropReasoning bool
	droppedMedia  bool // An attachment has already been dropped for this turn.
}

// A remedy answers one kind of refusal. Services have no codes for most of these, so a remedy goes by the error's
// words.
type remedy struct {
	name    string // For the log.
	pattern *regexp.Regexp
	// adjust reports false if the adjustment is already in force or would not change the refused step. That bounds the
	// number of retries.
	adjust func(a *adjustments, refused Step, failure *runtime.ServiceError) bool
}

// remedies are tried in order, against the status, code and message of an error.
var remedies = []remedy{
	{
		name:    "use the moonshot profile",
		pattern: regexp.MustCompile(`(?i)moonshot flavored`),
		adjust: func(a *adjustments, _ Step, _ *runtime.ServiceError) bool {
			return turnOn(&a.moonshotSchemas)
		},
	},
	{
		name: "send one system message",
		pattern: regexp.MustCompile(`(?i)system (message|role).{0,40}(beginning|first|only)|only one system|` +
			`unexpected role .system|must alternate`),
		adjust: func(a *adjustments, _ Step, _ *runtime.ServiceError) bool {
			return turnOn(&a.oneSystemMessage)
		},
	},
	{
		name:    "alternate the roles",
		pattern: regexp.MustCompile(`(?i)message_order|unexpected role|must alternate|successive (user|assistant)`),
		adjust: func(a *adjustments, _ Step, _ *runtime.ServiceError) bool {
			return turnOn(&a.alternateRoles)
		},
	},
	{
		// Anthropic ties thinking to all that came before it, OpenAI ties reasoning to an account, and Gemini ties a
		// signature to a model.
		name: "leave out earlier reasoning",
		pattern: regexp.MustCompile(`(?is)(signature|prefix|bound|binding).*thinking|` +
			`thinking.*(signature|prefix|bound|binding|cannot be modified)|` +
			`invalid_encrypted_content|encrypted.content.*could not be|\brs_\w+\W* not found|thought.?signature`),
		adjust: func(a *adjustments, refused Step, failure *runtime.ServiceError) bool {
			mayHoldReasoning := func(turn Turn) bool { return turn.Role == runtime.RoleAssistant && !turn.StaleReasoning }
			return !failure.Temporary && slices.ContainsFunc(refused.Turns, mayHoldReasoning) && turnOn(&a.dropReasoning)
		},
	},
	{
		name:    "replace attachments with notes",
		pattern: aboutAttachments,
		adjust: func(a *adjustments, refused Step, failure *runtime.ServiceError) bool {
			if failure.Temporary || errors.Is(failure, runtime.ErrContextLimit) &&
				failure.Status != http.StatusRequestEntityTooLarge {
				return false
			}
			suspects := refusedAttachments(failure.Message, refused.Turns, a.droppedMedia)
			if len(suspects) > 0 {
				a.refusedMedia, a.droppedMedia = a.refusedMedia.with(suspects), true
			}
			return len(suspects) > 0
		},
	},
}

// turnOn sets a flag, and reports whether it was off.
func turnOn(flag *bool) bool {
	wasOff := !*flag
	*flag = true
	return wasOff
}

var moonshotName = regexp.MustCompile(`moonshot|\bkimi`)

// adjustmentsFor returns what is known of an API's host before the first request.
func adjustmentsFor(api API) adjustments {
	return adjustments{
		moonshotSchemas:  moonshotName.MatchString(api.Name),
		oneSystemMessage: !api.LateInstructions,
		alternateRoles:   api.AlternateRoles,
	}
}

// applyRemedy applies the first remedy that fits a refusal, and returns its name. It returns "" if none fits.
func (a *adjustments) applyRemedy(refused Step, failure *runtime.ServiceError) string {
	for _, remedy := range remedies {
		if remedy.pattern.MatchString(failure.Error()) && remedy.adjust(a, refused, failure) {
			return remedy.name
		}
	}
	return ""
}

// lasting returns the adjustments that later requests start with. Forgetting one only costs another refusal.
func (a adjustments) lasting() adjustments {
	const maxRememberedMedia = 4096
	if len(a.refusedMedia) > maxRememberedMedia {
		a.refusedMedia = nil
	}
	a.dropReasoning, a.droppedMedia = false, false
	return a
}

// fit returns an API and its rules for tools as the adjustments change them.
func (a adjustments) fit(api API, rules toolRules) (API, toolRules) {
	api.LateInstructions = !a.oneSystemMessage
	if a.moonshotSchemas && (rules.profile == "" || rules.profile == profile.Portable) {
		rules.profile = profile.Moonshot
	}
	return api, rules
}
