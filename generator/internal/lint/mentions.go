package lint

import (
	"go/token"
	"regexp"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/internal/spell"
)

// The rules in this file find comments that name a tool which the model cannot call.

// text is a description that the model reads.
type text struct {
	tool Tool
	pos  token.Position
	text string
}

func (p *pass) texts() (texts []text) {
	for _, t := range p.tools {
		texts = append(texts, text{t, t.Pos, t.Description})
	}
	for _, a := range p.arguments() {
		texts = append(texts, text{a.tool, a.Pos, a.description()})
	}
	return texts
}

var (
	// snakeName matches a name in snake_case, with the words around it that can mark it as a tool's.
	snakeName = regexp.MustCompile(`(?i:\b(use|using|call|calling|see|try|run|prefer|from|by|with|via|after|before) ` +
		"(?:the |tool )*)?['\"`]?" + `\b([a-z][a-z0-9]*(?:_[a-z0-9]+)+)\b` + "['\"`]?" + `( [a-z]+|[.=:/]\S)?`)
	// toolVerbs are the words that the names of tools often start with.
	toolVerbs = newWordSet(`add approve assign book cancel check close create delete download edit fetch find get list
		lookup merge read refund remove search send submit update upload`)
	// otherNouns show that the name before them is not a tool's.
	otherNouns = newWordSet("argument column event field flag method option parameter permission property scope table")
)

// readsAsTool reports whether a name is meant as a tool's, given the words before and after
// it. The verbs are those that the existing tools' names start with.
func readsAsTool(before, name, after string, verbs wordSet) bool {
	verb, _, _ := strings.Cut(name, "_")
	next, isWord := strings.CutPrefix(after, " ")
	switch {
	case next == "tool" || before == "call" || before == "calling":
		return !otherNouns[next]
	case otherNouns[next] || after != "" && !isWord: // Such as a file's name, or key=value.
		return false
	case before == "use":
		return toolVerbs[verb] || verbs[verb] || next == "first"
	}
	return toolVerbs[verb] && (before != "" || next == "returns" || next == "gives")
}

func checkUnknownTool(p *pass) {
	// Tools from toolsearch and from typed answers are added at run time.
	known, verbs := newWordSet("search_tools final_answer"), wordSet{}
	var names []string
	for _, t := range p.tools {
		if verb, _, _ := strings.Cut(t.Name, "_"); !t.IsAnswer {
			known[t.Name], verbs[verb] = true, true
			names = append(names, t.Name)
		}
		addWireNames(known, t.Args)
		addWireNames(known, t.Result)
	}
	for _, t := range p.texts() {
		if !strings.Contains(t.text, "_") {
			continue
		}
		for _, match := range snakeName.FindAllStringSubmatch(t.text, -1) {
			before, name, after := strings.ToLower(match[1]), match[2], match[3]
			if known[name] || !readsAsTool(before, name, after, verbs) {
				continue
			}
			remedy := "correct the name, or remove the mention"
			if nearest := spell.Nearest(name, names); nearest != "" {
				remedy = "did you mean " + nearest + "?"
			}
			p.report(t.tool, t.pos, "the comment mentions %s, but there is no such tool; %s", name, remedy)
		}
	}
}

// addWireNames adds the names of fields, and the values of enums and tags, which look like tools' names.
func addWireNames(names wordSet, t *model.Type) {
	for _, object := range t.Structs("") {
		for _, field := range object.Fields {
			names[field.Name] = true
			inner := innermost(field.Type).Underlying()
			for _, value := range inner.EnumTexts() {
				names[value] = true
			}
			if inner.Choice != nil {
				for _, variant := range inner.Names() {
					names[variant] = true
				}
			}
		}
	}
}

func checkGoName(p *pass) {
	wireNames := map[string]string{}
	for _, t := range p.callable() {
		if len(model.Words(t.Func)) > 1 { // One word may be plain English.
			wireNames[t.Func] = t.Name
		}
	}
	for _, t := range p.tools {
		delete(wireNames, t.Name) // A tool may have its Go name on the wire too.
	}
	for _, t := range p.texts() {
		for word := range strings.FieldsFuncSeq(t.text, func(r rune) bool { return r != '_' && !isLetterOrDigit(r) }) {
			if name := wireNames[word]; name != "" {
				p.report(t.tool, t.pos, "the comment mentions %s, which the model knows only as %s; write that", word, name)
			}
		}
	}
}
