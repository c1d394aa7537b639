package library

import (
	"go/types"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/generator/internal/gotype"
)

// IsStream reports whether t, or what it points to, gives its content a piece at a time, so that its fields show none
// of that content. Such a type has a method that reads the next piece, or a getter for a stream that it holds.
func IsStream(t types.Type) bool {
	return anyMethodOfHandle(t, func(method *types.Func) bool {
		inner := getterResult(method)
		return readsPiece(method) || inner != nil && hasUnexportedField(t, inner) && anyMethodOfHandle(inner, readsPiece)
	})
}

// anyMethodOfHandle reports whether t is an interface, or a struct that may hold more than JSON shows, and has an
// exported method that matches. A type with a JSON form of its own is neither.
func anyMethodOfHandle(t types.Type, matches func(*types.Func) bool) bool {
	t, _ = gotype.Deref(t)
	withMethods := t
	if !types.IsInterface(t) {
		withMethods = types.NewPointer(t)
		if !slices.ContainsFunc(gotype.Fields(t), func(f gotype.Field) bool { return !f.Exported() || f.Embedded() }) {
			return false
		}
	}
	if gotype.MarshalerOf(t) != "" || IsMessage(t) {
		return false
	}
	for selection := range types.NewMethodSet(withMethods).Methods() {
		if method := selection.Obj().(*types.Func); method.Exported() && matches(method) {
			return true
		}
	}
	return false
}

// readsPiece reports whether a method has one of the forms by which Go's streams, cursors and readers are read.
func readsPiece(method *types.Func) bool {
	signature := method.Signature()
	params := slices.DeleteFunc(slices.Collect(signature.Params().Variables()), func(v *types.Var) bool {
		return gotype.IsContext(v.Type())
	})
	results := signature.Results()
	if results.Len() == 0 {
		return false
	}
	first, last := results.At(0).Type(), results.At(results.Len()-1).Type()
	reportsEnd := gotype.IsError(last) || types.Identical(last, types.Typ[types.Bool])
	switch method.Name() {
	case "Read":
		if own, _ := gotype.Deref(signature.Recv().Type()); strings.HasSuffix(gotype.QualifiedName(own), "Reader") {
			return reportsEnd // It reads a record, as a csv.Reader does.
		}
		return len(params) == 1 && results.Len() == 2 && types.Identical(first, types.Typ[types.Int]) && reportsEnd
	case "Recv", "RecvMsg", "Receive", "CloseAndReceive":
		return reportsEnd && (len(params) == 0 || len(params) == 1 && types.IsInterface(params[0].Type()))
	case "Next", "Scan": // A page that returns the next page has its content in its fields.
		own, _ := gotype.Deref(signature.Recv().Type())
		next, _ := gotype.Deref(first)
		return reportsEnd && len(params) == 0 && gotype.QualifiedName(next) != gotype.QualifiedName(own)
	}
	// A channel of empty structs is only a signal.
	channel, ok := first.Underlying().(*types.Chan)
	return ok && getterResult(method) != nil && !types.Identical(channel.Elem(), types.NewStruct(nil, nil))
}

// getterResult returns the type of the one result of a method that takes nothing, or nil.
func getterResult(method *types.Func) types.Type {
	if signature := method.Signature(); signature.Params().Len() == 0 && signature.Results().Len() == 1 {
		return signature.Results().At(0).Type()
	}
	return nil
}

// hasUnexportedField reports whether a struct has an unexported field of the type t.
func hasUnexportedField(holder, t types.Type) bool {
	holder, _ = gotype.Deref(holder)
	return slices.ContainsFunc(gotype.Fields(holder), func(f gotype.Field) bool {
		return !f.Exported() && types.Identical(f.Type(), t)
	})
}
