// Package mcpcontent decides what a model gets of a CallToolResult of the Model Context Protocol, whether a Go function
// or a remote server made it.
package mcpcontent

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/runtime"
)

// Result is a CallToolResult as the protocol has it. Every library's type marshals to this form, so none of them
// needs to be imported.
type Result struct {
	Content           []block
	StructuredContent json.RawMessage
	IsError           bool
	InputRequests     map[string]json.RawMessage
}

// block is a part of a result, of any kind.
type block struct {
	Type, Text             string
	MIMEType               string
	Data                   []byte
	Name, URI, Description string
	Resource               struct {
		URI, MIMEType, Text string
		Blob                []byte
	}
	Annotations struct{ Audience []string }
}

func (b *block) isForUserOnly() bool {
	return len(b.Annotations.Audience) > 0 && !slices.Contains(b.Annotations.Audience, "assistant")
}

// The model reads these notes in place of what is taken out of a result.
const (
	attachedNote = "[attached]"
	userOnlyNote = "[for the user only]"
)

// ForModel returns the text and the media that a model gets of the result.
func (result *Result) ForModel() (runtime.Output, error) {
	r := reader{withheld: map[string]bool{}, files: map[string]string{}}
	for i := range result.Content {
		r.addBlock(&result.Content[i])
	}
	if err := r.addStructured(result.StructuredContent); err != nil {
		return runtime.Output{}, err
	}
	output := runtime.Output{Text: r.withoutFiles(strings.Join(r.texts, "\n")), Media: r.media}
	if output.Text == "" && len(output.Media) == 0 && len(r.withheld)+len(r.files) > 0 {
		output.Text = userOnlyNote
	}
	return output, nil
}

// reader gathers what the model gets. Servers repeat their content blocks in the structured content, and the
// structured content in a text block, so what is attached or withheld has to be taken out of those too.
type reader struct {
	texts    []string
	media    []runtime.Media
	withheld map[string]bool   // The texts and links that are for the user only.
	files    map[string]string // The note that stands for each file, by its base64 without padding.
}

func (r *reader) addBlock(b *block) {
	switch resource := b.Resource; {
	case b.Type == "text":
		r.addText(b, b.Text, b.Text)
	case b.Type == "image" || b.Type == "audio":
		r.addFile(b, runtime.Media{MIMEType: b.MIMEType, Data: b.Data})
	case b.Type == "resource_link":
		r.addText(b, strings.TrimSpace(fmt.Sprintf("Resource %s <%s> %s", b.Name, b.URI, b.Description)), b.URI)
	case b.Type == "resource" && resource.Blob == nil:
		r.addText(b, fmt.Sprintf("Resource <%s>:\n%s", resource.URI, resource.Text), resource.Text)
	case b.Type == "resource":
		mimeType := cmp.Or(resource.MIMEType, "application/octet-stream")
		r.addFile(b, runtime.Media{MIMEType: mimeType, Name: fileName(resource.URI), Data: resource.Blob})
	default:
		r.texts = append(r.texts, "[The result has a part of a kind that cannot be shown.]")
	}
}

// addText adds a block's text for the model, or withholds the content that the text would show.
func (r *reader) addText(b *block, text, content string) {
	if !b.isForUserOnly() {
		r.texts = append(r.texts, text)
	} else if content != "" {
		r.withheld[content] = true
	}
}

// addFile attaches a block's file, unless it is for the user only or is attached already.
func (r *reader) addFile(b *block, file runtime.Media) {
	switch encoded := base64.RawStdEncoding.EncodeToString(file.Data); {
	case r.files[encoded] == attachedNote:
	case b.isForUserOnly():
		r.files[encoded] = userOnlyNote
	default:
		r.files[encoded], r.media = attachedNote, append(r.media, file)
	}
}

func fileName(uri string) string {
	parsed, err := url.Parse(uri)
	if err != nil || strings.Trim(parsed.Path, "/") == "" {
		return ""
	}
	return path.Base(parsed.Path)
}

// addStructured adds the structured content as text, unless a text block holds it already.
func (r *reader) addStructured(structured json.RawMessage) error {
	if len(structured) == 0 || string(structured) == "null" {
		return nil
	}
	tree, err := jsontree.Parse(structured)
	if err != nil {
		return err
	}
	whole, visible := jsontree.Text(tree), jsontree.Text(r.withholdIn(tree))
	isMirror := mirrorTest(Decode(whole))
	if visible != whole {
		r.texts = slices.DeleteFunc(r.texts, isMirror)
	}
	if !slices.ContainsFunc(slices.AppendSeq(slices.Clone(r.texts), maps.Keys(r.withheld)), isMirror) {
		r.texts = append(r.texts, visible)
	}
	return nil
}

// withholdIn replaces the withheld texts in a value, and any content block inside it that is for the user only. It
// changes the value in place.
func (r *reader) withholdIn(value jsontree.Value) jsontree.Value {
	switch value := value.(type) {
	case string:
		if r.withheld[value] {
			return userOnlyNote
		}
	case []jsontree.Value:
		for i, item := range value {
			value[i] = r.withholdIn(item)
		}
	case *jsontree.Object:
		audience := jsontree.Get[[]jsontree.Value](jsontree.Get[*jsontree.Object](value, "annotations"), "audience")
		if slices.Contains(audience, "user") && !slices.Contains(audience, "assistant") {
			return userOnlyNote
		}
		for key, member := range value.All() {
			value.Set(key, r.withholdIn(member))
		}
	}
	return value
}

// mirrorTest returns a test of whether a text says all that the structured content does. Servers wrap a value that
// is not an object under one key.
func mirrorTest(structured any) func(text string) bool {
	forms := []any{structured}
	if wrapper, _ := structured.(map[string]any); len(wrapper) == 1 {
		forms = slices.AppendSeq(forms, maps.Values(wrapper))
	}
	return func(text string) bool {
		parsed := Decode(text)
		return slices.ContainsFunc(forms, func(form any) bool {
			return form == any(text) || parsed != nil && reflect.DeepEqual(parsed, form)
		})
	}
}

// Decode returns the value of a text, in a form that ignores how the JSON was spelt. It returns nil if the text is
// not JSON.
func Decode(text string) (value any) {
	_ = json.Unmarshal([]byte(text), &value) // A number beyond float64 is left out, from every spelling alike.
	return value
}

// base64Run matches what could be a file of four bytes or more, also with the escapes that the JSON encoders of PHP
// and .NET write. It takes any other escape first, so that the "n" of a line break is not read as the start of a file.
var (
	base64Run      = regexp.MustCompile(`\\[nrt\\]|(?:[A-Za-z0-9+/]|\\/|\\u002[Bb]){6,}(?:=|\\u003[Dd])*`)
	unescapeBase64 = strings.NewReplacer(`\/`, "/", `\u002B`, "+", `\u002b`, "+", `\u003D`, "", `\u003d`, "", "=", "")
)

// withoutFiles replaces each file that the text repeats as base64 with a note.
func (r *reader) withoutFiles(text string) string {
	if len(r.files) == 0 {
		return text
	}
	return base64Run.ReplaceAllStringFunc(text, func(run string) string {
		return cmp.Or(r.files[unescapeBase64.Replace(run)], run)
	})
}
