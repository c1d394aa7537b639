// Package recipes builds things that an agent framework would have from the runtime's primitives. Each file is one
// recipe, short enough to copy and change.
package recipes

//go:generate go tool toolgen
