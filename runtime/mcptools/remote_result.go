package mcptools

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

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
)

// The model reads these in place of what is taken out of a result.
const (
	attachedNote = "[attached]"
	userOnlyNote = "[for the user only]"
)

// resultReader gathers what the model gets of a remote result. Servers repeat their
// content blocks in the structured content, and that in a text block, so what is
// attached or withheld has to be taken out of those too.
type resultReader struct {
	texts    []string
	media    []runtime.Media
	withheld map[string]bool   // The texts and links that are for the user only.
	files    map[string]string // The note that stands for each file, by its base64 without padding.
}

// outputOf returns what the model gets of a result.
func outputOf(result *mcp.CallToolResult) (runtime.Output, error) {
	r := resultReader{withheld: map[string]bool{}, files: map[string]string{}}
	for _, block := range result.Content {
		r.addBlock(block)
	}
	if err := r.addStructured(result.StructuredContent); err != nil {
		return runtime.Output{}, err
	}
	output := runtime.Output{Text: r.withoutFiles(strings.Join(r.texts, "\n")), Media: r.media}
	if output.Text == "" && len(output.Media) == 0 && len(r.withheld)+len(r.files) > 0 {
		output.Text = userOnlyNote
	}
	// The SDK bounds a message on every transport but HTTP with a plain JSON response.
	if size := outputSize(output); size > maxPayload {
		return runtime.Output{}, tooLarge(size)
	}
	return output, nil
}

func (r *resultReader) addBlock(block mcp.Content) {
	switch block := block.(type) {
	case *mcp.TextContent:
		r.addText(block.Annotations, block.Text, block.Text)
	case *mcp.ImageContent:
		r.addFile(block.Annotations, runtime.Media{MIMEType: block.MIMEType, Data: block.Data})
	case *mcp.AudioContent:
		r.addFile(block.Annotations, runtime.Media{MIMEType: block.MIMEType, Data: block.Data})
	case *mcp.ResourceLink:
		text := fmt.Sprintf("Resource %s <%s> %s", block.Name, block.URI, block.Description)
		r.addText(block.Annotations, strings.TrimSpace(text), block.URI)
	case *mcp.EmbeddedResource:
		resource := cmp.Or(block.Resource, new(mcp.ResourceContents))
		if resource.Blob == nil {
			r.addText(block.Annotations, fmt.Sprintf("Resource <%s>:\n%s", resource.URI, resource.Text), resource.Text)
			return
		}
		mimeType := cmp.Or(resource.MIMEType, "application/octet-stream")
		r.addFile(block.Annotations, runtime.Media{MIMEType: mimeType, Name: fileName(resource.URI), Data: resource.Blob})
	default:
		r.texts = append(r.texts, "[The result has a part of a kind that cannot be shown.]")
	}
}

// addText adds text for the model, or withholds the content that the text would show.
func (r *resultReader) addText(annotations *mcp.Annotations, text, content string) {
	if !isUserOnly(annotations) {
		r.texts = append(r.texts, text)
	} else if content != "" {
		r.withheld[content] = true
	}
}

// addFile attaches a file, unless it is for the user only or is attached already.
func (r *resultReader) addFile(annotations *mcp.Annotations, file runtime.Media) {
	switch encoded := base64.RawStdEncoding.EncodeToString(file.Data); {
	case r.files[encoded] == attachedNote:
	case isUserOnly(annotations):
		r.files[encoded] = userOnlyNote
	default:
		r.files[encoded], r.media = attachedNote, append(r.media, file)
	}
}

func isUserOnly(annotations *mcp.Annotations) bool {
	return annotations != nil && len(annotations.Audience) > 0 && !slices.Contains(annotations.Audience, "assistant")
}

// addStructured adds the structured content as text, unless a text block holds it already.
func (r *resultReader) addStructured(structured any) error {
	// The SDK gives numbers as float64, or from v1.9 as json.Number. To be compared with a
	// text block, the content is read again as that text will be.
	encoded, err := json.Marshal(structured)
	if err != nil || string(encoded) == "null" {
		return err
	}
	var reread any
	_ = json.Unmarshal(encoded, &reread) // A number beyond float64 is left out, as it is of the text.
	isMirror := func(text string) bool { return mirrors(text, reread) }
	visible := r.withoutUserContent(structured)
	if !reflect.DeepEqual(visible, structured) {
		r.texts = slices.DeleteFunc(r.texts, isMirror)
	}
	if slices.ContainsFunc(r.texts, isMirror) || slices.ContainsFunc(slices.Collect(maps.Keys(r.withheld)), isMirror) {
		return nil
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err = encoder.Encode(withRoundingMarked(visible))
	r.texts = append(r.texts, strings.TrimSpace(text.String()))
	return err
}

// withoutUserContent replaces the withheld texts in a value, and any content block
// inside it that is for the user only.
func (r *resultReader) withoutUserContent(v any) any {
	text, _ := v.(string)
	block, _ := v.(map[string]any)
	annotations, _ := block["annotations"].(map[string]any)
	audience, _ := annotations["audience"].([]any)
	if r.withheld[text] || slices.Contains(audience, "user") && !slices.Contains(audience, "assistant") {
		return userOnlyNote
	}
	return mapMembers(v, r.withoutUserContent)
}

// base64Run matches what could be a file of four bytes or more, also with the escapes
// that the JSON encoders of PHP and .NET write. It takes any other escape first, so
// that the "n" of a line break is not read as the start of a file.
var (
	base64Run      = regexp.MustCompile(`\\[nrt\\]|(?:[A-Za-z0-9+/]|\\/|\\u002[Bb]){6,}(?:=|\\u003[Dd])*`)
	unescapeBase64 = strings.NewReplacer(`\/`, "/", `\u002B`, "+", `\u002b`, "+", `\u003D`, "", `\u003d`, "", "=", "")
)

// withoutFiles replaces each file that the text repeats as base64 with a note.
func (r *resultReader) withoutFiles(text string) string {
	if len(r.files) == 0 {
		return text
	}
	return base64Run.ReplaceAllStringFunc(text, func(run string) string {
		return cmp.Or(r.files[unescapeBase64.Replace(run)], run)
	})
}

// mirrors reports whether text says all that the structured content does. Servers
// wrap a value that is not an object under one key.
func mirrors(text string, structured any) bool {
	var parsed any
	_ = json.Unmarshal([]byte(text), &parsed) // Text that is not JSON leaves it nil.
	isJSON := parsed != nil
	same := func(v any) bool { return v == any(text) || isJSON && reflect.DeepEqual(parsed, v) }
	if wrapper, _ := structured.(map[string]any); len(wrapper) == 1 {
		for _, v := range wrapper {
			return same(v) || same(structured)
		}
	}
	return same(structured)
}

func fileName(uri string) string {
	parsed, err := url.Parse(uri)
	if err != nil || strings.Trim(parsed.Path, "/") == "" {
		return ""
	}
	return path.Base(parsed.Path)
}
