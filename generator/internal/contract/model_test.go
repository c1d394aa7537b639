package contract

import (
	"go/types"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/packages"

	"github.com/toolgen/toolgen/generator/internal/gotype"
	"github.com/toolgen/toolgen/generator/internal/model"
)

// notFacts has the fields of the model that change nothing which a model can see or set, or that follow from others.
var notFacts = map[string]string{
	"Package":    "Name Tools Answers Constraint Declared Imported Aliases HasOtherTools IgnoresLibraryTags",
	"Validator":  "Tag NameTags UnseenFields Renamed",
	"Definition": "Parameters Output Deferred",
	"Tool": "Pos NoLint IsUsed Package Receiver ByPointer TakesContext Passing Arguments " +
		"ResultNames ReturnsError InResponse Connect",
	"Iterator":    "Item YieldsErrors",
	"Type":        "Base HasValid ValueField Reader MaskPaths IsStringer EnumIsImplied",
	"Rules":       "NotNull Dives",
	"ValueCheck":  "Note",
	"Metadata":    "FromDeclaration",
	"Literal":     "Pos",
	"Decl":        "HasFilled HasChecks",
	"Field":       "Pos IsForeign SaysOptional",
	"HostCheck":   "Object Receiver ByPointer Takes ByAddress",
	"Step":        "Pointee Setter",
	"Variant":     "ByPointer",
	"HiddenField": "IsOutputOnly",
	"Reply":       "Successes",
	"Inlined":     "ByPointer",
	"Leftover":    "Pos Tag Subject Problem",
	"Filled":      "IsSetter Name Required Rules",
	"HostFunc":    "Object Failure",
}

// A field that is added to the model fails this test until this package reads it, or notFacts lists it.
func TestEveryFieldOfTheModelIsRecordedOrListed(t *testing.T) {
	read := fieldsRead(t)
	for _, flag := range allFlags() {
		read["runtime.Definition."+flag] = true
	}
	visited := map[reflect.Type]bool{reflect.TypeFor[model.Keyword](): true} // Its row says how to parse and enforce it.
	var visit func(reflect.Type)
	visit = func(holder reflect.Type) {
		for holder.Kind() == reflect.Pointer || holder.Kind() == reflect.Slice {
			holder = holder.Elem()
		}
		isOurs := strings.HasSuffix(holder.PkgPath(), "/model") || holder.Name() == "Definition"
		if holder.Kind() != reflect.Struct || !isOurs || visited[holder] {
			return
		}
		visited[holder] = true
		listed := strings.Fields(notFacts[holder.Name()])
		for _, name := range listed {
			_, exists := holder.FieldByName(name)
			assert.True(t, exists, "notFacts lists %s.%s, which is gone", holder.Name(), name)
		}
		for field := range holder.Fields() {
			isListed := slices.Contains(listed, field.Name)
			assert.True(t, !field.IsExported() || field.Anonymous || isListed || read[holder.String()+"."+field.Name],
				"record %s.%s in the contract, and give it a verdict in diff; or list it in notFacts", holder.Name(), field.Name)
			if !isListed {
				visit(field.Type)
			}
		}
	}
	visit(reflect.TypeFor[model.Package]())
	visit(reflect.TypeFor[model.Tool]())
}

// allFlags returns the fields of a definition that [Flags] reads.
func allFlags() []string {
	var tool model.Tool
	for _, field := range reflect.ValueOf(&tool.Definition).Elem().Fields() {
		if field.Kind() == reflect.Bool {
			field.SetBool(true)
		}
	}
	return tool.Flags()
}

// fieldsRead returns the fields that this package selects, each as Type.Field.
func fieldsRead(t *testing.T) map[string]bool {
	loaded, err := packages.Load(&packages.Config{Mode: packages.LoadSyntax}, ".")
	require.NoError(t, err)
	require.Empty(t, loaded[0].Errors)
	read := map[string]bool{}
	for _, selection := range loaded[0].TypesInfo.Selections {
		if selection.Kind() != types.FieldVal {
			continue
		}
		holder := selection.Recv()
		for _, index := range selection.Index() { // There is one for each embedded struct on the way.
			holder, _ = gotype.Deref(holder)
			field := gotype.Fields(holder)[index]
			read[types.TypeString(holder, (*types.Package).Name)+"."+field.Name()], holder = true, field.Type()
		}
	}
	return read
}
