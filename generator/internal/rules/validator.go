package rules

import (
	"cmp"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/annotation"
	"github.com/toolgen/toolgen/generator/internal/gotype"
	"github.com/toolgen/toolgen/generator/internal/model"
)

// This file reads //toolgen:package validator=, and makes sure that something enforces
// each rule that the decoder does not.

const (
	ginBindingPath = "github.com/gin-gonic/gin/binding"
	validatorType  = "github.com/go-playground/validator/v10.Validate"

	orNoValidator = "validator=none if these tags are not rules"
)

// resolveValidator finds the function that the option names, if it names one.
func (c *Checker) resolveValidator() {
	name, pos := c.options.Validator, c.options.ValidatorPos
	if name == "" || name == annotation.NoValidator {
		return
	}
	// The validator is set even after a mistake, so that its rules are not reported as well.
	c.validator = &model.Validator{NameTags: c.options.NameTags, Renamed: map[string]string{}}
	obj, members, err := c.Pkg.Lookup(name, pos)
	if err != nil {
		c.Errorf(pos, "validator=%s matches nothing: %v", name, err)
		return
	}
	if !c.CheckTyped(obj, "validator="+name, pos) {
		return
	}
	if _, isType := obj.(*types.TypeName); !isType && !isCheck(c.selected(obj, members)) {
		members = append(members, "Struct")
	}
	if _, isType := obj.(*types.TypeName); isType || !isCheck(c.selected(obj, members)) {
		c.Errorf(pos, "validator=%s is not a validator; name a func(any) error, or a variable with a method "+
			"Struct(any) error", name)
	} else if c.CheckReferable(obj, pos) {
		c.NeedDeclaration(obj.Name(), c.Program.SourcePos(obj))
		c.validator.Object, c.validator.Members = obj, members
	}
}

// selected returns the type of obj followed by these selectors, or nil.
func (c *Checker) selected(obj types.Object, members []string) types.Type {
	for _, name := range members {
		if obj, _, _ = types.LookupFieldOrMethod(obj.Type(), true, obj.Pkg(), name); obj == nil {
			return nil
		}
		if !obj.Exported() && obj.Pkg().Path() != c.Pkg.Path() {
			return nil
		}
	}
	return obj.Type()
}

// isCheck reports whether t is a func(any) error.
func isCheck(t types.Type) bool {
	if t == nil {
		return false
	}
	signature, ok := t.Underlying().(*types.Signature)
	if !ok || signature.Params().Len() != 1 || signature.Results().Len() != 1 || signature.TypeParams().Len() > 0 {
		return false
	}
	parameter, ok := signature.Params().At(0).Type().Underlying().(*types.Interface)
	return ok && parameter.Empty() && gotype.IsError(signature.Results().At(0).Type())
}

// validatorName returns what codec.Validator calls a field of the struct holder.
func validatorName(holder types.Type, field gotype.Field) string {
	if named, ok := types.Unalias(holder).(*types.Named); ok {
		return named.Obj().Name() + "." + field.Name()
	}
	return "." + field.Name()
}

// showToValidator has the validator's faults name a field as the model knows it, even if another tool leaves it out.
func (c *Checker) showToValidator(holder types.Type, m Member) {
	c.seenFields[m.Field().Var] = true
	if c.validator != nil && m.Renamed != "" {
		c.validator.Renamed[validatorName(holder, m.Field())] = m.Renamed
	}
}

// checkLeftovers reports the rules in the tools' arguments that nothing would enforce.
func (c *Checker) checkLeftovers(tools []*model.Tool) {
	var leftovers []model.Leftover
	visited := map[*model.Type]bool{}
	var collect func(t *model.Type, tool *model.Tool)
	collect = func(t *model.Type, tool *model.Tool) {
		if visited[t] {
			return
		}
		visited[t] = true
		if t.Object != nil {
			leftovers = append(leftovers, t.Leftovers...)
		}
		if unread := c.unreadRules(t, tool); unread != nil {
			leftovers, t.UnreadTags = append(leftovers, unread...), tagsInside(t.Go, "", map[types.Type]bool{})
		}
		for _, child := range t.Children() {
			collect(child, tool)
		}
	}
	for _, tool := range tools {
		collect(cmp.Or(tool.Wrapper, tool.Args), tool)
	}
	var first *model.Leftover // The first rule for the validator, which reads only one tag.
	for _, rule := range leftovers {
		switch {
		case rule.Problem != "":
			c.ErrorAt(rule.Pos, "%s %s, or write //toolgen:package %s", rule.Subject, rule.Problem, orNoValidator)
		case c.validator == nil:
			c.ErrorAt(rule.Pos, "%s is not one that toolgen enforces; name the package's validator with "+
				"//toolgen:package validator=NAME, or write %s", rule.Subject, orNoValidator)
		case c.validatorIsGins() && rule.Tag != "binding":
			c.ErrorAt(rule.Pos, "%s is left for gin's validator, which reads only binding tags; move it there", rule.Subject)
		case first == nil:
			first = &rule
		case first.Tag != rule.Tag:
			c.ErrorAt(rule.Pos, "%s is left for the validator, and so is %s; one validator reads one tag, "+
				"so move either rule to the other's tag", rule.Subject, first.Subject)
		}
	}
	if first != nil && c.validatorIsPlain() {
		c.validator.Tag = first.Tag
	}
}

