package main

func Example() {
	main()
	// Output:
	// Error: invalid arguments for book_table; the tool did not run.
	// - day: must be a date, such as "2006-01-02"; got "Friday"
	// - guests: must be at least 1; got 0
	// Booked for 4 on Friday.
	// See you on Friday!
}
