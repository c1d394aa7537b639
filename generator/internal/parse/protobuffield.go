package parse

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/model"
)

// opaquePrefix starts the name of a message's field in the opaque API.
const opaquePrefix = "xxx_hidden_"

// isOpaque reports whether a message has the opaque API, whose fields are not exported.
func isOpaque(message types.Type) bool {
	return slices.ContainsFunc(goFields(message), func(f goField) bool {
		return strings.HasPrefix(f.Name(), opaquePrefix)
	})
}

// messageField is a field of a protobuf message, or a member of its oneof.
type messageField struct {
	goField
	// declared has the field's comments and keywords. In the opaque API it is a field
	// of the message's builder.
	declared goField
	group    goField // The oneof that it is a member of, if any.
}

// goName returns the name that the field's getter has after "Get".
func (f messageField) goName() string { return strings.TrimPrefix(f.Name(), opaquePrefix) }

// name returns the field's name in the .proto file, or "" if it is not such a field.
func (f messageField) name() string {
	_, rest, _ := strings.Cut(f.tag.Get("protobuf"), ",name=")
	name, _, _ := strings.Cut(rest, ",")
	return name
}

func (f messageField) oneof() string { return f.group.tag.Get("protobuf_oneof") }

// step returns the way from a message to the field's value.
func (f messageField) step() model.Step {
	if f.Exported() && f.oneof() == "" {
		return model.Step{Name: f.Name()}
	}
	return model.Step{Name: "Get" + f.goName() + "()", Setter: "Set" + f.goName()}
}

// messageFields returns the fields of a message, with the members of each oneof in its place.
func (p *parser) messageFields(t *types.Named) []messageField {
	builder := p.program.Package(t.Obj()).Source().Types.Scope().Lookup(t.Obj().Name() + "_builder")
	var fields []messageField
	for _, field := range goFields(t) {
		f := messageField{goField: field, declared: field}
		if builder != nil && !field.Exported() {
			if inBuilder, ok := fieldNamed(builder.Type(), f.goName()); ok {
				f.declared = inBuilder
			}
		}
		if f.name() != "" {
			fields = append(fields, f)
		} else if field.tag.Get("protobuf_oneof") != "" {
			fields = append(fields, p.oneofMembers(field)...)
		}
	}
	return fields
}

// oneofMembers returns the one field of each struct that can be the value of a oneof.
func (p *parser) oneofMembers(group goField) []messageField {
	var members []messageField
	for _, marker := range markers(group.Type().Underlying()) {
		for _, holder := range p.program.Receivers(marker) {
			for _, field := range goFields(holder) {
				members = append(members, messageField{field, field, group})
			}
		}
	}
	return members
}

// messageFieldNamed returns the field that takes the keywords for the named field or
// oneof of a message. It returns nil if t is not a message, or has no such thing.
func (p *parser) messageFieldNamed(t types.Type, goName string) *types.Var {
	named, ok := types.Unalias(t).(*types.Named)
	if !ok || !isMessage(t) {
		return nil
	}
	for _, f := range p.messageFields(named) {
		if f.goName() == goName {
			return f.declared.Var
		}
		if f.oneof() != "" && strings.TrimPrefix(f.group.Name(), opaquePrefix) == goName {
			return f.group.Var
		}
	}
	return nil
}

func (p *parser) addMessageFields(object *model.Object, t *types.Named, u useSite) {
	for _, f := range p.messageFields(t) {
		at := p.enter(u, "."+f.goName(), f.declared.Var)
		at.name, at.inMessage = f.name(), true
		a := p.fieldAnnotations(f.declared, u)
		if reason := p.hiddenInMessage(f, a, u); reason != "" {
			object.Hidden = append(object.Hidden, model.Hidden{Name: f.name(), Reason: reason})
			if from, ok := a.find("from"); ok && !u.result {
				p.addFilledInMessage(object, t, f, from)
			}
			continue
		}
		if !p.checkNoAs(a) {
			continue
		}
		description := Description(f.goName(), at.name, p.program.Site(f.declared.Var).Comments...)
		field := p.field(f.Type(), a, description, at, jsonTag{omitEmpty: true})
		field.Selector = model.Selector{f.step()} // It leads to any from= further in.
		if !u.result {
			field.Required = field.Required || strings.Contains(f.tag.Get("protobuf"), ",req,") && !a.has("optional")
			field.Oneof = f.oneof()
		}
		if inner := field.Type.Unwrapped(); f.oneof() != "" || inner.Kind == model.Ref && p.cycles.isOpen(inner.Decl) {
			// To fill it whole would choose for the model, or never end.
			object.Fields = append(object.Fields, field)
		} else {
			addField(object, field)
		}
	}
	explainOneofs(object.Fields)
}

// hiddenInMessage returns why a field with these annotations is hidden, or "".
func (p *parser) hiddenInMessage(f messageField, a annotations, u useSite) string {
	hiding := hidesFromArguments
	if u.result {
		hiding = hidesFromResults
	}
	if f.oneof() != "" {
		ofGroup := p.fieldAnnotations(f.group, u)
		for _, s := range ofGroup {
			if !slices.Contains([]string{"skip", "readOnly", "writeOnly"}, s.key) {
				p.errorf(s.pos, "%s has no effect on a oneof, whose fields stand in its place; put it on those", s.key)
			}
		}
		a = slices.Concat(a, ofGroup)
	}
	for _, keyword := range hiding {
		if s, ok := a.find(keyword); ok {
			return strings.TrimSuffix(s.key+"="+s.value, "=")
		}
	}
	if f.tag.Get("json") == "-" {
		return `json:"-"`
	}
	return ""
}

// addFilledInMessage has the host fill a field, through its setter if it has one.
func (p *parser) addFilledInMessage(object *model.Object, t *types.Named, f messageField, from setting) {
	filled, valueType := model.Filled{Selector: model.Selector{{Name: f.Name()}}}, f.Type()
	obj, _, _ := types.LookupFieldOrMethod(t, true, nil, "Set"+f.goName())
	if setter, ok := obj.(*types.Func); ok && setter.Signature().Params().Len() == 1 {
		filled = model.Filled{Selector: model.Selector{{Name: setter.Name()}}, IsSetter: true}
		valueType = setter.Signature().Params().At(0).Type()
	} else if f.oneof() != "" {
		p.errorf(from.pos, "the host cannot fill %s, since it is in a oneof and has no setter; mark it skip", f.goName())
		return
	}
	if filled.From = p.hostFunc(from, valueType); filled.From != nil {
		object.Filled = append(object.Filled, filled)
	}
}

// explainOneofs tells the model of each group that it can choose from. The keywords by
// which a schema could say that are not ones that providers take.
func explainOneofs(fields []*model.Field) {
	members := map[string]int{}
	for _, field := range fields {
		members[field.Oneof]++
	}
	for _, field := range fields {
		if members[field.Oneof] == 1 {
			field.Oneof = ""
		} else if value := field.Type.Unwrapped(); field.Oneof != "" {
			value.Describe(strings.TrimSpace(fmt.Sprintf("%s\nGive at most one %q field.", value.Description, field.Oneof)))
		}
	}
}
