package runtime_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/sjson"

	"github.com/toolgen/toolgen/runtime"
)

func TestOnlyTheFirstOfDifferentlySettledCopiesGoesOn(t *testing.T) {
	type way func(run *runtime.Run, key string) ([]runtime.Message, error)
	ways := map[string]way{
		"approve": func(r *runtime.Run, key string) ([]runtime.Message, error) { return nil, r.Approve(key) },
		"decline": func(r *runtime.Run, key string) ([]runtime.Message, error) { return nil, r.Decline(key, "") },
		"supply": func(r *runtime.Run, key string) ([]runtime.Message, error) {
			return nil, r.Supply(key, runtime.Output{}, nil)
		},
		"amend": func(r *runtime.Run, key string) ([]runtime.Message, error) {
			return nil, looping(withRefund(t).Toolset).Amend(r, key, text("less"))
		},
		"overtake": func(*runtime.Run, string) ([]runtime.Message, error) { return []runtime.Message{hello}, nil },
	}
	for _, claims := range []runtime.Claimer{nil, runtime.DirClaimer(filepath.Join(t.TempDir(), "new", "café claims"))} {
		for firstName, first := range ways {
			for secondName, second := range ways {
				b := withRefund(t)
				paused, keys := pause(t, looping(b.Toolset, calls("echo", "refund")))
				resume := func(settle way) (*runtime.Run, error) {
					run, loop := load(t, save(t, paused)), looping(b.Toolset, calls("echo", "refund"))
					loop.Claims = claims
					messages, err := settle(run, keys[0])
					require.NoError(t, err)
					return run, loop.Continue(t.Context(), run, messages...)
				}
				_, err := resume(first)
				require.NoError(t, err)
				ran := b.ran()
				loser, err := resume(second)
				require.ErrorIs(t, err, runtime.ErrClaimed, "%s, then %s", firstName, secondName)
				assert.Equal(t, ran, b.ran())
				assert.Equal(t, paused.Messages, loser.Messages)
			}
		}
	}
}

func TestCopyFromBeforeThePauseCannotDenyTheRefund(t *testing.T) {
	loop, run := looping(withRefund(t).Toolset, calls("refund")), &runtime.Run{Messages: []runtime.Message{hello}}
	require.NoError(t, loop.Ask(t.Context(), run))
	early := load(t, save(t, run))
	require.ErrorIs(t, loop.Answer(t.Context(), run), runtime.ErrPaused)
	require.NoError(t, run.Approve(pendingKeys(t, loop, run)[0]))
	require.NoError(t, loop.Continue(t.Context(), run))

	require.ErrorIs(t, loop.Continue(t.Context(), early, hello), runtime.ErrClaimed)
}

func TestBrokenClaimStoreLeavesTheRunPaused(t *testing.T) {
	file := filepath.Join(t.TempDir(), "claims")
	require.NoError(t, os.WriteFile(file, nil, 0o600))
	b := withRefund(t)
	loop := looping(b.Toolset, calls("refund"))
	loop.Claims = runtime.DirClaimer(file)
	run, keys := pause(t, loop)
	require.NoError(t, run.Approve(keys[0]))

	err := loop.Continue(t.Context(), run)
	require.ErrorContains(t, err, "claiming the run")
	require.NotErrorIs(t, err, runtime.ErrClaimed)
	assert.Empty(t, b.ran())

	require.NoError(t, os.Remove(file))
	require.NoError(t, loop.Continue(t.Context(), run))
	assert.Len(t, b.ran(), 1)
}

func TestRunRefusesAStoreThatCouldNotKnowOfItsClaim(t *testing.T) {
	for name, later := range map[string]func(dir string) runtime.Claimer{
		"another directory": func(string) runtime.Claimer { return runtime.DirClaimer(t.TempDir()) },
		"memory":            func(string) runtime.Claimer { return nil },
		"a store of no id":  func(string) runtime.Claimer { return &trial{claims: map[string]bool{}} },
		"emptied": func(dir string) runtime.Claimer {
			files, err := filepath.Glob(filepath.Join(dir, "[^.]*")) // What "rm *" removes.
			require.NoError(t, err)
			for _, file := range files {
				require.NoError(t, os.Remove(file))
			}
			return runtime.DirClaimer(dir)
		},
	} {
		b, dir := withRefund(t), t.TempDir()
		loop := looping(b.Toolset, calls("refund"))
		loop.Claims = runtime.DirClaimer(dir)
		run, keys := pause(t, loop)
		require.NoError(t, run.Approve(keys[0]))
		copied := load(t, save(t, run))
		require.NoError(t, loop.Continue(t.Context(), run))

		loop.Claims = later(dir)
		require.ErrorContains(t, loop.Continue(t.Context(), copied), "another claim store", name)
		assert.True(t, copied.Paused())
		assert.Len(t, b.ran(), 1)
	}
}

