package importer

import (
	"github.com/toolgen/toolgen/generator/importer/internal/shape"
	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/internal/spell"
)

// notes returns what a schema says of one use of a value, which is known by word there.
func (b *builder) notes(s *shape.Schema, word string) notes {
	resolved := s.Resolved()
	var n notes
	if target := s.Target(); target.Name == "" || resolved.Description != target.Description {
		n.description = resolved.Description // That of a definition stays on its type.
	}
	// Some libraries give each value a title that is only its name again.
	title := goName(resolved.Title)
	isTypeName := resolved.Kind == shape.Object && title == resolved.Title
	if resolved.Title != "" && !isTypeName && !spell.SameName(title, word) && !spell.SameName(title, s.Target().Name) {
		n.add("title", resolved.Title)
	}
	if value := b.defaultOf(s); value != "" {
		n.add("default", valueText(resolved.Kind, value))
	} else if resolved.Default != "" && resolved.Default != "null" && !b.isResult {
		b.lose(s, "the default %.60s is left out, since its own schema refuses it", resolved.Default)
	}
	for _, example := range resolved.Examples {
		if example != "null" && s.Accepts(example) {
			n.add("example", valueText(resolved.Kind, example))
		} else {
			b.lose(s, "the example %.60s is left out, since it is null or its own schema refuses it", example)
		}
	}
	return n
}

// defaultOf returns the default that a keyword must state. An absent value is nil anyway.
func (b *builder) defaultOf(s *shape.Schema) string {
	if value := s.Resolved().Default; value != "null" && !b.isResult && s.Accepts(value) {
		return value
	}
	return ""
}

// valueText returns a value as a keyword takes it: a string's content, or else JSON.
func valueText(kind shape.Kind, value string) string {
	if kind == shape.String {
		return model.Literal{JSON: value}.Text()
	}
	return value
}

func addLimits(s *shape.Schema, n *notes) {
	for _, limit := range s.Limits {
		if limit.Takes == model.NoValue {
			n.keywords = append(n.keywords, limit.Name)
		} else {
			n.add(limit.Name, limit.Text())
		}
	}
}
