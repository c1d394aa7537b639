package emit

import (
	"go/types"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/generator/internal/plan"
)

// This file writes the code for protobuf messages. It checks an argument's JSON, keeping
// no values, and leaves the rest to protojson.

const (
	protoPath     = "google.golang.org/protobuf/proto"
	protojsonPath = "google.golang.org/protobuf/encoding/protojson"
)

// messageFuncs has the names of the functions for messages that are declared so far.
type messageFuncs struct {
	decode         string
	checkers, kept map[*model.Decl]string
}

// decodeMessage returns the statement that reads a message into its place.
func (e *emitter) decodeMessage(t *model.Type, at place) jen.Code {
	if e.messages.decode == "" {
		e.messages.decode = e.global("decodeMessage", "decodeProtoMessage")
		e.enqueue(e.declareDecodeMessage)
	}
	var check jen.Code
	if t.Elem.Kind == model.Ref && len(t.Elem.Constraints) == 0 && !t.Elem.OrNull {
		check = jen.Id(e.messageChecker(t.Elem.Decl))
	} else {
		check = jen.Func().Params(e.decoderParameter()).Block(e.checkJSON(t.Elem, at.label)...)
	}
	return jen.Id(e.messages.decode).Call(e.id("d"), at.address(), check)
}

func (e *emitter) declareDecodeMessage() {
	// AllowPartial is safe, since the generated check enforces the required fields that the model must give.
	options := e.qualified(protojsonPath, "protojson", "UnmarshalOptions").Values(jen.Id("AllowPartial").Op(":").True())
	unmarshal := jen.Func().Params(e.id("data").Index().Byte()).Error().Block(
		jen.Return(options.Dot("Unmarshal").Call(e.id("data"), e.id("v"))),
	)
	check := e.id("check").Func().Params(jen.Op("*").Add(e.codec("Decoder")))
	e.declare(e.messages.decode+" checks the JSON of a protobuf message, and then unmarshals it.").
		Func().Id(e.messages.decode).
		Params(e.decoderParameter(), e.id("v").Add(e.qualified(protoPath, "proto", "Message")), check).
		Block(e.d("Message", e.id("check"), unmarshal))
}

// messageChecker returns the name of the function that checks a message's JSON.
func (e *emitter) messageChecker(decl *model.Decl) string {
	if e.messages.checkers[decl] == "" {
		label := e.label(decl, "check")
		name := e.global("check"+label, "check"+label+"Message")
		e.messages.checkers[decl] = name
		e.enqueue(func() {
			body := e.checkJSON(decl.Body, model.Unexported(label))
			e.declare().Func().Id(name).Params(e.decoderParameter()).Block(body...)
		})
	}
	return e.messages.checkers[decl]
}

// checkJSON returns the statements that read and check a value, without keeping it.
func (e *emitter) checkJSON(t *model.Type, label string) []jen.Code {
	if t.OrNull {
		inner := *t
		inner.OrNull = false
		return []jen.Code{jen.If(jen.Op("!").Add(e.d("Null"))).Block(e.checkJSON(&inner, label)...)}
	}
	at := place{label: label}
	code := e.calls(plan.Before(t), at)
	switch t.Kind {
	case model.Pointer:
		code = append(code, e.checkJSON(t.Elem, label)...)
	case model.Ref:
		code = append(code, jen.Id(e.messageChecker(t.Decl)).Call(e.id("d")))
	case model.List:
		items := e.codec("List").Call(e.id("d"), jen.New(jen.Index().Struct()))
		code = append(code, jen.For(jen.Range().Add(items)).Block(e.checkJSON(t.Elem, label)...))
	case model.Map:
		keys := jen.New(jen.Map(e.goType(t.Key.Go)).Struct()) // They are kept, to find one that is repeated.
		entries := e.codec("Map").Call(e.id("d"), keys, e.keyReader(t.Key, at))
		code = append(code, jen.For(jen.Range().Add(entries)).Block(e.checkJSON(t.Elem, label)...))
	case model.Struct:
		code = append(code, e.checkJSONFields(t, label)...)
	default:
		read := e.call(plan.Read(t), at)
		if plan.Read(t).Method == "String" {
			read = jen.Id("_").Op("=").Add(read) // Otherwise go vet objects.
		}
		code = append(code, read)
	}
	return append(code, e.calls(plan.After(t), at)...)
}

func (e *emitter) checkJSONFields(t *model.Type, label string) []jen.Code {
	if len(t.Fields) == 0 {
		return []jen.Code{e.d("EmptyObject")}
	}
	table := e.fieldTable(t, label)
	var oneofs []string
	var code, cases []jen.Code
	for _, field := range t.Fields {
		var body []jen.Code
		if field.Oneof != "" {
			oneof := e.local(model.Unexported(model.Camel(field.Oneof)) + "Oneof")
			if !slices.Contains(oneofs, oneof) {
				oneofs, code = append(oneofs, oneof), append(code, jen.Var().Id(oneof).Add(e.codec("Oneof")))
			}
			body = append(body, jen.Id(oneof).Dot("Add").Call(e.id("d"), e.id("obj").Dot("Name")))
		}
		body = append(body, e.checkJSON(field.Type, label+model.Camel(field.Name))...)
		cases = append(cases, jen.Case(text(field.Name)).Block(body...))
	}
	size := jen.Lit(int(types.SizesFor("gc", "amd64").Sizeof(t.Go))).Comment("/* bytes of memory */")
	return append(code, e.fieldLoop(e.d("MessageObject", jen.Id(table), size), cases))
}
