//go:build unix

package main

import (
	"bufio"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgen/toolgen/generator"
)

// TestMain lets a test run this binary as the command.
func TestMain(m *testing.M) {
	if os.Getenv("TOOLGEN_TEST_MAIN") != "" {
		main()
	}
	m.Run()
}

// interrupt starts the command, and sends it Ctrl-C once it has opened the named pipe.
func interrupt(t *testing.T, pipe string, args ...string) {
	self, err := os.Executable()
	require.NoError(t, err)
	require.NoError(t, syscall.Mkfifo(pipe, 0o600))
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	command := exec.CommandContext(ctx, self, args...)
	command.Env = append(os.Environ(), "TOOLGEN_TEST_MAIN=1")
	stderr, err := command.StderrPipe()
	require.NoError(t, err)
	require.NoError(t, command.Start())
	writer, err := os.OpenFile(pipe, os.O_WRONLY, 0) // This waits for the reader.
	require.NoError(t, err)
	require.NoError(t, command.Process.Signal(os.Interrupt))
	line, _ := bufio.NewReader(stderr).ReadString('\n')
	assert.Equal(t, "toolgen: interrupt signal received\n", line)
	assert.Error(t, command.Wait())
	assert.Equal(t, failed, command.ProcessState.ExitCode())
	require.NoError(t, writer.Close())
}

func TestInterruptWhileLoading(t *testing.T) {
	enter(t)
	bin, temporary := t.TempDir(), t.TempDir()
	pipe := filepath.Join(bin, "pipe")
	require.NoError(t, os.WriteFile(filepath.Join(bin, "go"), []byte("#!/bin/sh\nread line < '"+pipe+"'\n"), 0o700))
	t.Setenv("PATH", bin)
	t.Setenv("TMPDIR", temporary)
	interrupt(t, pipe)
	assert.NoFileExists(t, "tools_gen.go")
	left, err := os.ReadDir(temporary)
	require.NoError(t, err)
	for _, entry := range left {
		assert.Equal(t, "goimports", entry.Name()) // Package imports makes this directory in every test binary.
	}
}

func TestInterruptWhileWaitingForInput(t *testing.T) {
	pipe := filepath.Join(t.TempDir(), "pipe")
	interrupt(t, pipe, "import", pipe)
}

func TestFailedWriteLeavesNoFile(t *testing.T) {
	dir := t.TempDir()
	assert.Error(t, write(t.Context(), []generator.File{
		{Path: filepath.Join(dir, "tools_gen.go"), Content: []byte("package shop\n")},
		{Path: filepath.Join(dir, "missing", "tools_gen.go"), Content: []byte("package missing\n")},
	}))
	left, err := os.ReadDir(dir)
	require.NoError(t, err)
	assert.Empty(t, left)
}
