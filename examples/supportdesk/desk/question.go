package desk

import "github.com/toolgen/toolgen/runtime"

// AskCustomer puts a question to the customer and returns their reply. Use it when you cannot go on without knowing.
//
//toolgen:tool readonly
//toolgen:param question minLength=1 maxLength=300
func AskCustomer(question string) (string, error) {
	// The reply may come days later and in another process, so the run pauses and the chat supplies it.
	return "", runtime.Suspend(question)
}
