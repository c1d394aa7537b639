// Package digest makes the keys of calls and claims. Saved runs hold its
// results, so they must never change.
package digest

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
)

// Of returns 32 hexadecimal digits that no other list of strings gives.
func Of(parts ...string) string {
	hash := sha256.New()
	for _, part := range parts {
		fmt.Fprintf(hash, "%d:%s", len(part), part)
	}
	return hex.EncodeToString(hash.Sum(nil)[:16])
}
