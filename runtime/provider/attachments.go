package provider

// This file finds out which attachments a service has refused.

import (
	"hash/maphash"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/runtime"
)

// attachment identifies one file in a role's messages or, without a hash, all files of a type.
type attachment struct {
	role     runtime.Role
	mimeType string
	hash     uint64
}

var hashSeed = maphash.MakeSeed()

func oneFile(role runtime.Role, m runtime.Media) attachment {
	return attachment{role, m.MIMEType, maphash.Bytes(hashSeed, m.Data)}
}

func allOfType(role runtime.Role, m runtime.Media) attachment { return attachment{role, m.MIMEType, 0} }

// attachmentSet holds the attachments that a service has refused. A set is never modified, so it can be shared.
type attachmentSet map[attachment]bool

func (s attachmentSet) has(role runtime.Role, m runtime.Media) bool {
	return len(s) > 0 && (s[allOfType(role, m)] || s[oneFile(role, m)])
}

func (s attachmentSet) with(more attachmentSet) attachmentSet {
	union := maps.Clone(more)
	maps.Copy(union, s)
	return union
}

// Services have no code for a refused attachment, so these patterns read their messages.
var (
	aboutImages = regexp.MustCompile(`(?i)\bimage|_image|\bvision`)
	aboutFiles  = regexp.MustCompile(`(?i)\bpdf|\bfiles?\b|file_data|input_file|\bdocument(s|\b)|\baudio|\bvideo`)
	aboutMedia  = regexp.MustCompile(`(?i)multi-?modal|\bmedia|\bmime|inline_?data|content\S*[ .](type|part)`)
	// noMediaSupport matches a refusal that is about the model, and not about one damaged or oversized file.
	noMediaSupport = regexp.MustCompile(`(?i)(image|vision|multi-?modal|audio|file)[\w ]{0,24} (is|are) not supported|` +
		`(not|n't) support\w* (image|vision|multi-?modal)|not a (multi-?modal|vision)|only supported by certain models|` +
		`that support image|unknown variant .(image_url|file)|content\S* must be a string|text-only|` +
		`required for image input|unsupported content\S*[ .]type`)
	// aboutOneFile matches the words that narrow a refusal to the file at hand.
	aboutOneFile = regexp.MustCompile(`(?i)\b(format|size|larger?|dimension|animated|corrupt)`)
	// unreadableImage matches how llama.cpp and Ollama refuse a damaged image, which they may do with the status 500.
	unreadableImage = regexp.MustCompile(`(?i)failed to (load|decode|process) image|image: unknown format`)

	// aboutAttachments matches the text of any error that may refuse an attachment. The status 413 needs no words.
	aboutAttachments = regexp.MustCompile(strings.Join([]string{
		`^model service: 413\b`, aboutImages.String(), aboutFiles.String(), aboutMedia.String(),
		noMediaSupport.String(), unreadableImage.String(),
	}, "|"))
)

// isClearlyAboutMedia reports whether a message refuses an attachment, whatever status came with it.
func isClearlyAboutMedia(message string) bool {
	return noMediaSupport.MatchString(message) || unreadableImage.MatchString(message)
}

// refusedAttachments returns the attachments in turns that a refusal's message may be about. It suspects only the
// latest turn that has any, since the earlier ones have usually been accepted; with all set it suspects every turn.
func refusedAttachments(message string, turns []Turn, all bool) attachmentSet {
	identify := oneFile
	if noMediaSupport.MatchString(message) && !aboutOneFile.MatchString(message) {
		identify = allOfType
	}
	find := func(suspect func(runtime.Media) bool) attachmentSet {
		suspects := attachmentSet{}
		for _, turn := range slices.Backward(turns) {
			for _, m := range turn.attachments() {
				if suspect(m) {
					suspects[identify(turn.Role, m)] = true
				}
			}
			if len(suspects) > 0 && !all {
				break
			}
		}
		return suspects
	}
	// A message that speaks of images alone, or of other files alone, narrows the search.
	if images := aboutImages.MatchString(message); images != aboutFiles.MatchString(message) {
		named := find(func(m runtime.Media) bool { return strings.HasPrefix(m.MIMEType, "image/") == images })
		if len(named) > 0 {
			return named
		}
	}
	return find(func(runtime.Media) bool { return true })
}

func (t Turn) attachments() []runtime.Media {
	all := slices.Clip(t.Media)
	for _, result := range t.Results {
		all = append(all, result.Media...)
	}
	return all
}
