package forge

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/google/go-github/v93/github"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime"
)

// filled returns a T whose own strings, numbers, flags and times are set, as most are in GitHub's replies. The
// structs and lists inside it are left to the caller.
func filled[T any](random *rand.Rand) *T {
	value := new(T)
	for field, place := range reflect.ValueOf(value).Elem().Fields() {
		switch place := place.Addr().Interface().(type) {
		case **string:
			*place = new(fmt.Sprintf("word-%x", random.Uint32()))
			if strings.HasSuffix(field.Name, "URL") {
				*place = new("https://api.github.com/repos/acme/shop/" + **place)
			}
		case **int:
			*place = new(random.IntN(5000))
		case **int64:
			*place = new(random.Int64N(1e10))
		case **bool:
			*place = new(random.IntN(2) == 0)
		case **github.Timestamp:
			*place = &github.Timestamp{Time: time.Unix(1.7e9+random.Int64N(1e8), 0).UTC()}
		}
	}
	return value
}

func several[T any](random *rand.Rand) []*T {
	list := make([]*T, random.IntN(4))
	for i := range list {
		list[i] = filled[T](random)
	}
	return list
}

func newPage(size int) Page {
	random := rand.New(rand.NewPCG(1, 2))
	branch := func() *github.PullRequestBranch {
		b := filled[github.PullRequestBranch](random)
		b.User, b.Repo = filled[github.User](random), filled[github.Repository](random)
		b.Repo.Owner, b.Repo.License = filled[github.User](random), filled[github.License](random)
		return b
	}
	page := make(Page, size)
	for i := range page {
		pull := filled[github.PullRequest](random)
		pull.Body = new(strings.Repeat("Rounds the total once, as \"Cart\" asks.\n", random.IntN(30)))
		pull.User, pull.Head, pull.Base = filled[github.User](random), branch(), branch()
		pull.Labels, pull.Assignees = several[github.Label](random), several[github.User](random)
		page[i] = pull
	}
	return page
}

// BenchmarkKeep times a whole call that writes the kept fields, beside encoding/json on the whole value.
func BenchmarkKeep(b *testing.B) {
	for _, size := range []int{30, 300} {
		page := newPage(size)
		b.Run(fmt.Sprintf("input=%d-pulls/with=toolgen", size), func(b *testing.B) {
			tools := NewTools(page)
			var result runtime.Result
			for b.Loop() {
				result = tools.Dispatch(b.Context(), runtime.Call{Name: ToolListPulls, Arguments: "{}"})
			}
			var written Page
			require.NoError(b, json.Unmarshal([]byte(result.Content), &written))
			require.Len(b, written, size)
			b.ReportMetric(float64(len(result.Content)), "result-bytes")
		})
		b.Run(fmt.Sprintf("input=%d-pulls/with=json", size), func(b *testing.B) {
			var whole []byte
			var err error
			for b.Loop() {
				whole, err = json.Marshal(page)
			}
			require.NoError(b, err)
			b.ReportMetric(float64(len(whole)), "result-bytes")
		})
	}
}