func TestRunPausedInMemoryResumesOnceWhateverTheStore(t *testing.T) {
	b := withRefund(t)
	loop := looping(b.Toolset, calls("refund"))
	run, keys := pause(t, loop)
	require.NoError(t, run.Approve(keys[0]))
	for i, claims := range []runtime.Claimer{runtime.DirClaimer(t.TempDir()), nil, runtime.DirClaimer(t.TempDir())} {
		loop.Claims = claims
		err := loop.Continue(t.Context(), load(t, save(t, run)))
		assert.Equal(t, i > 0, errors.Is(err, runtime.ErrClaimed), err)
	}
	assert.Len(t, b.ran(), 1)
}

func TestDirectoryHasOneIDHoweverManyAskFirst(t *testing.T) {
	dir, ids := runtime.DirClaimer(filepath.Join(t.TempDir(), "new")), make([]string, 16)
	var wg sync.WaitGroup
	for i := range ids {
		wg.Go(func() {
			var err error
			ids[i], err = dir.StoreID(t.Context())
			assert.NoError(t, err)
		})
	}
	wg.Wait()
	assert.NotEmpty(t, ids[0])
	assert.Len(t, slices.Compact(ids), 1)
}

func TestIDOfAStoreInUseIsNotAmongItsOldFiles(t *testing.T) {
	dir := t.TempDir()
	pauseOn(t, "refund", runtime.DirClaimer(dir))
	path, lastYear := filepath.Join(dir, "store-id"), time.Now().AddDate(-1, 0, 0)
	require.NoError(t, os.Chtimes(path, lastYear, lastYear))
	pauseOn(t, "refund", runtime.DirClaimer(dir))
	info, err := os.Stat(path)
	require.NoError(t, err)
	assert.WithinDuration(t, time.Now(), info.ModTime(), time.Hour)
}

// pausingTools has a tool for each way in which a run can pause.
var pausingTools = map[string]string{"approval": "refund", "suspension": "ask"}

// pauseOn returns a saved run that has paused on a call to tool.
func pauseOn(t *testing.T, tool string, claims runtime.Claimer) []byte {
	loop := looping(withAsk(t).Toolset, calls(tool))
	loop.Claims = claims
	run, _ := pause(t, loop)
	return save(t, run)
}

// resumeAtOnce settles and resumes n copies of a saved run, all let go when ready returns. Each that goes on makes one
// refund. It gives the number of refunds and of refused claims.
func resumeAtOnce(t *testing.T, data []byte, claims runtime.Claimer, n int, ready func()) (refunds, refused int) {
	b := newBench(t, asking(), named("refund").approve(), named("pay"))
	loop := looping(b.Toolset, calls("refund"))
	loop.Claims = claims
	loop.Prepare = func(_ context.Context, step *runtime.NextStep) (err error) {
		step.Tools, err = step.Tools.Narrow("refund", "text", "", "less")
		return err
	}
	if loop.Pending(load(t, data))[0].Suspended {
		loop.Model = looping(nil, calls("ask"), calls("pay")).Model
	}
	var wg sync.WaitGroup
	start, errs := make(chan struct{}), make([]error, n)
	for i := range n {
		run := load(t, data)
		switch pending := loop.Pending(run)[0]; {
		case pending.Suspended:
			supply(t, run, pending.Call.Key, fmt.Sprint(i))
		case i%2 == 0:
			require.NoError(t, loop.Amend(run, pending.Call.Key, text("less")))
		default:
			require.NoError(t, run.Approve(pending.Call.Key))
		}
		wg.Go(func() {
			<-start
			errs[i] = loop.Continue(t.Context(), run)
		})
	}
	ready()
	close(start)
	wg.Wait()
	for _, err := range errs {
		if errors.Is(err, runtime.ErrClaimed) {
			refused++
		} else {
			require.NoError(t, err)
		}
	}
	return len(b.ran()), refused
}

