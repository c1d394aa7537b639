package diff

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/contract"
	"github.com/toolgen/toolgen/generator/internal/model"
)

// repository is a git repository at the base revision.
type repository struct {
	root string
	dir  string   // Where the comparison runs, without symbolic links.
	env  []string // The environment in which git finds the repository from any directory in it.
	// These have the generated files and the submodules, at the base and in the index.
	base, index tree
	// sparse has the directories of the Go files that a sparse checkout leaves out.
	sparse map[string]bool
}

// tree has object ids, by paths from the root of the repository.
type tree struct{ generated, submodules map[string]string }

const submoduleMode = "160000"

func (t *tree) add(mode, id, name string) {
	if t.generated == nil {
		t.generated, t.submodules = map[string]string{}, map[string]string{}
	}
	if mode == submoduleMode {
		t.submodules[name] = id
	} else if slices.Contains(generatedNames, path.Base(name)) {
		t.generated[name] = id
	}
}

var generatedNames = []string{model.OutputFile, contract.FileName}

// dirs returns the directories of the generated files.
func (t tree) dirs() (dirs []string) {
	for name := range t.generated {
		dirs = append(dirs, path.Dir(name))
	}
	return dirs
}

// generatedDirs returns the directories that have generated files at the base, and those that have some which a sparse
// checkout may hide.
func (r *repository) generatedDirs() []string {
	return append(r.base.dirs(), slices.DeleteFunc(r.index.dirs(), func(dir string) bool { return !r.sparse[dir] })...)
}

// openRepository finds the repository that dir is in, and lists the files that matter to a comparison.
func openRepository(ctx context.Context, dir, base string) (*repository, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	r := &repository{dir: realPath(dir), sparse: map[string]bool{}}
	if err := r.findRoot(ctx); err != nil {
		return nil, err
	}
	commit, err := r.resolve(ctx, base)
	if err != nil {
		return nil, err
	}
	if r.base, err = r.listCommit(ctx, r.root, commit); err != nil {
		return nil, err
	}
	return r, r.listIndex(ctx)
}

// findRoot finds the top of the working tree. In a hook, git sets variables that hold only in the hook's first
// directory: under them it takes any other directory for the top. So they are dropped, unless they name the top.
func (r *repository) findRoot(ctx context.Context) error {
	gitDir, dropped := os.Getenv("GIT_DIR"), []string{"GIT_INDEX_FILE"}
	if !filepath.IsAbs(gitDir) || !filepath.IsAbs(os.Getenv("GIT_WORK_TREE")) {
		dropped = append(dropped, "GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR")
	}
	r.env = environmentWithout(dropped...)
	root, err := r.git(ctx, "rev-parse", "--show-toplevel")
	if errors.Is(err, exec.ErrNotFound) {
		return errors.New("git is not on the PATH; diff needs it to read the base")
	} else if err != nil {
		return fmt.Errorf("diff needs a git repository to read the base from: %w", err)
	}
	r.root = realPath(root)
	found, err := r.git(ctx, "rev-parse", "--absolute-git-dir")
	if err == nil && filepath.IsAbs(gitDir) && realPath(gitDir) != realPath(found) {
		return fmt.Errorf("GIT_DIR is %s, but this directory belongs to %s; unset it, or set GIT_WORK_TREE to an "+
			"absolute path", gitDir, found)
	}
	return err
}

func environmentWithout(names ...string) []string {
	return slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(names, name)
	})
}

