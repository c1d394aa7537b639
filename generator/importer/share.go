package importer

import (
	"fmt"
	"slices"
	"strconv"
)

// shareTypes keeps one of each set of equal declarations.
func (f *file) shareTypes() {
	classes, first := f.classify(), map[int]*decl{}
	for _, d := range f.decls {
		if earlier := first[classes[d]]; earlier != nil {
			d.shared = earlier
			earlier.uses = append(earlier.uses, d.uses...)
		} else {
			d.shared, first[classes[d]] = d, d
		}
	}
	f.decls = slices.DeleteFunc(f.decls, func(d *decl) bool { return d.shared != d })
}

// classify gives equal declarations the same number. Types may be recursive, so it starts by taking all as equal, and
// tells them apart until nothing changes.
func (f *file) classify() map[*decl]int {
	classes := map[*decl]int{}
	for count := 0; ; {
		next, bySignature := make(map[*decl]int, len(f.decls)), map[string]int{}
		for _, d := range f.decls {
			signature := d.signature(func(other *decl) string { return strconv.Itoa(classes[other]) })
			if bySignature[signature] == 0 {
				bySignature[signature] = len(bySignature) + 1
			}
			next[d] = bySignature[signature]
		}
		if len(bySignature) == count {
			return next
		}
		classes, count = next, len(bySignature)
	}
}

// signature returns all that a declaration says, with other types as name gives them.
// Each tool keeps its own arguments, and each definition its own name.
func (d *decl) signature(name func(*decl) string) string {
	var parts []string
	for _, f := range d.fields {
		parts = append(parts, f.tag, f.goType.source(name), fmt.Sprintf("%q", f.notes))
	}
	for _, variant := range d.variants {
		parts = append(parts, name(variant))
	}
	if d.underlying != nil {
		parts = append(parts, d.underlying.source(name))
	}
	stated := ""
	if d.uses[0].isStated {
		stated = d.uses[0].word
	}
	return fmt.Sprintf("%d %p %q %q %q %v %q", d.kind, d.argsOf, stated, d.variant, d.notes, d.constants, parts)
}
