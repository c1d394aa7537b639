// Package digest makes the keys of calls and claims. Saved runs hold its
// results, so they must never change.
package digest

import (
	"crypto/sha256"
	"encoding/hex"
	"strconv"
)

// Of returns 32 hexadecimal digits that no other list of strings gives.
func Of(parts ...string) string {
	text := make([]byte, 0, 256)
	for _, part := range parts {
		text = strconv.AppendInt(text, int64(len(part)), 10)
		text = append(append(text, ':'), part...)
	}
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:16])
}
