package parse

import (
	"cmp"
	"errors"
	"go/types"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/generator/internal/rules"
)

// This file reads //toolgen:package validator=, and makes sure that something enforces
// each rule that the decoder does not.

const (
	// noValidator says that validate and binding tags are not rules.
	noValidator = "none"

	ginBindingPath = "github.com/gin-gonic/gin/binding"
	validatorType  = "github.com/go-playground/validator/v10.Validate"

	orNoValidator = "validator=none if these tags are not rules"
)

func setValidator(options *packageOptions, value string) error {
	if options.validator = value; value == "" {
		return errors.New("validator is empty; give a name, or none")
	}
	return nil
}

// resolveValidator finds the function that the option names, if it names one.
func (p *parser) resolveValidator() {
	name, pos := p.options.validator, p.optionPositions["validator"]
	if name == "" || name == noValidator {
		return
	}
	p.validator = &model.Validator{NameTags: p.options.nameTags} // After a mistake, it still stands for one.
	obj, members, err := p.pkg.Lookup(name, pos)
	if err != nil {
		p.errorf(pos, "validator=%s matches nothing: %v", name, err)
		return
	}
	if !p.checkTyped(obj, "validator="+name, pos) {
		return
	}
	if _, isType := obj.(*types.TypeName); !isType && !isCheck(p.selected(obj, members)) {
		members = append(members, "Struct")
	}
	if _, isType := obj.(*types.TypeName); isType || !isCheck(p.selected(obj, members)) {
		p.errorf(pos, "validator=%s is not a validator; name a func(any) error, or a variable with a method "+
			"Struct(any) error", name)
	} else if p.checkReferable(obj, pos) {
		p.needDeclaration(obj.Name(), p.program.SourcePos(obj))
		p.validator.Object, p.validator.Members = obj, members
	}
}

