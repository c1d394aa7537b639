package diff

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/model"
)

// repository is a git repository at the base revision.
type repository struct {
	root string
	dir  string // Where the comparison runs, without symbolic links.
	// blobs has the object ids of the generated files, by their paths from the root.
	blobs map[string]string
}

// openRepository finds the repository that dir is in, and lists the generated files of the base.
func openRepository(ctx context.Context, dir, base string) (*repository, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	r := &repository{dir: realPath(dir), blobs: map[string]string{}}
	root, err := r.git(ctx, "", "rev-parse", "--show-toplevel")
	if errors.Is(err, exec.ErrNotFound) {
		return nil, errors.New("git is not on the PATH; diff needs it to read the base")
	} else if err != nil {
		return nil, fmt.Errorf("diff needs a git repository to read the base from: %w", err)
	}
	r.root = realPath(strings.TrimSuffix(string(root), "\n"))

	commit, err := r.git(ctx, "", "rev-parse", "--verify", "--quiet", "--end-of-options", base+"^{commit}")
	if err != nil || bytes.HasPrefix(commit, []byte("^")) { // Git accepts ^HEAD, which excludes a commit.
		return nil, cmp.Or(ctx.Err(), r.explainUnknown(ctx, base))
	}
	tree, err := r.git(ctx, "", "ls-tree", "-r", "-z", "--full-tree", strings.TrimSpace(string(commit)))
	for entry := range strings.SplitSeq(string(tree), "\x00") {
		// An entry is "MODE TYPE ID\tPATH".
		if about, name, _ := strings.Cut(entry, "\t"); path.Base(name) == model.OutputFile {
			r.blobs[name] = about[strings.LastIndexByte(about, ' ')+1:]
		}
	}
	return r, err
}

// explainUnknown returns the error for a revision that git does not know, with its likeliest cause.
func (r *repository) explainUnknown(ctx context.Context, base string) error {
	if shallow, _ := r.git(ctx, "", "rev-parse", "--is-shallow-repository"); bytes.HasPrefix(shallow, []byte("true")) {
		return fmt.Errorf("this shallow clone has no revision %q; fetch it, or the whole history with "+
			"git fetch --unshallow (in GitHub Actions, fetch-depth: 0)", base)
	}
	if _, err := r.git(ctx, "", "rev-parse", "--verify", "HEAD"); err != nil {
		return fmt.Errorf("there is no revision %q, since the repository has no commits yet", base)
	}
	return fmt.Errorf("git has no revision %q; name a commit, a branch or a tag, and fetch it first if it is remote", base)
}

func (r *repository) git(ctx context.Context, stdin string, args ...string) ([]byte, error) {
	return run(ctx, r.dir, stdin, "git", args...)
}

// run returns a program's output. If that fails, the error has the program's own words.
func run(ctx context.Context, dir, stdin, program string, args ...string) ([]byte, error) {
	command := exec.CommandContext(ctx, program, args...)
	command.Dir, command.Stdin = dir, strings.NewReader(stdin)
	output, err := command.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = cmp.Or(ctx.Err(), fmt.Errorf("%s: %s", program, bytes.TrimSpace(exit.Stderr)))
	}
	return output, err
}

// has reports whether the base has a generated file.
func (r *repository) has(name string) bool { return r.blobs[name] != "" }

// ignored returns those of the files that git is told to ignore.
func (r *repository) ignored(ctx context.Context, names []string) []string {
	if len(names) == 0 {
		return nil
	}
	// The command fails if it finds none.
	output, _ := run(ctx, r.root, strings.Join(names, "\x00"), "git", "check-ignore", "--stdin", "-z")
	return strings.FieldsFunc(string(output), func(r rune) bool { return r == 0 })
}

// name returns the path from the root of a file in the working tree.
func (r *repository) name(file string) (string, error) {
	name, err := filepath.Rel(r.root, filepath.Join(realPath(filepath.Dir(file)), filepath.Base(file)))
	if err != nil || !filepath.IsLocal(name) {
		return "", fmt.Errorf("%s is outside the git repository %s", filepath.Dir(file), r.root)
	}
	return filepath.ToSlash(name), nil
}

// read returns the contents of generated files at the base.
func (r *repository) read(ctx context.Context, names []string) (map[string][]byte, error) {
	var ids strings.Builder
	for _, name := range names {
		ids.WriteString(r.blobs[name] + "\n")
	}
	output, err := r.git(ctx, ids.String(), "cat-file", "--batch=%(objectsize)")
	if err != nil {
		return nil, err
	}
	contents := map[string][]byte{}
	for _, name := range names {
		header, rest, _ := bytes.Cut(output, []byte("\n"))
		size, err := strconv.Atoi(string(header))
		if err != nil || size >= len(rest) {
			return nil, fmt.Errorf("git cannot read %s at the base: %s", name, header)
		}
		contents[name], output = rest[:size], rest[size+len("\n"):]
	}
	return contents, nil
}

// realPath resolves the symbolic links in the part of a path that exists.
func realPath(name string) string {
	resolved, err := filepath.EvalSymlinks(name)
	if parent := filepath.Dir(name); err != nil && parent != name {
		return filepath.Join(realPath(parent), filepath.Base(name))
	}
	return cmp.Or(resolved, name)
}
