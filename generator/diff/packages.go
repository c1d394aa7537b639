package diff

import (
	"context"
	"go/build"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/load"
)

// The go command can match patterns only against packages that exist. This file matches
// them against those of the base, so that a package that is gone is noticed.

// selection is the packages that some patterns stand for.
type selection struct {
	dirs []string // Those that have generated files at the base or in the index, from the root of the repository.
	// patterns leaves out those whose packages are all gone, since the go command would refuse them.
	patterns    []string
	dirPatterns []string // All of the patterns, as [repository.asDirectories] returns them.
}

func (r *repository) selectPackages(ctx context.Context, patterns []string) (s selection, err error) {
	if len(patterns) == 0 {
		patterns = []string{"."}
	}
	for _, pattern := range patterns {
		dirPatterns, err := r.asDirectories(ctx, pattern)
		if err != nil {
			return s, err
		}
		matched := r.matching(dirPatterns, r.generatedDirs())
		s.dirs, s.dirPatterns = append(s.dirs, matched...), append(s.dirPatterns, dirPatterns...)
		// A pattern that never matched anything stays, so that the go command reports it.
		if len(matched) == 0 || slices.ContainsFunc(dirPatterns, hasGoFiles) {
			s.patterns = append(s.patterns, pattern)
		}
	}
	return s, nil
}

// asDirectories returns a pattern as absolute directories, in which "..." is a wildcard.
func (r *repository) asDirectories(ctx context.Context, pattern string) ([]string, error) {
	if strings.HasSuffix(pattern, ".go") {
		pattern = filepath.Dir(pattern)
	} else if !build.IsLocalImport(filepath.ToSlash(pattern)) && !filepath.IsAbs(pattern) {
		return r.inModules(ctx, pattern)
	}
	if !filepath.IsAbs(pattern) {
		pattern = filepath.Join(r.dir, pattern)
	}
	return []string{realPath(pattern)}, nil
}

// inModules returns the directories that an import path or a pattern of those stands for.
func (r *repository) inModules(ctx context.Context, pattern string) (dirs []string, err error) {
	modules, err := r.run(ctx, r.dir, "", "go", "list", "-m", "-f", "{{.Path}} {{.Dir}}")
	for line := range strings.Lines(string(modules)) {
		module, dir, _ := strings.Cut(strings.TrimSpace(line), " ")
		prefix, isWild := strings.CutSuffix(pattern, "...")
		if rest, ok := strings.CutPrefix(pattern+"/", module+"/"); ok {
			dirs = append(dirs, filepath.Join(realPath(dir), rest))
		} else if pattern == "work" || pattern == "all" || isWild && strings.HasPrefix(module+"/", prefix) {
			dirs = append(dirs, filepath.Join(realPath(dir), "..."))
		}
	}
	return dirs, err
}

// matching returns the directories that any of the patterns match. They are given from the root of the repository.
func (r *repository) matching(dirPatterns, dirs []string) (matched []string) {
	for _, dirPattern := range dirPatterns {
		expression := regexp.QuoteMeta(filepath.ToSlash(dirPattern))
		if before, ok := strings.CutSuffix(expression, `/\.\.\.`); ok {
			expression = before + `(/.*)?`
		}
		matches := regexp.MustCompile("^" + strings.ToValidUTF8(strings.ReplaceAll(expression, `\.\.\.`, ".*"), ".") + "$")
		for _, name := range dirs {
			dir := filepath.Join(r.root, name)
			if matches.MatchString(filepath.ToSlash(dir)) && wildcardReaches(fixedPart(dirPattern), dir) {
				matched = append(matched, name)
			}
		}
	}
	return matched
}

// fixedPart returns the directory in which a pattern's wildcard starts, or the whole pattern.
func fixedPart(dirPattern string) string {
	if before, _, isWild := strings.Cut(dirPattern, "..."); isWild {
		return filepath.Dir(before + "_") // The "_" stands for the rest of a name.
	}
	return dirPattern
}

// wildcardReaches reports whether the go command would walk from one directory down to another.
func wildcardReaches(from, dir string) bool {
	for ; len(dir) > len(from); dir = filepath.Dir(dir) {
		name := filepath.Base(dir)
		_, err := os.Stat(filepath.Join(dir, "go.mod"))
		if isModule := err == nil; isModule || name == "testdata" || name == "vendor" || name[0] == '.' || name[0] == '_' {
			return false
		}
	}
	return true
}

// hasGoFiles reports whether a pattern may still match a package.
func hasGoFiles(dirPattern string) (found bool) {
	root := fixedPart(dirPattern)
	// A directory that cannot be read has no package that the go command could load.
	_ = filepath.WalkDir(root, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return fs.SkipDir
		case entry.IsDir() && name != root && (root == dirPattern || !wildcardReaches(root, name)):
			return fs.SkipDir
		case strings.HasSuffix(name, ".go"):
			found = true
			return fs.SkipAll
		}
		return nil
	})
	return found
}

// isGeneratedFile reports whether a file exists, and toolgen wrote it.
func isGeneratedFile(file string) bool {
	content, _ := os.ReadFile(file) // One that cannot be read has no header.
	return len(content) > 0 && load.IsGenerated(content)
}
