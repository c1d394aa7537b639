package emit

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/dave/jennifer/jen"

	"github.com/toolgen/toolgen/generator/internal/model"
)

// tool is a tool with the names of its declarations.
type tool struct {
	*model.Tool
	constant, definition, run string
	argsType                  string // The generated struct of plain parameters, if any.
	decode                    jen.Code
	host                      hostSteps
	receiver                  *receiver
	needs                     []func() // The pending declarations that its decoder needs.
}

// nameTool chooses the names of a tool's declarations. A name includes the receiver's or the set's only if it would
// otherwise collide.
func (e *emitter) nameTool(t *model.Tool) *tool {
	plain := model.Capital(t.Func)
	if t.IsUsed {
		// Many types of a library have a method List. Naming after the tool keeps a second List from changing what
		// ToolList means.
		plain = model.Exported(model.Camel(t.Name))
	}
	qualified := plain
	if t.IsUsed && t.Set != "" {
		qualified = t.Set + plain
	} else if t.Receiver != nil {
		qualified = model.Capital(t.Receiver.Name()) + plain
	}
	lowerPlain, lowerQualified := model.Unexported(plain), model.Unexported(qualified)
	named := &tool{
		Tool:       t,
		constant:   e.global("Tool"+plain, "Tool"+qualified, "Tool"+qualified+"Name"),
		definition: e.global(lowerPlain+"Tool", lowerQualified+"Tool", lowerQualified+"Definition"),
		run:        e.global("run"+plain, "run"+qualified, "run"+qualified+"Tool"),
	}
	args, label, goType := cmp.Or(t.Wrapper, t.Args), plain+"Args", func() jen.Code { return e.goType(t.Args.Go) }
	if len(t.Arguments) > 0 {
		exported, qualified := model.Exported(plain), model.Exported(qualified)
		named.argsType = e.global(exported+"Args", qualified+"Args", qualified+"ToolArgs")
		label, goType = named.argsType, func() jen.Code { return jen.Id(named.argsType) }
	}
	if args.Go != nil || len(t.Arguments) > 0 {
		named.decode = jen.Id(e.rootDecoder(label, goType, args))
	} else {
		named.decode = e.codec("NoArguments")
	}
	named.host = e.nameHostSteps(label, goType, args)
	named.needs, e.pending = e.pending, nil
	return named
}

// rootDecoder returns the name of the function that decodes a tool's arguments or an answer. That is the struct's own
// decoder, unless an alias adds constraints to the struct, or the package's validator must run.
func (e *emitter) rootDecoder(label string, goType func() jen.Code, t *model.Type) string {
	if t.Kind == model.Ref && len(t.Constraints) == 0 && (!t.RunsValidator || t.HasFilled()) {
		return e.decoder(t.Decl)
	}
	return e.decodeFunc(label, goType, t)
}

// constructor writes NewTools, with the switch on the tool's name.
func (e *emitter) constructor(set string, tools []*tool) {
	toolset, binding := e.runtime("Toolset"), e.runtime("Binding")
	var parameters, cases, definitions []jen.Code
	receivers := e.receivers(tools)
	for _, r := range receivers {
		parameters = append(parameters, e.receiverParameter(r))
	}
	for _, t := range tools {
		bind := e.codec("Bind").Call(e.id("d"), t.decode, jen.Id(t.run))
		if t.receiver != nil {
			bind = e.codec("BindMethod").Call(e.id("d"), jen.Id(t.receiver.name), t.decode, jen.Id(t.run))
		}
		cases = append(cases, jen.Case(jen.Id(t.constant)).Block(jen.Return(e.withHost(bind, t, receivers))))
		definitions = append(definitions, jen.Id(t.definition))
	}
	bind := jen.Func().Params(e.decoderParameter(), e.id("name").String()).Add(binding).Block(
		jen.Switch(e.id("name")).Block(cases...),
		jen.Return(jen.Nil()),
	)
	arguments := jen.Call(append([]jen.Code{bind}, definitions...)...)
	if len(tools) > 3 {
		arguments = onePerLine("(", ")", append([]jen.Code{bind}, definitions...)...)
	}
	signature := jen.Params(parameters...)
	if len(parameters) > 4 {
		signature = onePerLine("(", ")", parameters...)
	}
	name, which := model.Constructor(set), "the package's tools"
	if set != "" {
		which = "the tools of the set " + set
	}
	e.declare(fmt.Sprintf("%s returns %s.", name, which)).
		Func().Id(name).Add(signature).Op("*").Add(toolset).Block(jen.Return(e.codec("NewToolset").Add(arguments)))
}

