package resolve

import (
	"go/types"

	"github.com/toolgen/toolgen/generator/internal/annotation"
	"github.com/toolgen/toolgen/generator/internal/gotype"
	"github.com/toolgen/toolgen/generator/internal/library"
)

// messageIndex answers questions about the protobuf messages of a program.
type messageIndex struct {
	*library.Descriptors
	// keep and fromHost find those keywords inside a message, at any depth.
	keep, fromHost *gotype.Search
}

func (r *Resolver) newMessageIndex() messageIndex {
	search := func(keyword string) *gotype.Search {
		return &gotype.Search{PartsOf: func(t types.Type) []gotype.Part {
			if r.hasKeyword(t, keyword) {
				return []gotype.Part{{IsMatch: true}}
			}
			if named, ok := t.(*types.Named); ok && library.IsMessage(t) {
				return r.messageParts(named, []string{keyword})
			}
			return gotype.Elements(t)
		}}
	}
	return messageIndex{library.NewDescriptors(r.Program), search("keep"), search("from")}
}

// messageParts returns the fields of a message. Those that have one of the keywords match.
func (r *Resolver) messageParts(t *types.Named, keywords []string) (parts []gotype.Part) {
	fields, _ := r.messages.MessageFields(t) // Resolving the message reports any error.
	for _, f := range fields {
		settings := withImplied(r.fieldSettings(f.Declared), behaviorHiding(f))
		if f.IsInOneof() {
			settings = append(settings, r.fieldSettings(f.Group)...)
		}
		isMatch := annotation.HasAnyOf(settings, keywords)
		parts = append(parts, gotype.Part{Path: "." + f.GoName(), Type: f.Type(), IsMatch: isMatch})
	}
	return parts
}
