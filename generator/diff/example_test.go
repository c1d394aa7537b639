package diff_test

import (
	"context"
	"fmt"
	"log"

	"github.com/toolgen/toolgen/generator"
	"github.com/toolgen/toolgen/generator/diff"
)

// This lists the changes since the branch main that make a tool less safe.
func ExampleCompare() {
	report, err := diff.Compare(context.Background(), "main", generator.Config{Patterns: []string{"./..."}})
	if err != nil {
		log.Fatal(err)
	}
	for _, change := range report.Changes {
		if change.Kind == diff.Safety {
			fmt.Println(change.Tool, change.Path, change.Message)
		}
	}
}

func ExampleReport_Text() {
	report := diff.Report{
		Changes: []diff.Change{
			{Tool: "refund", Kind: diff.Safety, Message: "the flag approve is gone"},
			{Tool: "search_orders", Path: "limit", Kind: diff.Breaking, Message: "it is now required"},
		},
		TokensBefore: 409, TokensAfter: 412,
	}
	fmt.Print(report.Text())
	// Output:
	// safety      refund: the flag approve is gone
	// breaking    search_orders limit: it is now required
	// Changes: 1 safety, 1 breaking. Estimated tokens: 412, from 409 (+3).
}
