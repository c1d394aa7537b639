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

const tutorial = "docs/tutorial.md"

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

// block is a fenced block of a page.
type block struct {
	before   string // The text between the block before it and this one.
	language string
	text     string
}

var fencedBlock = regexp.MustCompile("(?s)(.*?)```(\\w*)\n(.*?)```")

func blocksOf(page string) []block {
	var blocks []block
	for _, match := range fencedBlock.FindAllStringSubmatch(page, -1) {
		blocks = append(blocks, block{match[1], match[2], match[3]})
	}
	return blocks
}

// prose returns a page without its fenced blocks.
func prose(page string) string { return fencedBlock.ReplaceAllString(page, "$1") }

// The txtar scenarios count as code, since the generator's tests compile them. The tutorial has its own test.
func TestGoCodeIsTakenFromCodeThatCompiles(t *testing.T) {
	var sources []string
	for _, source := range files(t, ".go", ".txtar") {
		sources = append(sources, squeeze(source))
	}
	checked := 0
	for page, text := range files(t, ".md") {
		for _, block := range blocksOf(text) {
			if block.language != "go" || page == tutorial {
				continue
			}
			checked++
			code := squeeze(block.text)
			assert.True(t, slices.ContainsFunc(sources, func(source string) bool { return isExcerpt(code, source) }),
				"%s has code that no file has:\n%s", page, block.text)
		}
	}
	assert.Positive(t, checked)
}

// The program's own test holds it to the output in the comment.
func TestTheReadmeShowsAWholeProgramAndItsOutput(t *testing.T) {
	all := files(t, ".md", ".go")
	_, program, _ := strings.Cut(all["examples/quickstart/main.go"], "\n") // Less its package comment.
	_, comment, _ := strings.Cut(all["examples/quickstart/main_test.go"], "// Output:\n")
	output := strings.ReplaceAll(strings.TrimSuffix(comment, "}\n"), "\t// ", "")
	assert.Contains(t, all["README.md"], "```go\n"+program+"```")
	assert.Contains(t, all["README.md"], "```text\n"+output+"```")
}

var (
	localLink   = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)`)
	punctuation = regexp.MustCompile(`[^\pL\pN _-]`)
)

// anchors returns the names that GitHub gives to a page's headings.
func anchors(page string) []string {
	var names []string
	for _, match := range heading.FindAllStringSubmatch(prose(page), -1) {
		names = append(names, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	return names
}

func TestLinksLeadSomewhere(t *testing.T) {
	pages := files(t, ".md")
	for page, text := range pages {
		for _, match := range localLink.FindAllStringSubmatch(prose(text), -1) {
			target, anchor := page, match[2]
			if match[1] != "" {
				target = path.Join(path.Dir(page), match[1])
			}
			_, err := fs.Stat(repository, target)
			if assert.NoError(t, err, page) && anchor != "" {
				assert.Contains(t, anchors(pages[target]), anchor, "%s links to %s", page, target)
			}
		}
	}
}

func TestTheIndexListsEveryPageAndExample(t *testing.T) {
	pages := files(t, ".md")
	index := pages["docs/README.md"]
	for page := range pages {
		if name, ok := strings.CutPrefix(page, "docs/"); ok && name != "README.md" {
			assert.True(t, strings.Contains(index, "]("+name+")"), "the index lacks %s", page)
		}
	}
	examples, err := fs.ReadDir(repository, "examples")
	require.NoError(t, err)
	for _, example := range examples {
		if name := example.Name(); example.IsDir() && name != "internal" {
			assert.True(t, strings.Contains(index, "](../examples/"+name+")"), "the index lacks the example %s", name)
		}
	}
}
