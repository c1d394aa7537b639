package emit

import (
	"cmp"
	"go/types"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/toolgen/toolgen/generator/internal/model"
)

// This file names the parameters through which generated code gets the receivers of tools and of check= methods.

// receiver is a parameter of a constructor.
type receiver struct {
	obj       *types.TypeName
	name      string
	byPointer bool
}

// receivers gives each method among the tools its receiver. It returns those receivers together with the receivers of
// the tools' check= methods.
func (e *emitter) receivers(tools []*tool) []*receiver {
	var uses []receiver
	for _, t := range tools {
		if t.Receiver != nil {
			uses = append(uses, receiver{obj: t.Receiver, byPointer: t.ByPointer})
		}
		for _, r := range e.receiversOfChecks(cmp.Or(t.Wrapper, t.Args)) {
			uses = append(uses, *r)
		}
	}
	all := e.nameReceivers(uses)
	for _, t := range tools {
		t.receiver = findReceiver(all, t.Receiver)
	}
	return all
}

// nameReceivers returns one named parameter for each type among the uses, sorted.
func (e *emitter) nameReceivers(uses []receiver) []*receiver {
	var all []*receiver
	for _, use := range uses {
		if r := findReceiver(all, use.obj); r != nil {
			r.byPointer = r.byPointer || use.byPointer
			continue
		}
		name := model.Unexported(use.obj.Name())
		if !e.isFree(name) && !e.locals[name] || slices.Contains(localNames, name) {
			name = "the" + model.Capital(name)
		}
		if slices.ContainsFunc(uses, func(other receiver) bool { return isNamesake(other.obj, use.obj) }) {
			name = use.obj.Pkg().Name() + model.Capital(use.obj.Name())
		}
		for name = e.local(name); slices.ContainsFunc(all, func(r *receiver) bool { return r.name == name }); {
			name = e.local(name + "_")
		}
		all = append(all, &receiver{obj: use.obj, name: name, byPointer: use.byPointer})
	}
	slices.SortFunc(all, func(a, b *receiver) int {
		return cmp.Or(cmp.Compare(a.obj.Name(), b.obj.Name()), cmp.Compare(a.obj.Pkg().Path(), b.obj.Pkg().Path()))
	})
	return all
}

// findReceiver returns the receiver of a type, or nil.
func findReceiver(all []*receiver, obj *types.TypeName) *receiver {
	if i := slices.IndexFunc(all, func(r *receiver) bool { return isSameType(obj, r.obj) }); i >= 0 {
		return all[i]
	}
	return nil
}

// isSameType reports whether other names the type that obj does. A package may be loaded from both its source and its
// export data, so the objects can differ.
func isSameType(other, obj *types.TypeName) bool {
	return other != nil && other.Name() == obj.Name() && other.Pkg().Path() == obj.Pkg().Path()
}

// isNamesake reports whether other is a type of another package with the name of obj.
func isNamesake(other, obj *types.TypeName) bool {
	return other.Name() == obj.Name() && other.Pkg().Path() != obj.Pkg().Path()
}

func (e *emitter) receiverParameter(r *receiver) jen.Code {
	if r.byPointer {
		return jen.Id(r.name).Op("*").Add(e.object(r.obj))
	}
	return jen.Id(r.name).Add(e.object(r.obj))
}

// nameCheckReceivers chooses one parameter for each type whose methods check values. All sets share the generated
// functions that take that parameter, so it is a pointer if any set needs one.
func (e *emitter) nameCheckReceivers() {
	var uses, ofTools []receiver
	for _, t := range e.pkg.Tools {
		for _, check := range cmp.Or(t.Wrapper, t.Args).AllChecks() {
			if check.Receiver != nil {
				uses = append(uses, receiver{obj: check.Receiver, byPointer: check.ByPointer})
			}
		}
		if t.Receiver != nil {
			ofTools = append(ofTools, receiver{obj: t.Receiver, byPointer: t.ByPointer})
		}
	}
	e.host.receivers = e.nameReceivers(uses)
	for _, use := range ofTools {
		if r := findReceiver(e.host.receivers, use.obj); r != nil {
			r.byPointer = r.byPointer || use.byPointer
		}
	}
}

// receiversOfChecks returns the receivers of the methods that check t or a value inside it.
func (e *emitter) receiversOfChecks(t *model.Type) []*receiver {
	if len(e.host.receivers) == 0 {
		return nil
	}
	checks := t.AllChecks()
	return slices.DeleteFunc(slices.Clone(e.host.receivers), func(r *receiver) bool {
		return !slices.ContainsFunc(checks, func(check *model.HostCheck) bool { return isSameType(check.Receiver, r.obj) })
	})
}