func TestFiftyResumesInOneProcess(t *testing.T) {
	for way, tool := range pausingTools {
		refunds, refused := resumeAtOnce(t, pauseOn(t, tool, nil), nil, 50, func() {})
		assert.Equal(t, []int{1, 49}, []int{refunds, refused}, way)
	}
}

// TestFiftyResumesFromFiveProcesses starts itself five times. Each child says
// when its ten copies are ready, and resumes them when its input closes.
func TestFiftyResumesFromFiveProcesses(t *testing.T) {
	for way, tool := range pausingTools {
		t.Run(way, func(t *testing.T) { resumeFromFiveProcesses(t, tool) })
	}
}

func resumeFromFiveProcesses(t *testing.T, tool string) {
	const variable = "TOOLGEN_TEST_RESUME_DIR"
	if dir := os.Getenv(variable); dir != "" {
		data, err := os.ReadFile(filepath.Join(dir, "run.json"))
		require.NoError(t, err)
		refunds, refused := resumeAtOnce(t, data, runtime.DirClaimer(filepath.Join(dir, "claims")), 10, func() {
			fmt.Println("ready")
			_, err := io.Copy(io.Discard, os.Stdin)
			require.NoError(t, err)
		})
		fmt.Println(refunds, refused)
		return
	}

	dir := t.TempDir()
	saved := pauseOn(t, tool, runtime.DirClaimer(filepath.Join(dir, "claims")))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "run.json"), saved, 0o600))
	self, err := os.Executable()
	require.NoError(t, err)
	type child struct {
		*exec.Cmd
		in  io.Closer
		out *bufio.Reader
	}
	var children []child
	for range 5 {
		cmd := exec.CommandContext(t.Context(), self, "-test.run=^"+t.Name()+"$")
		cmd.Env, cmd.Stderr = append(os.Environ(), variable+"="+dir, "GORACE=atexit_sleep_ms=0"), os.Stderr
		in, err := cmd.StdinPipe()
		require.NoError(t, err)
		out, err := cmd.StdoutPipe()
		require.NoError(t, err)
		require.NoError(t, cmd.Start())
		c := child{cmd, in, bufio.NewReader(out)}
		line, err := c.out.ReadString('\n')
		require.NoError(t, err)
		require.Equal(t, "ready", strings.TrimSpace(line))
		children = append(children, c)
	}
	for _, c := range children {
		require.NoError(t, c.in.Close())
	}
	var reports []string
	for _, c := range children {
		output, err := io.ReadAll(c.out)
		require.NoError(t, errors.Join(err, c.Wait()), "%s", output)
		report, _, _ := strings.Cut(string(output), "\n")
		reports = append(reports, report)
	}
	assert.ElementsMatch(t, []string{"1 9", "0 10", "0 10", "0 10", "0 10"}, reports, "refunds and refused claims")
}

func TestRunResumesOnceWhateverTheClaimsWere(t *testing.T) {
	stores := map[string]func() runtime.Claimer{
		"memory":    func() runtime.Claimer { return nil },
		"directory": func() runtime.Claimer { return runtime.DirClaimer(t.TempDir()) },
		"unnamed":   func() runtime.Claimer { return &trial{claims: map[string]bool{}} },
	}
	for name, store := range stores {
		b := withRefund(t)
		loop := looping(b.Toolset, calls("refund"))
		loop.Claims = store()
		run, keys := pause(t, loop)
		require.NoError(t, run.Approve(keys[0]))
		data := save(t, run)
		require.NoError(t, loop.Continue(t.Context(), run))
		for otherName, other := range stores {
			if name != "unnamed" || otherName != "unnamed" { // Nothing tells two stores without an id apart.
				loop.Claims = other()
				require.Error(t, loop.Continue(t.Context(), load(t, data)), "%s, then %s", name, otherName)
			}
		}
		assert.Len(t, b.ran(), 1)
	}
}

func TestRunPausedInMemoryResumesInNoOtherProcess(t *testing.T) {
	data, err := sjson.SetBytes(pauseOn(t, "refund", nil), "turn.paused_by", "ANOTHER")
	require.NoError(t, err)
	run, loop := load(t, data), looping(withRefund(t).Toolset, calls("refund"))
	loop.Claims = runtime.DirClaimer(t.TempDir())
	require.NoError(t, run.Approve(pendingKeys(t, loop, run)[0]))
	require.ErrorContains(t, loop.Continue(t.Context(), run), "only that process can resume it")
}
