package toolname

import (
	"fmt"
	"strings"
)

// List returns names as the end of a sentence for a model. It shows the first hundred, and counts the rest.
func List(names []string) string {
	const most = 100
	if len(names) > most {
		return fmt.Sprintf("%s and %d more.", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ") + "."
}

// Announce returns the sentence that tells a model which tools a search has found. A service that loads those tools at
// the search's result has no need of it.
func Announce(found []string) string { return "You can now call: " + List(found) }