func (c *Checker) validatorIsGins() bool {
	return c.validator.Object != nil && c.validator.Object.Pkg().Path() == ginBindingPath
}

// validatorIsPlain reports whether the validator is the library's own, which generated
// code can ask which tag it reads. A function of the user's may expect only their types.
func (c *Checker) validatorIsPlain() bool {
	v := c.validator
	if v.Object == nil || len(v.Members) == 0 {
		return false
	}
	receiver, _ := gotype.Deref(c.selected(v.Object, v.Members[:len(v.Members)-1]))
	return gotype.QualifiedName(receiver) == validatorType
}

// isUnmarshaledWhole reports whether generated code leaves the fields of t to an unmarshaler.
func isUnmarshaledWhole(t *model.Type) bool {
	return t.Kind == model.As || t.Kind == model.Text || t.Kind == model.Message
}

// unreadRules returns a rule from inside a value whose fields the decoder does not read.
func (c *Checker) unreadRules(t *model.Type, tool *model.Tool) (leftovers []model.Leftover) {
	if !isUnmarshaledWhole(t) || c.options.Validator == annotation.NoValidator {
		return nil
	}
	for i, key := range tagKeys {
		if field, found := c.searches[i].Find(t.Go); found {
			subject := "the " + key + " tag of " + strings.TrimPrefix(c.TypeString(t.Go), "*") + field.Path +
				", which is unmarshaled as part of a whole,"
			leftover := model.Leftover{Pos: tool.Pos, Tag: key, Subject: subject}
			if !holdsStruct(t) {
				leftover.Problem = "is out of a validator's reach; check it in a Validate method and remove the tag"
			}
			leftovers = append(leftovers, leftover)
		}
	}
	return leftovers
}

// ruleSearches returns a search for the fields with rules, under each of the tags.
func ruleSearches() (searches []*gotype.Search) {
	for _, key := range tagKeys {
		searches = append(searches, &gotype.Search{PartsOf: partsWithRules(key)})
	}
	return searches
}

// partsWithRules matches an exported field that has rules under this key.
func partsWithRules(key string) func(types.Type) []gotype.Part {
	return func(t types.Type) []gotype.Part {
		parts := gotype.Elements(t)
		for _, field := range gotype.Fields(t) {
			if text := field.Tag.Get(key); (field.Exported() || field.Embedded()) && text != skipTag {
				part := field.Part()
				part.IsMatch = text != "" && text != "omitempty"
				parts = append(parts, part)
			}
		}
		return parts
	}
}

// holdsStruct reports whether t is a struct that can be given to the validator.
func holdsStruct(t *model.Type) bool {
	if t.Go == nil { // It is the generated struct of a tool's parameters, which has no tags.
		return false
	}
	pointee, _ := gotype.Deref(t.Go)
	_, isStruct := pointee.Underlying().(*types.Struct)
	return isStruct && (t.Kind == model.Ref || t.Kind == model.Struct || isUnmarshaledWhole(t))
}

// placeValidator marks the structs that are given to the validator. The validator goes into nested structs by itself,
// so a struct is marked only if the validator does not reach it that way, as in a list without dive.
func (c *Checker) placeValidator(tools []*model.Tool) {
	visited := map[*model.Decl]bool{}
	var place func(t *model.Type, isReached bool)
	place = func(t *model.Type, isReached bool) {
		if holdsStruct(t) {
			t.RunsValidator = !isReached && (!isUnmarshaledWhole(t) || len(c.unreadRules(t, tools[0])) > 0)
			isReached = true
		}
		switch t.Kind {
		case model.Message:
			return
		case model.Ref:
			if visited[t.Decl] {
				return
			}
			// What is inside a declaration must not depend on one use of it.
			visited[t.Decl], isReached = true, true
		case model.List, model.Array, model.Map:
			isReached = isReached && t.Dives
		case model.Union, model.As:
			isReached = false
		default:
		}
		for _, child := range t.Children() {
			place(child, isReached)
		}
	}
	for _, tool := range tools {
		place(cmp.Or(tool.Wrapper, tool.Args), false)
	}
}

// Finish completes what tags say, once all of the package's types are resolved.
func (c *Checker) Finish(pkg *model.Package) {
	tools := slices.DeleteFunc(pkg.ToolsAndAnswers(), func(tool *model.Tool) bool { return tool.Args == nil })
	c.requireByRules()
	c.finishRequiredStructs()
	c.checkLeftovers(tools)
	if pkg.Validator = c.validator; c.validator != nil {
		c.placeValidator(tools)
		maps.DeleteFunc(c.unseenFields, func(field *types.Var, _ string) bool { return c.seenFields[field] })
		c.validator.UnseenFields = slices.Compact(slices.Sorted(maps.Values(c.unseenFields)))
	}
}
