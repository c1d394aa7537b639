package prose

import (
	"go/ast"
	"testing"

	"github.com/stretchr/testify/assert"
)

func describe(goName, text string) string {
	return Description(goName, "wire_name", &ast.CommentGroup{List: []*ast.Comment{{Text: "// " + text}}})
}

func TestLeadInIsDropped(t *testing.T) {
	for _, c := range []struct{ goName, text, want string }{
		{"Units", "Units is a temperature scale.", "A temperature scale."},
		{"Tags", "Tags are the labels to add.", "The labels to add."},
		{"Level", "A Level is a rank.", "A rank."},
		{"LogLevel", "A LogLevel says how much to log.", "Says how much to log."},
		{"city", "city is where to look.", "Where to look."},
		{"Note", "Note is free text.", "Free text."},
		{"Force", "Force is true if nothing may stop it.", "True if nothing may stop it."},
		{"Sort", "Sort is asc or desc.", "asc or desc."},
		{"Target", "Target is iOS.", "iOS."},
		{"Key", "Key is user_id unless given.", "user_id unless given."},
		{"Limit", "Limit The most to return.", "The most to return."},
		{"Pet", "Pet defines model for Pet.", ""},
		{"Limit", "Limit: how many to return.", "How many to return."},
		{"GetWeather", "GetWeather returns the weather.", "Returns the weather."},
		{"GetWeather", "GetWeather - Returns the weather.", "Returns the weather."},
		{"SaveFile", "SaveFile creates or replaces a file.", "Creates or replaces a file."},
		{"DeleteUser", "DeleteUser permanently erases users.", "Permanently erases users."},
		{"GetWeather", "GetWeather возвращает погоду.", "Возвращает погоду."},
		{"GetWeather", "GetWeather は天気を返します。", "天気を返します。"},
		{"Refund", "Refund returns money.", "Returns money."},
		{"List", "List lists orders.", "Lists orders."},
		{"Search", "Search searches products.", "Searches products."},
		{"Delete", "Delete permanently removes files.", "Permanently removes files."},
		{"Weather", "Weather forecasts the next day.", "Forecasts the next day."},
		{"Check", "Check reports whether it is up.", "Reports whether it is up."},
		{"Name", "Name must be unique.", "Must be unique."},
	} {
		assert.Equal(t, c.want, describe(c.goName, c.text))
	}
}

func TestFirstWordThatTheSentenceNeedsStays(t *testing.T) {
	for goName, texts := range map[string][]string{
		"List": {
			"List orders of a customer.", "List orders the customer placed.", "List returns for an order.",
			"List sets of cards.", "List only orders that are open.", "List all the orders.", "List", "List.",
			"Lists are paged.", "List is",
		},
		"Limit":  {"Limit the results.", "Limit results to one day.", "Limit, in cents."},
		"Search": {"Search logs matching a pattern.", "Search across all projects."},
		"Ping":   {"Ping this a few times.", "Ping across the network."},
		"City":   {"City names to look up.", "City name, such as Prague.", "City's name."},
		"Min":    {"Min and Max are the bounds."},
		"limit":  {"The limit is 50."},
		"Other":  {"GetWeather returns the weather."},
	} {
		for _, text := range texts {
			assert.Equal(t, text, describe(goName, text))
		}
	}
}

func TestGoNameThatStaysIsRenamed(t *testing.T) {
	for _, rest := range []string{"", ".", " of the owner.", " and MaxID are the bounds.", "'s prefix.", ", if any."} {
		assert.Equal(t, "wire_name"+rest, describe("MinID", "MinID"+rest))
	}
}
