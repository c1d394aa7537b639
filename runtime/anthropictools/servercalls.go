package anthropictools

// This file keeps the service's own calls and their results in pairs.
//
// A call to one of the service's tools waits if the turn is paused or also calls the application's tools. Its result
// then opens the model's next turn. The service refuses a history in which the user speaks between the call and the
// result, or which holds only one of the two.

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/provider"
)

// isServerCall reports whether a block calls a tool that the service runs.
func isServerCall(block gjson.Result) bool {
	return strings.HasSuffix(block.Get("type").Str, "_tool_use")
}

// isCallFromCode reports whether code that the service runs has called one of the application's tools. Such code waits
// for the result, which may hold only text.
func isCallFromCode(block gjson.Result) bool {
	return block.Get("type").Str == "tool_use" && strings.HasPrefix(block.Get("caller.type").Str, "code_execution")
}

// isServiceWaiting reports whether a turn leaves one of the service's own calls waiting. The next message may then hold
// nothing but results.
func isServiceWaiting(blocks []gjson.Result) bool {
	waiting := map[string]bool{}
	for _, block := range blocks {
		if isServerCall(block) {
			waiting[block.Get("id").Str] = true
		} else {
			delete(waiting, block.Get("tool_use_id").Str)
		}
	}
	return len(waiting) > 0 || slices.ContainsFunc(blocks, isCallFromCode)
}

// dropUnpaired removes from the blocks of a whole history each server call that can no longer get its result, and each
// result whose call is gone.
func dropUnpaired(turns []provider.Turn, blocks [][]gjson.Result) {
	waiting := map[string]*gjson.Result{}
	drop := func(calls map[string]*gjson.Result) {
		for _, call := range calls {
			*call = gjson.Result{}
		}
		clear(calls)
	}
	for i, turn := range turns {
		switch turn.Role {
		case runtime.RoleSystem, runtime.RoleUser:
			drop(waiting)
		case runtime.RoleAssistant:
			earlier := waiting
			waiting = map[string]*gjson.Result{}
			for j, block := range blocks[i] {
				switch id := block.Get("tool_use_id").Str; {
				case isServerCall(block):
					waiting[block.Get("id").Str] = &blocks[i][j]
				case waiting[id] != nil:
					delete(waiting, id)
				case earlier[id] != nil:
					delete(earlier, id)
				case id != "":
					blocks[i][j] = gjson.Result{}
				}
				// Code goes on waiting for as long as it makes calls.
				if code := block.Get("caller.tool_id").Str; earlier[code] != nil {
					waiting[code] = earlier[code]
					delete(earlier, code)
				}
			}
			drop(earlier)
		case runtime.RoleTool:
		}
	}
	for i := range blocks {
		blocks[i] = slices.DeleteFunc(blocks[i], func(block gjson.Result) bool { return !block.Exists() })
	}
}

// dropMissingCallers removes the caller from each call whose calling code is not in the history.
func dropMissingCallers(blocks [][]gjson.Result) {
	sent := map[string]bool{}
	for i := range blocks {
		for j, block := range blocks[i] {
			if code := block.Get("caller.tool_id").Str; code != "" && !sent[code] {
				members := provider.Members(block.Raw)
				delete(members, "caller")
				blocks[i][j] = blockOf(members)
			}
			if isServerCall(block) {
				sent[block.Get("id").Str] = true
			}
		}
	}
}