// tool writes a tool's name, its definition, its arguments and the call to it.
func (e *emitter) tool(t *tool, schemas Schemas) {
	e.declare(fmt.Sprintf("%s is the name of the tool that calls [%s].", t.constant, t.GoName())).
		Const().Id(t.constant).Op("=").Lit(t.Name)
	e.declare().Var().Id(t.definition).Op("=").
		Add(e.runtime("Definition"), onePerLine("{", "}", e.definition(t, schemas)...))
	if t.argsType != "" {
		e.declare(fmt.Sprintf("%s holds the arguments of [%s].", t.argsType, t.GoName())).
			Type().Id(t.argsType).StructFunc(func(fields *jen.Group) {
			for _, argument := range t.Arguments {
				if argument.IsNil {
					continue
				}
				field := fields.Id(argument.Field).Add(e.goType(argument.Go))
				if argument.Member == nil || argument.Member.Name != "" {
					field.Tag(map[string]string{"json": jsonTag(argument.Member)})
				}
			}
		})
	}
	e.pending = t.needs
	e.runFunc(t)
}

// jsonTag returns the tag of a field in the generated struct of plain parameters.
func jsonTag(field *model.Field) string {
	switch {
	case field == nil:
		return "-"
	case !field.Required && field.Member().Default == "":
		return field.Name + ",omitzero"
	}
	return field.Name
}

// definition returns the fields of a tool's runtime.Definition.
func (e *emitter) definition(t *tool, schemas Schemas) []jen.Code {
	var fields []jen.Code
	add := func(name string, value jen.Code) { fields = append(fields, jen.Id(name).Op(":").Add(value)) }
	add("Name", jen.Id(t.constant))
	if t.Title != "" {
		add("Title", text(t.Title))
	}
	add("Description", wrapped(t.Description))
	for _, flag := range t.Flags() {
		add(flag, jen.True())
	}
	if t.Timeout > 0 {
		add("Timeout", e.duration(t.Timeout))
	}
	add("Parameters", e.codec("Schema").Call(rawJSON(schemas.Parameters, 1)))
	if schemas.Output != "" {
		add("Output", e.output(t.Result, schemas.Output))
	}
	return fields
}

// output returns the schema of a result. A schema of several lines that several tools share is written once, as a
// variable.
func (e *emitter) output(result *model.Type, schema string) jen.Code {
	if e.outputUses[schema] == 1 || !strings.Contains(schema, "\n") {
		return e.codec("Schema").Call(rawJSON(schema, 1))
	}
	if e.outputs[schema] == "" {
		label := model.Unexported(model.Identifier(result.Go))
		e.outputs[schema] = e.global(label+"Schema", label+"OutputSchema")
		e.declare().Var().Id(e.outputs[schema]).Op("=").Add(e.codec("Schema")).Call(rawJSON(schema, 0))
	}
	return jen.Id(e.outputs[schema])
}

var timeUnits = map[time.Duration]string{
	time.Nanosecond: "Nanosecond", time.Millisecond: "Millisecond", time.Second: "Second",
	time.Minute: "Minute", time.Hour: "Hour",
}

// duration returns d as a multiple of the largest unit that divides it.
func (e *emitter) duration(d time.Duration) jen.Code {
	unit := time.Nanosecond
	for larger := range timeUnits {
		if d%larger == 0 {
			unit = max(unit, larger)
		}
	}
	return jen.Op(fmt.Sprint(int64(d / unit))).Op("*").Add(e.std("time", timeUnits[unit]))
}