// selected returns the type of obj followed by these selectors, or nil.
func (p *parser) selected(obj types.Object, members []string) types.Type {
	for _, name := range members {
		if obj, _, _ = types.LookupFieldOrMethod(obj.Type(), true, obj.Pkg(), name); obj == nil {
			return nil
		}
		if !obj.Exported() && obj.Pkg().Path() != p.pkg.Path() {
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
	return ok && parameter.Empty() && isError(signature.Results().At(0).Type())
}

// hideFromValidator keeps a field's name out of the faults that the validator reports.
func (p *parser) hideFromValidator(holder types.Type, field goField) {
	name := "." + field.Name()
	if named, ok := types.Unalias(holder).(*types.Named); ok {
		name = named.Obj().Name() + name
	}
	if p.validator != nil && !slices.Contains(p.validator.Hidden, name) {
		p.validator.Hidden = append(p.validator.Hidden, name)
	}
}

// checkLeftovers reports the rules in the tools' arguments that nothing would enforce.
func (p *parser) checkLeftovers(tools []*model.Tool) {
	var leftovers []model.Leftover
	visited := map[*model.Type]bool{}
	var collect func(t *model.Type, tool *model.Tool)
	collect = func(t *model.Type, tool *model.Tool) {
		if t.Validates || visited[t] { // A Validate method is where one may call a validator oneself.
			return
		}
		visited[t] = true
		if t.Object != nil {
			leftovers = append(leftovers, t.Leftovers...)
		}
		leftovers = append(leftovers, p.unreadRules(t, tool)...)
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
			p.errorAt(rule.Pos, "%s %s, or write //toolgen:package %s", rule.Subject, rule.Problem, orNoValidator)
		case p.validator == nil:
			p.errorAt(rule.Pos, "%s is not one that toolgen enforces; name the package's validator with "+
				"//toolgen:package validator=NAME, or write %s", rule.Subject, orNoValidator)
		case p.validatorIsGins() && rule.Tag != "binding":
			p.errorAt(rule.Pos, "%s is left for gin's validator, which reads only binding tags; move it there", rule.Subject)
		case first == nil:
			first = &rule
		case first.Tag != rule.Tag:
			p.errorAt(rule.Pos, "%s is left for the validator, and so is %s; one validator reads one tag, "+
				"so move either rule to the other's tag", rule.Subject, first.Subject)
		}
	}
	if first != nil && p.validatorIsPlain() {
		p.validator.Tag = first.Tag
	}
}

func (p *parser) validatorIsGins() bool {
	return p.validator.Object != nil && p.validator.Object.Pkg().Path() == ginBindingPath
}

// validatorIsPlain reports whether the validator is the library's own, which generated
// code can ask which tag it reads. A function of the user's may expect only their types.
func (p *parser) validatorIsPlain() bool {
	v := p.validator
	if v.Object == nil || len(v.Members) == 0 {
		return false
	}
	receiver, _ := deref(p.selected(v.Object, v.Members[:len(v.Members)-1]))
	return qualifiedName(receiver) == validatorType
}

// isUnmarshaledWhole reports whether generated code leaves the fields of t to an unmarshaler.
func isUnmarshaledWhole(t *model.Type) bool {
	return t.Kind == model.As || t.Kind == model.Text || t.Kind == model.Message
}

// unreadRules returns a rule from inside a value whose fields the decoder does not read.
func (p *parser) unreadRules(t *model.Type, tool *model.Tool) (leftovers []model.Leftover) {
	if !isUnmarshaledWhole(t) || p.options.validator == noValidator {
		return nil
	}
	for i, key := range rules.Tags {
		if field, found := p.searches.rules[i].find(t.Go); found {
			subject := "the " + key + " tag of " + strings.TrimPrefix(p.typeString(t.Go), "*") + field.path +
				", which is unmarshaled as part of a whole,"
			leftover := model.Leftover{Pos: tool.Pos, Tag: key, Subject: subject}
			if !holdsStruct(t) {
				leftover.Problem = "is out of a validator's reach; check it in a Validate method"
			}
			leftovers = append(leftovers, leftover)
		}
	}
	return leftovers
}

// ruleSearches returns a search for the fields with rules, under each of the tags.
func ruleSearches() (searches []*typeSearch) {
	for _, key := range rules.Tags {
		searches = append(searches, &typeSearch{partsOf: partsWithRules(key)})
	}
	return searches
}

// partsWithRules matches an exported field that has rules under this key.
func partsWithRules(key string) func(types.Type) []typePart {
	return func(t types.Type) []typePart {
		parts := elements(t)
		for _, field := range goFields(t) {
			if text := field.tag.Get(key); (field.Exported() || field.Embedded()) && text != rules.Skip {
				part := field.part()
				part.isMatch = text != "" && text != "omitempty"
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
	pointee, _ := deref(t.Go)
	_, isStruct := pointee.Underlying().(*types.Struct)
	return isStruct && (t.Kind == model.Ref || t.Kind == model.Struct || isUnmarshaledWhole(t))
}

// placeValidator marks the structs that are given to the validator. That is each one
// that it does not reach from a struct around it, as in a list without dive.
func (p *parser) placeValidator(tools []*model.Tool) {
	visited := map[*model.Decl]bool{}
	var place func(t *model.Type, isReached bool)
	place = func(t *model.Type, isReached bool) {
		if holdsStruct(t) {
			t.RunsValidator = !isReached && (!isUnmarshaledWhole(t) || len(p.unreadRules(t, tools[0])) > 0)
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

// finishRules completes what tags say, once all of the package's types are resolved.
func (p *parser) finishRules(pkg *model.Package) {
	tools := slices.DeleteFunc(pkg.ToolsAndAnswers(), func(tool *model.Tool) bool { return tool.Args == nil })
	p.requireByRules()
	p.checkLeftovers(tools)
	if pkg.Validator = p.validator; p.validator != nil {
		p.placeValidator(tools)
	}
}