// resolve returns the id of the commit that base stands for.
func (r *repository) resolve(ctx context.Context, base string) (string, error) {
	if left, right, isMergeBase := strings.Cut(base, "..."); isMergeBase {
		leftID, leftErr := r.resolve(ctx, cmp.Or(left, "HEAD"))
		rightID, rightErr := r.resolve(ctx, cmp.Or(right, "HEAD"))
		if err := cmp.Or(leftErr, rightErr); err != nil {
			return "", err
		}
		commit, err := r.git(ctx, "merge-base", leftID, rightID)
		if err != nil {
			return "", cmp.Or(ctx.Err(), fmt.Errorf("%q has no merge base; if the clone is shallow, %s", base, fetchAll))
		}
		return commit, nil
	}
	commit, err := r.git(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", base+"^{commit}")
	if err != nil || strings.HasPrefix(commit, "^") { // Git accepts ^HEAD, which excludes a commit.
		return "", cmp.Or(ctx.Err(), r.explainUnknown(ctx, base))
	}
	return commit, nil
}

const fetchAll = "fetch the whole history with git fetch --unshallow (in GitHub Actions, fetch-depth: 0)"

// explainUnknown returns the error for a revision that git does not know, with its likeliest cause.
func (r *repository) explainUnknown(ctx context.Context, base string) error {
	if shallow, _ := r.git(ctx, "rev-parse", "--is-shallow-repository"); shallow == "true" {
		return fmt.Errorf("this shallow clone has no revision %q; fetch it, or %s", base, fetchAll)
	}
	if _, err := r.git(ctx, "rev-parse", "--verify", "HEAD"); err != nil {
		return fmt.Errorf("there is no revision %q, since the repository has no commits yet", base)
	}
	return fmt.Errorf("git has no revision %q; name a commit, a branch or a tag, and fetch it first if it is remote", base)
}

// listCommit lists a commit of the repository that dir is in.
func (r *repository) listCommit(ctx context.Context, dir, commit string) (t tree, err error) {
	output, err := r.run(ctx, dir, "", "git", "ls-tree", "-r", "-z", "--full-tree", commit)
	for entry := range strings.SplitSeq(string(output), "\x00") {
		// An entry is "MODE TYPE ID\tPATH".
		about, name, _ := strings.Cut(entry, "\t")
		if fields := strings.Fields(about); len(fields) == 3 {
			t.add(fields[0], fields[2], name)
		}
	}
	return t, err
}

func (r *repository) listIndex(ctx context.Context) error {
	output, err := r.run(ctx, r.root, "", "git", "ls-files", "-t", "--stage", "-z")
	for entry := range strings.SplitSeq(string(output), "\x00") {
		// An entry is "STATUS MODE ID STAGE\tPATH". The status S means that the working tree need not have the file.
		about, name, _ := strings.Cut(entry, "\t")
		fields := strings.Fields(about)
		if len(fields) != 4 {
			continue
		}
		r.index.add(fields[1], fields[2], name)
		isSource := strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go")
		if fields[0] == "S" && isSource && !exists(filepath.Join(r.root, name)) {
			r.sparse[path.Dir(name)] = true
		}
	}
	return err
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}

// git returns the one line that a git command prints.
func (r *repository) git(ctx context.Context, args ...string) (string, error) {
	output, err := r.run(ctx, r.dir, "", "git", args...)
	return strings.TrimSuffix(string(output), "\n"), err
}

// run returns a program's output. If that fails, the error has the program's own words.
func (r *repository) run(ctx context.Context, dir, stdin, program string, args ...string) ([]byte, error) {
	command := exec.CommandContext(ctx, program, args...)
	command.Dir, command.Stdin, command.Env = dir, strings.NewReader(stdin), append(slices.Clip(r.env), "PWD="+dir)
	output, err := command.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = cmp.Or(ctx.Err(), fmt.Errorf("%s: %s", program, bytes.TrimSpace(exit.Stderr)))
	}
	return output, err
}

// name returns the path from the root of a directory in the working tree.
func (r *repository) name(dir string) (string, error) {
	name, err := filepath.Rel(r.root, realPath(dir))
	if err != nil || !filepath.IsLocal(name) {
		return "", fmt.Errorf("%s is outside the git repository %s", dir, r.root)
	}
	return filepath.ToSlash(name), nil
}

// read returns the generated files that the directories have at the base, by their paths. A file is nil if git has
// lost it.
func (r *repository) read(ctx context.Context, dirs []string) (map[string][]byte, error) {
	var names []string
	var ids strings.Builder
	for _, dir := range dirs {
		for _, file := range generatedNames {
			if name := path.Join(dir, file); r.base.generated[name] != "" {
				names = append(names, name)
				ids.WriteString(r.base.generated[name] + "\n")
			}
		}
	}
	output, err := r.run(ctx, r.dir, ids.String(), "git", "cat-file", "--batch=%(objectsize)")
	if err != nil {
		return nil, err
	}
	contents := map[string][]byte{}
	for _, name := range names {
		header, rest, _ := bytes.Cut(output, []byte("\n"))
		size, err := strconv.Atoi(string(header))
		if err != nil || size >= len(rest) {
			contents[name], output = nil, rest // The line says that the object is missing.
			continue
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
