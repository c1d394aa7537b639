package redact

import "strings"

// withoutSecretElements hides the text of each XML element whose name says that it is a secret. It goes by closing
// tags, since an opening tag alone is usually a placeholder, as in "send Bearer <token>".
func withoutSecretElements(text string) string {
	pieces := strings.Split(text, "</")
	for i, piece := range pieces[:len(pieces)-1] {
		name, _, _ := strings.Cut(pieces[i+1], ">")
		if !isSecretName(plainName(name)) {
			continue
		}
		_, element, _ := strings.Cut(piece, "<"+name)
		if _, value, _ := strings.Cut(element, ">"); value != "" && !isHarmless(value) {
			pieces[i] = strings.TrimSuffix(piece, value) + hidden
		}
	}
	return strings.Join(pieces, "</")
}
