package runtime

import "github.com/toolgen/toolgen/runtime/internal/preview"

func init() {
	preview.Decode = func(toolset any, name, arguments string) preview.Call {
		j := job{set: toolset.(*Toolset), call: Call{Name: name, Arguments: arguments}}
		j.refusal = j.decode()
		call := j.boundCall()
		return preview.Call{Tool: call.Call.Name, Arguments: string(call.JSON()), IsSearch: j.tool.isSearch(), Err: j.refusal}
	}
}

// isSearch reports whether t is the tool that finds deferred tools. Its name cannot tell, since a set can be given a
// prefix, and an application can have a tool of the same name.
func (t *tool) isSearch() bool {
	if !t.exists() {
		return false
	}
	defer catch(new(error)) // Binding may run a Validate method of the application, which a search does not have.
	binding, _, _ := t.bind(t.bindName, "{}")
	_, ok := binding.(searchBinding)
	return ok
}
