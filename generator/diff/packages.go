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

	"github.com/toolgen/toolgen/generator"
	"github.com/toolgen/toolgen/generator/internal/load"
)

// The go command can match patterns only against packages that exist. This file matches
// them against those of the base, so that a package that is gone is noticed.

// selectFiles returns the base's generated files that the patterns match. It also returns the patterns to generate
// with, which leave out those whose packages are all gone, since the go command would refuse them.
func (r *repository) selectFiles(ctx context.Context, config generator.Config) (names, patterns []string, err error) {
	if len(config.Patterns) == 0 {
		config.Patterns = []string{"."}
	}
	for _, pattern := range config.Patterns {
		dirPatterns, err := r.asDirectories(ctx, pattern)
		if err != nil {
			return nil, nil, err
		}
		var matched []string
		for _, dirPattern := range dirPatterns {
			matched = append(matched, r.matching(dirPattern)...)
		}
		names = append(names, matched...)
		// A pattern that never matched anything stays, so that the go command reports it.
		if len(matched) == 0 || slices.ContainsFunc(dirPatterns, hasGoFiles) {
			patterns = append(patterns, pattern)
		}
	}
	return names, patterns, nil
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
	modules, err := run(ctx, r.dir, "", "go", "list", "-m", "-f", "{{.Path}} {{.Dir}}")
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

// matching returns the base's generated files in the directories of a pattern.
func (r *repository) matching(dirPattern string) (names []string) {
	expression := regexp.QuoteMeta(filepath.ToSlash(dirPattern))
	if before, ok := strings.CutSuffix(expression, `/\.\.\.`); ok {
		expression = before + `(/.*)?`
	}
	matches := regexp.MustCompile("^" + strings.ToValidUTF8(strings.ReplaceAll(expression, `\.\.\.`, ".*"), ".") + "$")
	for name := range r.blobs {
		dir := filepath.Dir(filepath.Join(r.root, name))
		if matches.MatchString(filepath.ToSlash(dir)) && wildcardReaches(fixedPart(dirPattern), dir) {
			names = append(names, name)
		}
	}
	return names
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
