// Quickstart lets a scripted model book a table. Its first call is wrong, so the function does not run.
package main

//go:generate go tool toolgen

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/tooltest"
)

// BookTable reserves a table in the restaurant for one evening.
//
//toolgen:tool
//toolgen:param day format=date
//toolgen:param guests minimum=1 maximum=8
func BookTable(day time.Time, guests int) string {
	return fmt.Sprintf("Booked for %d on %s.", guests, day.Weekday())
}

func main() {
	model := tooltest.Script( // For a real model: openaitools.Chat(client, params).
		tooltest.Call("book_table", `{"day": "Friday", "guests": 0}`),
		tooltest.Call("book_table", `{"day": "2027-05-07", "guests": 4}`),
		tooltest.Say("See you on Friday!"),
	)
	loop := runtime.Loop{Model: model, Tools: NewTools()}
	run, err := loop.Run(context.Background(), runtime.User("A table for four on Friday, please."))
	if err != nil {
		log.Fatal(err)
	}
	for _, message := range run.Messages {
		for _, result := range message.Results {
			fmt.Println(result.Content)
		}
	}
	fmt.Println(run.Text())
}
