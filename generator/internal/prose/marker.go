package prose

import (
	"regexp"
	"strings"
)

// markerLines has patterns for the comment lines that are meant for other programs. Each pattern is narrow enough to
// leave prose such as "+420 555 0100" or "repo:owner/name" alone. Lines in Go's own //name:value form are already gone
// from a comment's text.
var markerLines = []string{
	// Kubernetes and its generators: +optional, +listType=atomic, +kubebuilder:validation:Minimum=1.
	`\+[a-z][a-zA-Z0-9-]+$`,
	`\+[a-z][\w./-]+[:=]`,
	// Linters and scanners.
	`(nolint|nosemgrep|#nosec|NOSONAR|noinspection|noqa)\b`,
	`lint:(file-)?ignore\b`,
	`(revive|gocyclo|exhaustive|gitleaks|cspell|cSpell|codespell|protolint|buf:lint|api-linter|betteralign):\S`,
	// Other generators.
	`go:(generate|embed|build|noinline|linkname)\b`,
	`(swagger|easyjson|goverter|msgp|sumtype|go-sumtype):\S`,
	`(ffjson|@gotags|@inject_tag):`,
	`ENUM\(.*\)$`,
	// What protoc-gen-go puts around a oneof, which would describe the next field.
	`(Fields of oneof \w+:|-- end of \w+)$`,
	// The annotations of swag.
	`@(?i:accept|failure|header|id|param|produce|response|router|security|success|tags)\s`,
	`@(?i:name\s+\S+|deprecated)$`,
}

var (
	markerLine = regexp.MustCompile(`^\s*(` + strings.Join(markerLines, "|") + `)`)
	// trailingMarker is a linter's remark after the prose of a line.
	trailingMarker = regexp.MustCompile(`\s+(//\s*(nolint|nosemgrep|NOSONAR|lint:ignore)|(//\s*)?#nosec)\b.*`)
	// proseLabel starts the two annotations of swag whose text is a description.
	proseLabel = regexp.MustCompile(`^\s*@(Summary|Description)\s+`)
)

// withoutMarkers returns a comment's text without what is meant for other programs.
func withoutMarkers(text string) string {
	var kept strings.Builder
	for line := range strings.Lines(text) {
		isCode := strings.HasPrefix(line, "\t") && !strings.HasPrefix(line, "\t@")
		switch {
		case isCode:
			kept.WriteString(line)
		case markerLine.MatchString(strings.TrimSpace(line)):
		case line == "\n" && strings.HasSuffix(kept.String(), "\n\n"): // A whole paragraph is gone.
		default:
			kept.WriteString(proseLabel.ReplaceAllString(trailingMarker.ReplaceAllString(line, ""), ""))
		}
	}
	return kept.String()
}
