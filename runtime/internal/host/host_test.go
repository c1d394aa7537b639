package host

import (
	"math/big"
	"net/netip"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func hashOf(value any) string { return Hash("salt", Value{Function: "user", Value: value}) }

type (
	redacted  int
	principal struct {
		id      redacted
		roles   []string
		manager *principal
		since   time.Time
	}
)

func (redacted) String() string { return "hidden" }

func TestPlainValuesGoByTheirContent(t *testing.T) {
	now := time.Now()
	values := func(since time.Time) []any {
		cyclic := &principal{id: 1}
		cyclic.manager = cyclic
		return []any{
			nil, "", "1", 1, int64(1), 1.5, true, false, redacted(1), redacted(2),
			[]string{"a", "b"}, []string{`a";"b`}, [][]string{{"a"}, {"b"}}, [][]string{{"a", "b"}},
			big.NewInt(1), big.NewInt(-1), netip.MustParseAddr("fe80::1%a"), netip.MustParseAddr("fe80::1%b"),
			principal{id: 1}, principal{id: 2}, &principal{id: 1}, cyclic, principal{roles: []string{"admin"}},
			&principal{id: 1, manager: &principal{id: 1}}, &principal{id: 1, manager: &principal{id: 2}},
			since, principal{since: since}, principal{since: since.Add(1)},
		}
	}
	again, seen := values(now.Round(0).In(time.FixedZone("east", 3600))), map[string]int{}
	for i, value := range values(now) {
		hash := hashOf(value)
		assert.Equal(t, hash, hashOf(again[i]), "value %d", i)
		assert.NotContains(t, seen, hash, "value %d is taken for value %d", i, seen[hash])
		seen[hash] = i
	}
}

// Runs of format 2 hold hashes of this text.
func TestFingerprintStaysTheSame(t *testing.T) {
	user := &principal{id: 7, roles: []string{"a"}, since: time.Date(2027, 1, 2, 3, 4, 5, 6, time.UTC)}
	user.manager = user
	assert.Equal(t, `*host.principal&{(7);{"a";};#0;2027-01-02T03:04:05.000000006Z;};;;`,
		string(appendFingerprint(nil, user)))

	type unset struct {
		Done   chan int
		Hook   func()
		Claims map[string]int
	}
	assert.Equal(t, `host.unset{@0;@0;{};};;`, string(appendFingerprint(nil, unset{})))
}

func TestSharedValuesGoByTheirAddress(t *testing.T) {
	type (
		locked struct {
			Shards [1]struct{ sync.Mutex }
			visits int
		}
		guarded struct {
			Mu     *sync.RWMutex
			visits int
		}
		indexed struct {
			Pages  map[int]bool
			visits int
		}
	)
	a, b, c, d := new(locked), new(guarded), new(indexed), map[int]bool{}
	values, others := []any{a, b, c, d}, []any{new(locked), new(guarded), new(indexed), map[int]bool{}}
	var before []string
	for i, value := range values {
		before = append(before, hashOf(value))
		assert.NotEqual(t, before[i], hashOf(others[i]), "%T", value)
	}
	a.visits, b.visits, c.visits, d[1] = 1, 1, 1, true
	for i, value := range values {
		assert.Equal(t, before[i], hashOf(value), "%T", value)
	}
}

func TestNoObjectTakesOverTheIdentityOfACollectedOne(t *testing.T) {
	seen := map[string]bool{}
	for i := range 2 * maxLabelled {
		if seen[hashOf(new(sync.Mutex))] = true; i%5000 == 0 {
			runtime.GC()
		}
	}
	assert.Len(t, seen, 2*maxLabelled)
	assert.Len(t, labelled.byReference, maxLabelled)
}

func TestClosuresOfTwoUsersDiffer(t *testing.T) {
	type client struct{ token func() string }
	var values [][]any
	for _, user := range []string{"ada", "bob"} {
		token := func() string { return user }
		values = append(values, []any{token, client{token}, []client{{token}}, &client{token}})
	}
	for i, value := range values[0] {
		assert.NotEqual(t, hashOf(value), hashOf(values[1][i]), "%T", value)
	}
	same := values[0][3]
	assert.Equal(t, hashOf(same), hashOf(any(same.(*client))), "an object that holds a function matches itself")
}
