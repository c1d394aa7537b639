package codec_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime/codec"
)

// Keys are compared a word at a time, so these have every length around the ends of
// two words, and many of them start alike.
func TestKeysThatStartAlikeAreToldApart(t *testing.T) {
	names := []string{`a"b`, "ž", strings.Repeat("k", 20) + "a", strings.Repeat("k", 20) + "b"}
	for length := 1; length <= 20; length++ {
		names = append(names, strings.Repeat("k", length))
	}
	var list []codec.Field
	for _, name := range names {
		list = append(list, codec.Field{Name: name})
	}
	fields := codec.NewFields(list)

	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		var members []string
		want, got := map[string]int64{}, map[string]int64{}
		for _, i := range random.Perm(len(names))[:1+random.IntN(4)] {
			want[names[i]] = int64(i)
			members = append(members, marshal(names[i])+pick(random, []string{":", ": ", " :"})+marshal(i))
		}
		text := "{" + strings.Join(members, pick(random, []string{",", ", ", "\n,\n"})) + "}"
		require.Empty(t, codec.Check(text, func(d *codec.Decoder) {
			for obj := d.Object(fields); obj.Next(); {
				got[obj.Name] = d.Int(0, 99)
			}
		}), text)
		require.Equal(t, want, got, text)
	}
}
