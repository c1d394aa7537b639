package provider

// This file finds out which attachments a service has refused, and remembers them.

import (
	"errors"
	"hash/maphash"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/toolgen/toolgen/runtime"
)

// attachment identifies one file in a role's messages or, without a hash, all files of a type.
type attachment struct {
	role     runtime.Role
	mimeType string
	hash     uint64
}

var hashSeed = maphash.MakeSeed()

// attachmentSet holds the attachments that a service has refused. A set is never modified, so it can be shared.
type attachmentSet map[attachment]bool

func (s attachmentSet) has(role runtime.Role, m runtime.Media) bool {
	return len(s) > 0 &&
		(s[attachment{role, m.MIMEType, 0}] || s[attachment{role, m.MIMEType, maphash.Bytes(hashSeed, m.Data)}])
}

func (s attachmentSet) with(more attachmentSet) attachmentSet {
	union := maps.Clone(more)
	maps.Copy(union, s)
	return union
}

// mediaMemory keeps a model's refused attachments between requests, so that each costs one failed request and not one
// on every step. Forgetting one only costs that request again.
type mediaMemory struct{ set atomic.Pointer[attachmentSet] }

func (m *mediaMemory) load() attachmentSet {
	if set := m.set.Load(); set != nil {
		return *set
	}
	return nil
}

func (m *mediaMemory) store(set attachmentSet) {
	const maxRemembered = 4096
	if len(set) > maxRemembered {
		set = nil
	}
	m.set.Store(&set)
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
)

// isClearlyAboutMedia reports whether a message refuses an attachment, whatever status came with it.
func isClearlyAboutMedia(message string) bool {
	return noMediaSupport.MatchString(message) || unreadableImage.MatchString(message)
}

// refusesMedia reports whether an error may be a service's refusal of an attachment.
func refusesMedia(failure *runtime.ServiceError) bool {
	if isClearlyAboutMedia(failure.Message) {
		return true
	}
	return !failure.Temporary && (failure.Status == http.StatusRequestEntityTooLarge ||
		aboutImages.MatchString(failure.Message) || aboutFiles.MatchString(failure.Message) ||
		aboutMedia.MatchString(failure.Message))
}

// refusedAttachments returns the attachments in turns that err may be about. It first suspects only the latest turn
// that has any, since the earlier ones have usually been accepted; with all set it suspects every turn.
func refusedAttachments(err error, turns []Turn, all bool) attachmentSet {
	failure, ok := errors.AsType[*runtime.ServiceError](err)
	if !ok || !refusesMedia(failure) {
		return nil
	}
	wholeType := noMediaSupport.MatchString(failure.Message) && !aboutOneFile.MatchString(failure.Message)
	find := func(suspect func(runtime.Media) bool) attachmentSet {
		suspects := attachmentSet{}
		for _, turn := range slices.Backward(turns) {
			for _, m := range turn.attachments() {
				if suspect(m) && wholeType {
					suspects[attachment{turn.Role, m.MIMEType, 0}] = true
				} else if suspect(m) {
					suspects[attachment{turn.Role, m.MIMEType, maphash.Bytes(hashSeed, m.Data)}] = true
				}
			}
			if len(suspects) > 0 && !all {
				break
			}
		}
		return suspects
	}
	if images := aboutImages.MatchString(failure.Message); images != aboutFiles.MatchString(failure.Message) {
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
