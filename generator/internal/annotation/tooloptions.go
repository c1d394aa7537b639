package annotation

import (
	"errors"
	"fmt"
	"go/token"
	"slices"
	"strings"
	"time"

	"github.com/toolgen/toolgen/generator/internal/model"
)

// ToolOptions has the options of //toolgen:tool and //toolgen:use.
var ToolOptions = []option[model.Tool]{
	{"name", "TEXT", setText(func(t *model.Tool) *string { return &t.Name }),
		"The tool's name, in place of the snake_case Go name."},
	{"title", "TEXT", setText(func(t *model.Tool) *string { return &t.Title }), "A name for people."},
	{"set", "NAME", setSet, "Puts the tool in NewNAMETools, in place of NewTools."},
	{"timeout", "DURATION", setTimeout, "A deadline on the tool's context, such as 30s."},
	{"results", "NAME,NAME", setResults, "Names each result but a final error; - drops one."},
	{"items", "COUNT", setItems, "The most items to take from an iterator that it returns; 100 by default."},
	{"readonly", "", setFlag(func(t *model.Tool) *bool { return &t.ReadOnly }), "The tool changes nothing."},
	{"idempotent", "", setFlag(func(t *model.Tool) *bool { return &t.Idempotent }),
		"A repeated call has no further effect."},
	{"destructive", deniable, setDestructive, "The tool may overwrite or delete; with false, it only adds."},
	{"openWorld", deniable, setOpenWorld, "The tool may reach other systems, as is assumed; with false, it stays in one."},
	{"approve", "", setFlag(func(t *model.Tool) *bool { return &t.Approve }), "Each call needs an explicit yes."},
	{"parallel", "", setFlag(func(t *model.Tool) *bool { return &t.Parallel }),
		"Calls may run beside those of other parallel tools."},
	{"nolint", "RULES", setNoLint, "Turns off rules of toolgen lint for the tool; commas separate them."},
}

func setText(field func(*model.Tool) *string) func(*model.Tool, string) error {
	return func(tool *model.Tool, value string) error {
		*field(tool) = value
		return nil
	}
}

func setFlag(field func(*model.Tool) *bool) func(*model.Tool, string) error {
	return func(tool *model.Tool, _ string) error {
		*field(tool) = true
		return nil
	}
}

func setDestructive(tool *model.Tool, value string) error {
	tool.Destructive, tool.Additive = value != "false", value == "false"
	return nil
}

func setOpenWorld(tool *model.Tool, value string) error {
	tool.ClosedWorld = value == "false"
	return nil
}

func setNoLint(tool *model.Tool, rules string) error {
	tool.NoLint = strings.Split(rules, ",")
	return nil
}

func setSet(tool *model.Tool, value string) error {
	if tool.Set = model.Capital(value); !token.IsIdentifier(tool.Set) {
		return fmt.Errorf("set=%s cannot be part of a function's name; use a Go identifier, such as Admin", value)
	}
	return nil
}

func setTimeout(tool *model.Tool, value string) (err error) {
	if tool.Timeout, err = time.ParseDuration(value); err != nil || tool.Timeout <= 0 {
		return fmt.Errorf("timeout=%s is not a positive duration; give one with its unit, such as 30s", value)
	}
	if !tool.TakesContext {
		return errors.New("timeout= is a deadline on a context, and the function takes none; " +
			"add ctx context.Context as its first parameter")
	}
	return nil
}

func setResults(tool *model.Tool, value string) error {
	tool.ResultNames = strings.Split(value, ",")
	for i, name := range tool.ResultNames {
		if name == "" || strings.TrimSpace(name) != name {
			return fmt.Errorf("results=%s is not a list of names; write them with commas between, and - to drop one", value)
		}
		if name != model.Dropped && slices.Contains(tool.ResultNames[:i], name) {
			return fmt.Errorf("results=%s has %s twice; rename one", value, name)
		}
	}
	return nil
}

func setItems(tool *model.Tool, value string) error {
	n, ok := ParseCount(value)
	if !ok || n == 0 {
		return fmt.Errorf("items=%s is not a count; give a whole number above zero", value)
	}
	tool.Iterator = &model.Iterator{Limit: n}
	return nil
}
