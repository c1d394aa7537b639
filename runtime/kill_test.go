package runtime_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/runtime"
)

// The variables that make TestKilledAtEveryPoint the process that is to be killed.
const (
	killDir   = "TOOLGEN_TEST_KILL_DIR"
	killPoint = "TOOLGEN_TEST_KILL_POINT"
)

// worker takes a run that is stored in a directory to its end. The run is amended and suspended on its way, under a
// Prepare that narrows a tool.
type worker struct {
	dir   string
	reach func(point string) // Called wherever the process may die.
}

func (w worker) loop(t *testing.T) runtime.Loop {
	tools := []tool{named("echo"), named("refund").approve(), named("ask")}
	for i := range tools {
		tools[i].run = func(_ context.Context, text string) (string, error) {
			// Each run of a tool leaves a file, which a second run could not create.
			assert.NoError(t, runtime.DirClaimer(filepath.Join(w.dir, "effects")).Claim(t.Context(), text))
			if w.reach("in " + tools[i].Name); tools[i].Name == "ask" {
				return "", runtime.Suspend(text)
			}
			return text, nil
		}
	}
	loop := looping(newBench(t, tools...).Toolset, calls("echo first", "refund much", "ask size"))
	loop.Claims = runtime.DirClaimer(filepath.Join(w.dir, "claims"))
	loop.Prepare = func(_ context.Context, step *runtime.NextStep) (err error) {
		w.reach(fmt.Sprint("preparing after ", len(step.Messages)))
		step.Tools, err = step.Tools.Narrow("refund", "text", "much", "little")
		return err
	}
	return loop
}

func (w worker) store(t *testing.T, run *runtime.Run) {
	require.NoError(t, os.WriteFile(filepath.Join(w.dir, "run.json"), save(t, run), 0o600))
}

// finish settles and continues the stored run until it is done, or until it finds that its claim is taken.
func (w worker) finish(t *testing.T) (*runtime.Run, error) {
	data, err := os.ReadFile(filepath.Join(w.dir, "run.json"))
	require.NoError(t, err)
	loop, run := w.loop(t), load(t, data)
	for !run.Done() {
		for _, call := range loop.Pending(run) {
			if call.Suspended {
				supply(t, run, call.Call.Key, "large")
			} else {
				require.NoError(t, loop.Amend(run, call.Call.Key, text("little")))
			}
		}
		w.store(t, run)
		w.reach("settled")
		if err := loop.Continue(t.Context(), run); err != nil && len(loop.Pending(run)) == 0 {
			return run, err
		}
		w.reach("unsaved")
		w.store(t, run)
		w.reach("saved")
	}
	return run, nil
}

// TestKilledAtEveryPoint starts itself as a worker, kills that, and has another worker take over.
func TestKilledAtEveryPoint(t *testing.T) {
	if dir := os.Getenv(killDir); dir != "" {
		_, err := worker{dir, func(point string) {
			if point == os.Getenv(killPoint) {
				fmt.Println("there")
				_, _ = io.Copy(io.Discard, os.Stdin)
			}
		}}.finish(t)
		require.NoError(t, err)
		return
	}
	whole, unknown := []runtime.Outcome{succeeded, succeeded, succeeded}, interrupted
	for point, want := range map[string]struct {
		effects  string
		outcomes []runtime.Outcome
	}{
		"settled":           {"first little size", whole},
		"preparing after 1": {"first little size", whole},
		"in echo":           {"first", []runtime.Outcome{unknown, unknown, unknown}},
		"in refund":         {"first little", []runtime.Outcome{unknown, unknown, unknown}},
		"in ask":            {"first little size", []runtime.Outcome{unknown, unknown, unknown}},
		"unsaved":           {"first little size", []runtime.Outcome{unknown, unknown, unknown}},
		"saved":             {"first little size", whole},
		"preparing after 3": {"first little size", []runtime.Outcome{succeeded, succeeded, unknown}},
	} {
		w := worker{t.TempDir(), func(string) {}}
		paused, _ := pause(t, w.loop(t))
		w.store(t, paused)
		killAt(t, w.dir, point)

		run, err := w.finish(t)
		if err != nil {
			require.ErrorIs(t, err, runtime.ErrClaimed, point)
			run.Abandon()
			require.NoError(t, w.loop(t).Continue(t.Context(), run), point)
		}
		requireSendable(t, run.Messages)
		assert.Equal(t, want.outcomes, outcomes(run), point)
		assert.Contains(t, contents(run)[1], text("little"), "%s: the model learns of the amendment", point)

		files, err := os.ReadDir(filepath.Join(w.dir, "effects"))
		require.NoError(t, err)
		var effects []string
		for _, file := range files {
			effects = append(effects, file.Name())
		}
		assert.Equal(t, want.effects, strings.Join(effects, " "), point)
	}
}

// killAt starts a worker in another process, and kills it when it has reached the point.
func killAt(t *testing.T, dir, point string) {
	self, err := os.Executable()
	require.NoError(t, err)
	child := exec.CommandContext(t.Context(), self, "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), killDir+"="+dir, killPoint+"="+point)
	_, err = child.StdinPipe() // It stays open, and the child waits on it.
	require.NoError(t, err)
	out, err := child.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, child.Start())
	line, err := bufio.NewReader(out).ReadString('\n')
	require.NoError(t, err, point)
	require.Equal(t, "there\n", line, point)
	require.NoError(t, child.Process.Kill())
	require.Error(t, child.Wait())
}
