package main

import (
	"flag"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/toolgen/toolgen/generator"
)

// printHelp prints the help of the command. The help of the default command also has the other commands' usage.
func (inv *invocation) printHelp() {
	c, table := inv.command, tabwriter.NewWriter(inv.stdout, 0, 0, 2, ' ', 0)
	if c.name == "" {
		fmt.Fprint(table, "Toolgen turns annotated Go functions into tools for language models.\n\nUsage:\n")
		for _, c := range commands {
			fmt.Fprint(table, inv.usage(&c))
		}
		fmt.Fprint(table, "\nThe default package is the one in the current directory. Each command has its own -h.\n")
	} else {
		fmt.Fprintf(table, "Usage:\n%s\n%s\n", inv.usage(c), c.details)
	}
	fmt.Fprint(table, "\nFlags:\n")
	for _, name := range c.flags {
		syntax, help := inv.describeFlag(name)
		if name == "format" {
			help += ": " + strings.Join(c.formats, ", ") + " (default " + c.formats[0] + ")"
		}
		fmt.Fprintf(table, "  %s\t%s\n", syntax, help)
	}
	if c.name == "" {
		fmt.Fprint(table, "\n", generator.Reference())
	}
	_ = table.Flush() // There is nowhere else to print help.
}

func (inv *invocation) usage(c *command) string {
	words := strings.Fields("toolgen " + c.name)
	for _, name := range c.flags {
		syntax, _ := inv.describeFlag(name)
		words = append(words, "["+syntax+"]")
	}
	return fmt.Sprintf("  %s %s\n      %s\n", strings.Join(words, " "), c.operands, c.summary)
}

func (inv *invocation) describeFlag(name string) (syntax, help string) {
	placeholder, help := flag.UnquoteUsage(inv.flags.Lookup(name))
	return strings.TrimSpace("-" + name + " " + placeholder), help
}
