package annotation

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/internal/format"
)

// Reference returns the directives, options and keywords, as text for a terminal.
func Reference() string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "Directives:")
	for _, d := range directiveSpecs {
		fmt.Fprintf(table, "  //%s%s %s\t%s\n", directivePrefix, d.name, d.takes, d.place)
	}
	printOptions(table, "Options of a tool", ToolOptions)
	printOptions(table, "Options of a package", packageOptionTable)
	fmt.Fprintln(table, "\nKeywords, also read from jsonschema tags:")
	for _, k := range model.Keywords {
		help := k.Help
		if k.Fits != nil {
			help += " For " + k.Fits.Name + "."
		}
		if k.Repeats {
			help += " Repeats."
		}
		fmt.Fprintf(table, "  %s\t%s\n", usage(k.Name, k.Takes.String()), help)
	}
	fmt.Fprintf(table, "\nFormats: %s\n", strings.Join(format.Names(), ", "))
	fmt.Fprintln(table, "A value is a bare word or a Go string literal.")
	_ = table.Flush() // A strings.Builder does not fail.
	return text.String()
}

func printOptions[T any](table io.Writer, heading string, options []option[T]) {
	fmt.Fprintf(table, "\n%s:\n", heading)
	for _, o := range options {
		fmt.Fprintf(table, "  %s\t%s\n", usage(o.name, o.takes), o.help)
	}
}

func usage(name, takes string) string {
	if takes == deniable {
		return name + takes
	}
	return strings.TrimSuffix(name+"="+takes, "=")
}
