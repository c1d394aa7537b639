package contract

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/model"
)

// New returns the contract of a package. The estimated tokens of each tool's definition are given.
func New(pkg *model.Package, tokens map[*model.Tool]int) *Contract {
	c := &Contract{Generator: generator, Format: Format}
	arguments, results := newRecorder(pkg, false), newRecorder(pkg, true)
	for _, t := range pkg.ToolsAndAnswers() {
		tool := &Tool{
			Name: t.Name, Set: t.Set, Func: t.GoName(), Flags: Flags(t), Title: t.Title, Description: t.Description,
			Tokens: tokens[t], Arguments: arguments.parameters(t), Returns: forms[t.Returns],
		}
		if t.IsAnswer {
			tool.Name, tool.IsAnswer, tool.Func = model.AnswerVariable(t.Func), true, ""
		}
		if t.ReturnsMedia {
			tool.Returns = Media
		}
		if len(t.ResultNames) > 1 {
			tool.Results = t.ResultNames
		}
		if t.Timeout > 0 {
			tool.Timeout = t.Timeout.String()
		}
		if t.Result != nil {
			tool.Result = results.value(t.Result)
		}
		if t.Iterator != nil && len(tool.Result.Fields) > 0 {
			tool.Result.Fields[0].limit("maxItems", fmt.Sprint(t.Iterator.Limit))
		}
		if t.Reply.HidesValue {
			tool.HidesBody = append(tool.HidesBody, "success")
		}
		if t.Reply.HidesError {
			tool.HidesBody = append(tool.HidesBody, "failure")
		}
		c.Tools = append(c.Tools, tool)
	}
	c.ArgumentTypes, c.ResultTypes = arguments.sharedTypes(), results.sharedTypes()
	if results.hasUnknownType {
		c.HiddenInAny, c.IgnoresTagsInAny = pkg.HiddenFromReflection, pkg.IgnoresLibraryTags
	}
	if v := pkg.Validator; v != nil {
		names := append([]string{arguments.qualifier(v.Object.Pkg()), v.Object.Name()}, v.Members...)
		c.Validator = strings.TrimPrefix(strings.Join(names, "."), ".")
	}
	return c
}

var forms = map[model.Returns]Returns{
	model.PlainText: PlainText, model.Dynamic: Dynamic, model.MCPContent: MCPContent, model.HTTPReply: HTTPReply,
}

// negatedFlags has the options that set a field of runtime.Definition by being false.
var negatedFlags = map[string]string{"Additive": "destructive=false", "ClosedWorld": "openWorld=false"}

// Flags returns the flags of a tool as its directive has them.
func Flags(tool *model.Tool) (flags []string) {
	for _, field := range tool.Flags() {
		flags = append(flags, cmp.Or(negatedFlags[field], strings.ToLower(field)))
	}
	return flags
}

// parameters returns the arguments of a tool. Where the fields of one struct are the arguments, the hidden parameters
// beside that struct follow them.
func (r *recorder) parameters(tool *model.Tool) *Value {
	root := r.value(cmp.Or(tool.Wrapper, tool.Args))
	if tool.Wrapper != nil {
		beside := root
		if root = beside.Fields[0]; root.Ref != "" {
			r.refs[root.Ref]--
			root = new(merge(root, r.shared[root.Ref]))
		}
		root.Ref, root.Required, root.Fields = "", false, slices.Concat(root.Fields, beside.Fields[1:])
		root.Methods, root.Rules = slices.Concat(root.Methods, beside.Methods), slices.Concat(root.Rules, beside.Rules)
	}
	root.Description = "" // The tool's own stands for it.
	return root
}
