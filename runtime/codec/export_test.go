package codec

// ForgetCalls empties the pool, so that the next call gets a new decoder. Those
// that have been used have a frame that was once closed.
func ForgetCalls() {
	for newDecoder().frames[1].closer != 0 {
		continue
	}
}
