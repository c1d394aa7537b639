package importer

import (
	"cmp"
	"fmt"
	"go/format"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/model"
)

// printer writes the declarations of a file, for gofmt to lay out.
type printer struct {
	*file
	strings.Builder
	usesTime, usesRuntime bool
	indent                string // Gofmt rewrites the text of a comment that is not indented.
}

func (f *file) print() ([]byte, error) {
	p := &printer{file: f}
	p.line("//go:generate go tool toolgen\n")
	p.line("// %s is what the model can call. Implement it, and pass that to %s.", interfaceName, model.Constructor(""))
	p.block("type "+interfaceName+" interface {", "}", func() {
		for _, t := range f.tools {
			p.method(t)
		}
	})
	unionsOf := map[*decl][]*decl{}
	for _, d := range f.decls {
		for _, variant := range d.variants {
			unionsOf[variant.shared] = append(unionsOf[variant.shared], d)
		}
	}
	for _, d := range f.decls {
		p.decl(d)
		for _, union := range unionsOf[d] {
			p.line("\nfunc (%s) is%s() {}", d.name, union.name)
		}
	}

	imports := `"context"`
	if p.usesTime {
		imports += "\n\"time\""
	}
	if p.usesRuntime {
		imports += "\n\n\"" + model.RuntimePath + `"`
	}
	if strings.Contains(imports, "\n") {
		imports = "(\n" + imports + "\n)"
	}
	source, err := format.Source(fmt.Appendf(nil, "package %s\n\nimport %s\n\n%s", f.pkg, imports, p.String()))
	if err != nil {
		return nil, fmt.Errorf("the imported code is not valid, which is a fault in toolgen: %w", err)
	}
	return source, nil
}

func (p *printer) line(format string, args ...any) { fmt.Fprintf(p, p.indent+format+"\n", args...) }

// block writes indented lines between an opening and a closing one.
func (p *printer) block(opening, closing string, body func()) {
	p.line("%s", opening)
	p.indent = "\t"
	body()
	p.indent = ""
	p.line("%s", closing)
}

func (p *printer) lines(lines []string) {
	for _, line := range lines {
		p.line("%s", line)
	}
}

// source returns the expression of a type, and notes the imports that it needs.
func (p *printer) source(t *goType) string {
	text := t.source(func(d *decl) string { return d.shared.name })
	p.usesTime = p.usesTime || strings.Contains(text, "time.Time")
	p.usesRuntime = p.usesRuntime || strings.Contains(text, "runtime.Nullable")
	return text
}

func (p *printer) method(t *tool) {
	if strings.TrimSpace(t.description) == "" {
		words := strings.ReplaceAll(model.Snake(t.method), "_", " ")
		t.description = cmp.Or(strings.TrimSpace(t.title), model.Capital(words)+".")
		p.lose(t.name, "", "it has no description, so its comment only repeats its name; write one")
	}
	comment, ok := describe(t.description, t.method, onMethod)
	if !ok {
		comment = quotedComment(t.description)
		p.lose(t.name, "", "its description is in quotes, since a comment cannot hold it as it is")
	}
	directive := []string{"//toolgen:tool"}
	if model.Snake(t.method) != t.name {
		directive = append(directive, setting("name", t.name))
	}
	if t.title != "" {
		directive = append(directive, setting("title", t.title))
	}
	p.lines(comment)
	p.lines([]string{"//", strings.Join(append(directive, t.flags...), " ")})
	parameters, result := "ctx context.Context", "any"
	if t.args != nil {
		parameters += ", args " + p.source(t.args)
	}
	if t.result != nil {
		result = p.source(t.result)
	}
	p.line("%s(%s) (%s, error)\n", t.method, parameters, result)
}

// notes writes the comment and the directive of a field or a type.
func (p *printer) notes(n notes, name string, place commentPlace) {
	comment, ok := describe(n.description, name, place)
	if !ok {
		n.keywords = slices.Insert(slices.Clone(n.keywords), 0, setting("description", n.description))
	}
	p.lines(comment)
	if n.keywords != nil {
		p.line("//toolgen:schema %s", strings.Join(n.keywords, " "))
	}
}

func (p *printer) decl(d *decl) {
	p.line("")
	if d.variant != "" && d.variant != model.Snake(d.name) {
		d.add("variant", d.variant)
	}
	if d.argsOf != nil && len(d.uses) == 1 { // Elsewhere in a schema, this would be its description.
		p.line("// %s holds the arguments of %s.", d.name, d.argsOf.method)
	}
	p.notes(d.notes, d.name, onType)
	switch d.kind {
	case structDecl:
		p.structType(d)
	case unionDecl:
		p.line("type %s interface{ is%[1]s() }", d.name)
	case aliasDecl:
		p.line("type %s = %s", d.name, p.source(d.underlying))
	case definedDecl:
		p.line("type %s %s", d.name, p.source(d.underlying))
		p.constants(d)
	}
}

func (p *printer) structType(d *decl) {
	if d.fields == nil {
		p.line("type %s struct{}", d.name)
		return
	}
	names := scope{}
	p.block("type "+d.name+" struct {", "}", func() {
		for _, f := range d.fields {
			name := names.take(cmp.Or(goName(f.name), "Field"))
			p.notes(f.notes, name, onField)
			p.line("%s %s `%s`", name, p.source(f.goType), f.tag)
		}
	})
}

func (p *printer) constants(d *decl) {
	if d.constants == nil {
		return
	}
	p.block("\nconst (", ")", func() {
		for i, word := range constantWords(d.constants) {
			name, value := p.names.take(d.name+word), model.Literal{JSON: d.constants[i].JSON}.Text()
			comment, ok := describe(d.constants[i].Description, name, onField)
			if !ok {
				comment = quotedComment(d.constants[i].Description)
			}
			p.lines(comment)
			p.line("%s %s = %q", name, d.name, value)
		}
	})
}
