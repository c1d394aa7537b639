// Package docs_test keeps the manual true to the code.
package docs_test

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var repository = os.DirFS("..")

// files returns the content of the repository's files with these endings, by path.
func files(t *testing.T, endings ...string) map[string]string {
	found := map[string]string{}
	require.NoError(t, fs.WalkDir(repository, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && name != "." && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		if err != nil || !slices.Contains(endings, path.Ext(name)) {
			return err
		}
		content, err := fs.ReadFile(repository, name)
		found[name] = strings.ReplaceAll(string(content), "\r\n", "\n")
		return err
	}))
	return found
}

// squeeze leaves out blank lines and differences of indentation and alignment.
func squeeze(code string) string {
	squeezed := []string{""}
	for line := range strings.Lines(code) {
		if words := strings.Fields(line); len(words) > 0 {
			squeezed = append(squeezed, strings.Join(words, " "))
		}
	}
	return strings.Join(append(squeezed, ""), "\n")
}

// isExcerpt reports whether source has the block's lines, where "// ..." is a gap.
func isExcerpt(block, source string) bool {
	for part := range strings.SplitSeq(block, "// ...\n") {
		at := strings.Index(source, part)
		if at < 0 {
			return false
		}
		source = source[at+max(len(part)-1, 0):]
	}
	return true
}

var goBlock = regexp.MustCompile("(?s)```go\n(.*?)```")

// The txtar scenarios count as code, since the generator's tests compile them.
func TestGoCodeIsTakenFromCodeThatCompiles(t *testing.T) {
	var sources []string
	for _, source := range files(t, ".go", ".txtar") {
		sources = append(sources, squeeze(source))
	}
	blocks := 0
	for page, text := range files(t, ".md") {
		for _, match := range goBlock.FindAllStringSubmatch(text, -1) {
			blocks++
			block := squeeze(match[1])
			assert.True(t, slices.ContainsFunc(sources, func(source string) bool { return isExcerpt(block, source) }),
				"%s has code that no file has:\n%s", page, match[1])
		}
	}
	assert.Positive(t, blocks)
}

var localLink = regexp.MustCompile(`\]\(([^):#]+)(#[^)]*)?\)`)

func TestLinksLeadSomewhere(t *testing.T) {
	for page, text := range files(t, ".md") {
		for _, match := range localLink.FindAllStringSubmatch(goBlock.ReplaceAllString(text, ""), -1) {
			_, err := fs.Stat(repository, path.Join(path.Dir(page), match[1]))
			assert.NoError(t, err, page)
		}
	}
}

func TestTheReadmeListsEveryPage(t *testing.T) {
	pages := files(t, ".md")
	for page := range pages {
		if path.Dir(page) == "docs" {
			assert.Contains(t, pages["README.md"], "]("+page+")")
		}
	}
}
