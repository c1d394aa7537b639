package diff

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/contract"
)

// obstacles returns the directories whose tools cannot be compared because of where git keeps their files, each with
// the cause. Those that have tools at the base or today are given.
func (r *repository) obstacles(ctx context.Context, selected selection, dirs []string) (map[string]string, error) {
	causes := map[string]string{}
	var uncommitted []string
	for _, dir := range dirs {
		switch file := path.Join(dir, contract.FileName); {
		case r.sparse[dir]:
			causes[dir] = "this sparse checkout leaves out its source; add it, or name the packages to compare"
		case r.innerRepository(dir) != "":
			causes[dir] = inSubmodule(r.innerRepository(dir))
		case r.base.generated[file] == "":
			uncommitted = append(uncommitted, file)
		}
	}
	// The command fails if it finds none.
	ignored, _ := r.run(ctx, r.root, strings.Join(uncommitted, "\x00"), "git", "check-ignore", "--stdin", "-z")
	for file := range strings.FieldsFuncSeq(string(ignored), func(r rune) bool { return r == 0 }) {
		causes[path.Dir(file)] = "git ignores its contract, " + contract.FileName + ", so the base lacks it; commit it"
	}
	for submodule, commit := range r.base.submodules {
		for _, dir := range r.toolsInSubmodule(ctx, selected, submodule, commit) {
			causes[dir] = inSubmodule(submodule)
		}
	}
	return causes, ctx.Err()
}

func inSubmodule(dir string) string {
	return fmt.Sprintf("%q is a submodule or a repository of its own; run diff inside it, and leave it out here", dir)
}

// innerRepository returns the top of any other repository that a directory is in, or "".
func (r *repository) innerRepository(dir string) string {
	for ; dir != "."; dir = path.Dir(dir) {
		if exists(filepath.Join(r.root, dir, ".git")) {
			return dir
		}
	}
	return ""
}

// toolsInSubmodule returns the selected directories that had tools in a submodule at the base's commit of it. If that
// commit cannot be read, the submodule itself counts as one, unless it is still at that commit.
func (r *repository) toolsInSubmodule(ctx context.Context, selected selection, submodule, commit string) []string {
	if len(r.matching(selected.dirPatterns, []string{submodule})) == 0 {
		return nil
	}
	if r.innerRepository(submodule) == submodule {
		inner := &repository{env: environmentWithout("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE")}
		if files, err := inner.listCommit(ctx, filepath.Join(r.root, submodule), commit); err == nil {
			dirs := files.dirs()
			for i, dir := range dirs {
				dirs[i] = path.Join(submodule, dir)
			}
			return r.matching(selected.dirPatterns, dirs)
		}
	}
	if r.index.submodules[submodule] == commit {
		return nil
	}
	return []string{submodule}
}
