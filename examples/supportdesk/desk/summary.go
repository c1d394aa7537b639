package desk

// Mood is how a customer feels.
type Mood string

// The moods that the staff tell apart.
const (
	Content Mood = "content"
	Upset   Mood = "upset"
)

// Summary is a note on the conversation, for the staff.
//
//toolgen:answer
type Summary struct {
	// What the customer wanted, in one sentence.
	//
	//toolgen:schema minLength=3 maxLength=200
	Request  string `json:"request"`
	Resolved bool   `json:"resolved"` // Whether they got it.
	Mood     Mood   `json:"mood"`
}
