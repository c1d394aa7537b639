// Package tracker has the generated tools and the answer with which the runtime is tested.
package tracker

import (
	"fmt"

	"github.com/toolgen/toolgen/runtime"
)

//go:generate go tool toolgen

// Link points to a ticket.
type Link struct {
	Project string `json:"project"`
	Number  int    `json:"number,omitempty"`
	Parent  *Link  `json:"parent,omitempty"`
}

// Priority is how urgent a ticket is.
type Priority string

// The priorities.
const (
	Low  Priority = "low"
	High Priority = "high"
)

// Target is who gets a ticket.
type Target interface{ isTarget() }

// Team is a group of people.
type Team struct {
	Name string `json:"name"`
}

// Nobody leaves the ticket unassigned.
type Nobody struct{}

func (Team) isTarget()   {}
func (Nobody) isTarget() {}

// Ticket is a piece of work.
type Ticket struct {
	Title    string   `json:"title"`
	Project  string   `json:"project" jsonschema:"default=inbox"`
	Priority Priority `json:"priority" jsonschema:"default=low"`
	Labels   []string `json:"labels,omitempty"`
	Links    []Link   `json:"links,omitempty"`
	Assignee Target   `json:"assignee,omitempty"`
	Sprint   *string  `json:"sprint" jsonschema:"nullable"`
}

// File opens a ticket.
//
//toolgen:tool
func File(ticket Ticket) string { return fmt.Sprintf("filed %q in %s", ticket.Title, ticket.Project) }

// Close closes a ticket.
//
//toolgen:tool approve
//toolgen:param comment default=Done.
func Close(project string, number int, comment string) string {
	return fmt.Sprintf("closed %s-%d: %s", project, number, comment)
}

// Ask puts a question to the user.
//
//toolgen:tool set=User
func Ask(question string) (string, error) { return "", runtime.Suspend(question) }

// Triage says how to treat a ticket.
//
//toolgen:answer
type Triage struct {
	Priority Priority `json:"priority" jsonschema:"default=low"`
	Summary  string   `json:"summary,omitempty" jsonschema:"maxLength=20"`
}
